"""Files of decisions: our TSV, and review sheets as spreadsheet programs save them."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from ucxn.corpus.output import replacing
from ucxn.corpus.sources import Inputs, as_list, read_text, readable, reading
from ucxn.errors import UcxnError, warn
from ucxn.layer.constructs import Elements
from ucxn.layer.decisions import ACCEPT, REJECT, SKIP, Decision, Decisions
from ucxn.layer.labels import is_selected, split_names

VERSION = 1
VERSION_LINE = re.compile(r"#\s*ucxn decisions, version (\d+)")
COLUMNS = Decision._fields[:-2]
REQUIRED = ("anchor", "construction", "verdict")
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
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
HEADER_ROWS = 30  # within which `holds_verdicts` looks for a header

Rows = list[tuple[int, list[str]]]  # each with its line


def as_text_cell(text: str) -> str:
    """With an apostrophe in front where a spreadsheet would run it."""
    return "'" + text if text.startswith(FORMULA_STARTS) and len(text) > 1 and not text[1:].isdigit() else text


def spell_elements(elements: Elements) -> str:
    return " ".join(f"{role}={word}" for word, role in elements)


def read_decisions(files: Inputs, only: str | Iterable[str] = ()) -> Decisions:
    names, wanted = list(dict.fromkeys(as_list(files))), split_names(only)
    every = (decision for name in names for decision in read_sheet(Path(name)))
    return Decisions([decision for decision in every if is_selected(decision.construction, wanted)], names)


def given_decisions(files: Inputs, only: str | Iterable[str]) -> Decisions | None:
    return read_decisions(files, only) if as_list(files) else None


def read_sheet(path: Path, reviewer: str | None = None) -> list[Decision]:
    """Every row, judged or not. A row without a reviewer is by the file's name, so that two sheets are two people."""
    tables = _worksheets(path) if path.suffix.lower() in WORKBOOKS else [_delimited(path)]
    if not any(any(row) for rows in tables for _, row in rows):
        warn(f"{path} is empty")
        return []
    with_header = [rows for rows in tables if any(_is_header(row) for _, row in rows)]
    if not with_header:
        raise UcxnError(f"no row names the columns {', '.join(REQUIRED)}. Keep the header of the sample.", str(path), 1)
    decisions = (decision for rows in with_header for decision in _decisions(rows, path))
    return [decision._replace(reviewer=decision.reviewer or reviewer or readable(path.stem)) for decision in decisions]


def stored_decisions(path: Path) -> list[Decision]:
    """Of a file that is to be added to, and so may be missing or empty."""
    return read_sheet(path) if path.exists() and path.stat().st_size else []


def holds_verdicts(path: Path) -> bool:
    """Whether writing over this file would lose someone's work. That holds in any encoding, UTF-16 too."""
    if not path.is_file() or not path.stat().st_size:
        return False
    is_workbook = path.suffix.lower() in WORKBOOKS
    with path.open("rb") as file:
        start = [] if is_workbook else file.read(1 << 16).translate(None, b'"\0').decode("latin-1").splitlines()
    try:
        rows = (
            _worksheets(path, HEADER_ROWS)
            if is_workbook
            else [[(0, re.findall(r"[a-zA-Z_]+", line)) for line in start if not HASH.search(line)]]
        )
    except UcxnError:
        cause = (
            "it cannot be read, perhaps for a password, and may have verdicts in it. Delete it or choose another name."
        )
        raise UcxnError(cause, str(path)) from None
    if not any(_is_header(row) for sheet in rows for _, row in sheet[:HEADER_ROWS]):
        return False
    try:
        return any(decision.verdict or decision.note for decision in read_sheet(path))
    except UcxnError:
        return True


def _worksheets(path: Path, most_rows: int | None = None) -> list[Rows]:
    import pandas as pd

    with reading(str(path)):
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, nrows=most_rows, dtype=str, keep_default_na=False, engine="calamine"
        )
    return [list(enumerate(sheet.fillna("").to_numpy().tolist(), 1)) for sheet in sheets.values()]


def _delimited(path: Path) -> Rows:
    """The delimiter is the one that makes a header of some line."""
    try:
        lines = io.StringIO(read_text(path)).readlines()
    except UcxnError as error:
        advice = " Spreadsheets call that CSV UTF-8; xlsx and ods are read too." * bool(error.line)
        raise UcxnError(error.cause + advice, error.file, error.line) from None
    headers = ((line, mark) for line in lines for mark in "\t,;")
    delimiter = next((mark for line, mark in headers if _is_header(line.replace('"', "").split(mark))), "\t")
    reader, rows, line = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True), [], 1
    try:
        for row in reader:
            rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"this row cannot be read ({error}). A cell that starts with a quote must end with one."
        raise UcxnError(cause, str(path), line) from None
    return rows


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
