"""One ordered, bounded map of a job over the chunks of a corpus."""

from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

import numpy as np
import pyarrow as pa

from ucxn.corpus.chunks import CHUNK_BYTES, Chunk, read_chunks
from ucxn.corpus.sources import Source
from ucxn.errors import UcxnError

Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # bytes done, and bytes in all


@dataclass(frozen=True)
class Runner:
    """How work is spread. No result depends on it."""

    jobs: int | None = None  # None for all cores
    progress: Progress | None = None
    chunk_bytes: int = CHUNK_BYTES

    def map(
        self, job: Callable[[Source, Chunk], Result], sources: Sequence[Source]
    ) -> Generator[tuple[Source, Chunk, Result], None, None]:
        """The job's result for each chunk, in input order. Errors come in that order too."""
        if self.jobs is not None and self.jobs < 1:
            raise UcxnError(f"jobs must be 1 or more, not {self.jobs}")
        _keep_freed_memory()
        done, total = 0, sum(source.size for source in sources)
        with closing(self._results(job, sources)) as results:
            for source, chunk, result in results:
                done += chunk.stored_bytes
                if self.progress:
                    self.progress(done, total)
                yield source, chunk, result

    def _results(
        self, job: Callable[[Source, Chunk], Result], sources: Sequence[Source]
    ) -> Generator[tuple[Source, Chunk, Result], None, None]:
        workers = self.jobs or pa.cpu_count()
        chunks = ((n, chunk) for n, source in enumerate(sources) for chunk in read_chunks(source, self.chunk_bytes))
        with closing(chunks):
            first = next(chunks)
            if workers == 1 or (len(sources) == 1 and first[1].is_last):
                yield from ((sources[n], chunk, job(sources[n], chunk)) for n, chunk in chain([first], chunks))
                return
            from ucxn.workers import CHUNKS_PER_WORKER, start_workers  # one small file need not load these

            pending: deque[tuple[Source, Chunk, Callable[[], Result]]] = deque()

            def finished(keep: int) -> Iterator[tuple[Source, Chunk, Result]]:
                while len(pending) > keep:
                    source, chunk, result = pending.popleft()
                    yield source, chunk, result()

            with start_workers(lambda n, chunk: job(sources[n], chunk), workers, self.chunk_bytes) as submit:
                upcoming: tuple[int, Chunk] | None = first
                while upcoming:
                    pending.append((sources[upcoming[0]], upcoming[1], submit(*upcoming)))
                    yield from finished(keep=workers * CHUNKS_PER_WORKER - 1)
                    try:
                        upcoming = next(chunks, None)
                    except UcxnError:
                        yield from finished(keep=0)
                        raise
                yield from finished(keep=0)


def _keep_freed_memory() -> None:
    # Once glibc has freed a block this large, it stops returning a chunk's arrays to the system
    # and faulting them in again for the next, which costs a quarter of the run. Elsewhere this does nothing.
    np.empty(31 << 20, np.uint8)
