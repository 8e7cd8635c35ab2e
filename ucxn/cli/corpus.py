"""The commands that work through a corpus. Each imports what it needs, so that start-up is short."""

import sys
from collections import Counter
from contextlib import closing
from typing import Any

import click

from ucxn.cli import shared
from ucxn.errors import counted
from ucxn.render.text import printable


@click.command()
@shared.inputs
@click.option("-o", "--output", metavar="OUT", help="A file for one input; otherwise a folder.")
@click.option("--in-place", is_flag=True, help="Change the inputs themselves.")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file would change.")
@click.option("--replace", is_flag=True, help="Redo the families that the patterns define. Other labels stay.")
@shared.decisions
@shared.rewriting
@shared.matching
@shared.jobs
def annotate(
    inputs: tuple[str, ...],
    output: str | None,
    in_place: bool,
    check: bool,
    replace: bool,
    decisions: tuple[str, ...],
    resume: bool,
    keep_going: bool,
    jobs: int | None,
    scheduler: str | None,
    **matching: Any,
) -> int:
    """Add Cxn and CxnElt to CoNLL-U, and change nothing else.

    INPUT is a file (plain, gz, xz, bz2 or zst), a folder, a release archive, or - for standard input.
    """
    from ucxn.catalogue.choice import Catalogue
    from ucxn.corpus.sources import open_sources
    from ucxn.layer.sheets import given_decisions
    from ucxn.render.summary import summary_lines
    from ucxn.verbs import annotate as verb
    from ucxn.verbs.finding import Finder
    from ucxn.verbs.rewriting import Rewriting

    to_stdout = output == "-" or (output is None and not in_place and not check)
    has_bar = not (to_stdout and sys.stdout.isatty())
    with open_sources(inputs) as sources, shared.runner_with_progress(jobs, scheduler, has_bar) as runner:
        finder = Finder(sources, Catalogue(**matching), runner, given_decisions(decisions, matching["only"]))
        rewriting = Rewriting(resume, keep_going, in_place)
        summary = verb.annotate(finder, sys.stdout.buffer if to_stdout else output, check, replace, rewriting)
    shared.note(*summary_lines(summary, check))
    return shared.status_after(summary) or int(check and bool(summary.changed))


@click.command()
@click.argument("request")
@shared.inputs
@click.option("--count", is_flag=True, help="Print the number of hits alone.")
@click.option("--by", multiple=True, metavar="KEY", help="Count by a key such as V.lemma or e.label. Repeatable.")
@shared.formats("jsonl", "csv", "conllu")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Show the first N hits, or rows of --by.")
@click.option("--sample", type=click.IntRange(0), metavar="N", help="Show N hits drawn at random.")
@shared.seed
@click.option("--annotate", is_flag=True, help="Find a named construction with the patterns, not in the files' layer.")
@shared.matching
@shared.jobs
def search(
    request: str,
    inputs: tuple[str, ...],
    count: bool,
    by: tuple[str, ...],
    form: str,
    limit: int | None,
    sample: int | None,
    seed: int,
    jobs: int | None,
    scheduler: str | None,
    **matching: Any,
) -> None:
    """List or count the matches of a request.

    \b
    REQUEST is one of:
      a Grew request, as text or a file   'pattern { V -[iobj]-> R }'
      a construction's name or prefix     Conditional
      a pattern file, to see its hits     tough.grs
    """
    from ucxn.corpus.sources import open_sources
    from ucxn.render import hits as render
    from ucxn.run import Runner
    from ucxn.verbs.hits import Choice, Hits, counts_table
    from ucxn.verbs.requests import prepare_search

    if (count or by) and sample is not None:
        raise click.UsageError("--count and --by count all hits, so they do not go with --sample.")
    if by and form == "conllu":
        raise click.UsageError("--by gives a table, as text, csv or jsonl.")
    with open_sources(inputs) as sources:
        prepared = prepare_search(request, sources, Runner(jobs, scheduler=scheduler), **matching)
        if by:
            counts = prepared.count_by(by)
            shared.show_table(counts_table(by, counts, limit), form)
            shared.note(f"{counted(counts.total(), 'hit')} in {counted(len(counts), 'group')}")
            return
        if count:
            click.echo(prepared.count())
            return
        choice = Choice(limit, sample, seed)
        with closing(Hits(prepared.pages(choice), prepared.names, choice)) as hits:
            if form == "csv":
                shared.show_table(hits.table(), form)
            elif form == "text":
                sys.stdout.writelines(render.concordance(hits, shared.has_colour()))
                total = hits.total()
                shared.show([f"{hits.shown:,} of " * (hits.shown < total) + counted(total, "hit")])
            else:
                sys.stdout.writelines(render.json_lines(hits) if form == "jsonl" else render.conllu_blocks(hits))


