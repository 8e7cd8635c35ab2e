"""A pattern file's examples: the CoNLL-U file beside it."""

from itertools import repeat
from pathlib import Path

from ucxn import limits
from ucxn.corpus.chunks import SLACK_BYTES, Chunk, read_chunks
from ucxn.corpus.sources import open_sources
from ucxn.errors import UcxnError


def examples_path(pattern_file: Path) -> Path:
    return pattern_file.with_suffix(".conllu")


def read_examples(pattern_file: Path) -> Chunk:
    """All the examples in one chunk, which is empty if there is no such file."""
    path = examples_path(pattern_file)
    if not path.exists():
        return Chunk(str(path), b"")
    with open_sources(path) as (source,):
        if source.size >= limits.EXAMPLES_BYTES:
            raise UcxnError(
                f"a file of examples may have {limits.EXAMPLES_BYTES >> 20} MB. Use `diff` for a corpus.", str(path)
            )
        chunks = read_chunks(source, repeat(memoryview(bytearray(source.size + 1 + SLACK_BYTES))))
        first, *others = (chunk._replace(data=bytes(chunk.data)) for chunk in chunks)
    return first._replace(data=b"".join(chunk.data for chunk in (first, *others)), is_last=True)
