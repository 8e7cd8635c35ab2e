"""Files of decisions: our TSV, and review sheets as spreadsheet programs save them."""

import csv
import io
import os
import re
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

from ucxn.corpus.output import replacing
from ucxn.corpus.sources import StrPath, read_text, readable, without_compression
from ucxn.errors import UcxnError, warn
from ucxn.layer.constructs import Elements
from ucxn.layer.decisions import ACCEPT, REJECT, SKIP, Decision, Decisions
from ucxn.layer.labels import is_selected, split_names
from ucxn.layer.tables import Rows, first_rows, frame_rows, read_tables

if TYPE_CHECKING:
    from pandas import DataFrame

VERSION = 1
VERSION_LINE = re.compile(r"#\s*ucxn decisions, version (\d+)")
COLUMNS = Decision._fields[:-2]
REQUIRED = ("anchor", "construction", "verdict")
VERDICTS = {
    "": "",
    **dict.fromkeys(["accept", "accepted", "a", "y", "yes", "1", "true", "t", "right", "correct", "ok", "✓"], ACCEPT),
    **dict.fromkeys(["reject", "rejected", "n", "no", "0", "false", "f", "wrong", "incorrect", "✗"], REJECT),
    **dict.fromkeys(["skip", "skipped"], SKIP),
}
HASH = re.compile(r"h[0-9a-f]{12}(-[0-9a-f]{6})?")
ELEMENT = re.compile(r"([^\s=|,#.]+)=([0-9]{1,9})")
NAME = re.compile(r"[^\s|,#]+")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
LOCK_SECONDS = 30

Sheet = Union[Path, "DataFrame"]
Sheets = Union[StrPath, "DataFrame", Iterable[Union[StrPath, "DataFrame"]]]


def as_text_cell(text: str) -> str:
    """With an apostrophe in front where a spreadsheet would run it."""
    return "'" + text if text.startswith(FORMULA_STARTS) and len(text) > 1 and not text[1:].isdigit() else text


def spell_elements(elements: Elements) -> str:
    return " ".join(f"{role}={word}" for word, role in elements)


def as_sheets(given: Sheets) -> list[Sheet]:
    several: Iterable[Any] = [given] if isinstance(given, str | os.PathLike) or hasattr(given, "columns") else given
    sheets = [Path(sheet) if isinstance(sheet, str | os.PathLike) else sheet for sheet in several]
    return list({sheet if isinstance(sheet, Path) else id(sheet): sheet for sheet in sheets}.values())


def read_decisions(given: Sheets, only: str | Iterable[str] = ()) -> Decisions:
    sheets, wanted = as_sheets(given), split_names(only)
    every = (decision for own in read_sheets(sheets) for decision in own)
    files = [str(sheet) for sheet in sheets if isinstance(sheet, Path)]
    return Decisions([decision for decision in every if is_selected(decision.construction, wanted)], files)


def given_decisions(given: Sheets, only: str | Iterable[str]) -> Decisions | None:
    return read_decisions(sheets, only) if (sheets := as_sheets(given)) else None


def read_sheets(given: Sheets, reviewer: str | None = None) -> list[list[Decision]]:
    return [
        (read_sheet(sheet, reviewer) if isinstance(sheet, Path) else _read_frame(sheet, reviewer))
        for sheet in as_sheets(given)
    ]


def read_sheet(path: Path, reviewer: str | None = None) -> list[Decision]:
    """Every row, judged or not."""
    return _read(read_tables(path, _is_header), path, reviewer)


def default_reviewer(sheet: Path) -> str:
    """For rows that name nobody, so that two sheets are two people, even with one name in two folders."""
    folder, name = sheet.absolute().parent, Path(without_compression(sheet).stem)
    return readable((name if folder == Path.cwd() else folder.name / name).as_posix())


def _read_frame(frame: "DataFrame", reviewer: str | None) -> list[Decision]:
    rows = frame_rows(frame)
    return _read([rows], Path(f"DataFrame {zlib.crc32(ascii(rows).encode()):08x}"), reviewer)


