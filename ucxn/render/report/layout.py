"""What the formats for people share: the order of columns, the spelling of cells, colours and notes."""

import math
from dataclasses import replace
from typing import NamedTuple

from ucxn.render.tables import DASH, Grid, rounded, shown
from ucxn.render.text import printable
from ucxn.verbs.counts import Count, Report, Row
from ucxn.verbs.extents import PER, unit

UNIVERSAL, PARTIAL = "*", "†"
LONGEST_KEY = 80


class Block(NamedTuple):
    """Columns that go together, with the rows that have any of them."""

    columns: list[str]
    rows: list[Row]
    is_first: bool


def blocks(report: Report) -> list[Block]:
    """What most rows have, then what few have, then other schemes' labels: one table would be mostly dashes."""
    searched = [row for row in report.rows if row.counts]
    own = [column for column in report.columns if column not in report.others]
    common = [column for column in own if 2 * sum(column in row.counts for row in searched) >= len(searched)]
    rare = [column for column in own if column not in common]
    first, *rest = [c for c in (common, rare, [c for c in report.columns if c in report.others]) if c] or [[]]
    later = (Block(columns, [row for row in searched if row.counts.keys() & columns], False) for columns in rest)
    return [Block(first, report.rows, True), *later]


def ordered_columns(report: Report) -> list[str]:
    return [column for block in blocks(report) for column in block.columns]


def with_short_keys(report: Report) -> Report:
    """Ancient Greek-PROIEL, as papers write it. A key that no page has room for loses its middle."""
    if report.by != "treebank":
        half = LONGEST_KEY // 2
        cut = (
            row._replace(key=f"{row.key[:half]}…{row.key[-half:]}") if len(row.key) > LONGEST_KEY else row
            for row in report.rows
        )
        return replace(report, rows=list(cut))
    short = (
        row._replace(key=row.key[3:].replace("_", " ")) if row.key.startswith("UD_") else row for row in report.rows
    )
    return replace(report, rows=list(short))


def number(count: Count) -> str:
    return rounded(count.rate.value) if count.rate else f"{count.raw:,}"


def interval(count: Count) -> str:
    return f"{rounded(count.rate.low)}–{rounded(count.rate.high)}" if count.rate else ""


def marks(count: Count) -> str:
    return UNIVERSAL * count.is_universal + PARTIAL * count.is_partial


def grid(report: Report, block: Block) -> Grid:
    counts = [[row.counts.get(column) for column in block.columns] for row in block.rows]
    room = max((len(marks(count)) for row in counts for count in row if count), default=0)

    def cell(count: Count | None) -> str:
        if count is None:
            return DASH + " " * room
        return number(count) + f" [{interval(count)}]" * bool(count.rate) + marks(count).ljust(room)

    sizes = ["sentences", "words"] * block.is_first
    rows = [
        [printable(row.key), *(shown(getattr(row, size)) for size in sizes), *map(cell, own)]
        for row, own in zip(block.rows, counts, strict=True)
    ]
    headings = [[printable(heading)] for heading in (report.by, *sizes, *block.columns)]
    return Grid(headings, rows, [True] + [False] * (len(headings) - 1))


def fitted(report: Report, width: int) -> list[Grid]:
    """The whole table if it fits, and else each block, turned or with wrapped headings if that needs fewer parts."""
    whole = grid(report, Block(ordered_columns(report), report.rows, True)).parts(width)
    if len(whole) == 1:
        return whole
    grids = []
    for block in blocks(report):
        upright = grid(report, block)
        ways = (way for turned in (upright, upright.transposed()) for way in (turned, turned.wrapped()))
        parts = min((way.parts(width) for way in ways), key=lambda parts: (_overflow(parts, width), len(parts)))
        grids += [
            part._replace(rows=[row for row in part.rows if len(parts) == 1 or {*map(str.strip, row[1:])} != {DASH}])
            for part in parts
        ]
    return grids


def _overflow(parts: list[Grid], width: int) -> int:
    return max(0, *(len(line) - width for part in parts for line in part.lines()))


def caption(report: Report) -> str:
    what = f"Constructs {unit(report.per)}" if report.per else "Constructs"
    origin = "as the patterns find them" if report.is_from_patterns else "as the files label them"
    return f"{what} by {report.by.removeprefix('meta.').replace('-', ' ')}, {origin}"


def notes(report: Report) -> list[str]:
    counts = [count for row in report.rows for count in row.counts.values()]
    remarks = {
        "Ranges are 95% Poisson intervals.": report.per,
        f"{DASH} No pattern or no layer: nothing looked for it.": len(counts) < len(report.rows) * len(report.columns),
        f"{UNIVERSAL} By universal rules alone, which miss much.": any(count.is_universal for count in counts),
        f"{PARTIAL} Not all of the row's text could be searched for it.": any(count.is_partial for count in counts),
        f"Labels of the files, not of the patterns: {_listed(report)}.": report.is_from_patterns and report.others,
    }
    return [printable(note) for note in (*(text for text, applies in remarks.items() if applies), report.signature)]


def _listed(report: Report) -> str:
    others = [column for column in report.columns if column in report.others]
    return ", ".join(others) if len(others) < 3 else f"the last {len(others)}, from {others[0]} on"


class Scale:
    """Colours follow the rate, even for raw counts, and on a log scale: rare and common constructions share it."""

    def __init__(self, report: Report) -> None:
        per = report.per or "words"
        self.label, self._factor = f"constructs {unit(per)}", PER[per]
        rates = [self.rate(count) for row in report.rows for count in row.counts.values() if count.raw] or [1]
        self.high = max(rates)
        self.low = max(min(*rates, self.high / 10), self.high / 1000)

    def rate(self, count: Count) -> float:
        return count.density * self._factor

    def shade(self, count: Count) -> float:
        """From 0, for none, to 1."""
        if not count.raw:
            return 0
        return max(math.log(self.rate(count) / self.low) / math.log(self.high / self.low), 0.03)
