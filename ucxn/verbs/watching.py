"""What a run can say only at its end: which slips the corpus did not clear, and which decisions fitted no sentence."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import NamedTuple, TypeVar

from ucxn.catalogue.lint.doubts import Doubts
from ucxn.corpus.chunks import CHUNK_BYTES, Chunk
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify
from ucxn.errors import UcxnError, warn
from ucxn.grew.graph import Graph, join
from ucxn.layer.decisions import Decisions, Rulings
from ucxn.run import Job, Results, Runner

Result = TypeVar("Result")


class Seen(NamedTuple):
    """In one chunk."""

    cleared: set[int]
    placed: frozenset[int]
    changed: frozenset[int]


class Watch:
    """Wrap a job with `around`, `collect` what each chunk saw, and `finish`. Certain slips are warned of at once."""

    def __init__(
        self,
        enhanced: bool = False,
        doubts: Doubts | None = None,
        decisions: Decisions | None = None,
        rules_of: Callable[[Source], object] | None = None,
    ) -> None:
        """Small files for which `rules_of` gives the same are matched as one."""
        self._rules_of = rules_of
        self.enhanced, self.doubts, self.decisions = enhanced, doubts or Doubts(()), decisions
        self._placed: set[int] = set()
        self._changed: set[int] = set()
        for slip in self.doubts.certain():
            warn(slip.error())

    def around(self, job: Callable[[Source, Graph], Result]) -> Job[tuple[Result, Seen]]:
        def on_several(chunks: Sequence[tuple[Source, Chunk]]) -> Iterator[tuple[Result, Seen]]:
            graphs, error = [], None
            try:
                for source, chunk in chunks:
                    graphs.append((source, Graph(chunk, self.enhanced)))
            except UcxnError as first:
                error = first  # it is due after the results before it
            if rules_of := self._rules_of:
                for _, alike in groupby(graphs, key=lambda pair: (rules_of(pair[0]), pair[1].batch.chunk.columns)):
                    join([graph for _, graph in alike])
            for source, graph in graphs:
                _, placed, changed = rulings_in(self.decisions, source, graph)
                yield job(source, graph), Seen(self.doubts.cleared_by(graph), placed, changed)
            if error:
                raise error

        return Job(on_several)

    def collect(self, seen: Seen) -> None:
        self.doubts.cleared |= seen.cleared
        self._placed |= seen.placed
        self._changed |= seen.changed

    def finish(self, saw_everything: bool = True) -> None:
        for slip in self.doubts.remaining():
            warn(slip.error())
        if self.decisions:
            self.decisions.warn_of_unused(self._placed, self._changed, saw_everything)

    def map(
        self,
        job: Callable[[Source, Graph], Result],
        sources: Sequence[Source],
        runner: Runner,
        chunk_bytes: int = CHUNK_BYTES,
    ) -> Results[Result]:
        with closing(runner.map(self.around(job), sources, chunk_bytes)) as results:
            for source, chunk, (result, seen) in results:
                self.collect(seen)
                if chunk.is_last and source is sources[-1]:
                    self.finish()
                yield source, chunk, result


def rulings_in(decisions: Decisions | None, source: Source, graph: Graph) -> Rulings:
    if decisions is None:
        return Rulings({})
    return graph.remember(decisions, lambda: decisions.locate(graph.batch, identify(source).name))
