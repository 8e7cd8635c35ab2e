"""Running a catalogue's rules over a corpus, for every verb that needs their constructs."""

from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, TypeVar

from ucxn.catalogue.choice import Catalogue, is_bundled
from ucxn.catalogue.lint import rule_slips
from ucxn.catalogue.lint.doubts import Doubts
from ucxn.corpus.chunks import CHUNK_BYTES, Chunk
from ucxn.corpus.sources import Inputs, Source, as_list
from ucxn.corpus.treebanks import identify, language_name
from ucxn.errors import warn
from ucxn.grew.graph import Graph
from ucxn.layer.decisions import Decisions, Rulings
from ucxn.layer.merge import Merge
from ucxn.layer.sheets import read_decisions
from ucxn.run import Results, Runner

Result = TypeVar("Result")

# Each rule costs some time for each chunk, however small, so many rules do better on larger chunks.
MANY_RULES = 10
LARGE_CHUNK_BYTES = 20 << 20


def map_graphs(
    job: Callable[[Source, Graph], Result],
    sources: Sequence[Source],
    enhanced: bool,
    doubts: Doubts,
    runner: Runner,
    chunk_bytes: int = CHUNK_BYTES,
) -> Results[Result]:
    """Runs a job, and warns of the slips: at once if they are certain, and else if the corpus has not cleared them."""

    def checked_job(source: Source, chunk: Chunk) -> tuple[Result, set[int]]:
        graph = Graph(chunk, enhanced)
        return job(source, graph), doubts.cleared_by(graph)

    for slip in doubts.certain():
        warn(slip.error())
    with closing(runner.map(checked_job, sources, chunk_bytes)) as results:
        for source, chunk, (result, cleared) in results:
            doubts.cleared |= cleared
            if chunk.is_last and source is sources[-1]:
                for slip in doubts.remaining():
                    warn(slip.error())
            yield source, chunk, result


class Finder:
    def __init__(self, sources: Sequence[Source], catalogue: Catalogue, runner: Runner, decisions: Inputs = ()) -> None:
        self.sources, self.catalogue, self.runner = sources, catalogue, runner
        self.decisions = read_decisions(decisions, catalogue.only) if as_list(decisions) else None
        self.rules = catalogue.assign(sources)
        self.custom_rules = [rule for rule in catalogue.rules_in_use() if not is_bundled(rule.loaded_from)]

    def map(self, job: Callable[[Source, Graph], Result]) -> Results[Result]:
        doubts = Doubts(rule_slips(self.custom_rules))
        chunk_bytes = LARGE_CHUNK_BYTES if len(self.catalogue.rules_in_use()) >= MANY_RULES else CHUNK_BYTES

        def run(job: Callable[[Source, Graph], Any]) -> Results[Any]:
            return map_graphs(job, self.sources, self.catalogue.enhanced, doubts, self.runner, chunk_bytes)

        return run(job) if self.decisions is None else with_decisions(run, job, self.decisions, self.sources)

    def files_read(self) -> list[Path]:
        return [*self.catalogue.files_read(), *map(Path, self.decisions.files if self.decisions else ())]

    def languages_without_patterns(self) -> list[str]:
        idle = (source for source in self.sources if not self.rules[source].rules)
        codes = {identify(source, self.catalogue.language).language for source in idle}
        return sorted(map(language_name, filter(None, codes)))

    def merge(self, source: Source, graph: Graph, replace: bool) -> Merge:
        rules = self.rules[source]
        rulings = rulings_in(self.decisions, source, graph) if self.decisions else None
        return Merge(graph.batch, rules.find(graph), rules.looks_for, replace, rulings)


def rulings_in(decisions: Decisions, source: Source, graph: Graph) -> Rulings:
    return graph.remember(decisions, lambda: decisions.locate(graph.batch, identify(source).name))


def with_decisions(
    run: Callable[[Callable[[Source, Graph], Any]], Results[Any]],
    job: Callable[[Source, Graph], Result],
    decisions: Decisions,
    sources: Sequence[Source],
) -> Results[Result]:
    """Runs a job, and at the end warns of the decisions that fitted no sentence."""

    def tracked_job(source: Source, graph: Graph) -> tuple[Result, frozenset[int], frozenset[int]]:
        rulings = rulings_in(decisions, source, graph)
        return job(source, graph), rulings.placed, rulings.changed

    placed: set[int] = set()
    changed: set[int] = set()
    with closing(run(tracked_job)) as results:
        for source, chunk, (result, newly_placed, newly_changed) in results:
            placed |= newly_placed
            changed |= newly_changed
            if chunk.is_last and source is sources[-1]:
                decisions.warn_of_unused(placed, changed)
            yield source, chunk, result
