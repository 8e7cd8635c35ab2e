"""Local workers for `run`: forked processes where forking is safe, and threads elsewhere.

Threads share the GIL, which matching many rules keeps busy. Spawned processes would run the user's script again.
"""

import mmap
import multiprocessing
import pickle
import signal
import sys
import threading
import warnings
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import copy_context
from itertools import accumulate, pairwise
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple, TypeVar, cast

from ucxn.corpus.chunks import Task
from ucxn.errors import UcxnError
from ucxn.tuning import keep_freed_memory

Result = TypeVar("Result")
Job = Callable[[Task], Result]
Submit = Callable[[Task], Callable[[], Result]]


def can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1 and not multiprocessing.current_process().daemon


@contextmanager
def start_workers(job: Job[Result], count: int, buffers: list[memoryview]) -> Iterator[Submit[Result]]:
    """Gives a function that starts the job on a task, and returns one that waits for the result.

    Results must be taken in order. A task's chunks lie end to end in one of the `buffers`, unless they are bytes.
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


class _Ticket(NamedTuple):
    size: int
    outcome: list[Any]  # empty until it has come


class _Processes:
    """Each worker has a pipe of its own: the standard pools share one, and hang if a worker dies while writing."""

    def __init__(self, job: Job[Any], count: int, buffers: list[memoryview]) -> None:
        self._job, self._buffers = job, buffers
        self._workers: list[tuple[BaseProcess, Connection]] = []
        self._waiting: list[deque[_Ticket]] = [deque() for _ in range(count)]

    def submit(self, task: Task) -> Callable[[], Any]:
        """To the worker that has least left to do."""
        for number, (_, pipe) in enumerate(self._workers):
            while self._waiting[number] and pipe.poll():
                self._collect(number)
        worker = min(range(len(self._waiting)), key=lambda number: sum(t.size for t in self._waiting[number]))
        if worker == len(self._workers):
            self._fork()
        sizes, turn = [len(chunk.data) for _, chunk in task], None
        if isinstance(data := task[0][1].data, memoryview):
            turn = [buffer.obj for buffer in self._buffers].index(data.obj)
            task = [(source, chunk._replace(data=b"")) for source, chunk in task]
        with suppress(OSError):  # a dead worker shows when its result is due
            self._workers[worker][1].send((task, turn, sizes))
        self._waiting[worker].append(ticket := _Ticket(1 + sum(sizes), []))

        def result() -> Any:
            if not ticket.outcome:
                self._collect(worker)
            if isinstance(outcome := ticket.outcome.pop(), Exception):
                raise outcome
            return outcome

        return result

    def _collect(self, worker: int) -> None:
        try:
            outcome = self._workers[worker][1].recv()
        except (EOFError, OSError):
            outcome = UcxnError("a worker was killed, perhaps for lack of memory. Try fewer jobs with -j.")
        self._waiting[worker].popleft().outcome.append(outcome)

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

    def _unmap_all_but(self, turn: int) -> None:
        """The other buffers keep their bytes, but no longer count as this worker's memory."""
        for buffer in self._buffers[:turn] + self._buffers[turn + 1 :]:
            cast(mmap.mmap, buffer.obj).madvise(mmap.MADV_DONTNEED)

    def _serve(self, pipe: Connection, parents_end: Connection) -> None:
        for inherited in (parents_end, *(other for _, other in self._workers)):
            inherited.close()  # so that the parent's death ends the loop below
        for interruption in (signal.SIGINT, signal.SIGTERM):
            signal.signal(interruption, signal.SIG_DFL)  # the parent reports it and tidies up
        keep_freed_memory()
        sender = ThreadPoolExecutor(1)  # so that the next chunk need not wait for the parent to read
        with suppress(EOFError, OSError):
            while True:
                task, turn, sizes = pipe.recv()
                if turn is not None:
                    self._unmap_all_but(turn)
                    spans = zip(task, pairwise(accumulate(sizes, initial=0)), strict=True)
                    task = [(n, chunk._replace(data=self._buffers[turn][slice(*span)])) for (n, chunk), span in spans]
                try:
                    outcome = self._job(task)
                except Exception as error:
                    outcome = error
                sender.submit(pipe.send_bytes, pickle.dumps(outcome))
