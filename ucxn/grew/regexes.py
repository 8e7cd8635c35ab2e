"""Grew's two kinds of regular expression. Both match whole values, by character."""

import re
import time
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial
from string import ascii_lowercase
from typing import TYPE_CHECKING

from ucxn import limits
from ucxn.corpus.arrays import Mask
from ucxn.corpus.columns import Column, Value
from ucxn.grew.confinement import check_work
from ucxn.grew.places import Place

if TYPE_CHECKING:
    import regex

REMEMBERED_VALUES = 1 << 16
SLOW_SECONDS = 0.01
OCAML_PIECE = re.compile(r"\[\^?\]?[^\]]*\]|\\.|.", re.DOTALL)
PERL_PIECE = re.compile(r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\\.|\(\?.?|.", re.DOTALL)
# Back-references and word boundaries look beyond two characters, and many repetitions may backtrack even on those.
NEEDS_WHOLE_VALUES = re.compile(r"\\[1-9bBmM]|\{|(?:[*+?][^*+?]*){12}")
MOST_OUTER_LETTERS = 16

Edges = tuple[frozenset[Value], bool]  # some texts, and whether they are ends and not starts


class Regex:
    """A compiled expression. `source` is what stands between the quotes or slashes."""

    def __init__(self, source: str, place: Place, is_perl: bool = False, ignore_case: bool = False) -> None:
        import regex

        self.source, self.place, self.is_perl = source, place, is_perl
        source = unicodedata.normalize("NFC", source)
        try:
            self.key = (_checked_perl(source) if is_perl else _from_ocaml(source)), ignore_case
            _compiled(*self.key)
        except RecursionError:
            raise place.error("this regular expression has too many groups inside each other") from None
        except (regex.error, ValueError, OverflowError) as error:
            raise place.error(f"this regular expression is malformed: {getattr(error, 'msg', error)}") from None

    def matches(self, column: Column) -> Mask:
        try:
            found: Mask = column.apply(_tester(*self.key), bool)
        except TimeoutError:
            cause = "this regular expression backtracks for too long"
            raise self.place.error(f"{cause}. Avoid a repetition inside a repetition.") from None
        return found

    def edges(self) -> Edges | None:
        """The first two characters of all that it can match, or else the last two. None if many are possible."""
        return _edges(*self.key)

    def only_matches_enhanced_labels(self) -> bool:
        starts = partial(_compiled(*self.key).fullmatch, partial=True)
        return not any(map(starts, ascii_lowercase)) and starts("E:") is not None

    def literal_operators(self) -> set[str]:
        """Pieces that are operators in most dialects, but plain characters in `re"..."`."""
        pieces = () if self.is_perl else OCAML_PIECE.findall(self.source)
        return {"|", "(", "{", r"\d", r"\w", r"\s"}.intersection(pieces)


@lru_cache(256)
def _compiled(pattern: str, ignore_case: bool, from_end: bool = False) -> "regex.Pattern[str]":
    import regex  # unlike `re`, it has POSIX classes, partial matches and a time limit

    return regex.compile(pattern, regex.IGNORECASE * ignore_case | regex.REVERSE * from_end)


@lru_cache(256)
def _edges(pattern: str, ignore_case: bool) -> Edges | None:
    """Found by partial matches. Only characters that decompose to ASCII matter: `Batch.narrow` keeps all others."""
    if NEEDS_WHOLE_VALUES.search(pattern):
        return None
    letters = [letter for letter in map(chr, range(0x2300)) if unicodedata.normalize("NFD", letter)[0].isascii()]
    for from_end in (False, True):
        may_go_on = partial(_compiled(pattern, ignore_case, from_end).fullmatch, partial=True)
        outer = list(filter(may_go_on, letters[:128]))
        if len(outer) <= MOST_OUTER_LETTERS:
            pairs = ((first + second)[:: -1 if from_end else 1] for first in outer for second in letters)
            whole = filter(_compiled(pattern, ignore_case).fullmatch, ["", *outer])
            return frozenset([*whole, *filter(may_go_on, pairs)]), from_end
    return None


class _Verdicts(dict[Value, bool]):
    """Whether an expression matches a value. It remembers, since most words of a chunk were in the last."""

    def __init__(self, pattern: str, ignore_case: bool) -> None:
        self._fullmatch = _compiled(pattern, ignore_case).fullmatch
        # The clock costs five times a match, and only many or nested repetitions backtrack for long on a short word.
        self._longest_untimed = 0 if re.search(r"[*+?}]\)+[*+{]", pattern) or pattern.count("*") > 5 else 10
        self._slow_seconds = 0.0

    def __missing__(self, value: Value) -> bool:
        check_work()
        if len(self) >= REMEMBERED_VALUES:
            self.clear()
        timeout = SLOW_SECONDS if value and len(value) > self._longest_untimed else None
        try:
            verdict = self[value] = value is not None and self._fullmatch(value, timeout=timeout) is not None
        except TimeoutError:
            verdict = self[value] = self._slowly(str(value))
        return verdict

    def _slowly(self, value: str) -> bool:
        start = time.thread_time()
        verdict = self._fullmatch(value, timeout=limits.SECONDS_PER_VALUE) is not None
        self._slow_seconds += time.thread_time() - start
        if self._slow_seconds > limits.SECONDS_PER_EXPRESSION:
            self._slow_seconds = 0
            raise TimeoutError
        return verdict


@lru_cache(256)
def _tester(pattern: str, ignore_case: bool) -> Callable[[Value], bool]:
    """One function for all uses of an expression, so that they share their work."""
    return _Verdicts(pattern, ignore_case).__getitem__


def _from_ocaml(source: str) -> str:
    """Translates the syntax of OCaml's Str module."""
    groups: list[list[str]] = [[]]  # the pieces so far of each open group
    for piece in OCAML_PIECE.findall(source):
        pieces = groups[-1]
        if piece in "*+?" and pieces and pieces[-1] != "|":
            pieces[-1] = f"(?:{pieces[-1]}){piece}"
        elif piece == r"\(":
            groups.append([])
        elif piece == r"\)":
            if len(groups) == 1:
                raise ValueError(r"\) closes no group")
            groups.pop()
            groups[-1].append(f"({''.join(pieces)})")
        elif piece in ("[", "[]", "[^]"):
            raise ValueError(r"[ is not closed. Write \[ for the character.")
        elif piece.startswith("["):
            negation = "^" if piece.startswith("[^") else ""
            members = re.findall("(.)(?:-(.))?", piece[1 + len(negation) : -1], re.DOTALL)
            pieces.append(f"[{negation}{''.join('-'.join(map(re.escape, filter(None, m))) for m in members)}]")
        elif piece in (".", "^", "$", r"\b") or re.fullmatch(r"\\[1-9]", piece):
            pieces.append(f"(?:{piece})")
        else:
            pieces.append("|" if piece == r"\|" else re.escape(piece[-1]))
    if len(groups) > 1:
        raise ValueError(r"\( is not closed")
    return "".join(groups[0])


def _checked_perl(source: str) -> str:
    for piece in PERL_PIECE.findall(source):
        if piece.startswith("(?") and piece not in ("(?:", "(?#"):
            raise ValueError("Grew has no look-around, named groups or inline flags")
        if re.fullmatch(r"\\[1-9]", piece):
            raise ValueError('Grew has no back-references between slashes, but re"..." has them')
        if re.search(r"(?<!\\)\\[pP]", piece):
            raise ValueError(r"Grew has no \p{...}")
    sizes, last = [0], 0  # of each open group, and of the last piece; `regex` writes counted repetitions out
    for count, piece in re.findall(rf"\{{([0-9]+)[0-9,]*\}}|({PERL_PIECE.pattern})", source, re.DOTALL):
        if piece.startswith("("):
            sizes.append(0)
            continue
        added = last * max(int(count) - 1, 0) if count else sizes.pop() if piece == ")" and len(sizes) > 1 else 1
        last = last + added if count else added
        sizes[-1] += added
        if sizes[-1] > limits.EXPRESSION_SIZE:
            raise ValueError(f"with its repetitions it is longer than {limits.EXPRESSION_SIZE:,} characters")
    return source
