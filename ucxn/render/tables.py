"""Tables as aligned text, and the arithmetic of fitting them to a width."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ucxn.render.text import printable
from ucxn.verbs.tables import Cell, Table

GAP = 2
DASH = "–"
HEADING_BREAKS = re.compile(r"(?<=[a-z]{3})(?=[A-Z][a-z])|(?<=[-. ])")
SHORT_HEADING = 12


class Grid(NamedTuple):
    """A table whose cells are spelt out. A heading has one or more lines."""

    headings: list[list[str]]
    rows: list[list[str]]
    is_text: list[bool]  # for each column; numbers go to the right

    @classmethod
    def of(cls, table: Table) -> "Grid":
        rows = list(table.rows)
        is_text = [any(isinstance(row[number], str) for row in rows) for number in range(len(table.columns))]
        return cls(
            [[printable(heading)] for heading in table.columns], [list(map(shown, row)) for row in rows], is_text
        )

    def widths(self) -> list[int]:
        from rich.cells import cell_len  # rich's own tables take seconds for a few thousand rows

        columns = zip(self.headings, *([[cell] for cell in row] for row in self.rows), strict=True)
        return [max(cell_len(line) for cell in column for line in cell) for column in columns]

    def transposed(self) -> "Grid":
        first, *rows = map(list, zip(["".join(lines) for lines in self.headings], *self.rows, strict=True))
        return Grid([[""], *([heading] for heading in first[1:])], rows, [True] + [False] * (len(first) - 1))

    def wrapped(self, width: int = SHORT_HEADING) -> "Grid":
        """With long headings on several lines."""
        return self._replace(headings=[_wrapped("".join(lines), width) for lines in self.headings])

    def parts(self, width: int) -> list["Grid"]:
        """A grid wider than that is cut into parts that each repeat the first column."""
        widths, parts = self.widths(), [[0]]
        for number in range(1, len(widths)):
            if len(parts[-1]) > 1 and sum(widths[n] + GAP for n in parts[-1]) + widths[number] > width:
                parts.append([0])
            parts[-1].append(number)
        return [self._columns(numbers) for numbers in parts]

    def heading_rows(self) -> Iterator[Sequence[str]]:
        """Shorter headings stand at the bottom."""
        height = max(map(len, self.headings))
        return zip(*([""] * (height - len(lines)) + lines for lines in self.headings), strict=True)

    def lines(self) -> Iterator[str]:
        from rich.cells import cell_len

        widths = self.widths()
        for row in (*self.heading_rows(), ["-" * width for width in widths], *self.rows):
            pads = (" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
            cells = zip(row, pads, self.is_text, strict=True)
            yield (" " * GAP).join(text + pad if is_text else pad + text for text, pad, is_text in cells).rstrip()

    def _columns(self, numbers: Sequence[int]) -> "Grid":
        rows = [[row[n] for n in numbers] for row in self.rows]
        return Grid([self.headings[n] for n in numbers], rows, [self.is_text[n] for n in numbers])


def _wrapped(heading: str, width: int) -> list[str]:
    lines = [""]
    for piece in HEADING_BREAKS.split(heading):
        if lines[-1] and len(lines[-1] + piece) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def grid_lines(grids: Sequence[Grid]) -> Iterator[str]:
    for number, grid in enumerate(grids):
        yield from [""] * bool(number)
        yield from grid.lines()


def text_lines(table: Table, width: int) -> Iterator[str]:
    return grid_lines(Grid.of(table).parts(width))


def shown(cell: Cell) -> str:
    if isinstance(cell, str):
        return printable(cell)
    if isinstance(cell, float):
        return f"{cell:.3f}" if abs(cell) < 10 else f"{cell:,.1f}"
    return DASH if cell is None else f"{cell:,}"


def rounded(number: float) -> str:
    """To about three digits, and never to a false 0."""
    if number >= 99.95 or not number:
        return f"{number:,.0f}"
    return f"{number:.1f}" if number >= 1 else f"{number:.{1 - int(f'{number:e}'.partition('e')[2])}f}"
