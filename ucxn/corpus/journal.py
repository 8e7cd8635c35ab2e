"""Which outputs are finished, for --resume. It is kept in the cache, so a folder of outputs has nothing else in it."""

import hashlib
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Self

from ucxn.cache import cache_folder, keep_newest
from ucxn.corpus.sources import Source
from ucxn.version import VERSION

MOST_JOURNALS = 1000


class Journal:
    """A line is a hash of an output's state, its input's and the settings. Losing one only means doing a file again."""

    def __init__(self, outputs: Mapping[Source, Path], settings: Mapping[Source, str]) -> None:
        self._outputs, self._settings = outputs, settings
        # Taken now: an input that changes while it is read must not count as done.
        self._inputs = {source: _state(source.path or source.container) for source in outputs}
        self._folder = cache_folder() if outputs else None
        self._entries: dict[Path, set[str]] = {}
        self._open: tuple[Path, IO[str]] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._close()
            if self._folder:
                keep_newest(self._folder, "*.journal", MOST_JOURNALS)

    def has(self, source: Source) -> bool:
        if not (entry := self._entry(source)):
            return False
        if (path := self._path(source)) not in self._entries:
            self._entries[path] = set()
            with suppress(OSError):
                self._entries[path].update(path.read_text("ascii", "replace").split())
        return entry in self._entries[path]

    def add(self, source: Source, is_in_place: bool) -> None:
        if is_in_place:
            self._inputs[source] = _state(source.path)
        if entry := self._entry(source):
            with suppress(OSError):
                if not self._open or self._open[0] != self._path(source):
                    self._close()
                    self._open = self._path(source), self._path(source).open("a", encoding="ascii")
                print(entry, file=self._open[1], flush=True)

    def _close(self) -> None:
        if self._open:
            self._open[1].close()

    def _path(self, source: Source) -> Path:
        """One journal for each folder of outputs."""
        assert self._folder
        return self._folder / f"{_digest(os.path.abspath(self._outputs[source].parent))}.journal"  # noqa: PTH100

    def _entry(self, source: Source) -> str | None:
        if not (self._folder and self._inputs.get(source) and (output := _state(self._outputs[source]))):
            return None
        return _digest((VERSION, self._inputs[source], str(source.relative), self._settings[source], output))


def _state(path: Path | None) -> tuple[object, ...] | None:
    """The change time gives away an edit that restores the size and the modification time."""
    with suppress(OSError):
        if path and path.is_file():
            status = path.stat()
            return path.name, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return None


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode(errors="replace")).hexdigest()[:24]
