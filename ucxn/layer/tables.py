"""The cells of a table as text, from each kind of file that a review sheet may come back in."""

import csv
import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ucxn.corpus.sources import compressed, read_text, reading, without_compression
from ucxn.corpus.texts import json_object
from ucxn.errors import UcxnError

if TYPE_CHECKING:
    from pandas import DataFrame

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
FIRST_ROWS, FIRST_BYTES = 30, 1 << 16  # of a workbook, and of text

Rows = list[tuple[int, list[str]]]  # each with its line


def read_tables(path: Path, is_header: Callable[[Sequence[str]], bool]) -> list[Rows]:
    """A workbook may have several."""
    suffix = without_compression(path).suffix.lower()
    if suffix in WORKBOOKS:
        return _worksheets(path)
    if suffix == ".parquet":
        import pandas as pd

        with reading(str(path)):
            return [frame_rows(pd.read_parquet(path))]
    return [_records(path) if suffix == ".jsonl" else _delimited(path, is_header)]


def frame_rows(frame: "DataFrame") -> Rows:
    """Its rows count from 1, after the header."""
    cells = frame.astype("string").fillna("").to_numpy().tolist()
    return list(enumerate([list(map(str, frame.columns)), *cells]))


def first_rows(path: Path) -> list[list[str]]:
    """Enough to find a header, quickly even in a large file. Of text, in any encoding, just the ASCII."""
    if path.suffix.lower() in WORKBOOKS:
        return [row for rows in _worksheets(path, FIRST_ROWS) for _, row in rows]
    with reading(str(path)), path.open("rb") as stored, compressed(stored, path, "rb") as file:
        if path.suffix.lower() == ".parquet":
            import pyarrow.parquet as pq

            return [pq.read_schema(file).names]
        lines = file.read(FIRST_BYTES).replace(b"\0", b"").decode("latin-1").splitlines()
    keys = [re.findall(r'"(\w+)" *:', line) for line in lines]
    return keys + [re.split("[\t,;]", re.sub(r'[^\t -~]|"', "", line)) for line in lines]


def _worksheets(path: Path, most_rows: int | None = None) -> list[Rows]:
    import pandas as pd

    with reading(str(path)):
        sheets = pd.read_excel(
            path, sheet_name=None, header=None, nrows=most_rows, dtype=str, keep_default_na=False, engine="calamine"
        )
    return [list(enumerate(sheet.fillna("").to_numpy().tolist(), 1)) for sheet in sheets.values()]


def _records(path: Path) -> Rows:
    lines = enumerate(read_text(path).split("\n"), 1)
    records = {number: json_object(line, str(path), number) for number, line in lines if line.strip()}
    keys = list(dict.fromkeys(key for record in records.values() for key in record))
    cells = (
        (n, ["" if record.get(key) is None else str(record[key]) for key in keys]) for n, record in records.items()
    )
    return [(1, keys), *cells]


def _delimited(path: Path, is_header: Callable[[Sequence[str]], bool]) -> Rows:
    """The delimiter is the one that makes a header of some line."""
    try:
        lines = io.StringIO(read_text(path)).readlines()
    except UcxnError as error:
        advice = " Spreadsheets call that CSV UTF-8; xlsx and ods are read too." * bool(error.line)
        raise UcxnError(error.cause + advice, error.file, error.line) from None
    headers = ((line, mark) for line in lines for mark in "\t,;")
    delimiter = next((mark for line, mark in headers if is_header(line.replace('"', "").split(mark))), "\t")
    reader, rows, line = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=True), [], 1
    try:
        for row in reader:
            rows.append((line, row))
            line = reader.line_num + 1
    except csv.Error as error:
        cause = f"this row cannot be read ({error}). A cell that starts with a quote must end with one."
        raise UcxnError(cause, str(path), line) from None
    return rows
