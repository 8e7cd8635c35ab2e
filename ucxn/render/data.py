"""Tables for spreadsheets and programs. Each writer streams, and keeps text from becoming a formula."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import IO

from ucxn.errors import UcxnError
from ucxn.layer.sheets import as_text_cell
from ucxn.verbs.tables import Cell, Table

XLSX_ROWS, XLSX_COLUMNS, XLSX_CHARACTERS = 1 << 20, 1 << 14, (1 << 15) - 1
PARQUET_GROUP_ROWS = 20_000
WIDE_COLUMNS = {"marked": 90, "text": 60, "construction": 36, "signature": 60, "treebank": 30, "note": 20}


@contextmanager
def as_text(out: IO[bytes]) -> Iterator[IO[str]]:
    text = io.TextIOWrapper(out, "utf-8", "backslashreplace", newline="")
    try:
        yield text
    finally:
        text.detach()  # or it would close the stream


def write_lines(lines: Iterable[str], out: IO[bytes], end: str = "\n") -> None:
    with as_text(out) as text:
        text.writelines(line + end for line in lines)


def write_csv(table: Table, out: IO[bytes], delimiter: str = ",") -> None:
    with as_text(out) as text:
        writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
        writer.writerow(map(as_text_cell, table.columns))
        writer.writerows([cell and _spreadsheet_cell(cell) for cell in row] for row in table.rows)


def _spreadsheet_cell(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return round(cell, 4) if abs(cell) >= 0.1 else float(f"{cell:.4g}")
    return as_text_cell(cell) if isinstance(cell, str) else cell


def write_records(records: Iterable[Mapping[str, Cell]], out: IO[bytes]) -> None:
    write_lines(map(json.JSONEncoder(ensure_ascii=False).encode, records), out)


def write_jsonl(table: Table, out: IO[bytes]) -> None:
    write_records((dict(zip(table.columns, row, strict=True)) for row in table.rows), out)


def write_json(table: Table, out: IO[bytes]) -> None:
    records = [dict(zip(table.columns, row, strict=True)) for row in table.rows]
    write_lines([json.dumps(records, ensure_ascii=False, indent=1)], out)


def write_parquet(table: Table, out: IO[bytes]) -> None:
    import pyarrow as pa
    import pyarrow.parquet as pq

    schema = pa.schema((name, pa.int64() if name in table.integers else pa.string()) for name in table.columns)
    rows = iter(table.rows)
    with pq.ParquetWriter(out, schema, compression="zstd") as writer:
        while group := list(islice(rows, PARQUET_GROUP_ROWS)):
            writer.write_batch(pa.record_batch(list(zip(*group, strict=True)), schema=schema))


def write_xlsx(table: Table, out: IO[bytes], missing: str | None = None) -> None:
    from xlsxwriter.exceptions import FileCreateError

    # A library that fails half way must not be left holding the real output.
    book = io.BytesIO()
    try:
        _fill_workbook(table, book, missing)
    except FileCreateError as error:
        raise error.args[0] from None
    out.write(book.getbuffer())


def _fill_workbook(table: Table, out: IO[bytes], missing: str | None) -> None:
    import xlsxwriter

    def too_large(what: str) -> UcxnError:
        return UcxnError(f"a spreadsheet cannot hold {what}. Choose less with --only or --sample, or write CSV.")

    if len(table.columns) > XLSX_COLUMNS:
        raise too_large(f"{len(table.columns):,} columns")
    with xlsxwriter.Workbook(out, {"constant_memory": True}) as book:
        sheet, bold = book.add_worksheet("ucxn"), book.add_format({"bold": True})
        right, decimals = book.add_format({"align": "right"}), book.add_format({"num_format": "0.00##"})
        sheet.freeze_panes(1, 1)
        for column, name in enumerate(table.columns):
            style = book.add_format({"text_wrap": name == "marked", "valign": "top"})
            sheet.set_column(column, column, WIDE_COLUMNS.get(name, max(len(name) + 2, 12)), style)
            sheet.write_string(0, column, name, bold)
        for line, row in enumerate(table.rows, 1):
            if line >= XLSX_ROWS:
                raise too_large(f"more than {XLSX_ROWS - 1:,} rows")
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    if len(cell) > XLSX_CHARACTERS:
                        raise too_large(f"the {len(cell):,} characters of a cell in row {line + 1}")
                    sheet.write_string(line, column, cell)  # never a formula or a link, whatever it looks like
                elif cell is not None:
                    sheet.write_number(line, column, cell, decimals if isinstance(cell, float) else None)
                elif missing:
                    sheet.write_string(line, column, missing, right)
