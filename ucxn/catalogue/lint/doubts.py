"""A slip, and whether the corpus clears it."""

from collections.abc import Iterable
from typing import NamedTuple

from ucxn.errors import UcxnError
from ucxn.grew.candidates import candidates
from ucxn.grew.constraints import Constraint
from ucxn.grew.graph import Graph
from ucxn.grew.operands import SENTENCE
from ucxn.grew.places import Place


class Slip(NamedTuple):
    place: Place
    message: str
    # Treebanks have their own subtypes and keys: if something in the corpus passes this, there is no slip.
    unless: Constraint | None = None

    def error(self) -> UcxnError:
        return self.place.error(self.message)


class Doubts:
    """Slips that the corpus may yet clear. A job calls `cleared_by` for each chunk, and the caller collects them."""

    def __init__(self, slips: Iterable[Slip]) -> None:
        self.slips = list({(slip.place, slip.message): slip for slip in slips}.values())
        self.cleared: set[int] = set()

    def certain(self) -> list[Slip]:
        return [slip for slip in self.slips if slip.unless is None]

    def cleared_by(self, graph: Graph) -> set[int]:
        for number, slip in enumerate(self.slips):
            if slip.unless and number not in self.cleared and _passes_somewhere(graph, slip.unless):
                self.cleared.add(number)
        return set(self.cleared)

    def remaining(self) -> list[Slip]:
        return [slip for number, slip in enumerate(self.slips) if slip.unless and number not in self.cleared]


def _passes_somewhere(graph: Graph, test: Constraint) -> bool:
    if test.variables == (SENTENCE,):
        return bool(test.holds(graph, {SENTENCE: graph.batch.sentences.take(graph.batch.roots)}).any())
    return len(candidates(graph, test)) > 0
