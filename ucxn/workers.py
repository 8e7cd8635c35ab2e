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
Task = list[tuple[int, Chunk]]
Job = Callable[[Task], Result]
Submit = Callable[[Task], Callable[[], Result]]


def can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1 and not multiprocessing.current_process().daemon


@contextmanager
def start_workers(job: Job[Result], count: int, buffers: list[memoryview]) -> Iterator[Submit[Result]]:
    """Gives a function that starts the job on a task, and returns one that waits for the result.

    Results must be taken in order. A chunk whose data is a memoryview lies at the start of one of the `buffers`.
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
            yield lambda task: threads.submit(copy_context().run, job, task).result
        finally:
            threads.shutdown(cancel_futures=True)


class _Processes:
    """Each worker has a pipe of its own: the standard pools share one, and hang if a worker dies while writing."""

    def __init__(self, job: Job[Any], count: int, buffers: list[memoryview]) -> None:
        self._job, self._buffers = job, buffers
        self._loads = [0] * count  # bytes given to each: in turns, one could get the short last chunk of every file
        self._workers: list[tuple[BaseProcess, Connection]] = []

    def submit(self, task: Task) -> Callable[[], Any]:
        worker = self._loads.index(min(self._loads))
        self._loads[worker] += 1 + sum(len(chunk.data) for _, chunk in task)
        if worker == len(self._workers):
            self._fork()
        pipe = self._workers[worker][1]
        (source, chunk), place = task[0], None
        if isinstance(chunk.data, memoryview):
            place = [buffer.obj for buffer in self._buffers].index(chunk.data.obj), len(chunk.data)
            task = [(source, chunk._replace(data=b""))]
        with suppress(OSError):  # a dead worker shows when its result is due
            pipe.send((task, place))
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
                task, place = pipe.recv()
                if place:
                    task = [
                        (source, chunk._replace(data=self._buffers[place[0]][: place[1]])) for source, chunk in task
                    ]
                try:
                    outcome = self._job(task)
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
