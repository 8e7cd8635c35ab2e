"""Running a catalogue's rules over a corpus, for every verb that needs their constructs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from ucxn.catalogue.choice import Catalogue, is_bundled
from ucxn.catalogue.lint import rule_slips
from ucxn.catalogue.lint.doubts import Doubts
from ucxn.catalogue.rulesets import MANY_RULES
from ucxn.corpus.chunks import CHUNK_BYTES
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify, language_name
from ucxn.grew.graph import Graph
from ucxn.layer.decisions import Decisions
from ucxn.layer.merge import Merge
from ucxn.run import Results, Runner
from ucxn.verbs.watching import Watch, rulings_in

Result = TypeVar("Result")

# Each rule costs some time for each chunk, however small, so many rules do better on larger chunks.
LARGE_CHUNK_BYTES = 28 << 20


class Finder:
    def __init__(
        self, sources: Sequence[Source], catalogue: Catalogue, runner: Runner, decisions: Decisions | None = None
    ) -> None:
        self.sources, self.catalogue, self.runner, self.decisions = sources, catalogue, runner, decisions
        self.rules = catalogue.assign(sources)
        self.custom_rules = [rule for rule in catalogue.rules_in_use() if not is_bundled(rule.loaded_from)]
        self.chunk_bytes = LARGE_CHUNK_BYTES if len(catalogue.rules_in_use()) >= MANY_RULES else CHUNK_BYTES

    def watch(self, decisions: Decisions | None = None) -> Watch:
        doubts = Doubts(rule_slips(self.custom_rules))
        return Watch(self.catalogue.enhanced, doubts, decisions or self.decisions, self.rules.__getitem__)

    def map(self, job: Callable[[Source, Graph], Result], decisions: Decisions | None = None) -> Results[Result]:
        """`decisions` are for a job that looks at some without applying them."""
        return self.watch(decisions).map(job, self.sources, self.runner, self.chunk_bytes)

    def files_read(self) -> list[Path]:
        return [*self.catalogue.files_read(), *map(Path, self.decisions.files if self.decisions else ())]

    def languages_without_patterns(self) -> list[str]:
        idle = (source for source in self.sources if not self.rules[source].rules)
        codes = {identify(source, self.catalogue.language).language for source in idle}
        return sorted(map(language_name, filter(None, codes)))

    def merge(self, source: Source, graph: Graph, replace: bool) -> Merge:
        rules, rulings = self.rules[source], rulings_in(self.decisions, source, graph)
        return Merge(graph.batch, rules.find(graph), rules.looks_for, replace, rulings)
