"""The constructs that a chunk has, old and new together, ready to be counted."""

from collections.abc import Sequence

import numpy as np

from ucxn.corpus.arrays import Ints
from ucxn.corpus.columns import Column, Vocabulary
from ucxn.layer.constructs import Construct, Layer
from ucxn.layer.found import Found
from ucxn.layer.labels import is_selected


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
