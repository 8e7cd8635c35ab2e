"""The steps of a plan, and running them over a table of partial matches in bounded memory."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from ucxn import limits
from ucxn.corpus.arrays import Ints, Mask, Ranges, distinct_rows, group
from ucxn.errors import UcxnError
from ucxn.grew import trees
from ucxn.grew.candidates import Shares, candidates, shares
from ucxn.grew.confinement import check_work
from ucxn.grew.constraints import Compare, Constraint, Dominates, End, Offset
from ucxn.grew.graph import Graph
from ucxn.grew.operands import SENTENCE, LexiconField, Table
from ucxn.grew.places import Place

ORIGIN = "@origin"  # in a filter's table, the row that it is deciding
SLICE_ROWS = 1 << 17
WORTH_A_POOL = 30_000  # candidates; fewer are quicker to test one by one
WORTH_MERGING = 16384  # rows; on fewer, finding the repeats costs more than carrying them


class Step:
    needs: frozenset[str] = frozenset()
    binds: str | None = None


class Change(Step):
    """A step that never adds rows."""

    def apply(self, search: "Search", table: Table) -> Table:
        raise NotImplementedError


class Expansion(Step):
    """A step that binds a variable to each of several candidates."""

    binds: str

    def ranges(self, graph: Graph, table: Table) -> Ranges:
        raise NotImplementedError


class Search:
    """One query's run over one graph."""

    def __init__(self, graph: Graph, place: Place) -> None:
        self.graph, self.place = graph, place
        self._spent: dict[int, int] = {}

    def run(self, steps: Sequence[Step], table: Table, settled: Mask | None = None) -> Iterator[Table]:
        """What is left after all steps, in slices, sentence by sentence. Rows of a `settled` origin are given up."""
        check_work(self.place)
        for number, step in enumerate(steps):
            if not len(table[SENTENCE]):
                return
            if isinstance(step, Change):
                table = step.apply(self, table)
                continue
            assert isinstance(step, Expansion)
            ranges = step.ranges(self.graph, table)
            if np.add.reduce(ranges.counts) > SLICE_ROWS:
                for rows in self._slices(ranges, table, settled):
                    piece = _expanded(take(table, rows), step.binds, ranges.take(rows))
                    yield from self.run(steps[number + 1 :], piece, settled)
                return
            table = _expanded(table, step.binds, ranges)
        if len(table[SENTENCE]):
            yield table

    def _slices(self, ranges: Ranges, table: Table, settled: Mask | None) -> Iterator[Ints]:
        totals = ranges.counts.cumsum()
        for rows in np.split(np.arange(len(totals)), np.diff(totals // SLICE_ROWS).nonzero()[0] + 1):
            if settled is not None:
                rows = rows[~settled.take(table[ORIGIN].take(rows))]
            if len(rows):
                self._spend(table[SENTENCE].take(rows), ranges.counts.take(rows))
                yield rows

    def _spend(self, sentences: Ints, counts: Ints) -> None:
        sentence = int(sentences[0])  # only a sentence that fills many slices can reach the limit
        self._spent[sentence] = self._spent.get(sentence, 0) + int(counts[sentences == sentence].sum())
        if self._spent[sentence] > limits.PARTIAL_MATCHES:
            raise self.too_loose(f"over {limits.PARTIAL_MATCHES:,} partial matches in the sentence", sentence)

    def too_loose(self, excess: str, sentence: int) -> UcxnError:
        batch = self.graph.batch
        where = f"{batch.chunk.file}:{batch.sentence_lines(np.array([sentence]))[0]}"
        return self.place.error(
            f"this pattern is too loose: it has {excess} at {where}. Tie its nodes together with edges."
        )


def take(table: Table, rows: Ints) -> Table:
    return {variable: values.take(rows) for variable, values in table.items()}


def _where(table: Table, mask: Mask) -> Table:
    rows = mask.nonzero()[0]
    return table if len(rows) == len(mask) else take(table, rows)


def _expanded(table: Table, variable: str, ranges: Ranges) -> Table:
    rows, members = ranges.expand()
    expanded = take(table, rows)
    expanded[variable] = members
    return expanded


class Check(Change):
    def __init__(self, constraint: Constraint) -> None:
        self.constraint, self.needs = constraint, frozenset(constraint.variables)

    def apply(self, search: Search, table: Table) -> Table:
        return _where(table, self.constraint.holds(search.graph, table))


class Exists(Change):
    """Keeps the rows for which more steps find something, or those for which they find nothing."""

    def __init__(self, needs: frozenset[str], plan: Callable[[Shares], Sequence[Step]], wanted: bool) -> None:
        self.needs, self.wanted, self._plan = needs | {SENTENCE}, wanted, plan
        self._steps: Sequence[Step] | None = None  # most filters of rare rules are never reached

    def holds(self, search: Search, table: Table) -> Mask:
        if self._steps is None:
            self._steps = self._plan(shares(search.graph))
        found = np.zeros(len(table[SENTENCE]), bool)
        start = {variable: table[variable] for variable in self.needs}
        start[ORIGIN] = np.arange(len(found))
        for piece in search.run(self._steps, start, found):
            found[piece[ORIGIN]] = True
        return found if self.wanted else ~found

    def apply(self, search: Search, table: Table) -> Table:
        return _where(table, self.holds(search, table))


class Keep(Change):
    """Drops the variables that nothing needs any more, and merges rows that then repeat."""

    def __init__(self, variables: frozenset[str], merge_from: int | None) -> None:
        self.variables, self.merge_from = (SENTENCE, *sorted(variables - {SENTENCE})), merge_from

    def apply(self, search: Search, table: Table) -> Table:
        kept = {variable: table[variable] for variable in self.variables}
        if self.merge_from is None or len(kept[SENTENCE]) < self.merge_from:
            return kept
        return take(kept, distinct_rows(list(kept.values())))


class ToEnd(Change):
    """From an edge to its source or target. In a tree, from a word to its head."""

    def __init__(self, end: End) -> None:
        self.end, self.needs, self.binds = end, frozenset([end.edge]), end.node

    def apply(self, search: Search, table: Table) -> Table:
        nodes = self.end.nodes(search.graph, table)
        return _where({**table, self.end.node: nodes}, nodes >= 0)


class ToEdges(Expansion):
    """From a node to its edges. In a tree, from a word to its dependents."""

    def __init__(self, end: End) -> None:
        self.end, self.needs, self.binds = end, frozenset([end.node]), end.edge

    def ranges(self, graph: Graph, table: Table) -> Ranges:
        nodes = table[self.end.node]
        return graph.edges_from_these(nodes) if self.end.is_source else graph.edges_into.take(nodes)


class AlongPaths(Expansion):
    def __init__(self, dominance: Dominates, variable: str) -> None:
        upper, lower = dominance.variables
        self.binds, self.upward = variable, variable == upper
        self.start = lower if self.upward else upper
        self.needs = frozenset([self.start])

    def ranges(self, graph: Graph, table: Table) -> Ranges:
        return trees.reachable(graph, table[self.start], self.upward)


class InSentence(Expansion):
    """To the nodes of the sentence that lie where the offsets allow."""

    def __init__(self, variable: str, offsets: Sequence[Offset], seed: Constraint | None) -> None:
        self.binds, self.seed = variable, seed
        self.limits = [offset.seen_from(variable) for offset in offsets]
        self.needs = frozenset(other for other, _, _ in self.limits)

    def ranges(self, graph: Graph, table: Table) -> Ranges:
        starts, ends = graph.batch.roots.take(table[SENTENCE]), graph.batch.ends.take(table[SENTENCE])
        for other, least, most in self.limits:
            starts, ends = np.maximum(starts, table[other] + least), np.minimum(ends, table[other] + (most + 1))
        counts = np.maximum(ends - starts, 0)
        if self.seed is None or counts.sum() < WORTH_A_POOL:
            return Ranges(starts, counts)
        pool = candidates(graph, self.seed)
        first = pool.searchsorted(starts)
        return Ranges(first, np.maximum(pool.searchsorted(ends) - first, 0), pool)


class ToRows(Expansion):
    """To the rows of a lexicon: those that have a word's value, or all of them."""

    def __init__(self, variable: str, rows: Ints, join: Compare | None = None) -> None:
        self.binds, self.rows, self.join = variable, rows, join
        if join:
            assert isinstance(join.right, LexiconField)
            self.needs = frozenset(join.left.variables)
            self.vocabulary, codes = join.right.field.take(rows)
            # The group after the last is empty, and a code of -1 leads there.
            self.groups = group(codes, len(self.vocabulary.values) + 1)

    def ranges(self, graph: Graph, table: Table) -> Ranges:
        if self.join is None:
            size = len(table[SENTENCE])
            return Ranges(np.zeros(size, np.intp), np.full(size, len(self.rows)), self.rows)
        starts, counts, pool = self.groups.take(self.join.left.column(graph, table).codes_in(self.vocabulary))
        return Ranges(starts, counts, self.rows[pool])
