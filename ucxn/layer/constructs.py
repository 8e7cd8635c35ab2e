"""The constructs that a Batch carries."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from ucxn.corpus.batch import Batch
from ucxn.layer.labels import CXN, Label, Pointer, read_field, without_unit

Elements = tuple[tuple[int, str], ...]  # (word, role), in order


class Construct(NamedTuple):
    """Words are nodes of a Batch or, after `with_ids`, IDs."""

    anchor: int
    name: str
    elements: Elements

    def with_ids(self, batch: Batch) -> "Construct":
        elements = tuple((batch.ids.item(node), role) for node, role in self.elements)
        return Construct(batch.ids.item(self.anchor), self.name, elements)

    def without_units(self) -> "Construct":
        return self._replace(elements=tuple(sorted({(node, without_unit(role)) for node, role in self.elements})))


class Layer:
    """The labels and pointers as they are written, faults and all."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        nodes = batch.containing("MISC", CXN)
        self.fields = dict(zip(nodes.tolist(), batch.exact("MISC", nodes), strict=True)) if len(nodes) else {}
        self.labels: list[tuple[int, Label]] = [
            (node, label) for node, misc in self.fields.items() for label in read_field(misc)[0]
        ]

    @cached_property
    def pointers(self) -> list[tuple[int, int, Pointer]]:
        """Each with its own node and its anchor's, which is -1 if there is no such word."""
        batch = self.batch
        return [
            (node, batch.word(batch.sentences.item(node), pointer.anchor_id), pointer)
            for node, misc in self.fields.items()
            for pointer in read_field(misc)[1]
        ]

    @cached_property
    def numbered(self) -> dict[tuple[int, str, int], Construct]:
        """The constructs by anchor, name and number. Pointers to anything else dangle."""
        elements = defaultdict(set)
        for node, anchor, pointer in self.pointers:
            elements[anchor, pointer.name, pointer.number].add((node, pointer.role))
        keys = ((node, label.name, label.number) for node, label in self.labels)
        return {key: Construct(key[0], key[1], tuple(sorted(elements[key]))) for key in keys}


def by_sentence(batch: Batch, constructs: Iterable[Construct]) -> dict[int, list[Construct]]:
    """The constructs of each sentence that has any, with word IDs for nodes."""
    grouped = defaultdict(list)
    for construct in constructs:
        grouped[batch.sentences.item(construct.anchor)].append(construct.with_ids(batch))
    return grouped


def describe(construct: Construct, forms: dict[str, str]) -> str:
    """A construct with word IDs, on one line: `Name on 2:is; Pivot 4:key`."""
    elements = ", ".join(f"{role} {word}:{forms[str(word)]}" for word, role in construct.elements)
    return f"{construct.name} on {construct.anchor}:{forms[str(construct.anchor)]}" + f"; {elements}" * bool(elements)
