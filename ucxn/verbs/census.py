"""The constructs that `report`, `export`, `fillers` and `estimate` work on: the files' layer, or the patterns' hits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import TypeVar

from ucxn.catalogue.choice import Catalogue
from ucxn.catalogue.rulesets import RuleSet
from ucxn.catalogue.sieve import Sieve
from ucxn.corpus.skipping import Filter
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify, split_of
from ucxn.errors import UcxnError, listed, warn
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct, Layer
from ucxn.layer.decisions import Decisions
from ucxn.layer.found import Found
from ucxn.layer.labels import is_selected, split_names, warn_of_absent
from ucxn.layer.present import Present
from ucxn.layer.sheets import Sheets, as_sheets, given_decisions
from ucxn.run import Results, Runner
from ucxn.verbs.extents import BLANKED
from ucxn.verbs.finding import Finder
from ucxn.verbs.watching import Watch
from ucxn.version import VERSION

Result = TypeVar("Result")


class Census:
    def __init__(
        self, sources: Sequence[Source], catalogue: Catalogue, runner: Runner, annotate: bool, decisions: Sheets = ()
    ) -> None:
        if not annotate and (catalogue.is_custom or as_sheets(decisions)):
            given = "patterns" if catalogue.is_custom else "decisions"
            raise UcxnError(f"{given} are used only with --annotate. Without it, the labels in the files are read.")
        self.sources, self.catalogue, self.runner, self.only = sources, catalogue, runner, catalogue.only
        self.finder = Finder(sources, catalogue, runner, given_decisions(decisions, self.only)) if annotate else None
        self._sieves: dict[tuple[str, str | None], str] = {}
        self.names: dict[Source, set[str]] = defaultdict(set)  # all that `map` has met, whatever --only says

    def map(self, job: Callable[[Source, Graph, Present], Result], watched: Decisions | None = None) -> Results[Result]:
        """If the files lack a name that was asked for, says so at the end. `watched` decisions are not applied."""

        def watched_job(source: Source, graph: Graph) -> tuple[Result, set[str]]:
            present = self.present(source, graph)
            return job(source, graph, present), present.all_names

        with closing(self._map_graphs(watched_job, watched)) as results:
            for source, chunk, (result, names) in results:
                self.names[source] |= names
                yield source, chunk, result
        if not self.finder:
            self._warn_of_absent()

    def _map_graphs(self, job: Callable[[Source, Graph], Result], watched: Decisions | None) -> Results[Result]:
        if self.finder:
            return self.finder.map(job, watched)
        return Watch(decisions=watched).map(job, self.sources, self.runner)

    def is_complete(self, source: Source, chosen_by: str | None, name: str) -> bool:
        """Whether no construct of that name can be in the sentences that the filter skipped."""
        if chosen_by in (None, BLANKED):
            return chosen_by is None
        names, signature = Filter.read(str(chosen_by))
        # --only may narrow a family's column to some subtypes.
        counted_names = [own for own in self.only if is_selected(own, [name])] or [name]
        if not all(is_selected(own, split_names(names)) for own in counted_names):
            return False
        key = names, self.language(source)
        if self.finder and key not in self._sieves:
            rules = self.catalogue.narrowed(names).for_language(key[1]).rules
            self._sieves[key] = Sieve(rules, key[1]).signature()
        return not self.finder or self._sieves[key] == signature

    def layers(self) -> dict[Source, set[str]]:
        """After `map`, the names in each source and in the files that were labelled with it.

        Shards of a corpus were labelled together, but one split of a treebank may have lost its layer.
        """
        keys = {source: self._labelled_with(source) for source in self.sources}
        pooled: dict[object, set[str]] = defaultdict(set)
        for source, key in keys.items():
            pooled[key] |= self.names[source]
        return {source: pooled[key] for source, key in keys.items()}

    def unproven(self) -> set[Source]:
        """Those of a treebank with no label at all. They count as searched only beside others, as shards do."""
        if self.finder:
            return set()
        labelled = {identify(source).name for source in self.sources if self.names[source]}
        return {source for source in self.sources if identify(source).name not in labelled}

    def _labelled_with(self, source: Source) -> object:
        if split_of(source):
            return source
        name, language = identify(source, self.catalogue.language)
        if name.startswith("UD_"):
            return name
        return source.container or (source.path and source.path.parent), language

    def _warn_of_absent(self) -> None:
        layers, unproven = self.layers(), self.unproven()
        bare = {identify(s).name if s in unproven else s.name for s in self.sources if not layers[s]}
        if bare:
            warn(f"no construction layer in {listed(bare)}. Add --annotate to use the patterns.")
        if shards := {identify(source).name for source in unproven if layers[source]}:
            warn(
                f"no label in {listed(shards)}. In a total with the files beside it, it counts as text without a hit. "
                "If it was never annotated, add --annotate."
            )
        if any(layers.values()):
            warn_of_absent(self.only, set().union(*layers.values()), " To find it with the patterns, add --annotate.")

    def present(self, source: Source, graph: Graph) -> Present:
        if not self.finder:
            return Present(Layer(graph.batch), None, Found.of(graph.batch, []), self.only)
        merge = self.finder.merge(source, graph, replace=True)
        return Present(merge.layer, merge.kept, merge.new, self.only)

    def givers(self, source: Source, graph: Graph) -> dict[Construct, list[str]]:
        return self.finder.rules[source].givers(graph) if self.finder else {}

    def language(self, source: Source) -> str | None:
        return identify(source, self.catalogue.language).language

    def rules_for(self, source: Source) -> RuleSet:
        """Without --annotate, those that would be used."""
        language = self.language(source)
        return self.catalogue.for_language(language) if language or self.finder else RuleSet(())

    def files_read(self) -> list[Path]:
        return self.finder.files_read() if self.finder else []

    def signature(self, measure: str) -> str:
        origin = "the files"
        if self.finder:
            origin = f"patterns {self.catalogue.signature()}" + " on the enhanced graph" * self.catalogue.enhanced
            origin += f" and decisions {self.finder.decisions.signature()}" if self.finder.decisions else ""
        return f"ucxn {VERSION}; {measure} from {origin}" + f"; only {' '.join(self.only)}" * bool(self.only)
