"""A finished report: counts or rates by group and construction."""

from dataclasses import dataclass
from typing import NamedTuple

from ucxn.verbs.hits import Hit
from ucxn.verbs.intervals import Interval
from ucxn.verbs.tables import Cell, Table


class Count(NamedTuple):
    raw: int
    density: float  # per word, or per sentence if rates are
    rate: Interval | None
    is_partial: bool  # only some of the group's text was searched for it
    is_universal: bool  # some of it by universal rules alone
    examples: list[Hit]


class Row(NamedTuple):
    key: str
    sentences: int
    words: int
    counts: dict[str, Count]  # without the columns that nothing looked for
    signature: str


@dataclass(frozen=True)
class Report:
    by: str
    per: str | None
    columns: list[str]
    others: set[str]  # the columns of other schemes' labels
    rows: list[Row]
    is_from_patterns: bool
    signature: str

    def table(self) -> Table:
        """With rates, the intervals follow the last construction."""
        bounds = [f"{column}.{end}" for column in self.columns for end in ("low", "high")] if self.per else []
        rows: list[list[Cell]] = []
        for row in self.rows:
            counts = [row.counts.get(column) for column in self.columns]
            values: list[Cell] = [count and (count.rate.value if count.rate else count.raw) for count in counts]
            for count in counts if self.per else ():
                values += count.rate[1:] if count and count.rate else (None, None)
            rows.append([row.key, row.sentences, row.words, *values, row.signature])
        return Table([self.by, "sentences", "words", *self.columns, *bounds, "signature"], rows)
