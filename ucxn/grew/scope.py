"""What the names in a block stand for."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ucxn.errors import did_you_mean
from ucxn.grew.lexicons import Lexicon
from ucxn.grew.operands import (
    NUMERIC_FEATURES,
    Constant,
    EdgeFeature,
    Feature,
    Hidden,
    LexiconField,
    Measured,
    Meta,
    NumericFeature,
    Operand,
)
from ucxn.grew.places import Place
from ucxn.grew.syntax import Measure, Ref


class NamedEdge(NamedTuple):
    variable: str
    source: str
    target: str


@dataclass(frozen=True)
class Scope:
    enhanced: bool = False
    lexicons: dict[str, Lexicon] = field(default_factory=dict)
    fixed_meta: dict[str, str] = field(default_factory=dict)  # the same for every sentence
    hidden: frozenset[str] = frozenset()  # features that count as undefined
    nodes: tuple[str, ...] = ()
    edges: dict[str, NamedEdge] = field(default_factory=dict)

    def declaring(self, nodes: tuple[str, ...], edges: dict[str, NamedEdge]) -> "Scope":
        return replace(self, nodes=self.nodes + nodes, edges=self.edges | edges)

    def node(self, name: str, place: Place) -> str:
        if name in self.edges:
            raise place.error(f"{name} is an edge, but a node is needed here")
        if name not in self.nodes:
            advice = did_you_mean(name, [*self.nodes, *self.edges, *self.lexicons]) or (
                f" Declare it with a clause such as {name} [upos] or A -> {name}. "
                "A name from a with or without block is known in that block only."
            )
            raise place.error(f"{name} is not declared.{advice}")
        return name

    def is_lexicon(self, name: str) -> bool:
        return name in self.lexicons and name not in self.nodes and name not in self.edges

    def operand(self, ref: Ref | Measure, place: Place) -> Operand:
        if isinstance(ref, Measure):
            return Measured(ref.function, tuple(self.node(node, place) for node in ref.nodes))
        owner, name = ref
        if owner == "meta":
            return Constant(self.fixed_meta[name]) if name in self.fixed_meta else Meta(name)
        if edge := self.edges.get(owner):
            is_measure = name in ("length", "delta")
            return Measured(name, (edge.source, edge.target)) if is_measure else EdgeFeature(edge.variable, name)
        if self.is_lexicon(owner):
            lexicon = self.lexicons[owner]
            if name not in lexicon.columns:
                columns = ", ".join(lexicon.columns)
                raise place.error(f"the lexicon {lexicon.name} has no column {name}. Its first line names: {columns}.")
            return LexiconField(row_variable(owner), lexicon, name)
        self.node(owner, place)
        if name in self.hidden:
            return Hidden(name)
        return NumericFeature(owner, name) if name in NUMERIC_FEATURES else Feature(owner, name)


def row_variable(lexicon: str) -> str:
    return f"@row of {lexicon}"
