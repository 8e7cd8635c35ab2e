"""What users are told when something is wrong: where, what, and what to do."""

import warnings
from collections.abc import Iterable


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


def warn(problem: object) -> None:
    warnings.warn(str(problem), UcxnWarning, stacklevel=2)


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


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
