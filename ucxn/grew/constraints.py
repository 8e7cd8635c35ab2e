"""Conditions on partial matches. Each tests all the rows of a table at once."""

import math
import operator
from collections.abc import Hashable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints, Mask
from ucxn.corpus.columns import Column, Value
from ucxn.grew import trees
from ucxn.grew.graph import Graph
from ucxn.grew.operands import SENTENCE, Operand, Table
from ucxn.grew.places import Place
from ucxn.grew.regexes import Edges, Regex

UNBOUNDED = 1 << 31
OPERATORS = {"<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
OPERATORS |= {"=": operator.eq, "<>": operator.ne}
# A guess at the share of words with one given value. It orders the work, and changes no result.
SHARE_OF_ONE_VALUE = {"form": 0.002, "lemma": 0.002, "xpos": 0.03, "label": 0.04, "1": 0.04}


class Constraint:
    variables: tuple[str, ...]
    place: Place
    operands: tuple[Operand, ...] = ()
    share = 0.5  # of the rows that are expected to pass
    is_costly = False

    def holds(self, graph: Graph, table: Table) -> Mask:
        raise NotImplementedError

    def _reads(self, *operands: Operand) -> None:
        self.operands = operands
        self.variables = tuple(dict.fromkeys(variable for operand in operands for variable in operand.variables))


class ValueTest(Constraint):
    """A test of one value. Tests with the same `key` pass the same nodes, whichever rule they are in."""

    operand: Operand
    negated: bool
    key: Hashable

    def test(self, column: Column) -> Mask:
        raise NotImplementedError

    def edges(self) -> Edges | None:
        """How the values that it names start or end, if that says much."""
        raise NotImplementedError

    def holds(self, graph: Graph, table: Table) -> Mask:
        return self.test(self.operand.column(graph, table))


class Among(ValueTest):
    def __init__(self, operand: Operand, values: frozenset[Value], negated: bool, place: Place) -> None:
        self.operand, self.values, self.negated, self.place = operand, values, negated, place
        self.operands, self.variables, self.key = (operand,), operand.variables, (operand.key, values, negated)
        listed = min(0.6, math.sqrt(len(values)) * SHARE_OF_ONE_VALUE.get(operand.name, 0.08))
        self.share = 0.8 if None in values or (negated and values) else 0.3 if negated else listed

    def test(self, column: Column) -> Mask:
        return column.among(self.values, self.negated)

    def edges(self) -> Edges | None:
        return None if None in self.values else (self.values, False)


class Matching(ValueTest):
    is_costly = True

    def __init__(self, operand: Operand, regex: Regex, negated: bool, place: Place) -> None:
        self.operand, self.regex, self.negated, self.place = operand, regex, negated, place
        self.operands, self.variables, self.key = (operand,), operand.variables, (operand.key, regex.key, negated)
        self.share = 0.8 if negated else 0.03

    def test(self, column: Column) -> Mask:
        matches = self.regex.matches(column)
        return ~matches & column.defined() if self.negated else matches

    def edges(self) -> Edges | None:
        return self.regex.edges()


class Either(Constraint):
    """All the constraints of one alternative or another."""

    def __init__(self, alternatives: Sequence[Sequence[Constraint]], variables: tuple[str, ...], place: Place) -> None:
        self.alternatives, self.variables, self.place = alternatives, variables, place
        self.operands = tuple(operand for parts in alternatives for part in parts for operand in part.operands)
        self.share = min(0.9, sum(math.prod(part.share for part in parts) for parts in alternatives))

    def holds(self, graph: Graph, table: Table) -> Mask:
        result = np.zeros(len(table[SENTENCE]), bool)
        for parts in self.alternatives:
            result |= reduce(operator.and_, (part.holds(graph, table) for part in parts)) if parts else True
        return result


class Compare(Constraint):
    """Two values, both defined. Text can only be equal or not."""

    def __init__(self, left: Operand, sign: str, right: Operand, place: Place) -> None:
        self.left, self.sign, self.right, self.place = left, sign, right, place
        self._reads(left, right)
        self.is_costly = True

    def holds(self, graph: Graph, table: Table) -> Mask:
        result: Mask
        if self.left.is_numeric and self.right.is_numeric:
            first, second = self.left.numbers(graph, table), self.right.numbers(graph, table)
            result = OPERATORS[self.sign](first, second) & ~np.isnan(first - second)
        else:
            left, right = self.left.column(graph, table), self.right.column(graph, table)
            result = OPERATORS[self.sign](left.codes_in(right.vocabulary), right.codes)
            result &= left.defined() & right.defined()
        return np.asarray(result)


class Misuse(Constraint):
    """A test of the wrong type. As in Grew, it is false on undefined values and an error on any other."""

    share = 1.0

    def __init__(self, operands: Sequence[Operand], cause: str, place: Place) -> None:
        self.cause, self.place = cause, place
        self._reads(*operands)

    def holds(self, graph: Graph, table: Table) -> Mask:
        defined: Mask = reduce(operator.and_, (operand.column(graph, table).defined() for operand in self.operands))
        if defined.any():
            raise self.place.error(self.cause)
        return defined


class Offset(Constraint):
    """The second node lies from `least` to `most` positions after the first."""

    def __init__(self, first: str, second: str, least: int, most: int, place: Place) -> None:
        self.variables, self.least, self.most, self.place = (first, second), least, most, place
        self.share = min(0.5, 0.05 * (most - least + 1))

    def seen_from(self, node: str) -> tuple[str, int, int]:
        """The other node, and the least and most positions by which `node` follows it."""
        first, second = self.variables
        return (first, self.least, self.most) if node == second else (second, -self.most, -self.least)

    def holds(self, graph: Graph, table: Table) -> Mask:
        distance = table[self.variables[1]] - table[self.variables[0]]
        return distance >= self.least if self.most == UNBOUNDED else (distance >= self.least) & (distance <= self.most)


class Apart(Constraint):
    share = 0.95

    def __init__(self, first: str, second: str) -> None:
        self.variables = (first, second)

    def holds(self, graph: Graph, table: Table) -> Mask:
        return np.not_equal(table[self.variables[0]], table[self.variables[1]])


class End(Constraint):
    """A node is the source, or the target, of an edge."""

    share = 0.05

    def __init__(self, edge: str, node: str, is_source: bool, place: Place) -> None:
        self.edge, self.node, self.is_source, self.place = edge, node, is_source, place
        self.variables = (edge, node)

    def nodes(self, graph: Graph, table: Table) -> Ints:
        return (graph.edges.sources if self.is_source else graph.edges.targets).take(table[self.edge])

    def holds(self, graph: Graph, table: Table) -> Mask:
        return np.equal(self.nodes(graph, table), table[self.node])


class Dominates(Constraint):
    share, is_costly = 0.2, True

    def __init__(self, upper: str, lower: str, place: Place) -> None:
        self.variables, self.place = (upper, lower), place

    def holds(self, graph: Graph, table: Table) -> Mask:
        return trees.dominates(graph, table[self.variables[0]], table[self.variables[1]])


class Spans(Constraint):
    """How an edge, or a single node, lies with respect to another edge. Each is given by its ends."""

    def __init__(self, first: tuple[str, ...], sign: str, second: tuple[str, ...], place: Place) -> None:
        self.first, self.sign, self.second, self.place = first, sign, second, place
        self.variables = (*first, *second)

    def holds(self, graph: Graph, table: Table) -> Mask:
        a, b, c, d = (
            bound(table[ends[0]], table[ends[-1]])
            for ends in (self.first, self.second)
            for bound in (np.minimum, np.maximum)
        )
        apart: Mask = (b <= c) | (d <= a)
        around: Mask = (a <= c) & (d <= b)
        inside: Mask = (c <= a) & (b <= d)
        return apart if self.sign == "<>" else ~apart & ~around & (inside if self.sign == "<<" else ~inside)


class HasShape(Constraint):
    variables = (SENTENCE,)

    def __init__(self, shape: str, negated: bool, place: Place) -> None:
        self.shape, self.negated, self.place = shape, negated, place

    def holds(self, graph: Graph, table: Table) -> Mask:
        sentences = graph.remember(self.shape, lambda: trees.has_shape(graph, self.shape))
        return np.not_equal(sentences.take(table[SENTENCE]), self.negated)


class Query(NamedTuple):
    """Variables to bind, and what must hold of them. A filter is a query that also sees the variables around it."""

    nodes: tuple[str, ...]
    edges: tuple[str, ...]  # in the enhanced graph only: in a tree, an edge goes by its target
    rows: dict[str, Ints]  # for each lexicon, the rows to choose from
    constraints: tuple[Constraint, ...]
    filters: tuple["Filter", ...] = ()

    @property
    def variables(self) -> tuple[str, ...]:
        return (*self.nodes, *self.edges, *self.rows)

    def all_constraints(self) -> list[Constraint]:
        """Its own and those of its filters."""
        return [*self.constraints, *(c for block in self.filters for c in block.query.all_constraints())]


class Filter(NamedTuple):
    query: Query
    wanted: bool  # True for `with`, False for `without`
    place: Place
