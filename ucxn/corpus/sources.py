"""From what users name as INPUT to the CoNLL-U files behind it."""

import glob
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path, PurePath, PurePosixPath
from typing import IO, Literal, NamedTuple

from ucxn import limits
from ucxn.errors import UcxnError

StrPath = str | os.PathLike[str]
Inputs = StrPath | Iterable[StrPath]

COMPRESSIONS: dict[str, Literal["gz", "xz", "bz2", "zst"]] = {".gz": "gz", ".xz": "xz", ".bz2": "bz2", ".zst": "zst"}
COMPRESSED_END = f"({'|'.join(map(re.escape, COMPRESSIONS))})?$"  # of a name that may be compressed
CONLLU_SUFFIX = re.compile(rf"\.conllup?{COMPRESSED_END}", re.IGNORECASE)
ARCHIVE_SUFFIX = re.compile(r"\.(zip|tgz|tar(\.(gz|xz|bz2))?)$", re.IGNORECASE)


class Kind(NamedTuple):
    """Which files to take from a folder, and where they may be cut."""

    description: str
    suffix: re.Pattern[str]
    boundary: str
    is_boundary: Callable[[bytes, int], bool]  # a line, and how many bytes have been searched for such a line


def _is_blank(line: bytes, searched: int) -> bool:
    return not line.strip()


CONLLU = Kind(".conllu", CONLLU_SUFFIX, "blank line", _is_blank)


@dataclass(frozen=True, eq=False)
class Source:
    """One file."""

    name: str  # as shown to the user
    relative: PurePath  # its name under an output folder
    open_stored: Callable[[], AbstractContextManager[IO[bytes]]]  # the bytes as stored, perhaps compressed
    size: int = 0
    path: Path | None = None  # None for standard input and members of archives
    container: Path | None = None  # the folder or archive in which it was found
    kind: Kind = CONLLU
    language: str | None = None  # of a document that knows it


def compressed(stream: IO[bytes], name: PurePath, mode: Literal["rb", "wb"]) -> AbstractContextManager[IO[bytes]]:
    """The stream behind the compression that a file of this name has."""
    compression = COMPRESSIONS.get(name.suffix.lower())
    if compression is None:
        return nullcontext(stream)
    from xopen import xopen  # 40 ms that plain files need not pay

    return xopen(stream, mode, format=compression, threads=0)


def without_compression(name: PurePath) -> PurePath:
    return name.with_suffix("") if name.suffix.lower() in COMPRESSIONS else name


def readable(name: str) -> str:
    """Under an ASCII locale, Python hands over UTF-8 names and arguments as escaped bytes."""
    return name.encode(errors="surrogateescape").decode(errors="replace")


