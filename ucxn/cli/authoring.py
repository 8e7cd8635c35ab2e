"""The commands for writing patterns. Each imports what it needs, so that start-up is short."""

import shlex
from typing import Any

import click

from ucxn.cli import shared
from ucxn.errors import counted
from ucxn.render.text import printable

NEAREST_MISSES = 5


@click.command()
@shared.inputs
@shared.one_sentence
@click.option("--rule", "rules", multiple=True, metavar="NAME", help="Only this rule. Repeatable.")
@click.option("--request", metavar="REQUEST", help="Explain a Grew request, as text or a file, in place of rules.")
@click.option(
    "--all", "everything", is_flag=True, help=f"Show every bundled rule, not the {NEAREST_MISSES} nearest misses."
)
@shared.matching
@shared.jobs
def explain(inputs: tuple[str, ...], everything: bool, **options: Any) -> None:
    """Draw a sentence's tree, and show what each rule matches or what stops it."""
    from ucxn import api
    from ucxn.render.authoring import explanation_lines

    # As in `search` and `example`, a pattern file may come first.
    if len(inputs) > 1 and inputs[0].lower().endswith(".grs"):
        options["patterns"], inputs = (inputs[0], *options["patterns"]), inputs[1:]
    is_chosen = everything or options["patterns"] or options["only"] or options["rules"]
    explanation = api.explain(inputs, **options)
    shared.show(explanation_lines(explanation, options["enhanced"], None if is_chosen else NEAREST_MISSES))


@click.command()
@click.argument("paths", metavar="[PATTERNS]...", nargs=-1)
@shared.matching
def test(paths: tuple[str, ...], patterns: tuple[str, ...], **matching: Any) -> int:
    """Lint pattern files and run their examples. Exits 1 if anything is found."""
    from ucxn import api
    from ucxn.render.authoring import test_lines

    results = api.test(paths + patterns, **matching)
    shared.show(line for result in results for line in test_lines(result))
    failed = sum(not result.passed for result in results)
    shared.show([f"{counted(len(results) - failed, 'file')} ok" + f", {failed} not" * bool(failed)])
    if first := next((result for result in results if result.failures), None):
        sentence = first.failures[0].sentence
        options = ["--lang", matching["lang"]] * bool(matching["lang"]) + ["--enhanced"] * matching["enhanced"]
        command = ["ucxn", "explain", first.file, f"{sentence.file}:{sentence.line}", *options]
        shared.note("To see why: " + shlex.join(command))
    return int(bool(failed))


@click.command()
@click.argument("name")
@click.option("-o", "--output", "folder", default=".", metavar="FOLDER", help="Where to put the two files.")
def new(name: str, folder: str) -> None:
    """Start a pattern file for a construction, and its examples file."""
    from ucxn import api

    pattern, examples = api.new(name, folder)
    shared.note(
        f"Wrote {pattern} and {examples}, for the family {name.partition('-')[0]}. Edit the rule, then:",
        f"  ucxn search {pattern} CORPUS --sample 10",
        f"  ucxn example {pattern} CORPUS --sent ID",
        f"  ucxn test {pattern}",
    )


@click.command()
@click.argument("pattern")
@shared.inputs
@shared.one_sentence
@click.option("--near-miss", is_flag=True, help="The sentence should get no label.")
@click.option("--anchor", metavar="WORD", help="Label it yourself: the anchor, by ID or form.")
@click.option(
    "--element", "elements", multiple=True, metavar="ROLE=WORD", help="With --anchor, an element. Repeatable."
)
@click.option("--name", help="With --anchor, the construction, if the file defines several.")
@shared.lang
@shared.enhanced
@shared.jobs
def example(pattern: str, inputs: tuple[str, ...], elements: tuple[str, ...], **options: Any) -> None:
    """Copy a sentence into the examples of a pattern file.

    It gets the labels that the rules give it now, unless you say what it should get.
    """
    from ucxn import api
    from ucxn.layer.constructs import describe

    added = api.example(pattern, inputs, elements=[element.partition("=")[::2] for element in elements], **options)
    labels = [describe(construct, added.sentence.forms()) for construct in added.constructs] or ["a near miss"]
    heading = f"{'Replaced in' if added.replaced else 'Added to'} {added.file}: {added.sentence.text}"
    shared.note(*map(printable, [heading, *(f"  {label}" for label in labels)]))


@click.command("list")
@click.option("--languages", is_flag=True, help="Only which languages have their own rules, universal ones, or none.")
@shared.formats("csv", "jsonl")
@shared.matching
def list_constructions(languages: bool, form: str, **matching: Any) -> None:
    """List the constructions, with their roles, languages, a description and an example."""
    from ucxn.catalogue.choice import Catalogue
    from ucxn.render.authoring import catalogue_lines, coverage_lines
    from ucxn.verbs import listing

    entries = listing.entries(catalogue := Catalogue(**matching))
    coverage = listing.coverage(entries, catalogue.language)
    if not entries:
        shared.note("No patterns fit these options.")
    if form != "text":
        shared.show_table(coverage if languages else listing.as_table(entries), form)
    elif languages:
        shared.show(coverage_lines(coverage, shared.width()))
    else:
        shared.show(catalogue_lines(entries))
        if any(entry.language for entry in entries):
            shared.show(["", *coverage_lines(coverage, shared.width())])


@click.command()
@shared.inputs
@click.option("--decisions", metavar="FILE", help="The TSV that keeps the verdicts. It is made if need be.")
@click.option("--reviewer", metavar="NAME", help="[default: your login name]")
@shared.seed
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: a free one]")
@shared.matching
@shared.cores
def serve(inputs: tuple[str, ...], **options: Any) -> None:
    """Open a local page for writing patterns and reviewing hits. It prints its address.

    The editor opens, and saves, the first pattern file given with -p.
    """
    from ucxn import api

    api.serve(inputs, **options)


COMMANDS = (explain, test, new, example, list_constructions, serve)
