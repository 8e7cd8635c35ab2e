"""Downloading UD treebanks into a folder that is laid out like a release."""

import gzip
import re
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import requests
from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_exponential

from ucxn.corpus.releases import EVERYTHING, Release, Wanted
from ucxn.errors import UcxnError
from ucxn.version import VERSION

ATTEMPTS, FIRST_WAIT, TIMEOUT = 4, 1.0, 30  # seconds
MAX_BYTES = 20 << 30  # of one download, and of what it unpacks to
STAMP = ".ucxn-release"
TRAIN_PART = re.compile(r"(.+-ud-train)-.+(\.conllu)")
FETCHED, PRESENT, ABSENT = "fetched", "already there", "not in this release"

Progress = Callable[[str, int, int], None]  # what, bytes done, and bytes in all or 0


class Fetched(NamedTuple):
    treebank: str
    status: str
    licence: str
    path: str


class _TransientError(Exception):
    """Worth another attempt."""


class _NotFoundError(UcxnError):
    pass


def fetch(names: Sequence[str], folder: Path, release: Release, progress: Progress) -> Iterator[Fetched]:
    """A treebank appears under its name only when it is complete. One that is there already is never touched."""
    wanted = release.resolve(names)
    for treebank in wanted:
        _check_version(folder / treebank.name, release)
    is_everything = EVERYTHING in (name.lower() for name in names)
    if is_everything and release.archive_url:
        try:
            yield from _whole_release(folder, release, {t.name: t.licence for t in wanted}, progress)
            return
        except _NotFoundError:
            pass  # a mirror may have only the repositories
    statuses = set()
    for treebank in wanted:
        result = _one_treebank(treebank, folder / treebank.name, release, progress)
        statuses.add(result.status)
        yield result
    if statuses == {ABSENT}:
        raise UcxnError(f"none of these was found at version {release.version}, as {release.treebank_url('NAME')}")


def _whole_release(folder: Path, release: Release, licences: dict[str, str], progress: Progress) -> Iterator[Fetched]:
    def treebanks() -> list[Path]:
        return sorted(filter(_is_there, folder.glob("UD_*")))

    before = treebanks()
    if len(before) < release.size:
        with _unpacked(str(release.archive_url), release.folder, 2, folder, progress) as unpacked:
            for treebank in sorted(unpacked.glob("*/UD_*/")):
                if not _is_there(folder / treebank.name):
                    _install(treebank, folder / treebank.name, release)
    for path in treebanks():
        yield Fetched(
            path.name, PRESENT if path in before else FETCHED, _licence(path, licences.get(path.name)), str(path)
        )


def _one_treebank(treebank: Wanted, path: Path, release: Release, progress: Progress) -> Fetched:
    status = PRESENT
    if not _is_there(path):
        url, status = release.treebank_url(treebank.name), FETCHED
        try:
            with _unpacked(url, treebank.name, 1, path.parent, progress) as unpacked:
                tops = [top for top in unpacked.iterdir() if _is_there(top)]
                if len(tops) != 1:
                    raise UcxnError("this archive does not hold one treebank", url)
                _install(tops[0], path, release)
        except _NotFoundError:
            if treebank.is_named:
                raise UcxnError(f"not found. Is {treebank.name} in UD {release.version}?", url) from None
            return Fetched(treebank.name, ABSENT, "", "")
    return Fetched(treebank.name, status, _licence(path, treebank.licence), str(path))


def _is_there(treebank: Path) -> bool:
    return any(treebank.glob("*.conllu*"))


def _check_version(treebank: Path, release: Release) -> None:
    stamp = treebank / STAMP
    if stamp.is_file() and (version := stamp.read_text("utf-8").strip()) != release.version:
        raise UcxnError(
            f"it is from UD {version}, not {release.version}. Choose another folder with -o.", str(treebank)
        )


