"""Tighter bounds for patterns that are typed into a page: which files they may name, and how long they may run."""

import os
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from ucxn.errors import UcxnError
from ucxn.grew.places import Place

SECONDS = 5  # for one chunk of the corpus
MATCHES = 1_000_000  # likewise
ADVICE = "Join its nodes by edges, or test their lemmas or tags."


class Confinement:
    def __init__(self, permitted: Collection[Path], is_abandoned: Callable[[], bool]) -> None:
        """`permitted` are files and folders, with links resolved."""
        self.permitted, self.is_abandoned = permitted, is_abandoned
        self.start_chunk()

    def start_chunk(self, *_: object) -> None:
        self.deadline = time.monotonic() + SECONDS

    @contextmanager
    def in_force(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)


_current: ContextVar[Confinement | None] = ContextVar("confinement", default=None)


def check_file(path: Path, place: Place) -> None:
    """Call this before anything else touches the file, so that not even its existence shows."""
    if bounds := _current.get():
        real = None if "\0" in str(path) else Path(os.path.realpath(path))
        if real is None or not any(map(real.is_relative_to, bounds.permitted)):
            raise place.error(
                "this is not among the files that the server was started with. "
                "Give its folder with -p, or save the pattern file and start again."
            )


def check_work(place: Place | None = None, matches: int = 0) -> None:
    if bounds := _current.get():
        error = place.error if place else UcxnError
        if matches > MATCHES:
            raise error(f"this pattern is too loose: it has over {MATCHES:,} matches in one stretch of text. {ADVICE}")
        if time.monotonic() > bounds.deadline or bounds.is_abandoned():
            raise error(f"this pattern is too loose: it was stopped after {SECONDS} seconds. {ADVICE}")
