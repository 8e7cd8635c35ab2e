"""Raw text, as passages that a parser can take one by one."""

import json
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from ucxn.corpus.chunks import Chunk
from ucxn.corpus.sources import COMPRESSED_END, Kind, decoded
from ucxn.errors import UcxnError, did_you_mean

JSONL_SUFFIX = re.compile(rf"\.(jsonl|ndjson|json){COMPRESSED_END}", re.IGNORECASE)
TEXT_SUFFIX = re.compile(rf"\.(txt|text|jsonl|ndjson|json){COMPRESSED_END}", re.IGNORECASE)
LINE_END = re.compile(r"\r\n|\r|\n")
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff]")
SENTENCE_END = re.compile(r"""[.!?。！？؟।]["'”’»)]?\s*$""")
OWN_KEYS = ("sent_id", "text", "source_line")
LONGEST_VALUE = 500  # of a JSON field that is kept as a comment
LONG_PARAGRAPH = 1 << 16  # bytes


def _ends_paragraph(line: bytes, searched: int) -> bool:
    """A file may have no blank lines at all. Then a line that ends a sentence will do, and at last any line."""
    is_full_stop = searched > LONG_PARAGRAPH and SENTENCE_END.search(line.decode(errors="replace"))
    return not line.strip() or bool(is_full_stop) or searched > 8 * LONG_PARAGRAPH


def _ends_line(line: bytes, searched: int) -> bool:
    return True


PARAGRAPHS = Kind(".txt or .jsonl", TEXT_SUFFIX, "line end", _ends_paragraph)
LINES = PARAGRAPHS._replace(is_boundary=_ends_line)


class Passage(NamedTuple):
    """A paragraph or, where each line is a sentence, a line."""

    lines: list[tuple[int, str]]  # each with its number in the file
    metadata: dict[str, str]

    @property
    def text(self) -> str:
        return " ".join(text for _, text in self.lines)


def passages(chunk: Chunk, by_lines: bool, field: str | None) -> Iterator[Passage]:
    """With a `field`, the chunk is JSONL."""
    text = decoded(bytes(chunk.data), chunk.file, chunk.first_line)
    if "\0" in text[:1000]:
        raise UcxnError("it has NUL bytes, as UTF-16 has. Save the file as UTF-8.", chunk.file, chunk.first_line)
    lines = list(enumerate(LINE_END.split(text), chunk.first_line))
    if field is None:
        yield from _passages(lines, by_lines, {})
        return
    for number, line in lines:
        if line.strip():
            own, metadata = _record(line.lstrip("\ufeff"), field, chunk.file, number)
            # In a JSON string, a line break is no wrapping: it ends a paragraph.
            yield from _passages([(number, part) for part in LINE_END.split(own)], True, metadata)


def _passages(lines: list[tuple[int, str]], by_lines: bool, metadata: dict[str, str]) -> Iterator[Passage]:
    own: list[tuple[int, str]] = []
    for number, line in [*lines, (0, "")]:
        if text := _clean(line):
            own.append((number, text))
        if own and (by_lines or not text):
            yield Passage(own, metadata)
            own = []


def _clean(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(UNPRINTABLE.sub(" ", text).split()))


def json_object(line: str, file: str, number: int) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        cause = (
            f"this line is not JSON ({getattr(error, 'msg', 'too deep or too large')}). JSONL has one object a line."
        )
        raise UcxnError(cause, file, number) from None
    if not isinstance(record, dict):
        raise UcxnError("this line is not an object. JSONL has one a line, with no list around them.", file, number)
    return record


def _record(line: str, field: str, file: str, number: int) -> tuple[str, dict[str, str]]:
    record = json_object(line, file, number)
    if field not in record:
        advice = did_you_mean(field, record) or " Name the field of the text with --field."
        raise UcxnError(f"this line has no {field!r}.{advice}", file, number)
    if not isinstance(record[field], str | None):
        raise UcxnError(f"the value of {field!r} is not a string", file, number)
    inner = {f"{key}_{k}": v for key, value in record.items() if isinstance(value, dict) for k, v in value.items()}
    simple = {
        key: _clean(str(value))
        for key, value in (inner | record).items()
        if key != field and isinstance(value, str | int | float)
    }
    kept = {re.sub(r"\W", "_", key): value for key, value in simple.items() if key and 0 < len(value) <= LONGEST_VALUE}
    # A field must not pass for one of the comments that say what a sentence is.
    is_taken = re.compile(rf"{'|'.join(OWN_KEYS)}|ucxn_.*|new(doc|par)").fullmatch
    return record[field] or "", {"doc_" * bool(is_taken(key)) + key: value for key, value in kept.items()}
