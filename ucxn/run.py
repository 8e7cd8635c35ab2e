"""One ordered, bounded map of a job over the chunks of a corpus."""

import mmap
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import chain, cycle, repeat, starmap
from typing import Generic, TypeVar

import pyarrow as pa

from ucxn.corpus.chunks import CHUNK_BYTES, SLACK_BYTES, Chunk, Task, read_chunks
from ucxn.corpus.sources import Source
from ucxn.errors import UcxnError

Result = TypeVar("Result")
Other = TypeVar("Other")
Progress = Callable[[int, int], None]  # bytes done, and bytes in all
Results = Generator[tuple[Source, Chunk, Result], None, None]

TASKS_PER_WORKER = 2
SMALL_FILE_BYTES, SMALL_TASK_BYTES = 1 << 19, 3 << 20
COST_OF_A_FILE = 1 << 13  # in bytes, which bounds the files in a task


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


class Job(Generic[Result]):
    """A job that gains from seeing the chunks of several small files at once. A plain function will do otherwise."""

    def __init__(self, on_several: Callable[[Sequence[tuple[Source, Chunk]]], Iterator[Result]]) -> None:
        self.on_several = on_several

    def __call__(self, source: Source, chunk: Chunk) -> Result:
        return next(self.on_several([(source, chunk)]))

    def then(self, change: Callable[[Result], Other]) -> "Job[Other]":
        return Job(lambda chunks: map(change, self.on_several(chunks)))


def _tasks(sources: Sequence[Source], buffers: Iterator[memoryview], size: int) -> Generator[Task, None, None]:
    """A chunk of a large file, or the chunks of several small ones. Each task takes the next buffer."""
    task: Task = []
    scratch, used = repeat(memoryview(mmap.mmap(-1, size + SLACK_BYTES))), 0
    try:
        for number, source in enumerate(sources):
            is_small = len(sources) > 1 and 0 < source.size <= SMALL_FILE_BYTES
            if task and not is_small:
                yield task
                task = []
            for chunk in read_chunks(source, scratch if is_small else buffers):
                if task and used + len(chunk.data) + COST_OF_A_FILE * len(task) > min(size, SMALL_TASK_BYTES):
                    yield task
                    task = []
                if not is_small or isinstance(chunk.data, bytes):
                    yield [(number, chunk)]  # one that outgrew its buffer has ended the task before it
                    continue
                if not task:
                    buffer, used = next(buffers), 0
                copy = buffer[used : (used := used + len(chunk.data))]
                copy[:] = chunk.data
                task.append((number, chunk._replace(data=copy)))
    except UcxnError:
        yield from [task] * bool(task)  # the files before the unreadable one
        raise
    yield from [task] * bool(task)


def _results(
    job: Callable[[Source, Chunk], Result], sources: Sequence[Source], workers: int, size: int
) -> Results[Result]:
    def run(task: Task) -> tuple[list[Result], UcxnError | None]:
        chunks, results = [(sources[number], chunk) for number, chunk in task], []
        try:
            for result in job.on_several(chunks) if isinstance(job, Job) else starmap(job, chunks):
                results.append(result)
        except UcxnError as error:
            return results, error
        return results, None

    def unpacked(task: Task, results: list[Result], error: UcxnError | None) -> Iterator[tuple[Source, Chunk, Result]]:
        yield from ((sources[number], chunk, result) for (number, chunk), result in zip(task, results, strict=False))
        if error:
            raise error

    # Forked workers share these buffers, which is far cheaper than sending chunks through a pipe.
    buffers = [memoryview(mmap.mmap(-1, size + SLACK_BYTES)) for _ in range(workers * TASKS_PER_WORKER)]
    with closing(_tasks(sources, cycle(buffers if workers > 1 else buffers[:1]), size)) as tasks:
        first = next(tasks)
        if workers == 1 or (first[-1][0] == len(sources) - 1 and first[-1][1].is_last):
            for task in chain([first], tasks):
                yield from unpacked(task, *run(task))
            return
        from ucxn.workers import start_workers  # one small file need not load these

        pending: deque[tuple[Task, Callable[[], tuple[list[Result], UcxnError | None]]]] = deque()

        def finished(keep: int) -> Iterator[tuple[Source, Chunk, Result]]:
            while len(pending) > keep:
                task, outcome = pending.popleft()
                yield from unpacked(task, *outcome())

        with start_workers(run, workers, buffers) as submit:
            upcoming: Task | None = first
            while upcoming:
                pending.append((upcoming, submit(upcoming)))
                yield from finished(keep=len(buffers) - 1)
                try:
                    upcoming = next(tasks, None)
                except UcxnError:
                    yield from finished(keep=0)
                    raise
            yield from finished(keep=0)
