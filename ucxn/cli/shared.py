"""Options and printing that the commands share."""

import os
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from ucxn.run import Runner
    from ucxn.verbs.tables import Table

Command = TypeVar("Command", bound=Callable[..., Any])

inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
jobs = click.option("-j", "--jobs", type=click.IntRange(1), metavar="N", help="Cores to use.  [default: all]")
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
level = click.option("--level", type=click.Choice(["family", "name"]), default="family", show_default=True)


def formats(*names: str) -> Callable[[Command], Command]:
    return click.option("--format", "form", type=click.Choice(["text", *names]), default="text", show_default=True)


def matching(command: Command) -> Command:
    """The options that make a Catalogue, under the names of its parameters."""
    return patterns(lang(only(enhanced(command))))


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


def show_table(table: "Table", form: str) -> None:
    from ucxn.render import tables

    if form == "text":
        show(tables.text_lines(table, width()))
    else:
        {"csv": tables.write_csv, "jsonl": tables.write_jsonl}[form](table, sys.stdout)


@contextmanager
def runner_with_progress(jobs: int | None, wanted: bool = True) -> Iterator["Runner"]:
    from ucxn.run import Runner

    if not (wanted and sys.stderr.isatty()):
        yield Runner(jobs)
        return
    from rich.console import Console
    from rich.progress import Progress

    # Refreshed by hand, because a thread of its own would rule out forked workers.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False) as bar:
        task = bar.add_task("Reading", total=None)
        yield Runner(jobs, lambda done, total: bar.update(task, completed=done, total=total or None, refresh=True))
