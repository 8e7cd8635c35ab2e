"""Writing files so that a failure leaves nothing half done."""

import os
import shutil
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ucxn.corpus.sources import ARCHIVE_SUFFIX, Source, StrPath, compressed
from ucxn.errors import UcxnError


class UnchangedError(Exception):
    """Raise this in a `replacing` block to leave the file as it is."""


@contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[IO[bytes]]:
    """A stream, compressed as the name says, whose bytes appear under that name only if the block ends well.

    With `durable` they are on the disk first, which matters when they replace the only copy.
    """
    try:
        if path.exists() and not path.is_file():  # a device or a pipe must not be renamed over
            with path.open("wb") as stored, compressed(stored, path, "wb") as stream:
                yield stream
            return
        target = path.resolve()  # write through a symbolic link
        if target.exists() and not os.access(target, os.W_OK):
            raise UcxnError("cannot be written: it is read-only", str(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        partial = target.with_name(f"{_partial_prefix(target)}{os.urandom(6).hex()}.part")
        try:
            with partial.open("xb") as stored:
                if target.exists():
                    shutil.copymode(target, partial)
                with compressed(stored, path, "wb") as stream:
                    yield stream
                if durable:
                    stored.flush()
                    os.fsync(stored.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    except UnchangedError:
        pass
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UcxnError(f"cannot be written: {error.strerror or error}", str(path)) from error


def _partial_prefix(target: Path) -> str:
    return f".ucxn-{zlib.crc32(os.fsencode(target.name)):08x}-"


def remove_leftovers(outputs: Iterable[Path]) -> None:
    """The partial files of these outputs that a killed process could not remove itself."""
    prefixes = defaultdict(set)
    for output in outputs:
        prefixes[output.parent].add(_partial_prefix(output))
    for folder, own in prefixes.items():
        with suppress(OSError):
            for partial in folder.glob(".ucxn-*.part"):
                if partial.name.rpartition("-")[0] + "-" in own:
                    partial.unlink()


def output_paths(sources: Sequence[Source], output: StrPath, also_read: Sequence[Path]) -> list[Path]:
    """Where each source goes for `-o output`. Refuses a plan that would harm an input or another output."""
    out = Path(output)
    is_one_file = len(sources) == 1 and sources[0].container is None
    if ARCHIVE_SUFFIX.search(out.name) and not out.is_dir():
        raise UcxnError("archives are read, but not written. Name a folder or a .conllu file.", str(out))
    if is_one_file and not out.is_dir() and not os.fspath(output).endswith(("/", os.sep)):
        paths = [out]
    elif out.exists() and not out.is_dir():
        raise UcxnError("it is a file, but the output of a folder or of several inputs is a folder", str(out))
    else:
        paths = [out / source.relative for source in sources]

    folders = _by_identity(source.container for source in sources)
    check_not_inputs(paths, sources, also_read)
    taken: dict[str, Source] = {}
    for source, path in zip(sources, paths, strict=True):
        resolved = path.resolve()
        if folder := next(filter(None, (folders.get(_identity(parent)) for parent in resolved.parents)), None):
            raise UcxnError(f"the output {path} lies inside the input {folder}. Choose another, or use --in-place.")
        # Names that differ only in case are one file on Windows and macOS.
        other = taken.setdefault(str(resolved).casefold(), source)
        if other is not source:
            raise UcxnError(f"{other.name} and {source.name} would both be written to {path}. Annotate them apart.")
    return paths


def check_not_inputs(outputs: Sequence[Path], sources: Sequence[Source], also_read: Sequence[Path]) -> None:
    inputs = _by_identity([*(path for source in sources for path in (source.path, source.container)), *also_read])
    for path in outputs:
        if clash := inputs.get(_identity(path)):
            raise UcxnError(f"the output {path} is the input {clash}. Choose another.")


def check_stream(sources: Sequence[Source], stream: IO[bytes]) -> None:
    """Refuses a stream that the shell has pointed at an input, which would grow for ever or is empty by now."""
    try:
        status = os.fstat(stream.fileno())
    except (OSError, ValueError):
        return  # it is no file
    for source in sources:
        if source.path and source.path.is_file() and os.path.samestat(status, source.path.stat()):
            raise UcxnError(f"the output is the input {source.name}. To change a corpus, use `annotate --in-place`.")


def _by_identity(paths: Iterable[Path | None]) -> dict[tuple[int, int] | None, Path]:
    return {identity: path for path in set(paths) if path and (identity := _identity(path))}


def _identity(path: Path) -> tuple[int, int] | None:
    """The same for every name of a file. None if there is no such file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
