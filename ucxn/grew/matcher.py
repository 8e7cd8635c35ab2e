"""The one matcher behind every command."""

from collections.abc import Iterable, Iterator

import numpy as np

from ucxn.corpus.arrays import Ints
from ucxn.grew import planner
from ucxn.grew.constraints import Constraint, Query
from ucxn.grew.graph import Graph
from ucxn.grew.operands import SENTENCE, Table
from ucxn.grew.places import Place
from ucxn.grew.steps import Search, Step, candidates, sentences_of, take

SEEDS_TRIED = 3
RARE_ENOUGH = 0.05  # a share of the nodes; counting a further seed would cost more than it saves


class Matcher:
    """Finds the values that the `reported` variables take in the matches of a query.

    A match may come more than once if it differs in a node or lexicon row that is not reported.
    """

    def __init__(self, query: Query, reported: Iterable[str], place: Place) -> None:
        self.query, self.reported, self.place = query, frozenset(reported), place
        self._seeds = planner.seeds(query)[:SEEDS_TRIED]
        self._plans: dict[Constraint | None, list[Step]] = {}

    def slices(self, graph: Graph) -> Iterator[Table]:
        """The matches, in tables of bounded size. No sentence comes before an earlier one."""
        start, table = self._start(graph)
        if not len(table[SENTENCE]):
            return iter(())
        if start not in self._plans:
            merge_repeats = graph.enhanced and self.reported.issuperset(self.query.nodes)
            self._plans[start] = planner.plan(self.query, start, self.reported, merge_repeats)
        return Search(graph, self.place).run(self._plans[start], table)

    def matches(self, graph: Graph) -> Table:
        return concatenate(list(self.slices(graph)), self.reported)

    def _start(self, graph: Graph) -> tuple[Constraint | None, Table]:
        """The rarest of the seeds in this graph, and its candidates."""
        best: tuple[Constraint, Ints] | None = None
        for seed in self._seeds:
            rows = candidates(graph, seed)
            if best is None or len(rows) < len(best[1]):
                best = seed, rows
            if len(rows) <= RARE_ENOUGH * graph.batch.size:
                break
        if best is None:
            return None, {SENTENCE: np.arange(graph.batch.sentence_count)}
        seed, rows = best
        table = {seed.variables[0]: rows, SENTENCE: sentences_of(graph, rows)}
        return seed, take(table, table[SENTENCE].argsort(kind="stable")) if graph.enhanced else table


def concatenate(tables: list[Table], variables: Iterable[str]) -> Table:
    if len(tables) == 1:
        return tables[0]
    empty = np.zeros(0, np.intp)
    return {name: np.concatenate([empty, *(table[name] for table in tables)]) for name in (SENTENCE, *variables)}
