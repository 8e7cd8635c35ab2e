"""New constructs, as arrays: a large corpus has too many for an object each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints, Mask, distinct_rows, distinct_with_inverse, starts_of_runs
from ucxn.corpus.batch import Batch
from ucxn.corpus.columns import Column
from ucxn.layer.constructs import Construct
from ucxn.layer.labels import CXN, ELEMENT, Edit

NO_ELEMENT = np.iinfo(np.intp).max


class Matches(NamedTuple):
    """What one rule gives: a row for each match."""

    anchors: Ints
    names: Column
    elements: Sequence[tuple[Ints, Column]]  # nodes and roles


class Found(NamedTuple):
    """Distinct constructs, sorted by anchor, name and elements."""

    anchors: Ints
    names: Ints  # in `texts`
    elements: Ints  # a row for each construct, of node * len(texts) + role, padded with NO_ELEMENT
    texts: list[str]  # names and roles, sorted

    @classmethod
    def of(cls, batch: Batch, rules: Sequence[Matches]) -> "Found":
        columns = [column for rule in rules for column in (rule.names, *(roles for _, roles in rule.elements))]
        texts = sorted({str(value) for column in columns for value in column.vocabulary.values})
        numbers = {text: number for number, text in enumerate(texts)}

        def numbered(column: Column) -> Ints:
            return np.array([numbers[str(value)] for value in column.vocabulary.values], np.intp).take(column.codes)

        width = max((len(rule.elements) for rule in rules), default=0)
        table = np.full((sum(len(rule.anchors) for rule in rules), 2 + width), NO_ELEMENT)
        start = 0
        for rule in rules:
            rows = table[start : (start := start + len(rule.anchors))]
            rows[:, 0], rows[:, 1] = rule.anchors, numbered(rule.names)
            for place, (nodes, roles) in enumerate(rule.elements, 2):
                # Node 0 and empty nodes are never labelled.
                rows[:, place] = np.where(batch.ids.take(nodes) > 0, nodes * len(texts) + numbered(roles), NO_ELEMENT)
        table = table[batch.ids.take(table[:, 0]) > 0]
        elements = table[:, 2:]
        elements.sort()
        elements[:, 1:][elements[:, 1:] == elements[:, :-1]] = NO_ELEMENT
        elements.sort()
        return cls._of_rows(table, texts)

    @classmethod
    def _of_rows(cls, table: Ints, texts: list[str]) -> "Found":
        # A construct comes before one that has further elements, as in a sort of tuples.
        table = table[distinct_rows(list(np.where(table == NO_ELEMENT, -1, table).T))]
        return cls(table[:, 0], table[:, 1], table[:, 2:], texts)

    def plus(self, constructs: Sequence[Construct]) -> "Found":
        """With some more, none of which it has yet."""
        more = {text for c in constructs for text in (c.name, *(role for _, role in c.elements))}
        texts = sorted(more.union(self.texts))
        numbers = {text: number for number, text in enumerate(texts)}
        renumbered = np.array([numbers[text] for text in self.texts] or [0], np.intp)
        (count, width), widths = self.elements.shape, (len(c.elements) for c in constructs)
        table = np.full((count + len(constructs), 2 + max([width, *widths])), NO_ELEMENT)
        table[:count, 0], table[:count, 1] = self.anchors, renumbered.take(self.names)
        is_element = self.elements != NO_ELEMENT
        nodes, roles = np.divmod(self.elements[is_element], len(renumbered))
        table[:count, 2 : 2 + width][is_element] = nodes * len(texts) + renumbered.take(roles)
        for row, (anchor, name, elements) in zip(table[count:], constructs, strict=True):
            keys = sorted(node * len(texts) + numbers[role] for node, role in elements)
            row[: 2 + len(keys)] = anchor, numbers[name], *keys
        return self._of_rows(table, texts)

    def within(self, start: int, size: int) -> "Found":
        """Those among that many nodes, numbered from there."""
        anchors, names, elements, texts = self.take(np.arange(*self.anchors.searchsorted([start, start + size])))
        return Found(
            anchors - start, names, np.where(elements == NO_ELEMENT, elements, elements - start * len(texts)), texts
        )

    def take(self, rows: Ints | Mask) -> "Found":
        return Found(self.anchors[rows], self.names[rows], self.elements[rows], self.texts)

    def constructs(self) -> list[Construct]:
        texts, size = self.texts, len(self.texts)
        rows = zip(self.anchors.tolist(), self.names.tolist(), self.elements.tolist(), strict=True)
        return [
            Construct(anchor, texts[name], tuple((key // size, texts[key % size]) for key in keys if key != NO_ELEMENT))
            for anchor, name, keys in rows
        ]

    def counts(self) -> Counter[str]:
        return +Counter(dict(zip(self.texts, np.bincount(self.names).tolist(), strict=False)))

    def edits(self, batch: Batch) -> dict[int, tuple[Edit, ...]]:
        """The values to add to each node's MISC."""
        is_first = starts_of_runs([self.anchors, self.names])
        groups = is_first.cumsum() - 1
        numbers = np.arange(len(groups)) - is_first.nonzero()[0].take(groups) + 1
        numbers[np.bincount(groups).take(groups) == 1] = 0  # a construct that is alone has no number

        owners, places = (self.elements != NO_ELEMENT).nonzero()
        nodes, roles = np.divmod(self.elements[owners, places], max(len(self.texts), 1))
        none = np.full(len(groups), -1)
        parts = [
            np.concatenate(pair)
            for pair in (
                (none, batch.ids.take(self.anchors.take(owners))),
                (self.names, self.names.take(owners)),
                (numbers, numbers.take(owners)),
                (none, roles),
            )
        ]
        # Each distinct value is spelt once.
        rows, values = distinct_with_inverse(parts)
        spelt = list(map(self._spell, *(part.take(rows).tolist() for part in parts)))
        edits: dict[int, tuple[Edit, ...]] = defaultdict(tuple)
        for node, value in zip(np.concatenate([self.anchors, nodes]).tolist(), values.tolist(), strict=True):
            edits[node] += (spelt[value],)
        return edits

    def _spell(self, anchor_id: int, name: int, number: int, role: int) -> Edit:
        label = f"{self.texts[name]}#{number}" if number else self.texts[name]
        return (CXN, label) if role < 0 else (ELEMENT, f"{anchor_id}:{label}.{self.texts[role]}")
