"""The constructs that `report`, `export`, `fillers` and `estimate` work on: the files' layer, or the patterns' hits."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from ucxn.catalogue.choice import Catalogue
from ucxn.catalogue.rulesets import RuleSet
from ucxn.catalogue.sieve import Sieve
from ucxn.corpus.arrays import Ints, distinct_with_inverse
from ucxn.corpus.batch import Batch
from ucxn.corpus.columns import Column, Vocabulary
from ucxn.corpus.skipping import Filter, Skipping
from ucxn.corpus.sources import Inputs, Source, as_list
from ucxn.corpus.treebanks import identify, split_of
from ucxn.errors import UcxnError, counted, warn
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct, Layer
from ucxn.layer.decisions import Decisions
from ucxn.layer.found import Found
from ucxn.layer.labels import is_selected, split_names, warn_of_absent
from ucxn.layer.sheets import given_decisions
from ucxn.run import Results, Runner
from ucxn.verbs.finding import Finder
from ucxn.verbs.watching import Watch
from ucxn.version import VERSION

Result = TypeVar("Result")

PER = {"words": 10_000, "sentences": 1_000}
BLANKED = "_"  # in place of a filter, for text that a licence keeps out of a treebank
MOST_NAMED = 8  # treebanks in a warning


class Extent(NamedTuple):
    """How much text there is, with what `parse --only` skipped."""

    sentences: int = 0
    words: int = 0

    def plus(self, other: "Extent") -> "Extent":
        return Extent(self.sentences + other.sentences, self.words + other.words)

    def size(self, per: str) -> int:
        return self.sentences if per == "sentences" else self.words


def extents(
    batch: Batch, groups: Column | None, is_matched: bool
) -> tuple[list[tuple[str | None, str | None, Extent]], Ints]:
    """Sentences of one group and one filter make a part. Gives each part's two keys and extent, and each sentence's.

    With `groups`, what `parse --only` skipped is left out: nothing says which group it belonged to.
    Where patterns are matched, sentences whose words are all `_` count as filtered too.
    """
    filters, skipped_sentences, skipped_words = Skipping.of(batch)
    lengths = np.bincount(batch.sentences[batch.ids > 0], minlength=batch.sentence_count)
    if is_matched:
        underscores = np.bincount(batch.sentences[batch.column("FORM").among(frozenset(["_"]))], minlength=len(lengths))
        is_blank = underscores == lengths
        if (is_blank & (lengths > 2)).any():  # a real sentence may be a line of underscores, but a short one
            filters = filters.replace(is_blank, Column.constant(BLANKED, int(is_blank.sum())))
    own = groups or Column.constant(None, batch.sentence_count)
    firsts, parts = distinct_with_inverse([own.codes, filters.codes])
    sizes = (np.ones_like(lengths), lengths) if groups else (skipped_sentences + 1, skipped_words + lengths)
    sentences, words = (np.bincount(parts, size).astype(np.intp).tolist() for size in sizes)
    keys = own.take(firsts).tolist(), filters.take(firsts).tolist()
    return list(zip(*keys, map(Extent, sentences, words), strict=True)), parts


class Present:
    """The constructs of one chunk that --only selects, by anchor. No object is made for one until it is asked for."""

    def __init__(self, layer: Layer, kept: list[Construct] | None, new: Found, only: Sequence[str]) -> None:
        self.batch, self._layer, self._kept, self._new = layer.batch, layer, kept, new
        # Without `kept`, all of the layer is present, and counting it need not read its elements.
        self._keys = list(dict.fromkeys((node, *label[:2]) for node, label in layer.labels)) if kept is None else []
        old = self._keys if kept is None else kept
        names = Column.of([*new.texts, *(name for _, name, _ in old)])
        codes = np.concatenate([names.codes[len(new.texts) :], names.codes.take(new.names)])
        anchors = np.concatenate([np.array([anchor for anchor, _, _ in old], np.intp), new.anchors])
        self.all_names = {str(names.vocabulary.values[code]) for code in np.unique(codes)}
        selected = np.array([is_selected(str(name), only) for name in names.vocabulary.values], bool)
        rows = selected.take(codes).nonzero()[0]
        self._rows, self._old = rows.take(anchors.take(rows).argsort(kind="stable")), len(old)
        self.anchors: Ints = anchors.take(self._rows)
        self.names = Column(Vocabulary(names.vocabulary.values), codes.take(self._rows))
        self.sentences: Ints = self.batch.sentences.take(self.anchors)

    def constructs(self, rows: Ints | slice = slice(None)) -> list[Construct]:
        chosen = self._rows[rows]
        new = iter(self._new.take(chosen[chosen >= self._old] - self._old).constructs())
        return [self._old_construct(row) if row < self._old else next(new) for row in chosen.tolist()]

    def _old_construct(self, row: int) -> Construct:
        return self._layer.numbered[self._keys[row]] if self._kept is None else self._kept[row]


class Census:
    def __init__(
        self, sources: Sequence[Source], catalogue: Catalogue, runner: Runner, annotate: bool, decisions: Inputs = ()
    ) -> None:
        if not annotate and (catalogue.is_custom or as_list(decisions)):
            given = "patterns" if catalogue.is_custom else "decisions"
            raise UcxnError(f"{given} are used only with --annotate. Without it, the labels in the files are read.")
        self.sources, self.catalogue, self.runner, self.only = sources, catalogue, runner, catalogue.only
        self.finder = Finder(sources, catalogue, runner, given_decisions(decisions, self.only)) if annotate else None
        self._sieves: dict[tuple[str, str | None], str] = {}
        self.names: dict[Source, set[str]] = defaultdict(set)  # all that `map` has met, whatever --only says

    def map(self, job: Callable[[Source, Graph, Present], Result]) -> Results[Result]:
        """If the files lack a name that was asked for, says so at the end."""

        def watched_job(source: Source, graph: Graph) -> tuple[Result, set[str]]:
            present = self.present(source, graph)
            return job(source, graph, present), present.all_names

        with closing(self.map_graphs(watched_job)) as results:
            for source, chunk, (result, names) in results:
                self.names[source] |= names
                yield source, chunk, result
        if not self.finder:
            self._warn_of_absent()

    def map_graphs(self, job: Callable[[Source, Graph], Result], watched: Decisions | None = None) -> Results[Result]:
        if self.finder:
            return self.finder.map(job, watched)
        return Watch(decisions=watched).map(job, self.sources, self.runner)

    def is_complete(self, source: Source, chosen_by: str | None, name: str) -> bool:
        """Whether no construct of that name can be in the sentences that the filter skipped."""
        if chosen_by in (None, BLANKED):
            return chosen_by is None
        names, signature = Filter.read(str(chosen_by))
        if not is_selected(name, split_names(names)) and not (self.only and self._are_within(name, split_names(names))):
            return False
        key = names, self.language(source)
        if self.finder and key not in self._sieves:
            rules = self.catalogue.narrowed(names).for_language(key[1]).rules
            self._sieves[key] = Sieve(rules, key[1]).signature()
        return not self.finder or self._sieves[key] == signature

    def _are_within(self, family: str, chosen: Sequence[str]) -> bool:
        """--only may narrow a family's column to the subtypes that the filter kept."""
        return all(is_selected(own, chosen) for own in self.only if is_selected(own, [family])) and any(
            is_selected(own, [family]) for own in self.only
        )

    def layers(self) -> dict[Source, set[str]]:
        """After `map`, the names in each source and in the files that were labelled with it.

        Shards of a corpus were labelled together, but one split of a treebank may have lost its layer.
        """
        keys = {source: source if split_of(source) else identify(source).name for source in self.sources}
        pooled: dict[object, set[str]] = defaultdict(set)
        for source, key in keys.items():
            pooled[key] |= self.names[source]
        return {source: pooled[key] for source, key in keys.items()}

    def _warn_of_absent(self) -> None:
        layers = self.layers()
        labelled = {identify(source).name for source in self.sources if layers[source]}
        treebanks = {source: identify(source).name for source in self.sources if not layers[source]}
        if bare := sorted({source.name if name in labelled else name for source, name in treebanks.items()}):
            more = f" and {counted(len(bare) - MOST_NAMED, 'other')}" * (len(bare) > MOST_NAMED)
            warn(f"no construction layer in {', '.join(bare[:MOST_NAMED])}{more}. Add --annotate to use the patterns.")
        if labelled:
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
        return self.catalogue.for_language(self.language(source))

    def files_read(self) -> list[Path]:
        return self.finder.files_read() if self.finder else []

    def signature(self, measure: str) -> str:
        origin = f"patterns {self.catalogue.signature()}" if self.finder else "the files"
        origin += " on the enhanced graph" * bool(self.finder and self.catalogue.enhanced)
        origin += (
            f" and decisions {decisions.signature()}" if self.finder and (decisions := self.finder.decisions) else ""
        )
        return f"ucxn {VERSION}; {measure} from {origin}" + f"; only {' '.join(self.only)}" * bool(self.only)


def unit(per: str) -> str:
    if per not in PER:
        raise UcxnError(f"a rate is per {' or per '.join(PER)}, not per {per}")
    return f"per {PER[per]:,} {per}"