def _read(tables: list[Rows], path: Path, reviewer: str | None) -> list[Decision]:
    if not any(any(row) for rows in tables for _, row in rows):
        warn(f"{path} is empty")
        return []
    with_header = [rows for rows in tables if any(_is_header(row) for _, row in rows)]
    if not with_header:
        raise UcxnError(f"no row names the columns {', '.join(REQUIRED)}. Keep the header of the sample.", str(path), 1)
    decisions = (decision for rows in with_header for decision in _decisions(rows, path))
    default = reviewer or default_reviewer(path)
    return [decision._replace(reviewer=decision.reviewer or default) for decision in decisions]


def stored_decisions(path: Path) -> list[Decision]:
    """Of a file that is to be added to, and so may be missing or empty."""
    return read_sheet(path) if path.exists() and path.stat().st_size else []


def check_holds_no_verdicts(path: Path) -> None:
    """Refuses to write over someone's work, and over a sheet of which that cannot be told."""
    if not path.is_file() or not path.stat().st_size:
        return
    try:
        is_sheet = any(map(_is_header, first_rows(path)))
        has_verdicts = is_sheet and any(decision.verdict or decision.note for decision in read_sheet(path))
    except UcxnError:
        cause = "it cannot be read as a sheet, and if it has verdicts in it, they would be lost. Delete it first."
        raise UcxnError(cause, str(path)) from None
    if has_verdicts:
        raise UcxnError("it has verdicts in it, which would be lost. Choose another name.", str(path))


def _is_header(row: Sequence[str]) -> bool:
    return {cell.strip().lower() for cell in row}.issuperset(REQUIRED)


def _decisions(rows: Rows, path: Path) -> Iterator[Decision]:
    header: list[str] = []
    for line, row in rows:
        cells = [unicodedata.normalize("NFC", cell.strip()) for cell in row]
        if cells and (version := VERSION_LINE.match(cells[0])) and int(version[1]) > VERSION:
            raise UcxnError(f"it has version {version[1]} of the format, which needs a newer ucxn", str(path), line)
        if _is_header(cells):
            header = [cell.lower() for cell in cells]
            if twice := [name for name in COLUMNS if header.count(name) > 1]:
                advice = "Give each reviewer a copy of the sheet."
                raise UcxnError(f"two columns are named {twice[0]}. {advice}", str(path), line)
        elif not header and any(map(HASH.fullmatch, cells)):
            raise UcxnError("this decision stands above the header. Was the header sorted too?", str(path), line)
        elif header and any(cells) and not (cells[0].startswith("#") and not any(cells[1:])):
            if any(cells[len(header) :]):
                raise UcxnError(f"this row has more cells than the {len(header)} of the header", str(path), line)
            yield _decision(dict.fromkeys(COLUMNS, "") | dict(zip(header, cells, strict=False)), path, line)


def _decision(row: dict[str, str], path: Path, line: int) -> Decision:
    def refuse(cause: str) -> UcxnError:
        return UcxnError(cause, str(path), line)

    row = {
        name: row[name][row[name].startswith("'") and row[name][1:].startswith(FORMULA_STARTS) :] for name in COLUMNS
    }
    verdict = VERDICTS.get(re.sub(r"(?<=[01])[.,]0+$", "", row["verdict"].lower()))
    anchor = re.fullmatch(r"([1-9][0-9]{0,8})([.,]0+)?", row["anchor"])
    elements = [ELEMENT.fullmatch(element) for element in row["elements"].split()]
    if verdict is None:
        raise refuse(f"the verdict {row['verdict']!r} is unclear. Write yes, no or skip, and remarks under note.")
    if not anchor:
        raise refuse(f"the anchor must be the ID of a word, not {row['anchor']!r}")
    if not NAME.fullmatch(row["construction"]):
        raise refuse(f"{row['construction']!r} is not the name of a construction")
    if not all(elements):
        raise refuse(f"elements are written as in 'Protasis=3 Apodosis=7', not {row['elements']!r}")
    if row["hash"] and not HASH.fullmatch(row["hash"].lower()):
        raise refuse(f"{row['hash']!r} is not the hash of a sentence. Copy it from `ucxn export`, or leave it empty.")
    if not row["hash"] and not (row["sent_id"] and row["word"]):
        raise refuse("without a hash, a decision needs the sent_id, and the anchor's form under word")
    return Decision(**row)._replace(  # type: ignore[arg-type]
        hash=row["hash"].lower(),
        anchor=int(anchor[1]),
        elements=tuple(sorted({(int(element[2]), element[1]) for element in elements if element})),
        verdict=verdict,
        file=str(path),
        line=line,
    )


