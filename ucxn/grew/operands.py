"""What constraints, keys and commands read: features, metadata, lexicon fields and measures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ucxn.corpus.arrays import Ints, Rows
from ucxn.corpus.columns import Column, Value, Vocabulary
from ucxn.grew.graph import Graph
from ucxn.grew.lexicons import Lexicon
from ucxn.grew.syntax import number_text
from ucxn.grew.trees import subtree_measure

# Partial matches: for each variable an array of nodes, edges or lexicon rows.
Table = dict[str, Ints]
SENTENCE = "@sentence"  # every table has this variable

NUMERIC_FEATURES = frozenset(
    ["length", "delta", "level", "weight", "freq", "AlignBegin", "AlignEnd", "Duration", "DurationNormalized"]  # noqa: RUF005
    + ["MeanF0", "MeanF0Normalized", "SemitonesFromUtteranceMean"]
    + ["AvgAmplitude", "AvgAmplitudeNormalized", "MaxAmplitude", "MaxAmplitudeNormalized"]
)


class Operand:
    """One value for each row of a table. A subclass defines `column`, or `numbers`, or both."""

    name = ""
    variables: tuple[str, ...] = ()
    is_numeric = False
    key: object = None  # of a feature: the same for every variable

    def column(self, graph: Graph, table: Table) -> Column:
        distinct, codes = np.unique(self.numbers(graph, table), return_inverse=True)
        return Column(Vocabulary([None if np.isnan(n) else number_text(n) for n in distinct.tolist()]), codes)

    def numbers(self, graph: Graph, table: Table) -> NDArray[Any]:
        """NaN where undefined."""
        return self.column(graph, table).apply(_to_number, float)


class Feature(Operand):
    """Of a node. Like a feature of an edge, it can be read for the whole graph at once."""

    def __init__(self, variable: str, name: str) -> None:
        self.variables, self.name, self.key = (variable,), name, (type(self).__name__, name)

    def at(self, graph: Graph, rows: Rows) -> Column:
        return graph.feature(self.name, rows)

    def column(self, graph: Graph, table: Table) -> Column:
        return self.at(graph, table[self.variables[0]])


class EdgeFeature(Feature):
    def at(self, graph: Graph, rows: Rows) -> Column:
        return graph.edge_feature(self.name, rows)


class NumericFeature(Feature):
    is_numeric = True

    def at(self, graph: Graph, rows: Rows) -> Column:
        written = graph.feature(self.name, rows)
        numbers = written.map(as_number_text)
        if len(bad := (written.defined() & ~numbers.defined()).nonzero()[0][:1]):
            cause = f"{self.name}={written.take(bad).tolist()[0]} is not a number, as Grew requires of {self.name}"
            raise graph.batch.error(np.arange(graph.batch.size)[rows][bad[0]], cause)
        return numbers


class Meta(Operand):
    variables = (SENTENCE,)

    def __init__(self, name: str) -> None:
        self.name = name

    def column(self, graph: Graph, table: Table) -> Column:
        return graph.batch.meta(self.name, table[SENTENCE])


class LexiconField(Operand):
    def __init__(self, variable: str, lexicon: Lexicon, name: str) -> None:
        self.variables, self.name, self.field = (variable,), name, lexicon.columns[name]

    def column(self, graph: Graph, table: Table) -> Column:
        return self.field.take(table[self.variables[0]])


class Constant(Operand):
    def __init__(self, value: Value, is_numeric: bool = False) -> None:
        self.value, self.is_numeric = value, is_numeric

    def column(self, graph: Graph, table: Table) -> Column:
        return Column.constant(self.value, len(table[SENTENCE]))


class Hidden(Constant):
    """A feature that the request is not allowed to see."""

    def __init__(self, name: str) -> None:
        super().__init__(None)
        self.name = name


class Measured(Operand):
    """A number worked out from one node or two, or from the two ends of an edge."""

    is_numeric = True

    def __init__(self, function: str, nodes: tuple[str, ...]) -> None:
        self.name, self.variables = function, nodes

    def numbers(self, graph: Graph, table: Table) -> Ints:
        first, last = table[self.variables[0]], table[self.variables[-1]]
        if self.name == "__id__":
            return first - graph.batch.roots.take(table[SENTENCE])
        if self.name == "__out__":
            return graph.edges_from.counts.take(first)
        if self.name in ("delta", "length"):
            return last - first if self.name == "delta" else np.abs(last - first)
        return subtree_measure(graph, self.name, first)


def _to_number(value: Value) -> float:
    try:
        return float(value or "nan")
    except ValueError:
        return np.nan


def as_number_text(value: Value) -> Value:
    """A number in its one spelling. Anything else is undefined."""
    number = _to_number(value)
    return None if np.isnan(number) else number_text(number)
