"""What users are told when something is wrong: where, what, and what to do."""

import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class UcxnError(Exception):
    """Bad input or usage. The command line prints it and exits with status 2."""

    def __init__(self, cause: str, file: str = "", line: int = 0, excerpt: str = "") -> None:
        super().__init__(cause, file, line, excerpt)
        self.cause = cause
        self.file = file
        self.line = line
        self.excerpt = excerpt

    def __str__(self) -> str:
        where = f"{self.file}:{self.line}: " if self.line else f"{self.file}: " if self.file else ""
        return where + self.cause + (f"\n{self.excerpt}" if self.excerpt else "")


class UcxnWarning(UserWarning):
    """Something that is allowed but probably not meant."""


_collected: ContextVar[dict[str, object] | None] = ContextVar("collected", default=None)


def warn(problem: object) -> None:
    if (collected := _collected.get()) is None:
        warnings.warn(str(problem), UcxnWarning, stacklevel=2)
    else:
        collected.setdefault(str(problem), problem)


@contextmanager
def collecting_warnings() -> Iterator[Iterable[object]]:
    """Keeps them, each once, for the caller to show. Unlike `warnings.catch_warnings`, it is safe in threads."""
    collected: dict[str, object] = {}
    token = _collected.set(collected)
    try:
        yield collected.values()
    finally:
        _collected.reset(token)


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    """For the imports of an optional part."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UcxnError(f"this needs {error.name}. In ucxn's folder, run: pip install '.[{extra}]'") from error


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str], most: int = 8) -> str:
    ordered = sorted(names)
    return ", ".join(ordered[:most]) + f" and {counted(len(ordered) - most, 'other')}" * (len(ordered) > most)


def closest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known word that was most likely meant, whatever its case."""
    import difflib

    by_lower_case = {option.lower(): option for option in sorted(known)}
    matches = difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=cutoff)
    return by_lower_case[matches[0]] if matches else None


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.7) -> str:
    """A sentence to append to a message, or nothing if no known word is close."""
    meant = closest(word, known, cutoff)
    return f" Did you mean {meant}?" if meant else ""
