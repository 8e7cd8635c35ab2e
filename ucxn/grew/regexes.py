"""Grew's two kinds of regular expression. Both match whole values, by character."""

import re
import unicodedata
from string import ascii_lowercase

from ucxn.grew.places import Place

SECONDS_PER_VALUE = 2.0
OCAML_PIECE = re.compile(r"\[\^?\]?[^\]]*\]|\\.|.", re.DOTALL)
PERL_PIECE = re.compile(r"\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]|\\.|\(\?.?|.", re.DOTALL)


class Regex:
    """A compiled expression. `source` is what stands between the quotes or slashes."""

    def __init__(self, source: str, place: Place, is_perl: bool = False, ignore_case: bool = False) -> None:
        import regex  # unlike `re`, it has POSIX classes, partial matches and a time limit

        self.source, self.place, self.is_perl = source, place, is_perl
        source = unicodedata.normalize("NFC", source)
        try:
            pattern = _checked_perl(source) if is_perl else _from_ocaml(source)
            self._compiled = regex.compile(pattern, regex.IGNORECASE if ignore_case else 0)
        except (regex.error, ValueError, OverflowError, RecursionError) as error:
            raise place.error(f"this regular expression is malformed: {getattr(error, 'msg', error)}") from None

    def matches(self, value: str | None) -> bool:
        try:
            return value is not None and self._compiled.fullmatch(value, timeout=SECONDS_PER_VALUE) is not None
        except TimeoutError:
            cause = f"this regular expression takes over {SECONDS_PER_VALUE:g} s on {str(value)[:40]!r}"
            raise self.place.error(f"{cause}. Avoid a repetition inside a repetition.") from None

    def only_matches_enhanced_labels(self) -> bool:
        basic = any(self._compiled.fullmatch(letter, partial=True) for letter in ascii_lowercase)
        return not basic and self._compiled.fullmatch("E:", partial=True) is not None

    def literal_operators(self) -> set[str]:
        """Pieces that are operators in most dialects, but plain characters in `re"..."`."""
        pieces = () if self.is_perl else OCAML_PIECE.findall(self.source)
        return {"|", "(", "{", r"\d", r"\w", r"\s"}.intersection(pieces)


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
    return source