def as_list(paths: Inputs) -> list[str]:
    return [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


@contextmanager
def open_sources(inputs: Inputs | Source, kind: Kind = CONLLU) -> Iterator[list[Source]]:
    """The files behind the inputs, in order, each once. Archives stay open until the block ends."""
    if isinstance(inputs, Source):
        yield [inputs]
        return
    with ExitStack() as archives:
        sources: dict[object, Source] = {}
        for name in (name for given in as_list(inputs) for name in _expanded(given)):
            found = list(_sources_of(name, kind, archives))
            if not found:
                raise UcxnError(f"there is no {kind.description} file in it", name)
            for source in found:
                sources.setdefault(source.path.resolve() if source.path else source.name, source)
        if not sources:
            raise UcxnError("no input was given")
        yield list(sources.values())


def _expanded(name: str) -> list[str]:
    """Windows' shells leave wildcards to the program, and in Python there is no shell."""
    is_wild = "*" in name and "\n" not in name and not os.path.exists(name)  # noqa: PTH110
    return (is_wild and sorted(glob.glob(name))) or [name]  # noqa: PTH207 (Path.glob takes no absolute pattern)


def _sources_of(name: str, kind: Kind, archives: ExitStack) -> Iterator[Source]:
    path = Path(name)
    if name == "-":
        yield Source("<stdin>", PurePath("stdin.conllu"), lambda: nullcontext(sys.stdin.buffer))
    elif "\n" in name and "\t" in name:
        raise UcxnError("an input is the path of a file or folder, not CoNLL-U text")
    elif not os.path.exists(name):  # noqa: PTH110 (Path.exists raises on a name that is too long)
        if not (members := _inside_archive(path, kind, archives)):
            raise UcxnError("no such file or folder", name or '""')
        yield from members
    elif path.suffix.lower() == ".grs":
        raise UcxnError("this is a pattern file, where CoNLL-U is expected. Give it with -p.", name)
    elif path.is_dir():
        yield from (_file(file, file.relative_to(path), path) for file in _files_under(path, kind, set()))
    elif ARCHIVE_SUFFIX.search(name):
        yield from _members(path, kind, archives)
    else:
        yield _file(path, PurePath(path.name), None)


def _inside_archive(path: Path, kind: Kind, archives: ExitStack) -> list[Source]:
    """For ARCHIVE/MEMBER, as hits are named, or ARCHIVE/FOLDER."""
    around = (parent for parent in path.parents if ARCHIVE_SUFFIX.search(parent.name) and os.path.isfile(parent))  # noqa: PTH113
    if (archive := next(around, None)) is None:
        return []
    return [member for member in _members(archive, kind, archives) if (archive / member.relative).is_relative_to(path)]


def _file(path: Path, relative: PurePath, folder: Path | None) -> Source:
    absolute = path.absolute()  # a worker elsewhere has another working folder
    return Source(readable(str(path)), relative, lambda: absolute.open("rb"), path.stat().st_size, absolute, folder)


def _is_skipped(name: str) -> bool:
    # UD keeps second copies in not-to-release, and macOS leaves ._NAME.conllu files about.
    return name == "not-to-release" or name.startswith(".")


def _files_under(folder: Path, kind: Kind, visited: set[Path]) -> Iterator[Path]:
    visited.add(folder.resolve())
    for path in sorted(folder.iterdir()):
        if _is_skipped(path.name):
            continue
        if path.is_dir():
            if path.resolve() not in visited:
                yield from _files_under(path, kind, visited)
        elif kind.suffix.search(path.name):
            yield path


def _members(path: Path, kind: Kind, archives: ExitStack) -> Iterator[Source]:
    import tarfile
    import zipfile

    members: list[tuple[str, int, Callable[[], IO[bytes]]]]
    with reading(str(path)):
        if path.suffix.lower() == ".zip":
            zipped = archives.enter_context(zipfile.ZipFile(path))
            members = [(info.filename, info.file_size, partial(zipped.open, info)) for info in zipped.infolist()]
        else:
            tar = archives.enter_context(tarfile.open(path))  # noqa: SIM115
            members = [(i.name, i.size, partial(tarfile.ExFileObject, tar, i)) for i in tar if i.isfile()]
    for name, size, open_stored in members:
        member = PurePosixPath(name.replace("\\", "/"))
        if not kind.suffix.search(name):
            continue
        if PurePath(member).anchor or ".." in member.parts:
            raise UcxnError(f"the name of its member {name} leads out of the archive", str(path))
        if not any(map(_is_skipped, member.parts)):
            yield Source(readable(f"{path}/{member}"), PurePath(member), open_stored, size, container=path)


def read_text(path: Path, most_bytes: int = limits.TABLE_BYTES) -> str:
    """A small file that someone wrote, with LF for its line ends."""
    with reading(str(path)), path.open("rb") as stored, compressed(stored, path, "rb") as file:
        data = b"".join(islice(iter(partial(file.read, 1 << 20), b""), (most_bytes >> 20) + 1))
    if len(data) > most_bytes:
        raise UcxnError(f"it is larger than {most_bytes >> 20} MB, which is the limit for such a file", str(path))
    return re.sub(r"\r\n?", "\n", decoded(data, str(path)))


def decoded(data: bytes, file: str, first_line: int = 1) -> str:
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        cause = f"byte 0x{error.object[error.start]:02X} is not UTF-8. Save the file as UTF-8."
        raise UcxnError(cause, file, error.object.count(b"\n", 0, error.start) + first_line) from None


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Names the file when reading it fails."""
    try:
        yield
    except UcxnError:
        raise
    except Exception as error:  # each decompressor has error classes of its own
        cause = getattr(error, "strerror", None) or f"it is damaged, cut short or misnamed ({error})"
        raise UcxnError(f"cannot be read: {cause}", name) from error
