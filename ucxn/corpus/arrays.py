"""Array types, and the few operations on index arrays that several modules need."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.intp]
Mask = NDArray[np.bool_]
Rows = Ints | slice

ALL = slice(None)


class Ranges(NamedTuple):
    """For each row, `counts` consecutive positions from `starts`: in `pool`, or as they are without one."""

    starts: Ints
    counts: Ints
    pool: Ints | None = None

    @classmethod
    def end_to_end(cls, counts: Ints, pool: Ints | None = None) -> "Ranges":
        """Ranges of these lengths, each starting where the one before ends."""
        return cls(counts.cumsum() - counts, counts, pool)

    def expand(self) -> tuple[Ints, Ints]:
        """Every member of every range, and the row that it belongs to, as (rows, members)."""
        rows = np.arange(len(self.counts)).repeat(self.counts)
        offsets = self.starts + self.counts
        offsets -= self.counts.cumsum()
        members = offsets.take(rows)
        members += np.arange(len(rows))
        return rows, members if self.pool is None else self.pool.take(members)

    def members(self) -> Ints:
        if len(self.counts) == 1 and self.pool is not None:
            return self.pool[self.starts[0] :][: self.counts[0]]
        return self.expand()[1]

    def take(self, rows: Rows) -> "Ranges":
        return Ranges(self.starts[rows], self.counts[rows], self.pool)


def group(keys: Ints, size: int) -> Ranges:
    """For each key below `size`, the positions that hold it, in order. A key of -1 is in no group."""
    keys = keys + 1
    # A stable argsort is fast only on 16 bits, where it is a radix sort. Packing keys and positions is the next best.
    if size < 1 << 16:
        positions = keys.astype(np.min_scalar_type(size)).argsort(kind="stable")
    else:
        positions = np.sort((keys << 32) | np.arange(len(keys))) & 0xFFFFFFFF
    counts = np.bincount(keys, minlength=size + 1)
    return Ranges(counts.cumsum()[:-1], counts[1:], positions)


def starts_of_runs(columns: Sequence[Ints]) -> Mask:
    """Which rows differ from the row before."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def distinct_rows(columns: Sequence[Ints], ties: Sequence[Ints] = ()) -> Ints:
    """One row for each distinct combination, sorted by the columns. Of equal rows, the least by `ties`."""
    order = np.lexsort([*columns, *ties][::-1])
    return order[starts_of_runs([column.take(order) for column in columns])]


def distinct_with_inverse(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """One row for each distinct combination, and for every row the number of its combination. No value is below -1."""
    sizes = [int(column.max(initial=0)) + 2 for column in columns]
    if math.prod(sizes) <= len(columns[0]):  # so few combinations are quicker to tick off than to sort
        keys = np.ravel_multi_index([column + 1 for column in reversed(columns)], sizes[::-1])
        rows = np.full(math.prod(sizes), -1)
        rows[keys] = np.arange(len(keys))
        return rows[rows >= 0], ((rows >= 0).cumsum() - 1).take(keys)
    order = np.lexsort(columns)
    is_new = starts_of_runs([column.take(order) for column in columns])
    inverse = np.empty(len(order), np.intp)
    inverse[order] = is_new.cumsum() - 1
    return order[is_new], inverse


def mixed(numbers: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """SplitMix64. NumPy's generators give streams, and cannot hash each element of an array."""
    numbers = numbers + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        numbers = (numbers ^ (numbers >> np.uint64(shift))) * np.uint64(factor)
    return numbers


def ranks_in_runs(values: Ints) -> Ints:
    """How many equal values stand directly before each."""
    places = np.arange(len(values))
    return places - np.maximum.accumulate(places * starts_of_runs([values]))
