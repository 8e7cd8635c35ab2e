"""Grew's clustering keys: a value for each match, to count matches by."""

import math
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from ucxn.corpus.arrays import distinct_with_inverse
from ucxn.corpus.columns import Column, Value
from ucxn.grew.compiler import compile_filter
from ucxn.grew.graph import Graph
from ucxn.grew.operands import SENTENCE, Measured, Operand, Table, as_number_text
from ucxn.grew.parser import parse_key
from ucxn.grew.places import Document, Place
from ucxn.grew.planner import Planner
from ucxn.grew.scope import Scope
from ucxn.grew.steps import Search
from ucxn.grew.syntax import Key, Ref, number_text

UNDEFINED = "__undefined__"


class _Derived(Operand):
    def __init__(self, column: Callable[[Graph, Table], Column]) -> None:
        self._column = column

    def column(self, graph: Graph, table: Table) -> Column:
        return self._column(graph, table)


def compile_key(text: str, scope: Scope) -> Operand:
    document = Document("--by", text)
    return _compile(parse_key(document), scope, Place(document, 0, len(text)))


def _compile(key: Key, scope: Scope, place: Place) -> Operand:
    parts: tuple[Any, ...] = key.parts
    match key.form:
        case "measure":
            return scope.operand(parts[0], place)
        case "feature":
            first, *others = (_feature(ref, scope, place) for ref in parts)
            if not others:
                return first
            return _Derived(lambda g, t: reduce(Column.otherwise, (o.column(g, t) for o in (first, *others))))
        case "option":
            operand, convert = _feature(parts[0], scope, place), _converter(parts[1], place)
            return _Derived(lambda graph, table: operand.column(graph, table).map(convert))
        case "order":
            return _order([scope.node(name, place) for name in parts])
        case "label":
            return _label(scope.node(parts[0], place), scope.node(parts[2], place), both_ways=parts[1] == "<->")
        case "sum":
            left, right = (_compile(part, scope, place) for part in parts[::2])
            if not (left.is_numeric and right.is_numeric):
                raise place.error(f"{parts[1]} combines numbers, such as length(A,B) and height(A)")
            return _Sum(left, 1 if parts[1] == "+" else -1, right)
        case "tuple":
            operands = [_compile(part, scope, place) for part in parts]
            return _Derived(lambda g, t: Column.of(map(_tuple_text, *(o.column(g, t).tolist() for o in operands))))
        case _:
            return _whether(parts[0], scope, place)


def _feature(ref: Ref, scope: Scope, place: Place) -> Operand:
    if ref.name in ("__out__", "__id__"):
        return Measured(ref.name, (scope.node(ref.owner, place),))
    return scope.operand(ref, place)


class _Sum(Operand):
    is_numeric = True

    def __init__(self, left: Operand, sign: int, right: Operand) -> None:
        self.left, self.sign, self.right = left, sign, right

    def numbers(self, graph: Graph, table: Table) -> Any:
        return self.left.numbers(graph, table) + self.sign * self.right.numbers(graph, table)


def _tuple_text(*values: Value) -> str:
    return f"({','.join(UNDEFINED if value is None else value for value in values)})"


def _converter(options: dict[str, str], place: Place) -> Callable[[Value], Value]:
    numbers = {name: float(text) for name, text in options.items() if name != "sep" and as_number_text(text)}
    if options.keys() == {"sep", "index"} and options["sep"] and "index" in numbers:
        index = int(numbers["index"])
        return lambda value: next(iter(value.split(options["sep"])[index:]), None) if value else None
    if numbers.keys() != options.keys() or "index" in options or numbers.get("gap", 0) <= 0:
        raise place.error('write bins as A.f[gap=10, min=0, max=50], and a piece as A.f[sep="-", index=0]')
    gap, least, most = numbers["gap"], numbers.get("min", -math.inf), numbers.get("max", math.inf)
    origin = numbers.get("min", 0.0)

    def to_bin(value: Value) -> Value:
        number = float(as_number_text(value) or "nan")
        if not math.isfinite(number):
            return None
        if number < least or number >= most:
            return f"]-∞, {number_text(least)}[" if number < least else f"[{number_text(most)}, +∞["
        start = origin + gap * math.floor((number - origin) / gap)
        return f"[{number_text(start)}, {number_text(min(start + gap, most))}["

    return to_bin


def _order(nodes: list[str]) -> Operand:
    def column(graph: Graph, table: Table) -> Column:
        ranks = np.stack([table[node] for node in nodes], axis=1).argsort(kind="stable")
        rows, codes = distinct_with_inverse(list(ranks.T))
        return Column.of(" << ".join(nodes[rank] for rank in order) for order in ranks[rows].tolist()).take(codes)

    return _Derived(column)


def _label(first: str, second: str, both_ways: bool) -> Operand:
    def column(graph: Graph, table: Table) -> Column:
        size = len(table[SENTENCE])
        labels, counts = Column.constant("__none__", size), np.zeros(size, np.intp)
        for head, dependent, is_reversed in [(first, second, False), (second, first, True)][: 1 + both_ways]:
            rows, edges = graph.edges_into.take(table[dependent]).expand()
            linked = graph.edges.sources.take(edges) == table[head].take(rows)
            found = graph.edge_feature("label", edges[linked])
            labels = labels.replace(rows[linked], found.map(_reversed) if is_reversed else found)
            counts += np.bincount(rows[linked], minlength=size)
        return labels.replace(counts > 1, Column.constant("__multi__", int((counts > 1).sum())))

    return _Derived(column)


def _reversed(label: Value) -> Value:
    return label and "-" + label


def _whether(block: Any, scope: Scope, place: Place) -> Operand:
    compiled = compile_filter(block, scope)
    assert compiled is not None  # only a `without` is ever dropped
    exists = Planner(compiled.query, scope.nodes).as_filter(wanted=True)
    answers = Column.of(["No", "Yes"])
    return _Derived(lambda graph, table: answers.take(exists.holds(Search(graph, place), table).astype(np.intp)))
