"""Tables for the terminal, for spreadsheets and for programs."""

import csv
import json
from collections.abc import Iterator, Sequence
from typing import IO

from ucxn.render.text import printable
from ucxn.verbs.tables import Cell, Table

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
GAP = 2


def write_csv(table: Table, out: IO[str]) -> None:
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_spreadsheet_cell, table.columns))
    writer.writerows(map(_spreadsheet_cell, row) for row in table.rows)


def _spreadsheet_cell(cell: Cell) -> Cell:
    if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) and not cell[1:].isdigit() and len(cell) > 1:
        return "'" + cell  # or a spreadsheet would run it
    return round(cell, 4) if isinstance(cell, float) else cell


def write_jsonl(table: Table, out: IO[str]) -> None:
    for row in table.rows:
        out.write(json.dumps(dict(zip(table.columns, row, strict=True)), ensure_ascii=False) + "\n")


def transposed(table: Table) -> Table:
    columns, *rows = zip(table.columns, *table.rows, strict=True)
    return Table(["", *map(str, columns[1:])], rows)


def text_lines(table: Table, width: int) -> Iterator[str]:
    """Aligned columns. A table wider than `width` is cut into parts that each repeat the first column."""
    from rich.cells import cell_len  # rich's own tables take seconds for a few thousand rows

    rows = list(table.rows)
    columns = []
    for number, heading in enumerate(table.columns):
        texts = [printable(heading), *(_shown(row[number]) for row in rows)]
        size = max(map(cell_len, texts))
        texts.insert(1, "-" * size)
        is_text = any(isinstance(row[number], str) for row in rows)
        pads = (" " * (size - cell_len(text)) for text in texts)
        columns.append([text + pad if is_text else pad + text for text, pad in zip(texts, pads, strict=True)])
    for number, part in enumerate(_parts(columns, width)):
        yield from [""] * bool(number)
        yield from ((" " * GAP).join(cells).rstrip() for cells in zip(*part, strict=True))


def _parts(columns: list[list[str]], width: int) -> Iterator[Sequence[list[str]]]:
    part = columns[:1]
    for column in columns[1:]:
        if len(part) > 1 and sum(len(cells[1]) + GAP for cells in part) + len(column[1]) > width:
            yield part
            part = columns[:1]
        part.append(column)
    yield part


def _shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return printable(cell)
    return "–" if cell is None else f"{cell:.3f}" if isinstance(cell, float) else f"{cell:,}"
