"""The syntax tree of requests, clustering keys and rule files."""

from typing import NamedTuple

from ucxn.grew.places import Place
from ucxn.grew.regexes import Regex


class Ref(NamedTuple):
    """`A.f`: a feature of a node or edge, a sentence's metadata, or a column of a lexicon."""

    owner: str
    name: str


class Measure(NamedTuple):
    function: str
    nodes: tuple[str, ...]


class Test(NamedTuple):
    """`f = ...` or `f <> ...` in a bracket or an arrow.

    Presence is "differs from no value", and absence is "equals None".
    """

    feature: str
    value: frozenset[str | None] | Regex | Ref
    negated: bool
    place: Place
    otherwise: "Test | None" = None  # what must hold instead where the feature is undefined


class NodeClause(NamedTuple):
    node: str
    brackets: tuple[tuple[Test, ...], ...]
    place: Place


class EdgeClause(NamedTuple):
    name: str | None
    source: str | None  # None for *
    target: str | None
    tests: tuple[Test, ...]  # of the edge's features, among them its whole `label`
    place: Place


class Relation(NamedTuple):
    left: str
    operator: str
    right: str
    place: Place


class RefTest(NamedTuple):
    """A test written outside a bracket, such as `A.f = v` or `!meta.key`."""

    owner: str
    test: Test
    place: Place


class Comparison(NamedTuple):
    left: Ref | Measure | float
    operator: str
    right: Ref | Measure | float
    place: Place


class Shape(NamedTuple):
    word: str
    place: Place


Clause = NodeClause | EdgeClause | Relation | RefTest | Comparison | Shape


class Block(NamedTuple):
    kind: str  # pattern, with, without or global
    clauses: tuple[Clause, ...]
    place: Place


Request = tuple[Block, ...]


class Key(NamedTuple):
    """A clustering key: one of the `*_key` forms of the grammar, and its parts."""

    form: str
    parts: tuple["Key | Ref | Measure | Block | str | dict[str, str]", ...]


class Assignment(NamedTuple):
    target: Ref
    items: tuple[str | Ref, ...]
    place: Place


class LexiconSource(NamedTuple):
    name: str
    file: str | None  # None if the table stands at `place`
    place: Place


class RuleSyntax(NamedTuple):
    name: str
    request: Request
    assignments: tuple[Assignment, ...]
    edits: tuple[Place, ...]  # all other commands
    lexicons: tuple[LexiconSource, ...]
    place: Place


class Package(NamedTuple):
    name: str
    declarations: tuple["Declaration", ...]


class Inclusion(NamedTuple):
    file: str
    is_import: bool
    place: Place


Declaration = RuleSyntax | Package | Inclusion

PRESENT: frozenset[str | None] = frozenset()
ABSENT: frozenset[str | None] = frozenset([None])


def number_text(number: float) -> str:
    """A number as Grew prints it, so that 007 and 7.0 are both 7."""
    return f"{number:.12g}"