@click.command()
@shared.inputs
@click.option("--errors-only", is_flag=True, help="Count the warnings, but do not list them.")
@click.option(
    "--ignore", multiple=True, metavar="KIND", help='A kind of finding, such as "malformed name". Repeatable.'
)
@shared.formats("csv", "jsonl")
@shared.jobs
def validate(
    inputs: tuple[str, ...],
    errors_only: bool,
    ignore: tuple[str, ...],
    form: str,
    jobs: int | None,
    scheduler: str | None,
) -> int:
    """Check the Cxn and CxnElt values in files. Exits 1 if there is an error."""
    from ucxn.corpus.sources import open_sources
    from ucxn.layer.validation import ERROR, SEVERITIES, WARNING, Finding
    from ucxn.run import Runner
    from ucxn.verbs import validate as verb
    from ucxn.verbs.tables import Table

    kinds: dict[str, Counter[str]] = {ERROR: Counter(), WARNING: Counter()}

    for kind in set(ignore) - SEVERITIES.keys():
        raise click.UsageError(f"--ignore takes one of: {', '.join(SEVERITIES)}; not {kind}.")

    def is_listed(finding: Finding) -> bool:
        if finding.kind in ignore:
            return False
        kinds[finding.severity][finding.kind] += 1
        return finding.severity == ERROR or not errors_only

    with open_sources(inputs) as sources:
        found = filter(is_listed, verb.validate(sources, Runner(jobs, scheduler=scheduler)))
        if form == "text":
            shared.show(printable(f"{f.file}:{f.line}: {f.severity}: {f.kind}: {f.message}") for f in found)
        else:
            shared.show_table(Table(Finding._fields, found), form)
    for severity, counts in kinds.items():
        shared.note(counted(counts.total(), severity), *(f"{n:9,}  {kind}" for kind, n in counts.most_common()))
    return int(bool(kinds[ERROR]))


@click.command()
@click.argument("a")
@click.argument("b")
@shared.level
@shared.only
@shared.formats("csv")
@click.option("--sentences", is_flag=True, help="With --format csv, give the differences, not the scores.")
@click.option("--limit", type=click.IntRange(0), metavar="N", help="Show at most N differing sentences.")
@shared.jobs
def diff(
    a: str,
    b: str,
    level: str,
    only: tuple[str, ...],
    form: str,
    sentences: bool,
    limit: int | None,
    jobs: int | None,
    scheduler: str | None,
) -> int:
    """Compare the layer of B with that of A, the reference. Exits 1 if they differ."""
    from ucxn.render.authoring import comparison_lines
    from ucxn.run import Runner
    from ucxn.verbs import diff as verb

    comparison = verb.diff(a, b, level, only, Runner(jobs, scheduler=scheduler))
    if form == "csv":
        shared.show_table(comparison.difference_table(limit) if sentences else comparison.scores, form)
    else:
        shared.show(comparison_lines(comparison, shared.width(), limit))
    return int(bool(comparison.differing))


COMMANDS = (annotate, search, validate, diff)
