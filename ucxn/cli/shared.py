"""Options and printing that the commands share."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ucxn.errors import counted
from ucxn.render.text import printable

if TYPE_CHECKING:
    from ucxn.render.formats import Destination
    from ucxn.run import Runner
    from ucxn.verbs.census import Census
    from ucxn.verbs.rewriting import Outcome
    from ucxn.verbs.tables import Table

Command = TypeVar("Command", bound=Callable[..., Any])

inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
cores = click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.  [default: all]")
patterns = click.option(
    "-p",
    "--patterns",
    multiple=True,
    metavar="PATH",
    help="A pattern file or folder, in place of the bundled patterns, which `builtin` names. Repeatable.",
)
lang = click.option("--lang", metavar="CODE", help="The language, if file and folder names do not tell it.")
only = click.option("--only", multiple=True, metavar="NAME,...", help="Only these families, or longer prefixes.")
enhanced = click.option("--enhanced", is_flag=True, help="Match on the enhanced graph too, with its empty nodes.")
decisions = click.option("--decisions", multiple=True, metavar="FILE", help="Apply reviewers' decisions. Repeatable.")
seed = click.option("--seed", type=int, default=0, show_default=True, help="The same seed gives the same sample.")
level = click.option("--level", type=click.Choice(["family", "name"]), default="family", show_default=True)


def formats(*names: str) -> Callable[[Command], Command]:
    return click.option("--format", "form", type=click.Choice(["text", *names]), default="text", show_default=True)


def matching(command: Command) -> Command:
    """The options that make a Catalogue, under the names of its parameters."""
    return patterns(lang(only(enhanced(command))))


def jobs(command: Command) -> Command:
    scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on that Dask cluster, a task for each file.")
    return cores(scheduler(command))


def rewriting(command: Command) -> Command:
    resume = click.option("--resume", is_flag=True, help="Skip the outputs that are finished and up to date.")
    keep_going = click.option("--keep-going", is_flag=True, help="Go on past broken files, and list them at the end.")
    return resume(keep_going(command))


def census(command: Command) -> Command:
    """The options of `open_census`."""
    text = "Use what `annotate --replace` would leave, not the files' layer. No corpus is written."
    return click.option("--annotate", is_flag=True, help=text)(decisions(matching(jobs(command))))


def destination(names: Sequence[str]) -> Callable[[Command], Command]:
    form = click.option("--format", "form", type=click.Choice(names), help=f"[default: by -o, else {names[0]}]")
    output = click.option("-o", "--output", metavar="FILE", help="Write there. The extension picks the format.")
    return lambda command: form(output(command))


def one_sentence(command: Command) -> Command:
    once: dict[str, Any] = {"multiple": True, "callback": _at_most_one}
    line = click.option("--line", type=int, metavar="N", help="Any line of the sentence. FILE:LINE does too.", **once)
    return click.option("--sent", metavar="ID", help="The sentence's sent_id.", **once)(line(command))


def _at_most_one(context: click.Context, option: click.Parameter, values: tuple[object, ...]) -> object:
    if len(values) > 1:
        raise click.BadParameter("name one sentence at a time.")
    return values[0] if values else None


def has_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def width() -> int:
    return shutil.get_terminal_size().columns


def show(lines: Iterable[str]) -> None:
    colour = has_colour()
    sys.stdout.writelines((line if colour else click.unstyle(line)) + "\n" for line in lines)


def note(*lines: str) -> None:
    sys.stdout.flush()
    click.echo("\n".join(lines), err=True)


def chosen_destination(output: str | None, form: str | None, allowed: Sequence[str]) -> "Destination":
    from ucxn.render.formats import Destination

    sys.stdout.flush()
    return Destination.of(sys.stdout.buffer if output in (None, "-") else str(output), form, allowed, width())


def status_after(outcome: "Outcome") -> int:
    """Says what --resume skipped and --keep-going passed over."""
    if outcome.resumed:
        note(f"Skipped {counted(outcome.resumed, 'finished file')}")
    if outcome.broken:
        note(
            f"ucxn: error: {counted(len(outcome.broken), 'file')} failed:",
            *(printable(f"  {e}") for e in outcome.broken),
        )
    return 2 if outcome.broken else 0


def show_table(table: "Table", form: str) -> None:
    chosen_destination(None, form, [form]).write_table(table)


@contextmanager
def progress_bar(wanted: bool = True) -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function of a label, the work done, and all the work or 0."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda label, done, total: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    # Refreshed by hand, because a thread of its own would rule out forked workers.
    options = {"transient": True, "auto_refresh": False, "redirect_stdout": sys.stdout.isatty()}
    with Progress(console=Console(stderr=True), **options) as bar:  # type: ignore[arg-type]
        task = bar.add_task("", total=None)

        def update(label: str, done: int, total: int) -> None:
            text = escape(label) + f" {done >> 20:,} MB" * (not total and done > 1 << 20)
            bar.update(task, description=text, completed=done, total=total or None, refresh=True)

        yield update


@contextmanager
def runner_with_progress(jobs: int | None, scheduler: str | None, wanted: bool = True) -> Iterator["Runner"]:
    from ucxn.run import Runner

    with progress_bar(wanted) as progress:
        yield Runner(jobs, partial(progress, "Reading"), scheduler=scheduler)


@contextmanager
def open_census(
    to: "Destination",
    inputs: Sequence[str],
    annotate: bool,
    jobs: int | None,
    scheduler: str | None,
    decisions: Sequence[str] = (),
    has_bar: bool = True,
    **matching: Any,
) -> Iterator["Census"]:
    from ucxn.catalogue.choice import Catalogue
    from ucxn.corpus.sources import open_sources
    from ucxn.verbs.census import Census

    with open_sources(inputs) as sources, runner_with_progress(jobs, scheduler, has_bar) as runner:
        opened = Census(sources, Catalogue(**matching), runner, annotate, decisions)
        to.check(sources, opened.files_read())
        yield opened
