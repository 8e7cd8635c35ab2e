"""Adding new constructs to those that a file has already."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, fields
from functools import cache

import numpy as np

from ucxn.corpus.batch import Batch
from ucxn.corpus.chunks import Patch
from ucxn.layer.constructs import Construct, Layer
from ucxn.layer.decisions import Rulings
from ucxn.layer.found import Found
from ucxn.layer.labels import CXN, ELEMENT, Edit, edit_field, family_of

Group = tuple[int, str]  # an anchor and a name
Changes = tuple[tuple[Edit, ...], tuple[Edit, ...]]  # the values to add to a MISC field, and to remove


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
    doubted: int = 0  # kept, though a reviewer rejected it in another wording
    blanked: int = 0  # removed from sentences whose words the patterns cannot see

    def update(self, other: "Tally") -> None:
        for counted in fields(Tally):
            setattr(self, counted.name, getattr(self, counted.name) + getattr(other, counted.name))


class Merge:
    """`is_loaded` tells the names that the patterns look for. Only with `replace` do those give way to matches.

    Reviewers' `rulings` come before both the file and the matches.
    """

    def __init__(
        self,
        batch: Batch,
        found: Found,
        is_loaded: Callable[[str], bool],
        replace: bool,
        rulings: Rulings | None = None,
    ) -> None:
        self.batch, self.layer, self.new = batch, Layer(batch), found
        self.kept: list[Construct] = []
        self.tally = Tally(batch.sentence_count, batch.word_count)
        self._is_loaded, self._replace, self._rulings = cache(is_loaded), replace, rulings or Rulings({})
        self._removals: dict[int, tuple[Edit, ...]] = defaultdict(tuple)
        if self.layer.fields or self._rulings.decisions:
            self._reconcile()
        self.tally.added = self.new.counts()

    def changes(self) -> dict[int, Changes]:
        additions, removals = self.new.edits(self.batch), self._removals
        return {node: (additions[node], removals[node]) for node in sorted(additions.keys() | removals.keys())}

    def patch(self) -> Patch:
        additions, removals = self.new.edits(self.batch), self._removals
        nodes = sorted(additions.keys() | removals.keys())
        array = np.array(nodes, np.intp)
        old = self.batch.exact("MISC", array)
        new = map(edit_field, old, map(additions.__getitem__, nodes), map(removals.__getitem__, nodes))
        return self.batch.patch("MISC", array, list(new))

    def _gives_way(self, name: str) -> bool:
        return self._replace and self._is_loaded(name)

    def _reconcile(self) -> None:
        layer, found = self.layer, self.new
        written = [(node, node, label.name, (CXN, label.written)) for node, label in layer.labels]
        written += [(node, anchor, p.name, (ELEMENT, p.written)) for node, anchor, p in layer.pointers]
        anchors = [anchor for _, anchor, _, _ in written] + [c.anchor for c in self._rulings.decisions]
        rows = np.isin(found.anchors, anchors).nonzero()[0]
        matches = found.take(rows).constructs()
        allowed, overruled, restored = self._overrule(matches)

        # Whole groups are redone or left, since their constructs are numbered together.
        def is_redone(anchor: int, name: str) -> bool:
            return self._gives_way(name) or (anchor, name) in overruled

        taken = {(anchor, family_of(name)) for _, anchor, name, _ in written if not is_redone(anchor, name)}
        taken |= {(c.anchor, family_of(c.name)) for c in self._staying() if (c.anchor, c.name) in overruled}
        wanted = {c for c in allowed if self._gives_way(c.name) or (c.anchor, family_of(c.name)) not in taken}
        if restored:  # the units that a reviewer accepted say more than a match without them
            with_units = {c.without_units() for c in restored if c != c.without_units()}
            wanted = {c for c in wanted if c.without_units() not in with_units or c in restored}
        present = {c.without_units() for c in wanted} if restored else set()
        restored = [c for c in restored if c.without_units() not in present]
        settled = self._unchanged_groups([*wanted, *restored]) if self._replace or overruled else set()

        for node, anchor, name, value in written:
            if is_redone(anchor, name) and (anchor, name) not in settled:
                self._removals[node] += (value,)
        is_new = np.ones(len(found.anchors), bool)
        is_new[rows] = [c in wanted and c[:2] not in settled for c in matches]
        restored = [c for c in restored if c[:2] not in settled]
        self.new = found.take(is_new).plus(restored) if restored else found.take(is_new)

        exact, families = set(matches), {(anchor, family_of(name)) for anchor, name, _ in matches}
        judged = _by_anchor(self._rulings.decisions)
        for construct in layer.numbered.values():
            anchor, name, _ = construct
            if is_redone(anchor, name) and (anchor, name) not in settled:
                self.tally.removed[name] += 1
                continue
            self.kept.append(construct)
            self.tally.kept[name] += 1
            self.tally.doubted += anchor in judged and self._rulings.doubts(construct, judged[anchor])
            if self._is_loaded(name) and construct not in exact and (anchor, name) not in overruled:
                is_found = (anchor, family_of(name)) in families
                (self.tally.found_otherwise if is_found else self.tally.not_found)[name] += 1

    def _staying(self) -> list[Construct]:
        """Where there are rulings, the file's constructs that neither they nor `replace` take out."""
        old = self.layer.numbered.values() if self._rulings.decisions else ()
        return [c for c in old if not self._gives_way(c.name) and not self._rulings.rejects(c)]

    def _overrule(self, matches: list[Construct]) -> tuple[list[Construct], set[Group], list[Construct]]:
        """The matches that the rulings allow; the groups that they change; what else those groups must have."""
        rulings = self._rulings
        if not rulings.decisions:
            return matches, set(), []
        staying, matched = self._staying(), {c.without_units() for c in matches}
        lost = _by_anchor(c for c in rulings.decisions if c not in matched)  # no longer what the rules give
        allowed = [match for match in matches if rulings.allows(match, lost[match.anchor])]
        accepted, labels = rulings.accepted(matched), {c.without_units() for c in staying}
        others = _by_anchor(labels.difference(c.without_units() for c in accepted))
        accepted = [c for c in accepted if c.without_units() in labels or not rulings.is_among(c, others[c.anchor])]
        rejected = (c for c in self.layer.numbered.values() if rulings.rejects(c))
        overruled = {(c.anchor, c.name) for c in (*accepted, *rejected)}
        staying = [c for c in staying if (c.anchor, c.name) in overruled]
        return allowed, overruled, list({c.without_units(): c for c in (*accepted, *staying)}.values())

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


def _by_anchor(constructs: Iterable[Construct]) -> dict[int, list[Construct]]:
    grouped = defaultdict(list)
    for construct in constructs:
        grouped[construct.anchor].append(construct)
    return grouped
