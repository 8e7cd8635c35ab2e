"""The plain table that verbs return, for the fronts to print or to hand to pandas."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

Cell = str | int | float | None


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    integers: Sequence[str] = ()  # the columns of whole numbers, where a typed format must know before the rows
