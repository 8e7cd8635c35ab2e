"""The lines and tab-separated fields of a chunk, found in one pass and checked."""

import re
import unicodedata
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ucxn import limits
from ucxn.corpus.arrays import ALL, Ints, Mask
from ucxn.corpus.chunks import BLOCK_BYTES, Chunk
from ucxn.corpus.columns import Column, Value, Vocabulary
from ucxn.errors import UcxnError, counted

TAB, NEWLINE = 9, 10
BLANK, COMMENT, TOKEN, ODD = range(4)
NOT_A_NUMBER = -1
COMMENT_VALUE = re.compile("=(.*)")

KIND_BY_FIRST_BYTE = np.full(256, ODD, np.int8)
KIND_BY_FIRST_BYTE[NEWLINE] = BLANK
KIND_BY_FIRST_BYTE[ord("#")] = COMMENT
KIND_BY_FIRST_BYTE[ord("0") : ord("9") + 1] = TOKEN


class Lines:
    """Lines are counted from 0 in the chunk. Fields are counted through the whole chunk."""

    def __init__(self, chunk: Chunk) -> None:
        self.chunk = chunk
        # With line ends around the text, each field lies between two separators.
        self._bytes = np.empty(len(chunk.data) + 6, np.uint8)
        self._view = self._bytes.data
        self._separators, self.first_fields, self._line_ends, first_bytes = self._scan()  # one more than lines
        self._check_encoding()
        if len(long := (np.diff(self._line_ends) > limits.LINE_BYTES + 1).nonzero()[0]):
            raise self.error(long[0], f"this line is longer than {limits.LINE_BYTES >> 20} MB, which is the limit")
        self.kinds = KIND_BY_FIRST_BYTE.take(first_bytes[:-1])
        returns = (first_bytes[:-1] == ord("\r")).nonzero()[0]
        self.kinds[returns[self._line_ends[returns + 1] - self._line_ends[returns] == 2]] = BLANK
        for line in (self.kinds == ODD).nonzero()[0].tolist():
            self.kinds[line] = self._kind_of_odd_line(line)
        misshapen = (np.diff(self.first_fields) != len(chunk.columns)) & (self.kinds == TOKEN)
        for line in misshapen.nonzero()[0].tolist():
            self._check_columns(line)

    def error(self, line: int, cause: str) -> UcxnError:
        return UcxnError(cause, self.chunk.file, self.chunk.first_line + int(line))

    def text(self, first: int, last: int | None = None) -> str:
        """A line, or the lines from `first` to `last`, without the final LF."""
        end = self._line_ends[(first if last is None else last) + 1]
        return str(self._view[self._line_ends[first] + 1 : end], "utf-8").removeprefix("\ufeff")

    def starts(self, lines: Ints) -> Ints:
        """Where the lines start in the chunk's bytes."""
        starts: Ints = self._line_ends.take(lines, mode="clip")
        return starts

    def lines_of(self, fields: Ints) -> Ints:
        return np.searchsorted(self.first_fields[1:], fields, side="right")

    def spans(self, fields: Ints) -> tuple[Ints, Ints]:
        """Where the fields start and end in the chunk's bytes."""
        return self._separators.take(fields), self._separators.take(fields + 1) - 1

    def matching(self, lines: Ints, pattern: str) -> Ints:
        """Those of the lines that an RE2 pattern matches from the start."""
        texts = _take(self._line_ends, self._bytes, lines)
        found = pc.indices_nonzero(pc.match_substring_regex(texts, r"^\n\x{feff}?" + pattern))
        return lines[_to_numpy(found, np.int64)]

    def comment_values(self, lines: Ints) -> list[str]:
        """Of lines such as `# key = value`: in NFC, without white space at their edges."""
        values = COMMENT_VALUE.findall(_joined(_take(self._line_ends, self._bytes, lines)))
        return [unicodedata.normalize("NFC", value.strip()) for value in values]

    def mention(self, text: str) -> bool:
        """Whether the text is anywhere in the chunk."""
        whole = _strings(np.array([0, len(self._bytes)]), self._bytes)
        return bool(pc.match_substring_regex(whole, rf"\Q{text}\E")[0].as_py())  # faster than a plain search

    def contain(self, fields: Ints, text: str) -> Ints:
        """Which of the fields, counted from 0, have the text in them."""
        found = pc.match_substring(_take(self._separators, self._bytes, fields), text)
        return _to_numpy(pc.indices_nonzero(found), np.int64)

    def exact(self, fields: Ints) -> Column:
        """The fields as they are written."""
        codes, joined = self._encode(fields)
        return Column(Vocabulary(list(joined.split("\t")[1:])), codes)

    def column(self, fields: Ints) -> Column:
        """The fields in NFC, without white space at their edges."""
        codes, joined = self._encode(fields)
        values: list[Value] = list(joined.split("\t")[1:])
        column = Column(Vocabulary(values), codes)
        is_padded = joined.endswith(" ") or " \t" in joined or "\t " in joined or "\r" in joined
        return column.map(_tidy) if is_padded or not unicodedata.is_normalized("NFC", joined) else column

    def numbers(self, fields: Ints, parse: Callable[[Value], int]) -> Ints:
        """The fields as integers. One or two digits are read at once; `parse` gets the rest."""
        first, second, third = self._first_bytes(fields, 3)
        tens, units = first - ord("0"), second - ord("0")  # unsigned, so anything else is above 9
        has_two_digits = (units <= 9) & (third == TAB)
        numbers: Ints = (tens + has_two_digits * (tens * 9 + units)).astype(np.intp)
        others = ((tens > 9) | ~(has_two_digits | (second == TAB))).nonzero()[0]
        if len(others):
            numbers[others] = self.exact(fields.take(others)).apply(parse, np.intp)
        return numbers

    def may_be_among(self, fields: Ints, values: Iterable[str], from_end: bool = False) -> Mask:
        """A test that rules out most fields by two bytes at one end, and never one that shares those with a value."""
        possible = np.zeros((256, 256), bool)
        # Bytes that `column` may normalise or strip could stand for anything.
        possible[:, 128:] = possible[128:] = possible[:, [ord(" "), ord("\r")]] = possible[[ord(" "), ord("\r")]] = True
        for value in values:
            edge = unicodedata.normalize("NFD", value).encode()[:: -1 if from_end else 1]
            possible[edge[0] if edge else ALL, edge[1] if edge[1:] else [TAB, NEWLINE] if edge else ALL] = True
        outer, inner = self._last_bytes(fields, 2) if from_end else self._first_bytes(fields, 2)
        return possible.ravel().take(outer.astype(np.uint16) << 8 | inner)

    def span_codes(self, starts: Ints, first: int, last: int) -> Ints:
        """Codes for a stretch of columns of the lines whose first fields are given: the same code for the same text."""
        # The gaps between them are null strings, so Arrow hashes the text where it lies.
        offsets = np.empty(2 * len(starts) + 1, np.int32)
        offsets[:-1:2], offsets[1::2] = self._separators[first:].take(starts), self._separators[last + 1 :].take(starts)
        offsets[-1] = len(self._bytes)
        buffers = [np.full(len(offsets) // 8 + 1, 0b01010101, np.uint8), offsets, self._bytes]
        spans = pa.Array.from_buffers(pa.binary(), len(offsets) - 1, list(map(pa.py_buffer, buffers)))
        return _to_numpy(spans.dictionary_encode().indices, np.int32, step=2)

    def _scan(self) -> list[Any]:
        """Copies the text. Finds the separators, which of them end lines, where, and the byte after each of those."""
        data, padded = np.frombuffer(self.chunk.data, np.uint8), self._bytes
        padded[0] = padded[len(data) + 1 :] = NEWLINE
        parts, count = [], 0
        for start in range(0, len(data) + 2, BLOCK_BYTES):
            text = data[start : start + BLOCK_BYTES]
            padded[start + 1 : start + 1 + len(text)] = text
            block = padded[start : min(start + BLOCK_BYTES, len(data) + 2)]
            separators = (block <= NEWLINE).nonzero()[0]
            separating_bytes = block.take(separators)
            if separating_bytes.min(initial=TAB) < TAB:
                separators = separators[separating_bytes >= TAB]
                separating_bytes = block.take(separators)
            fields = (separating_bytes == NEWLINE).nonzero()[0]
            ends = separators.take(fields) + start
            parts.append((np.add(separators, start, dtype=np.int32), fields + count, ends, padded[1:].take(ends)))
            count += len(separators)
        return [np.concatenate(arrays) for arrays in zip(*parts, strict=True)]

    def _first_bytes(self, fields: Ints, count: int) -> list[NDArray[np.uint8]]:
        separators = self._separators.take(fields).astype(np.intp)
        return [self._bytes[offset:].take(separators) for offset in range(1, count + 1)]

    def _last_bytes(self, fields: Ints, count: int) -> list[NDArray[np.uint8]]:
        separators = self._separators[1:].take(fields).astype(np.intp)
        return [self._bytes.take(separators - offset) for offset in range(1, count + 1)]

    def _encode(self, fields: Ints) -> tuple[Ints, str]:
        """The fields' codes, and their distinct values in one string, each after a tab."""
        if not len(fields):
            return fields, ""
        encoded = _take(self._separators, self._bytes, fields).dictionary_encode()
        return _to_numpy(encoded.indices, np.int32), _joined(encoded.dictionary).replace("\n", "\t")

    def _check_encoding(self) -> None:
        try:
            _strings(np.array([0, len(self._bytes)]), self._bytes).validate(full=True)
        except pa.ArrowInvalid:
            data = bytes(self.chunk.data)
            try:
                data.decode()  # much slower than Arrow, but it says where
            except UnicodeDecodeError as error:
                cause = f"byte 0x{data[error.start]:02X} is not UTF-8. Convert the file to UTF-8, as CoNLL-U requires."
                if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE)):
                    cause = "the file is UTF-16. Convert it to UTF-8, as CoNLL-U requires."
                elif data.startswith(b"\x1f\x8b"):
                    cause = "the data is gzip-compressed. Unpack it, or give a file whose name ends in .gz."
                raise self.error(data.count(b"\n", 0, error.start), cause) from None
        first_line = bytes(self.chunk.data[: 1 << 16]).partition(b"\n")[0]
        if self.chunk.first_line == 1 and b"\r" in first_line.strip():
            raise self.error(0, "lines end in a bare CR. Save the file with LF or CRLF line ends.")

    def _kind_of_odd_line(self, line: int) -> int:
        raw = self.text(line).encode()
        if not raw.strip():
            return BLANK
        if raw.startswith(b"#") or raw[:1].isdigit():
            return COMMENT if raw.startswith(b"#") else TOKEN
        text = raw.decode().rstrip()
        advice = "Remove the white space before it." if text[:1].isspace() else "Is this file CoNLL-U?"
        raise self.error(line, f"a line must start with a word ID or #, but this one is {text[:40]!r}. {advice}")

    def _check_columns(self, line: int) -> None:
        text, expected = self.text(line), len(self.chunk.columns)
        found = text.count("\t") + 1
        if found > expected >= text.rstrip().count("\t") + 1:
            return  # spreadsheets pad lines with tabs
        if found < expected <= len(text.split()) and (found == 1 or "  " in text):
            raise self.error(line, "columns are separated by spaces, and CoNLL-U needs tabs")
        advice = "Write _ in an empty column." if found < expected else "Name extra columns in # global.columns."
        raise self.error(line, f"{counted(found, 'column')} where {expected} are expected. {advice}")


def _tidy(value: Value) -> Value:
    return value and unicodedata.normalize("NFC", value.strip(" \r") or value)


# pyarrow.array and to_numpy would import pandas, so arrays cross over as buffers.
def _strings(offsets: Ints, data: object) -> pa.Array:
    buffers = [None, pa.py_buffer(offsets.astype(np.int32, copy=False)), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.string(), len(offsets) - 1, buffers)


def _take(offsets: Ints, data: object, rows: Ints) -> pa.Array:
    indices = pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(np.ascontiguousarray(rows))])
    return pc.take(_strings(offsets, data), indices, boundscheck=False)


def _joined(strings: pa.Array) -> str:
    _, offsets, text = strings.buffers()
    return str(memoryview(text or b"")[: np.frombuffer(offsets, np.int32)[len(strings)]], "utf-8")


def _to_numpy(array: pa.Array, dtype: type[np.integer], step: int = 1) -> Ints:
    return np.frombuffer(array.buffers()[1] or b"", dtype, len(array))[::step].astype(np.intp)
