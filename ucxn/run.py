"""One ordered, bounded map of a job over the chunks of a corpus."""

import mmap
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, cycle
from typing import TypeVar

import pyarrow as pa

from ucxn.corpus.chunks import CHUNK_BYTES, SLACK_BYTES, Chunk, read_chunks
from ucxn.corpus.sources import Source
from ucxn.errors import UcxnError

Result = TypeVar("Result")
Progress = Callable[[int, int], None]  # bytes done, and bytes in all
Results = Generator[tuple[Source, Chunk, Result], None, None]

CHUNKS_PER_WORKER = 2


@dataclass(frozen=True)
class Runner:
    """How work is spread. No result depends on it."""

    jobs: int | None = None  # None for all cores
    progress: Progress | None = None
    chunk_bytes: int | None = None  # None for what the job prefers
    scheduler: str | None = None  # the address of a Dask cluster

    def __reduce__(self) -> tuple[object, ...]:
        """A job may take its runner along to a cluster. There it runs in line, without a progress bar."""
        return Runner, (1, None, self.chunk_bytes)

    def map(
        self, job: Callable[[Source, Chunk], Result], sources: Sequence[Source], chunk_bytes: int = CHUNK_BYTES
    ) -> Results[Result]:
        """The job's result for each chunk, in input order. Errors come in that order too.

        A chunk's bytes are valid until the next is asked for, because its buffer is used again.
        From a cluster, no bytes come back.
        """
        if self.jobs is not None and self.jobs < 1:
            raise UcxnError(f"jobs must be 1 or more, not {self.jobs}")
        if self.scheduler:
            yield from self._on_cluster(job, sources, chunk_bytes)
            return
        done, total = 0, sum(source.size for source in sources)
        with closing(_results(job, sources, self.jobs or pa.cpu_count(), self.chunk_bytes or chunk_bytes)) as results:
            for source, chunk, result in results:
                done += chunk.stored_bytes
                if self.progress:
                    self.progress(done, total)
                yield source, chunk, result

    def _on_cluster(
        self, job: Callable[[Source, Chunk], Result], sources: Sequence[Source], chunk_bytes: int
    ) -> Results[Result]:
        from ucxn.cluster import on_cluster

        def task(source: Source) -> list[tuple[Chunk, Result]]:
            return [(chunk._replace(data=b""), result) for _, chunk, result in self.map(job, [source], chunk_bytes)]

        with closing(on_cluster(task, sources, str(self.scheduler), self.progress, in_order=True)) as files:
            for source, results in files:
                if isinstance(results, UcxnError):
                    raise results
                yield from ((source, *pair) for pair in results)


def _results(
    job: Callable[[Source, Chunk], Result], sources: Sequence[Source], workers: int, size: int
) -> Results[Result]:
    # Forked workers share these buffers, which is far cheaper than sending chunks through a pipe.
    buffers = [memoryview(mmap.mmap(-1, size + SLACK_BYTES)) for _ in range(workers * CHUNKS_PER_WORKER)]
    turns = cycle(buffers if workers > 1 else buffers[:1])
    chunks = ((number, chunk) for number, source in enumerate(sources) for chunk in read_chunks(source, turns))
    with closing(chunks):
        first = next(chunks)
        if workers == 1 or (len(sources) == 1 and first[1].is_last):
            yield from ((sources[n], chunk, job(sources[n], chunk)) for n, chunk in chain([first], chunks))
            return
        from ucxn.workers import start_workers  # one small file need not load these

        pending: deque[tuple[Source, Chunk, Callable[[], Result]]] = deque()

        def finished(keep: int) -> Iterator[tuple[Source, Chunk, Result]]:
            while len(pending) > keep:
                source, chunk, result = pending.popleft()
                yield source, chunk, result()

        with start_workers(lambda number, chunk: job(sources[number], chunk), workers, buffers) as submit:
            upcoming: tuple[int, Chunk] | None = first
            while upcoming:
                pending.append((sources[upcoming[0]], upcoming[1], submit(*upcoming)))
                yield from finished(keep=len(buffers) - 1)
                try:
                    upcoming = next(chunks, None)
                except UcxnError:
                    yield from finished(keep=0)
                    raise
            yield from finished(keep=0)
