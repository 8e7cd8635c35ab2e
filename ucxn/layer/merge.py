"""Adding new constructs to those that a file has already."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache

import numpy as np

from ucxn.corpus.batch import Batch
from ucxn.corpus.chunks import Patch
from ucxn.layer.constructs import Construct, Layer
from ucxn.layer.found import Found
from ucxn.layer.labels import CXN, ELEMENT, Edit, edit_field, family_of

Group = tuple[int, str]  # an anchor and a name


@dataclass
class Tally:
    """What annotating did. Constructs are counted by full name."""

    sentences: int = 0
    words: int = 0
    added: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    removed: Counter[str] = field(default_factory=Counter)
    not_found: Counter[str] = field(default_factory=Counter)  # kept, but no match of the family has that anchor
    found_otherwise: Counter[str] = field(default_factory=Counter)  # kept, but matched with another name or elements

    def update(self, other: "Tally") -> None:
        for counted in fields(Tally):
            setattr(self, counted.name, getattr(self, counted.name) + getattr(other, counted.name))


class Merge:
    """`is_loaded` tells the names that the patterns look for. Only with `replace` do those give way to matches."""

    def __init__(self, batch: Batch, found: Found, is_loaded: Callable[[str], bool], replace: bool) -> None:
        self.batch, self.layer, self.new = batch, Layer(batch), found
        self.tally = Tally(batch.sentence_count, batch.word_count)
        self._removals: dict[int, tuple[Edit, ...]] = defaultdict(tuple)
        if self.layer.fields:
            self._reconcile(cache(is_loaded), replace)
        self.tally.added = self.new.counts()

    def patch(self) -> Patch:
        additions, removals = self.new.edits(self.batch), self._removals
        nodes = sorted(additions.keys() | removals.keys())
        array = np.array(nodes, np.intp)
        old = self.batch.exact("MISC", array)
        new = map(edit_field, old, map(additions.__getitem__, nodes), map(removals.__getitem__, nodes))
        return self.batch.patch("MISC", array, list(new))

    def _reconcile(self, is_loaded: Callable[[str], bool], replace: bool) -> None:
        layer, found = self.layer, self.new
        written = [(node, node, label.name, (CXN, label.written)) for node, label in layer.labels]
        written += [(node, anchor, p.name, (ELEMENT, p.written)) for node, anchor, p in layer.pointers]
        rows = np.isin(found.anchors, [anchor for _, anchor, _, _ in written]).nonzero()[0]
        matches = found.take(rows).constructs()

        # Whole groups are redone or left, since their constructs are numbered together.
        settled = self._unchanged_groups(matches) if replace else set()
        taken = set()
        for node, anchor, name, value in written:
            if not (replace and is_loaded(name)):
                taken.add((anchor, family_of(name)))
            elif (anchor, name) not in settled:
                self._removals[node] += (value,)
        is_new = np.ones(len(found.anchors), bool)
        is_new[rows] = [
            (anchor, name) not in settled if replace and is_loaded(name) else (anchor, family_of(name)) not in taken
            for anchor, name, _ in matches
        ]
        self.new = found.take(is_new)

        exact, families = set(matches), {(anchor, family_of(name)) for anchor, name, _ in matches}
        for construct in layer.numbered.values():
            anchor, name, _ = construct
            if replace and is_loaded(name) and (anchor, name) not in settled:
                self.tally.removed[name] += 1
                continue
            self.tally.kept[name] += 1
            if is_loaded(name) and construct not in exact:
                is_found = (anchor, family_of(name)) in families
                (self.tally.found_otherwise if is_found else self.tally.not_found)[name] += 1

    def _unchanged_groups(self, matches: list[Construct]) -> set[Group]:
        """Where the file has just what the patterns find, however it numbers and orders that."""
        layer = self.layer
        old: dict[Group, list[Construct]] = defaultdict(list)
        new: dict[Group, list[Construct]] = defaultdict(list)
        for node, label in layer.labels:
            old[node, label.name].append(layer.numbered[node, label.name, label.number])
        for construct in matches:
            new[construct.anchor, construct.name].append(construct)
        dangling = {(at, p.name) for _, at, p in layer.pointers if (at, p.name, p.number) not in layer.numbered}
        return {group for group, constructs in old.items() if sorted(constructs) == sorted(new[group])} - dangling
