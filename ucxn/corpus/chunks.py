"""Cutting a file into chunks of whole sentences, and splicing changes into them."""

import io
import re
from collections.abc import Iterator
from typing import IO, NamedTuple, cast

import numpy as np

from ucxn import limits
from ucxn.corpus.arrays import Ints
from ucxn.corpus.sources import CONLLU, Kind, Source, compressed, reading
from ucxn.errors import UcxnError

CHUNK_BYTES = 4 << 20
BLOCK_BYTES = 1 << 18  # passes over a chunk go block by block, to stay in the processor's cache
SLACK_BYTES = 1 << 18  # room in a buffer to finish the last sentence
LEAST_BYTES_PER_LINE = 10  # on average; a chunk with more lines ends early, to bound the memory for them
STANDARD_COLUMNS: tuple[str, ...] = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
COLUMNS_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?\s*#[ \t]*global\.columns[ \t]*=([^\r\n]*)")


class Chunk(NamedTuple):
    """Consecutive whole sentences of a file, as its bytes."""

    file: str
    data: bytes | memoryview
    first_line: int = 1
    columns: tuple[str, ...] = STANDARD_COLUMNS
    is_last: bool = True
    stored_bytes: int = 0  # how much of the file as stored it accounts for


Task = list[tuple[int, Chunk]]  # what a worker is given: each chunk with the number of its source


class Patch(NamedTuple):
    """New text for some stretches of a chunk. All other bytes stay."""

    starts: Ints
    ends: Ints
    texts: list[str]

    def apply(self, chunk: Chunk) -> bytes:
        return b"".join(self.blocks(chunk))

    def blocks(self, chunk: Chunk) -> Iterator[bytes]:
        """The new bytes, in blocks that are small enough to stay in the processor's cache on their way out."""
        data = memoryview(chunk.data)
        kept = map(slice, [0, *self.ends.tolist()], [*self.starts.tolist(), len(data)])
        pieces: list[bytes | memoryview] = [b""] * (2 * len(self.texts) + 1)
        pieces[::2] = map(data.__getitem__, kept)
        pieces[1::2] = map(str.encode, self.texts)
        step = max(len(pieces) * BLOCK_BYTES // max(len(data), 1), 1)
        return (b"".join(pieces[start : start + step]) for start in range(0, len(pieces), step))


def read_chunks(source: Source, buffers: Iterator[memoryview]) -> Iterator[Chunk]:
    """At least one chunk, even of an empty file. Joined, the chunks are the file. Each takes the next buffer."""
    with reading(source.name), source.open_stored() as stored, compressed(stored, source.relative, "rb") as stream:
        first_line, position, columns = 1, 0, STANDARD_COLUMNS
        for buffer in buffers:
            size, lines, has_ended = _fill(buffer[:-SLACK_BYTES], stream)
            rest, is_last = (b"", True) if has_ended else _rest_of_sentence(stream, source.kind)
            if len(rest) > limits.SENTENCE_BYTES:
                cause = f"no {source.kind.boundary} in the next {limits.SENTENCE_BYTES >> 20} MB, which is the limit."
                advice = " CoNLL-U needs a blank line after each sentence." * (source.kind == CONLLU)
                raise UcxnError(cause + advice, source.name, first_line + lines)
            data: bytes | memoryview = buffer[: size + len(rest)]
            if len(rest) <= SLACK_BYTES:
                buffer[size : size + len(rest)] = rest
            else:
                data = bytes(buffer[:size]) + rest
            if first_line == 1 and source.kind == CONLLU:
                columns = _columns(data, source.name)
            if is_last:
                break
            before, position = position, stored.tell() if source.size and stored.seekable() else 0
            yield Chunk(source.name, data, first_line, columns, False, position - before)
            first_line += lines + rest.count(b"\n")
    # The file is closed by now, so that even Windows lets it be replaced.
    yield Chunk(source.name, data, first_line, columns, True, source.size - position)


def _fill(buffer: memoryview, stream: IO[bytes]) -> tuple[int, int, bool]:
    """Reads until the buffer is full. Gives the number of bytes and of line ends, and whether the file ended first."""
    size = lines = 0
    while size < len(buffer) and lines < max(len(buffer), CHUNK_BYTES) // LEAST_BYTES_PER_LINE:
        if not (read := cast(io.BufferedIOBase, stream).readinto(buffer[size : size + BLOCK_BYTES])):
            return size, lines, True
        lines += int(np.count_nonzero(np.frombuffer(buffer, np.uint8, read, size) == ord("\n")))
        size += read
    return size, lines, False


def _rest_of_sentence(stream: IO[bytes], kind: Kind) -> tuple[bytes, bool]:
    """The bytes up to and including the next boundary, and whether the file ended instead."""
    rest = io.BytesIO()
    rest.write(stream.readline(limits.SENTENCE_BYTES))
    while rest.tell() <= limits.SENTENCE_BYTES:
        line = stream.readline(limits.SENTENCE_BYTES)
        rest.write(line)
        if not line or kind.is_boundary(line, rest.tell()):
            return rest.getvalue(), not line
    return rest.getvalue(), False


def _columns(start: bytes | memoryview, file: str) -> tuple[str, ...]:
    """The columns that a CoNLL-U Plus header declares, else the usual ten."""
    header = COLUMNS_HEADER.match(start)
    if header is None:
        return STANDARD_COLUMNS
    columns = tuple(bytes(header[1]).decode(errors="replace").upper().split())
    if columns[:1] != ("ID",) or not {"HEAD", "DEPREL"} <= set(columns):
        raise UcxnError("global.columns must start with ID and include HEAD and DEPREL", file, 1)
    return columns
