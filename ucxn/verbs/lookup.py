"""Searching for constructs by name: those in the files, or those that patterns find."""

from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from typing import TypeVar

import numpy as np

from ucxn.catalogue.choice import Catalogue
from ucxn.catalogue.lint.doubts import Doubts
from ucxn.catalogue.lint.values import unmet_tests
from ucxn.catalogue.rules import ANCHOR
from ucxn.corpus.columns import Column
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify
from ucxn.errors import UcxnError, listed, warn
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct, Layer
from ucxn.layer.labels import is_selected, warn_of_absent, without_unit
from ucxn.run import Runner
from ucxn.verbs.extents import blanked, warn_of_blanked
from ucxn.verbs.finding import Finder
from ucxn.verbs.hits import Choice, Page, count_values
from ucxn.verbs.watching import Watch

Result = TypeVar("Result")


class ConstructSearch:
    names: Sequence[str] | None = None  # each hit has its own roles

    def __init__(self, sources: Sequence[Source], catalogue: Catalogue, annotate: bool, runner: Runner) -> None:
        self.sources, self.only, self.runner = sources, catalogue.only, runner
        self._finder = finder = Finder(sources, catalogue, runner) if annotate else None
        if finder and (idle := {identify(source).name for source in sources if not finder.rules[source].rules}):
            advice = " To add the bundled patterns to yours, give -p builtin too." * (
                catalogue.is_custom and not catalogue.rules_in_use()
            )
            warn(f"no pattern looks for {', '.join(self.only) or 'anything'} in {listed(idle)}.{advice}")

    def count(self) -> int:
        return sum(self._map(lambda source, graph, constructs: len(constructs)))

    def count_by(self, keys: Sequence[str]) -> Counter[tuple[str | None, ...]]:
        for key in keys:
            if key != "name" and not all(part.isidentifier() for part in key.partition(".")[::2]):
                advice = " `ucxn report --by` takes the metadata of documents." * key.startswith("meta.")
                raise UcxnError(
                    f"constructs are counted by name, by ROLE.FEATURE or by meta.KEY, not by {key}.{advice}"
                )

        def job(source: Source, graph: Graph, constructs: list[Construct]) -> dict[tuple[str | None, ...], int]:
            return count_values([_key_column(key, graph, constructs) for key in keys])

        total: Counter[tuple[str | None, ...]] = Counter()
        for counts in self._map(job):
            total.update(counts)
        return total

    def pages(self, choice: Choice) -> Generator[Page, None, None]:
        def job(source: Source, graph: Graph, constructs: list[Construct]) -> Page:
            sentences = graph.batch.sentences[[construct.anchor for construct in constructs]]
            rows, lots = choice.among(source, graph.batch, sentences)
            return Page.of_constructs(graph.batch, [constructs[row] for row in rows], len(constructs), lots)

        yield from self._map(job)

    def _map(self, job: Callable[[Source, Graph, list[Construct]], Result]) -> Iterator[Result]:
        finder = self._finder

        unmet = Doubts(slip for rule in (finder.custom_rules if finder else ()) for slip in unmet_tests(rule.query))

        def on_constructs(source: Source, graph: Graph) -> tuple[Result, set[str], set[int], bool]:
            found = finder.rules[source].find(graph).constructs() if finder else Layer(graph.batch).numbered.values()
            chosen = sorted(construct for construct in found if is_selected(construct.name, self.only))
            met = set() if found else unmet.cleared_by(graph)  # it only matters if nothing is found
            is_blanked = bool(finder and blanked(graph.batch).any())
            return job(source, graph, chosen), {construct.name for construct in found}, met, is_blanked

        seen: set[str] = set()
        blank: set[Source] = set()
        mapped = finder.map(on_constructs) if finder else Watch().map(on_constructs, self.sources, self.runner)
        with closing(mapped) as results:
            for source, _, (result, names, met, is_blanked) in results:
                blank.update([source] * is_blanked)
                seen |= names
                unmet.cleared |= met
                yield result
        warn_of_blanked(blank, "The patterns miss much there.")
        if not finder:
            warn_of_absent(self.only, seen, " To find it with patterns, add --annotate or -p FILE.")
        elif not seen:
            for slip in unmet.remaining():
                warn(slip.error())


def _key_column(key: str, graph: Graph, constructs: list[Construct]) -> Column:
    role, _, feature = key.partition(".")
    anchors = np.array([construct.anchor for construct in constructs], np.intp)
    if key == "name":
        return Column.of(construct.name for construct in constructs)
    if role == "meta":
        return graph.batch.meta(feature, graph.batch.sentences.take(anchors))
    fillers = (next((node for node, own in c.elements if without_unit(own) == role), -1) for c in constructs)
    nodes = anchors if role in (ANCHOR, "anchor") else np.fromiter(fillers, np.intp)
    return Column.constant(None, len(nodes)).replace(nodes >= 0, graph.feature(feature, nodes[nodes >= 0]))
