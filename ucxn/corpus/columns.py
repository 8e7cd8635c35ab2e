"""Dictionary-encoded columns: work is done once for each distinct value, not for each word."""

from collections.abc import Callable, Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ucxn.corpus.arrays import Ints, Mask, Rows

Value = str | None  # None is "undefined"


class Vocabulary:
    """Distinct values, numbered, with whatever has been worked out about them."""

    __slots__ = ("_codes", "memo", "values")

    def __init__(self, values: list[Value]) -> None:
        self.values = values
        self.memo: dict[Hashable, Any] = {}
        self._codes: dict[Value, int] | None = None

    @property
    def codes(self) -> dict[Value, int]:
        if self._codes is None:
            self._codes = dict(zip(self.values, range(len(self.values)), strict=True))
        return self._codes


class Column(NamedTuple):
    """One value for each row, as a code in a vocabulary."""

    vocabulary: Vocabulary
    codes: Ints

    @classmethod
    def of(cls, values: Iterable[Value]) -> "Column":
        codes: dict[Value, int] = {}
        rows = [codes.setdefault(value, len(codes)) for value in values]
        return cls(Vocabulary(list(codes)), np.array(rows, np.intp))

    @classmethod
    def constant(cls, value: Value, size: int) -> "Column":
        return cls(Vocabulary([value]), np.zeros(size, np.intp))

    def take(self, rows: Rows) -> "Column":
        return Column(self.vocabulary, self.codes[rows])

    def tolist(self) -> list[Value]:
        return list(map(self.vocabulary.values.__getitem__, self.codes.tolist()))

    def among(self, values: frozenset[Value], negated: bool = False) -> Mask:
        """Which rows have one of the values or, if negated, any other defined value."""
        table: Mask | None = self.vocabulary.memo.get((values, negated))
        if table is None:
            codes = self.vocabulary.codes
            listed = values | {None} if negated else values
            table = np.full(len(codes), negated)
            table[[codes[value] for value in codes.keys() & listed]] = not negated
            self.vocabulary.memo[values, negated] = table
        return table.take(self.codes)

    def apply(self, function: Callable[[Value], object], dtype: DTypeLike) -> NDArray[Any]:
        """The function's result for each row. It sees only values that some row has, and each of them once."""
        values = self.vocabulary.values
        if function not in self.vocabulary.memo:
            self.vocabulary.memo[function] = np.zeros(len(values), dtype), np.zeros(len(values), bool)
        results, known = self.vocabulary.memo[function]
        if len(unknown := self.codes[~known.take(self.codes)]):
            new = np.bincount(unknown).nonzero()[0]
            arguments = values if len(new) == len(values) else map(values.__getitem__, new.tolist())
            results[new] = np.fromiter(map(function, arguments), dtype, len(new))
            known[new] = True
        return np.asarray(results.take(self.codes))

    def map(self, function: Callable[[Value], Value]) -> "Column":
        """The column of the function's results. Pass the same function object to reuse the work."""
        mapped: Column | None = self.vocabulary.memo.get(function)
        if mapped is None:
            mapped = self.vocabulary.memo[function] = Column.of(map(function, self.vocabulary.values))
        return Column(mapped.vocabulary, mapped.codes.take(self.codes))

    def codes_in(self, vocabulary: Vocabulary) -> Ints:
        """Each row's code in another vocabulary, or -1."""
        if vocabulary is self.vocabulary:
            return self.codes
        codes = vocabulary.codes
        translate = self.vocabulary.memo.setdefault(vocabulary, lambda value: codes.get(value, -1))
        return self.apply(translate, np.intp)

    def defined(self) -> Mask:
        return self.among(frozenset(), negated=True)

    def replace(self, rows: Ints | Mask, other: "Column") -> "Column":
        """A copy in which the given rows have the values of `other`, in turn."""
        merged = Column.of(self.vocabulary.values + other.vocabulary.values)
        codes = self.codes.copy()
        codes[rows] = merged.codes[len(self.vocabulary.values) :].take(other.codes)
        return Column(merged.vocabulary, codes)

    def otherwise(self, other: "Column") -> "Column":
        """This column, with the value of `other` wherever it has none."""
        if self.vocabulary.values == [None]:
            return other
        if other.vocabulary.values == [None]:
            return self
        gaps = (~self.defined()).nonzero()[0]
        return self.replace(gaps, other.take(gaps)) if len(gaps) else self
