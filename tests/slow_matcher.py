"""The obvious matcher: try every binding. It shares only the parser with the real one."""

import operator
import unicodedata
from itertools import product
from typing import NamedTuple

from ucxn.corpus.columns import Column
from ucxn.grew import syntax
from ucxn.grew.regexes import Regex

SIGNS = {"=": operator.eq, "<>": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge}
LOOSE = {"conj", "appos", "parataxis", "discourse", "vocative", "orphan", "list", "reparandum"}


class Edge(NamedTuple):
    source: int
    target: int
    label: str

    def feature(self, name):
        main, _, subtype = self.label.removeprefix("E:").partition(":")
        delta = self.target - self.source
        enhanced = "yes" if self.label.startswith("E:") else None
        values = {"1": main, "2": subtype or None, "enhanced": enhanced, "delta": delta, "length": abs(delta)}
        return (values | {"label": self.label}).get(name)


class Tree:
    def __init__(self, block, enhanced):
        lines = unicodedata.normalize("NFC", block).strip().split("\n")
        self.meta = dict(line[2:].split(" = ") for line in lines if line.startswith("#"))
        rows = [line.split("\t") for line in lines if not line.startswith("#")]
        rows = [row for row in rows if row[0].isdigit() or (enhanced and "." in row[0])]
        self.ids = ["0", *(row[0] for row in rows)]
        self.features, self.edges = [{"form": "__0__"}], []
        for node, (_, form, lemma, upos, _, feats, head, deprel, deps, misc) in enumerate(rows, 1):
            features = dict(item.split("=") for item in f"{misc}|{feats}".split("|") if "=" in item)
            features |= {name: value for name, value in (("lemma", lemma), ("upos", upos)) if value != "_"}
            self.features.append(features | {"form": form})
            if head != "_":
                self.edges.append(Edge(self.ids.index(head), node, deprel))
            for item in set(deps.split("|")) if enhanced and deps != "_" else ():
                source, _, label = item.partition(":")
                self.edges.append(Edge(self.ids.index(source), node, "E:" + label))
        self.basic = [edge for edge in self.edges if not edge.feature("enhanced")]

    def below(self, node, edges):
        reached = {node}
        while more := {edge.target for edge in edges if edge.source in reached} - reached:
            reached |= more
        return reached

    def measure(self, function, node):
        weighty = [edge for edge in self.basic if edge.feature("1") != "punct"]
        own = [edge for edge in weighty if edge.source == node]
        if function == "height":
            return 1 + max((self.measure("height", edge.target) for edge in own), default=0)
        counted = self.below(node, weighty)
        if function == "constituent_size":
            return len(counted) - sum(len(self.below(e.target, weighty)) for e in own if e.feature("1") in LOOSE)
        if function == "cont_proj_size":
            inside = {node}.union(*(self.below(edge.target, self.basic) for edge in own))
            return sum(all(k in inside for k in range(min(n, node), max(n, node) + 1)) for n in counted)
        return len(counted)

    def has_shape(self, word):
        spans = [sorted(edge[:2]) for edge in self.basic]
        shapes = {"cyclic": False, "forest": True, "tree": len(self.basic) == len(self.ids) - 1}
        shapes["projective"] = not any(a < c < b < d for a, b in spans for c, d in spans)
        return shapes[word.split("_")[-1]] != ("_not_" in word)


def matches(request, tree, lexicon=()):
    """Each match: its nodes and edges by name, and the lexicon rows that it leaves."""
    clauses = [clause for block in request if block.kind in ("pattern", "global") for clause in block.clauses]
    filters = [block for block in request if block.kind in ("with", "without")]
    for binding, rows in _solutions(clauses, tree, {}, list(lexicon) or [{}]):
        if all(any(_solutions(block.clauses, tree, binding, rows)) == (block.kind == "with") for block in filters):
            yield binding, rows


def _solutions(clauses, tree, outer, rows):
    edges = [c for c in clauses if isinstance(c, syntax.EdgeClause) and c.source and c.target]
    declared = [c.node for c in clauses if isinstance(c, syntax.NodeClause)] + [n for c in edges for n in c[1:3]]
    nodes = [name for name in dict.fromkeys(declared) if name not in outer]
    named = [clause for clause in edges if clause.name]
    for chosen in product(range(len(tree.ids)), repeat=len(nodes)):
        bound = outer | dict(zip(nodes, chosen, strict=True))
        exclusive = [node for name, node in bound.items() if isinstance(node, int) and not name.endswith("$")]
        if len(set(exclusive)) < len(exclusive):
            continue
        for chosen_edges in product(*(_edges(clause, tree, bound) for clause in named)):
            binding = bound | {clause.name: edge for clause, edge in zip(named, chosen_edges, strict=True)}
            if left := [row for row in rows if all(_holds(c, tree, binding | {"lex": row}) for c in clauses)]:
                yield binding, left


def _edges(clause, tree, binding):
    return [
        edge
        for edge in tree.edges
        if all(name is None or binding[name] == node for name, node in zip(clause[1:3], edge[:2], strict=True))
        and all(_passes(test, edge.feature, tree, binding) for test in clause.tests)
    ]


def _value(side, tree, binding):
    if isinstance(side, float):
        return side
    if isinstance(side, syntax.Measure):
        first, last = binding[side.nodes[0]], binding[side.nodes[-1]]
        distances = {"delta": last - first, "length": abs(last - first)}
        return distances[side.function] if side.function in distances else tree.measure(side.function, first)
    owner = tree.meta if side.owner == "meta" else binding[side.owner]
    if isinstance(owner, int):
        return owner if side.name == "__id__" else tree.features[owner].get(side.name)
    return owner.feature(side.name) if isinstance(owner, Edge) else owner.get(side.name)


def _passes(test, feature, tree, binding):
    value = feature(test.feature)
    if value is None:
        return _passes(test.otherwise, feature, tree, binding) if test.otherwise else test.value == syntax.ABSENT
    if isinstance(test.value, Regex):
        return bool(test.value.matches(Column.of([value]))[0]) != test.negated
    if isinstance(test.value, syntax.Ref):
        return (value == _value(test.value, tree, binding)) != test.negated
    return (str(value) in test.value) != test.negated


def _holds(clause, tree, binding):
    match clause:
        case syntax.NodeClause(node, brackets):
            feature = tree.features[binding[node]].get
            return any(all(_passes(test, feature, tree, binding) for test in tests) for tests in brackets)
        case syntax.EdgeClause():
            return bool(_edges(clause, tree, binding))
        case syntax.RefTest(owner, test):
            return _passes(test, lambda name: _value(syntax.Ref(owner, name), tree, binding), tree, binding)
        case syntax.Comparison(left, sign, right):
            values = _value(left, tree, binding), _value(right, tree, binding)
            return None not in values and SIGNS[sign](*values)
        case syntax.Shape(word):
            return tree.has_shape(word)
        case syntax.Relation(left, sign, right):
            if sign in (">", ">>"):
                left, sign, right = right, sign.replace(">", "<"), left
            return _related(binding[left], sign, binding[right], tree)


def _related(left, sign, right, tree):
    if isinstance(right, int):
        return (
            right in tree.below(left, tree.edges)
            if sign == "->>"
            else left + 1 == right
            if sign == "<"
            else left < right
        )
    c, d = sorted(right[:2])
    if isinstance(left, int):
        return c < left < d
    a, b = sorted(left[:2])
    if b <= c or d <= a:
        return sign == "<>"
    if a <= c and d <= b:
        return False
    return sign == ("<<" if c <= a and b <= d else "><")
