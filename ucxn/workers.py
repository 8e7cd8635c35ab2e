"""Local workers for `run`: forked processes where forking is safe, and threads elsewhere.

Threads share the GIL, which matching many rules keeps busy. Spawned processes would run the user's script again.
"""

import multiprocessing
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, TypeVar

from ucxn.corpus.chunks import Chunk
from ucxn.errors import UcxnError
from ucxn.tuning import keep_freed_memory

Result = TypeVar("Result")
Job = Callable[[int, Chunk], Result]
Submit = Callable[[int, Chunk], Callable[[], Result]]


def can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1 and not multiprocessing.current_process().daemon


@contextmanager
def start_workers(job: Job[Result], count: int, buffers: list[memoryview]) -> Iterator[Submit[Result]]:
    """Gives a function that starts the job on a chunk, and returns one that waits for the result.

    Results must be taken in order. Chunks lie at the start of the `buffers`, in turn, unless they are too long.
    """
    if can_fork():
        processes = _Processes(job, count, buffers)
        try:
            yield processes.submit
        finally:
            processes.stop()
    else:
        threads = ThreadPoolExecutor(count)
        try:
            yield lambda source, chunk: threads.submit(copy_context().run, job, source, chunk).result
        finally:
            threads.shutdown(cancel_futures=True)


class _Processes:
    """Each worker has a pipe of its own: the standard pools share one, and hang if a worker dies while writing."""

    def __init__(self, job: Job[Any], count: int, buffers: list[memoryview]) -> None:
        self._job, self._count, self._buffers, self._submitted = job, count, buffers, 0
        self._workers: list[tuple[BaseProcess, Connection]] = []

    def submit(self, source: int, chunk: Chunk) -> Callable[[], Any]:
        turn, worker = self._submitted % len(self._buffers), self._submitted % self._count
        self._submitted += 1
        if worker == len(self._workers):
            self._fork()
        pipe = self._workers[worker][1]
        sent = chunk._replace(data=b"") if isinstance(chunk.data, memoryview) else chunk
        with suppress(OSError):  # a dead worker shows when its result is due
            pipe.send((source, sent, turn, len(chunk.data)))
        return lambda: _receive(pipe)

    def stop(self) -> None:
        for process, pipe in self._workers:
            process.kill()
            pipe.close()
        for process, _ in self._workers:
            process.join()

    def _fork(self) -> None:
        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        process = context.Process(target=self._serve, args=(theirs, ours), daemon=True)
        with warnings.catch_warnings():
            # Python counts the idle native threads of Arrow and BLAS, which both prepare for a fork.
            warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)
            process.start()
        theirs.close()
        self._workers.append((process, ours))

    def _serve(self, pipe: Connection, parents_end: Connection) -> None:
        for inherited in (parents_end, *(other for _, other in self._workers)):
            inherited.close()  # so that the parent's death ends the loop below
        for interruption in (signal.SIGINT, signal.SIGTERM):
            signal.signal(interruption, signal.SIG_DFL)  # the parent reports it and tidies up
        keep_freed_memory()
        sender = ThreadPoolExecutor(1)  # so that the next chunk need not wait for the parent to read
        with suppress(EOFError, OSError):
            while True:
                source, chunk, turn, size = pipe.recv()
                try:
                    outcome = self._job(source, chunk._replace(data=chunk.data or self._buffers[turn][:size]))
                except Exception as error:
                    outcome = error
                sender.submit(pipe.send_bytes, pickle.dumps(outcome))


def _receive(pipe: Connection) -> Any:
    try:
        outcome = pipe.recv()
    except (EOFError, OSError):
        raise UcxnError("a worker was killed, perhaps for lack of memory. Try fewer jobs with -j.") from None
    if isinstance(outcome, Exception):
        raise outcome
    return outcome