def add_decisions(path: Path, decisions: Iterable[Decision]) -> list[Decision]:
    """Appends those that say something new, and returns them. They are on the disk when this returns."""
    added: list[Decision] = []

    def append(text: str, old: list[Decision]) -> str:
        # Of rows that come together, a reviewer's last counts, so that collecting a sheet again adds nothing.
        latest, new = (
            {(d.subject, d.reviewer, d.sample): d for d in sorted(rows, key=lambda d: bool(d.verdict))}
            for rows in (old, decisions)
        )
        changed = (d for key, d in new.items() if key not in latest or (d.verdict and _cells(latest[key]) != _cells(d)))
        added.extend(changed)
        header = _header_of(path) if text.strip() else COLUMNS
        out = io.StringIO()
        writer = csv.DictWriter(out, header, delimiter="\t", lineterminator="\r\n" if "\r\n" in text else "\n")
        if text.strip():
            out.write(text + "\n" * (not text.endswith("\n")))
        else:
            out.write(f"# ucxn decisions, version {VERSION}\n")
            writer.writeheader()
        writer.writerows(map(_cells, added))
        return out.getvalue()

    _rewrite(path, append)
    return added


def remove_decision(path: Path, decision: Decision) -> bool:
    """Takes out the last row that has this decision, and says whether there was one."""
    rows: list[int] = []

    def remove(text: str, old: list[Decision]) -> str:
        rows.extend([other.line for other in old if _cells(other) == _cells(decision)][-1:])
        return "".join(line for n, line in enumerate(io.StringIO(text, newline=""), 1) if n not in rows)

    _rewrite(path, remove)
    return bool(rows)


def _cells(decision: Decision) -> dict[str, str]:
    """Each on one line, so that a row is a line in a diff."""
    values = decision._asdict() | {"elements": spell_elements(decision.elements)}
    return {name: as_text_cell(re.sub(r"[\t\r\n]+", " ", str(values[name])).strip()) for name in COLUMNS}


def _header_of(path: Path) -> list[str]:
    """Users may have moved columns, or added their own."""
    headers = [line.lower().replace('"', "").split("\t") for line in read_text(path).split("\n")]
    header = [cell.strip() for cell in next(filter(_is_header, reversed(headers)), [])]
    if not set(COLUMNS) <= set(header):
        raise UcxnError(f"decisions are added only to a tab-separated file with {', '.join(COLUMNS)}", str(path))
    return header


def _rewrite(path: Path, change: Callable[[str, list[Decision]], str]) -> None:
    """Under a lock and in one step, so that neither another writer nor a kill loses a row."""
    from filelock import FileLock

    if path.suffix.lower() not in (".tsv", ".txt"):
        raise UcxnError("decisions are kept in a .tsv file. `ucxn collect` copies a sheet into one.", str(path))
    target = path.resolve()
    try:
        with FileLock(target.with_name(f".{target.name}.lock"), LOCK_SECONDS):
            old = stored_decisions(path)
            text = change(path.read_bytes().decode() if path.exists() else "", old)
            with replacing(path, durable=True) as stream:
                stream.write(text.encode())
    except OSError as error:
        raise UcxnError(f"cannot be written: {error.strerror or 'another program has locked it'}", str(path)) from error
