"""Searching a corpus with a Grew request."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from itertools import islice
from typing import TypeVar

import numpy as np

from ucxn.catalogue.lint import query_slips
from ucxn.catalogue.lint.doubts import Doubts
from ucxn.catalogue.lint.values import unmet_tests
from ucxn.corpus.sources import Source
from ucxn.errors import warn
from ucxn.grew.compiler import compile_request
from ucxn.grew.graph import Graph
from ucxn.grew.keys import compile_key
from ucxn.grew.matcher import Matcher, concatenate
from ucxn.grew.operands import SENTENCE, Table
from ucxn.grew.parser import parse_request
from ucxn.grew.places import Document, Place
from ucxn.grew.scope import Scope
from ucxn.grew.steps import SLICE_ROWS, take
from ucxn.run import Results, Runner
from ucxn.verbs.hits import Choice, Page, count_values
from ucxn.verbs.watching import Watch

Result = TypeVar("Result")


class RequestSearch:
    def __init__(self, document: Document, sources: Sequence[Source], enhanced: bool, runner: Runner) -> None:
        self.sources, self.enhanced, self.runner = sources, enhanced, runner
        self.query, self.scope = compile_request(parse_request(document), Scope(enhanced))
        self.names: Sequence[str] | None = self.query.nodes
        self._variables = [*self.query.nodes, *(edge for edge in self.query.edges if edge in self.scope.edges)]
        self._matcher = Matcher(self.query, self._variables, Place(document, 0, 0))
        self._has_matched = False

    def count(self) -> int:
        def job(source: Source, graph: Graph) -> int:
            return sum(len(table[SENTENCE]) for table in self._slices(graph))

        return sum(count for _, _, count in self._map(job))

    def count_by(self, keys: Sequence[str]) -> Counter[tuple[str | None, ...]]:
        compiled = [compile_key(key, self.scope) for key in keys]

        def job(source: Source, graph: Graph) -> Counter[tuple[str | None, ...]]:
            counts: Counter[tuple[str | None, ...]] = Counter()
            for table in self._slices(graph):
                counts.update(count_values([key.column(graph, table) for key in compiled]))
            return counts

        total: Counter[tuple[str | None, ...]] = Counter()
        for _, _, counts in self._map(job):
            total.update(counts)
        return total

    def pages(self, choice: Choice) -> Generator[Page, None, None]:
        is_remote = bool(self.runner.scheduler)

        def pages_of(source: Source, graph: Graph) -> Iterator[Page]:
            for table in self._whole_sentences(graph):
                order = np.lexsort([table[name] for name in (SENTENCE, *self._variables)][::-1])
                rows, lots = choice.among(source, graph.batch, table[SENTENCE].take(order))
                chosen = take(table, order.take(rows))
                nodes = {name: chosen[name] for name in self.query.nodes}
                yield Page.of_matches(graph.batch, chosen[SENTENCE], nodes, len(order), lots)

        def job(source: Source, graph: Graph) -> list[Page] | None:
            if is_remote:  # the chunk does not come back
                return list(pages_of(source, graph))
            pages = list(islice(pages_of(source, graph), 2))
            return pages if len(pages) < 2 else None

        with closing(self._map(job)) as results:
            for source, chunk, pages in results:
                # A chunk with too many hits to hold is searched again here, a page at a time.
                yield from pages_of(source, Graph(chunk, self.enhanced)) if pages is None else pages

    def _slices(self, graph: Graph, are_kept: bool = False) -> Iterator[Table]:
        for table in self._matcher.kept_slices(graph) if are_kept else self._matcher.slices(graph):
            self._has_matched = True
            yield table

    def _whole_sentences(self, graph: Graph) -> Iterator[Table]:
        held: list[Table] = []
        for table in self._slices(graph, are_kept=True):
            sentences = table[SENTENCE]
            if sum(len(part[SENTENCE]) for part in held) > SLICE_ROWS and sentences[-1] > held[-1][SENTENCE][-1]:
                is_continued = sentences == held[-1][SENTENCE][-1]
                yield concatenate([*held, take(table, is_continued.nonzero()[0])], self._variables)
                held, table = [], take(table, (~is_continued).nonzero()[0])
            held.append(table)
        if held:
            yield concatenate(held, self._variables)

    def _map(self, job: Callable[[Source, Graph], Result]) -> Results[Result]:
        """If nothing matches and no slip explains that, names the tests that no word passes."""
        doubts, unmet = Doubts(query_slips(self.query, self.enhanced)), Doubts(unmet_tests(self.query))

        def checked_job(source: Source, graph: Graph) -> tuple[Result, set[int] | None]:
            return job(source, graph), None if self._has_matched else unmet.cleared_by(graph)

        with closing(Watch(self.enhanced, doubts).map(checked_job, self.sources, self.runner)) as results:
            for source, chunk, (result, met) in results:
                unmet.cleared |= met or set()
                self._has_matched |= met is None
                yield source, chunk, result
        if not (self._has_matched or doubts.certain() or doubts.remaining()):
            for slip in unmet.remaining():
                warn(slip.error())
