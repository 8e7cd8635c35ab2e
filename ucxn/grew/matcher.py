"""The one matcher behind every command."""

from collections.abc import Iterable, Iterator

import numpy as np

from ucxn import limits
from ucxn.grew.candidates import candidates, guessed_share, sentences_of, shares
from ucxn.grew.confinement import check_work
from ucxn.grew.constraints import Constraint, Query
from ucxn.grew.graph import Graph
from ucxn.grew.operands import SENTENCE, Table
from ucxn.grew.places import Place
from ucxn.grew.planner import Planner
from ucxn.grew.steps import Search, Step, take


class Matcher:
    """Finds the values that the `reported` variables take in the matches of a query.

    A match may come more than once if it differs in a node or lexicon row that is not reported.
    """

    def __init__(self, query: Query, reported: Iterable[str], place: Place) -> None:
        self.query, self.reported, self.place = query, frozenset(reported), place
        self._planner = Planner(query)
        # One plan from guesses, for small graphs, and one from the first large graph.
        self._starts: dict[bool, Constraint | None] = {}
        # Two threads may each choose a first start, and a plan is right only for its own.
        self._plans: dict[tuple[bool, Constraint | None], list[Step]] = {}

    def slices(self, graph: Graph) -> Iterator[Table]:
        """The matches, in tables of bounded size. No sentence comes before an earlier one."""
        share = shares(graph)
        is_guessed = share is guessed_share
        if is_guessed not in self._starts:
            self._starts[is_guessed] = self._planner.start(share)
        start = self._starts[is_guessed]
        table = _starting_table(graph, start)
        if not len(table[SENTENCE]):
            return
        if (is_guessed, start) not in self._plans:
            merge = graph.enhanced and self.reported.issuperset(self.query.nodes)
            self._plans[is_guessed, start] = self._planner.plan(start, self.reported, merge, share)
        matches = 0
        for piece in Search(graph, self.place).run(self._plans[is_guessed, start], table):
            check_work(self.place, matches := matches + len(piece[SENTENCE]))
            yield piece

    def kept_slices(self, graph: Graph, per_word: int | None = None) -> Iterator[Table]:
        """The same, for a caller that holds a sentence's matches or, with `per_word`, all of them."""
        counts, total = np.zeros(graph.batch.sentence_count, np.intp), 0
        for piece in self.slices(graph):
            sentences = piece[SENTENCE]
            np.add.at(counts, sentences, 1)
            if (total := total + len(sentences)) > limits.MATCHES:
                if counts.max() > limits.MATCHES:
                    excess = f"over {limits.MATCHES:,} matches in the sentence"
                    raise Search(graph, self.place).too_loose(excess, int(counts.argmax()))
                if per_word and total > limits.MATCHES + per_word * graph.batch.size:
                    excess = f"over {per_word} matches for each word, up to the sentence"
                    raise Search(graph, self.place).too_loose(excess, int(sentences[-1]))
            yield piece


def _starting_table(graph: Graph, start: Constraint | None) -> Table:
    if start is None:
        return {SENTENCE: np.arange(graph.batch.sentence_count)}
    rows = candidates(graph, start)
    table = {start.variables[0]: rows, SENTENCE: sentences_of(graph, rows)}
    return take(table, table[SENTENCE].argsort(kind="stable")) if graph.enhanced else table


def concatenate(tables: list[Table], variables: Iterable[str]) -> Table:
    if len(tables) == 1:
        return tables[0]
    return {name: np.concatenate([table[name] for table in tables]) for name in (SENTENCE, *variables)}