def _licence(treebank: Path, listed: str | None) -> str:
    """Every UD README states it, and for that version."""
    readmes = (path.read_text("utf-8", "replace") for path in sorted(treebank.glob("README*")))
    stated = re.search(r"(?m)^License:[ \t]*(\S.*)", "\n".join(readmes))
    return stated[1].strip() if stated else listed or "see LICENSE.txt"


def _install(unpacked: Path, target: Path, release: Release) -> None:
    # Repositories cut their largest training sets into parts, which a release has joined.
    for part in sorted(unpacked.iterdir()):
        if match := TRAIN_PART.fullmatch(part.name):
            with part.open("rb") as source, (unpacked / (match[1] + match[2])).open("ab") as whole:
                shutil.copyfileobj(source, whole)
            part.unlink()
    (unpacked / STAMP).write_text(release.version + "\n", "utf-8")
    if target.is_dir() and any(target.iterdir()):
        raise UcxnError("this folder is in the way: it has files, but no treebank", str(target))
    if target.is_dir():
        target.rmdir()
    unpacked.rename(target)


@contextmanager
def _unpacked(url: str, label: str, depth: int, folder: Path, progress: Progress) -> Iterator[Path]:
    """A hidden folder with the archive's files that lie `depth` folders down, which leaves out not-to-release."""
    folder.mkdir(parents=True, exist_ok=True)
    retrying = Retrying(
        retry=retry_if_exception_type(_TransientError),
        stop=stop_after_attempt(ATTEMPTS),
        wait=wait_exponential(FIRST_WAIT),
        reraise=True,
    )
    with tempfile.TemporaryDirectory(".part", ".ucxn-", folder) as scratch:
        archive, files = Path(scratch, "archive"), Path(scratch, "files")
        try:
            for attempt in retrying:
                with attempt:
                    _download(url, archive, lambda done, total: progress(label, done, total))
                    _unpack(archive, files, depth, url)
        except _TransientError as error:
            raise UcxnError(f"could not be downloaded in {ATTEMPTS} attempts: {error}", url) from None
        yield files


def _download(url: str, path: Path, progress: Callable[[int, int], None]) -> None:
    headers = {"User-Agent": f"ucxn/{VERSION}", "Accept-Encoding": "identity"}
    try:
        with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT) as response, path.open("wb") as file:
            answer = f"the server answers {response.status_code} {response.reason}"
            if response.status_code >= 500 or response.status_code in (408, 429):
                raise _TransientError(answer)
            if not response.ok:
                raise (_NotFoundError if response.status_code == 404 else UcxnError)(answer, url)
            for block in response.iter_content(1 << 18):
                file.write(block)
                _check_size(file.tell(), url)
                progress(file.tell(), int(response.headers.get("Content-Length", 0)))
    except requests.RequestException as error:
        cause = "the server cannot be reached" if isinstance(error, requests.ConnectionError) else "the transfer failed"
        raise _TransientError(f"{cause} ({type(error).__name__})") from error


def _unpack(archive: Path, folder: Path, depth: int, url: str) -> None:
    """Plain files only: never a link, a device or a mode of the archive's choosing."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    size = 0
    try:
        with gzip.open(archive) as stream, tarfile.open(fileobj=stream, mode="r|") as tar:
            for member in tar:
                name = PurePosixPath(member.name)
                if name.is_absolute() or ".." in name.parts or re.search(r"\\|^[^/]*:", member.name):
                    raise UcxnError(f"the name of its member {member.name} leads out of the archive", url)
                _check_size(size := size + member.size, url)
                is_wanted = len(name.parts) == depth + 1 and not re.search(r"(^|/)\.|:", str(name))
                if is_wanted and member.isfile() and (source := tar.extractfile(member)):
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with (folder / name).open("wb") as target:
                        shutil.copyfileobj(source, target)
            stream.read(1 << 20)  # the checksum comes after the archive's padding
    except (tarfile.TarError, EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise _TransientError(f"the archive is damaged or cut short ({error})") from error


def _check_size(size: int, url: str) -> None:
    if size > MAX_BYTES:
        raise UcxnError(f"it is larger than {MAX_BYTES >> 30} GB, which no UD release comes near", url)
