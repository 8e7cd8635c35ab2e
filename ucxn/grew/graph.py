"""A Batch as Grew sees it: nodes with features, and labelled edges."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ucxn.corpus.arrays import ALL, Ints, Ranges, Rows, group
from ucxn.corpus.batch import EMPTY, Batch
from ucxn.corpus.chunks import Chunk
from ucxn.corpus.columns import Column, Value
from ucxn.corpus.inventory import tags

Result = TypeVar("Result")

COLUMN_FEATURES = {"form": "FORM", "lemma": "LEMMA", "upos": "UPOS", "xpos": "XPOS"}
MISC_PREFIX = "__MISC__"
FEW_NODES = 0.02  # as a share of all
COST_OF_ASKING = 100  # in nodes


class Edges(NamedTuple):
    """Edge n is the basic edge into node n, if it has one. Enhanced edges follow."""

    sources: Ints  # -1 where there is no edge
    targets: Ints
    labels: Column | None  # None if they are just the DEPREL column


class Graph:
    def __init__(self, chunk: Chunk, enhanced: bool = False) -> None:
        self.batch = Batch(chunk, empty_nodes=enhanced)
        self.enhanced = enhanced
        self.within: tuple[Graph, int] | None = None  # after `join`: the whole, and where its own nodes start there
        self._nodes_asked = 0
        self._memo: dict[Hashable, Any] = {}

    def remember(self, key: Hashable, compute: Callable[[], Result]) -> Result:
        """Work that rules share."""
        if key not in self._memo:
            self._memo[key] = compute()
        result: Result = self._memo[key]
        return result

    def feature(self, name: str, nodes: Rows) -> Column:
        if name in COLUMN_FEATURES:
            return self.batch.column(COLUMN_FEATURES[name], nodes)
        if name in ("textform", "wordform"):
            return self.remember(name, self._textform if name == "textform" else self._wordform).take(nodes)
        first, *others = (self.batch.column(column, nodes).map(read) for column, read in _attribute_readers(name))
        return first.otherwise(others[0]) if others else first

    def edge_feature(self, name: str, edges: Rows) -> Column:
        labels = self.edges.labels.take(edges) if self.edges.labels else self.batch.column("DEPREL", edges)
        return labels if name == "label" else labels.map(_label_reader(name))

    @cached_property
    def tree(self) -> "Graph":
        """The same sentences without enhanced edges and empty nodes."""
        return Graph(self.batch.chunk)

    @cached_property
    def nodes_of_tree(self) -> Ints:
        return np.flatnonzero(self.batch.ids != EMPTY)

    @cached_property
    def edges(self) -> Edges:
        batch, nodes = self.batch, np.arange(self.batch.size)
        if not self.enhanced:
            return Edges(batch.heads, nodes, None)
        deps = batch.column("DEPS")
        items = [sorted(set(value.split("|"))) if value else [] for value in deps.vocabulary.values]
        sizes = np.array([len(value) for value in items], np.intp)
        targets, rows = Ranges.end_to_end(sizes).take(deps.codes).expand()
        pairs = [item.partition(":") for value in items for item in value]
        sources = self._nodes_named(Column.of(head if label else "" for head, _, label in pairs).take(rows), targets)
        labels = Column.of("E:" + label for _, _, label in pairs).take(rows)
        basic = batch.column("DEPREL").take(np.concatenate([nodes, targets]))
        return Edges(
            np.concatenate([batch.heads, sources]),
            np.concatenate([nodes, targets]),
            basic.replace(np.arange(len(targets)) + batch.size, labels),
        )

    @cached_property
    def edges_from(self) -> Ranges:
        return group(self.edges.sources, self.batch.size)

    def edges_from_these(self, nodes: Ints) -> Ranges:
        """For the first few nodes, looking through their sentences is quicker than sorting all the edges."""
        self._nodes_asked += len(nodes) + COST_OF_ASKING
        if self.enhanced or self._nodes_asked > self.batch.size * FEW_NODES:
            return self.edges_from.take(nodes)
        sentences = self.batch.sentences.take(nodes)
        starts = self.batch.roots.take(sentences)
        rows, words = Ranges(starts, self.batch.ends.take(sentences) - starts).expand()
        linked = self.batch.heads.take(words) == nodes.take(rows)
        return Ranges.end_to_end(np.bincount(rows[linked], minlength=len(nodes)), words[linked])

    @cached_property
    def edges_into(self) -> Ranges:
        return group(np.where(self.edges.sources >= 0, self.edges.targets, -1), self.batch.size)

    @cached_property
    def dependents(self) -> Ranges:
        """In the basic tree."""
        return group(self.batch.heads, self.batch.size) if self.enhanced else self.edges_from

    def _nodes_named(self, ids: Column, neighbours: Ints) -> Ints:
        """The nodes with these IDs, each in the sentence of its neighbour."""
        batch = self.batch
        sentences = batch.sentences.take(neighbours)
        numbers = ids.apply(lambda text: int(text) if text and re.fullmatch("[0-9]{1,9}", text) else -1, np.intp)
        solid = self.nodes_of_tree
        slots = solid.searchsorted(batch.roots).take(sentences) + numbers
        nodes = np.where((numbers >= 0) & (slots < len(solid)), solid.take(slots, mode="clip"), -1)
        empty, others = (batch.ids == EMPTY).nonzero()[0], (numbers < 0).nonzero()[0]
        by_id: dict[object, int] = dict(
            zip(zip(batch.sentences[empty].tolist(), batch.id_texts(empty), strict=True), empty, strict=True)
        )
        nodes[others] = [by_id.get(key, -1) for key in zip(sentences[others], ids.take(others).tolist(), strict=True)]
        if len(bad := neighbours[(nodes < 0) | (batch.sentences.take(nodes) != sentences)]):
            (deps,) = batch.exact("DEPS", bad[:1])
            raise batch.error(bad[0], f"DEPS {deps[:60]} must be HEAD:RELATION pairs with heads in this sentence")
        return nodes

    def _surface_forms(self, for_empty_nodes: str) -> Column:
        forms = self.batch.column("FORM").map(_spell_underscore)
        for node_id, value in ((0, None), (EMPTY, for_empty_nodes)):
            nodes = (self.batch.ids == node_id).nonzero()[0]
            forms = forms.replace(nodes, Column.constant(value, len(nodes)))
        return forms

    def _textform(self) -> Column:
        first, last_ids, token_forms = self.batch.multiword_tokens
        words = (self.batch.ids > 0).nonzero()[0]
        starts = words.searchsorted(first) + 1
        counts = (last_ids - self.batch.ids.take(first)).clip(
            0, self.batch.ends[self.batch.sentences[first]] - first - 1
        )
        _, inner = Ranges(starts, np.minimum(counts, len(words) - starts), words).expand()
        forms = self._surface_forms("_").replace(inner, Column.constant("_", len(inner)))
        return forms.replace(first, token_forms.map(_spell_underscore))

    def _wordform(self) -> Column:
        return self.batch.column("MISC", ALL).map(_item_reader("wordform")).otherwise(self._surface_forms("__EMPTY__"))


def join(graphs: Sequence[Graph]) -> None:
    """Makes them parts of one graph, since each rule costs some time on every graph, however small."""
    if len(graphs) > 1:
        data = b"\n\n".join(graph.batch.chunk.data for graph in graphs)
        whole, start = Graph(graphs[0].batch.chunk._replace(data=data), graphs[0].enhanced), 0
        for graph in graphs:
            graph.within = whole, start
            start += graph.batch.size


def ud_name(feature: str) -> str:
    """Number[psor] for Number__psor."""
    return re.sub(r"(?<=[^_])__(\w+)$", r"[\1]", feature)


def _spell_underscore(form: Value) -> Value:
    return "UNDERSCORE" if form == "_" else form


@cache
def _attribute_readers(feature: str) -> list[tuple[str, Callable[[Value], Value]]]:
    """Where to look for a feature, in order. As in Grew, one of UD's feature names means FEATS alone."""
    name = ud_name(feature.removeprefix(MISC_PREFIX))
    if name in tags("FEATS"):
        return [("MISC" if feature.startswith(MISC_PREFIX) else "FEATS", _item_reader(name))]
    return [(column, _item_reader(ud_name(feature))) for column in ("FEATS", "MISC")]


@cache
def _item_reader(name: str) -> Callable[[Value], Value]:
    key = name + "="

    def read(items: Value) -> Value:
        if not items or key not in items:
            return None
        return ",".join(item[len(key) :] for item in items.split("|") if item.startswith(key) and item != key) or None

    return read


@cache
def _label_reader(name: str) -> Callable[[Value], Value]:
    def read(label: Value) -> Value:
        if label is None:
            return None
        relation, _, kind = label.removeprefix("E:").partition("/")
        main, _, subtype = relation.partition(":")
        return {"1": main, "2": subtype, "type": kind, "enhanced": "yes" * label.startswith("E:")}.get(name) or None

    return read
