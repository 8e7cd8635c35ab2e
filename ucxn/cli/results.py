"""The commands that count, export and review constructs. Each imports what it needs, so that start-up is short."""

from typing import Any

import click

from ucxn.cli import shared
from ucxn.errors import counted
from ucxn.render import choices

FILLERS_SHOWN = 20
per = click.Choice(["words", "sentences"])


@click.command()
@shared.inputs
@click.option(
    "--by",
    default="treebank",
    metavar="KEY",
    help="treebank (default), language, language-family, file, split or meta.KEY.",
)
@shared.level
@click.option("--per", type=per, help="Rates per 10,000 words or 1,000 sentences, with 95% intervals.")
@shared.destination(choices.REPORT)
@shared.census
def report(by: str, level: str, per: str | None, form: str | None, output: str | None, **options: Any) -> None:
    """Count constructs, as a table, a heat map or a page with examples."""
    from ucxn.render.report import counted_for, write_report

    to = shared.chosen_destination(output, form, choices.REPORT)
    with shared.open_census(to, **options) as census:
        result = counted_for(to, census, by, level, per)
    write_report(result, to)


@click.command()
@shared.inputs
@click.option(
    "--sample", type=click.IntRange(0), metavar="N", help="N constructs drawn at random, as a sheet for review."
)
@shared.seed
@shared.destination(choices.EXPORT)
@shared.census
def export(sample: int | None, seed: int, form: str | None, output: str | None, **options: Any) -> None:
    """Write a row for each construct, with its context, elements and dependency paths."""
    from ucxn.render.results import write_export

    to = shared.chosen_destination(output, form, choices.EXPORT)
    with shared.open_census(to, has_bar=output is not None, **options) as census:
        write_export(census, sample, seed, to)


@click.command()
@click.argument("slot", metavar="NAME.ROLE")
@shared.inputs
@click.option("--by", type=click.Choice(["lemma", "relation"]), help="One table only.  [default in csv: lemma]")
@click.option(
    "--limit", type=click.IntRange(0), metavar="N", help=f"Rows.  [default: {FILLERS_SHOWN} in text, else all]"
)
@shared.destination(choices.TABLE)
@shared.census
def fillers(slot: str, by: str | None, limit: int | None, form: str | None, output: str | None, **options: Any) -> None:
    """Rank what fills a slot, such as CausedMotion.V, by its attraction to it."""
    from ucxn.render.results import write_fillers
    from ucxn.verbs import fillers as verb

    to = shared.chosen_destination(output, form, choices.TABLE)
    options["only"], role = verb.split_slot(slot, options["only"])
    with shared.open_census(to, **options) as census:
        result = verb.fillers(census, role)
    write_fillers(result, by, FILLERS_SHOWN if limit is None and to.form == "text" else limit, to)


@click.command()
@shared.inputs
@click.option("--decisions", multiple=True, required=True, metavar="FILE", help="Decisions or a sheet. Repeatable.")
@click.option("--per", type=per, default="sentences", show_default=True, help="Per 10,000 words or 1,000 sentences.")
@click.option("--agreement", is_flag=True, help="Only the table of agreement between reviewers.")
@shared.destination(choices.TABLE)
@click.option("--annotate", is_flag=True, help="Judge the patterns' hits, even if the sample names no rule.")
@shared.matching
@shared.jobs
def estimate(
    decisions: tuple[str, ...], per: str, agreement: bool, form: str | None, output: str | None, **options: Any
) -> None:
    """Work out how many hits are right, from the verdicts on a random sample."""
    from ucxn.layer.sheets import read_decisions
    from ucxn.render.results import write_estimate
    from ucxn.verbs import estimate as verb

    to = shared.chosen_destination(output, form, choices.TABLE)
    to.check([], decisions)
    judged = read_decisions(decisions, options["only"])
    options["annotate"], options["only"] = verb.scope(
        judged, options["annotate"] or options["patterns"], options["only"]
    )
    with shared.open_census(to, **options) as census:
        result = verb.estimate(census, judged, per)
    write_estimate(result, agreement, to)


@click.command()
@click.argument("sheets", metavar="SHEET...", nargs=-1, required=True)
@click.option("--decisions", required=True, metavar="FILE", help="The TSV to add them to. It is made if need be.")
@click.option("--reviewer", metavar="NAME", help="For rows that name none.  [default: the sheet's file name]")
def collect(sheets: tuple[str, ...], decisions: str, reviewer: str | None) -> None:
    """Copy the verdicts of reviewed sheets into a file of decisions."""
    from ucxn.verbs import collect as verb

    added, known, blank = verb.collect(sheets, decisions, reviewer)
    shared.note(
        f"Added {counted(added, 'decision')} to {decisions}; {known:,} there already; {blank:,} without a verdict"
    )


COMMANDS = (report, export, fillers, estimate, collect)
