"""The command line. It only parses options and prints."""

import gc
import os
import signal
import sys
import warnings
from contextlib import suppress
from typing import Any

import click

from ucxn.cli import authoring, corpus, getting, results
from ucxn.errors import UcxnError, UcxnWarning
from ucxn.render.text import printable
from ucxn.tuning import keep_freed_memory
from ucxn.version import VERSION


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(VERSION, prog_name="ucxn")
def commands() -> None:
    """Add a construction layer to Universal Dependencies treebanks, search it and count it.

    Exit status: 0 done; 1 a check found something; 2 bad input or usage.
    """


for _command in (*corpus.COMMANDS, *results.COMMANDS, *getting.COMMANDS, *authoring.COMMANDS):
    commands.add_command(_command)


def main() -> None:
    # Nothing here multiplies matrices, and BLAS threads would spin while NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    keep_freed_memory()
    # Start-up makes many objects and no garbage, and so does the exit.
    gc.set_threshold(50_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a partial file is removed
    # UTF-8 whatever the locale, and buffered whatever PYTHONUNBUFFERED says: a raw stream may write only a part.
    text: dict[str, Any] = {"encoding": "utf-8", "errors": "backslashreplace", "newline": "\n"}
    sys.stdout = open(sys.stdout.fileno(), "w", closefd=False, **text)  # noqa: SIM115
    status = run(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def run(arguments: list[str]) -> int:
    """Runs a command and returns its exit status."""
    try:
        with warnings.catch_warnings():
            _print_warnings_once()
            # Not `commands.main`, which would make a closed pipe exit 1, as if a check had found something.
            with commands.make_context("ucxn", arguments) as context:
                status = commands.invoke(context)
        sys.stdout.flush()
        return int(status or 0)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return 2
    except BrokenPipeError:
        _discard_output()
        return 0
    except KeyboardInterrupt:
        click.echo("ucxn: interrupted", err=True)
        return 130
    except UcxnError as error:
        message = str(error)
    except MemoryError:
        message = "out of memory. Try fewer jobs with -j, or a pattern with fewer loose nodes."
    except OSError as error:
        message = f"{error.filename or 'standard output'}: {error.strerror or error}"
        _discard_output()
    click.echo(f"ucxn: error: {printable(message)}", err=True)
    return 2


def _print_warnings_once() -> None:
    shown: set[str] = set()

    def show(message: Warning | str, *_: object, **__: object) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            click.echo(f"ucxn: warning: {printable(str(message))}", err=True)

    warnings.simplefilter("always", UcxnWarning)
    warnings.showwarning = show


def _discard_output() -> None:
    """Python would try to flush it again on exit, and print a traceback."""
    with suppress(OSError, ValueError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
