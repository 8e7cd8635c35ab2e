"""Local workers for `run`: forked processes where forking is safe, and threads elsewhere.

Threads share the GIL, which matching many rules keeps busy. Spawned processes would run the user's script again.
"""

import mmap
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle
from typing import Any, TypeVar

from ucxn.corpus.chunks import Chunk
from ucxn.errors import UcxnError

Result = TypeVar("Result")
Job = Callable[[int, Chunk], Result]

SLOT_SLACK = 1 << 20  # a chunk runs on to the end of its last sentence

_inherited: tuple[Job[Any], list[mmap.mmap]]  # set in each forked worker


def can_fork() -> bool:
    return sys.platform == "linux" and threading.active_count() == 1 and not multiprocessing.current_process().daemon


@contextmanager
def start_workers(
    job: Job[Result], count: int, window: int, chunk_bytes: int
) -> Iterator[Callable[[int, Chunk], Callable[[], Result]]]:
    """Gives a function that starts the job on a chunk, and returns one that waits for the result.

    At most `window` chunks may be under way at once.
    """
    pool: Executor
    slots: list[mmap.mmap] = []
    if can_fork():
        # Chunks reach the workers through shared memory, which is far cheaper than a pipe.
        slots = [mmap.mmap(-1, chunk_bytes + SLOT_SLACK) for _ in range(window)]
        pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _set_up_worker, (job, slots))
    else:
        pool = ThreadPoolExecutor(count)
    turns = cycle(range(window))

    def submit(source: int, chunk: Chunk) -> Callable[[], Result]:
        if not slots:
            return pool.submit(job, source, chunk).result
        slot = next(turns)
        size = min(len(chunk.data), len(slots[slot]))
        slots[slot][:size] = chunk.data[:size]
        with warnings.catch_warnings():
            # Python counts the idle native threads of Arrow and BLAS, which both prepare for a fork.
            warnings.filterwarnings("ignore", ".*use of fork", DeprecationWarning)
            return pool.submit(_run_in_worker, source, slot, size, chunk._replace(data=chunk.data[size:])).result

    try:
        yield submit
    except BrokenExecutor:
        raise UcxnError("a worker was killed, perhaps for lack of memory. Try fewer jobs with -j.") from None
    finally:
        pool.shutdown(cancel_futures=True)


def _set_up_worker(job: Job[Any], slots: list[mmap.mmap]) -> None:
    global _inherited
    _inherited = job, slots
    for interruption in (signal.SIGINT, signal.SIGTERM):
        signal.signal(interruption, signal.SIG_DFL)  # the parent reports it and tidies up
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_in_worker(source: int, slot: int, size: int, rest: Chunk) -> Any:
    job, slots = _inherited
    return job(source, rest._replace(data=slots[slot][:size] + rest.data))
