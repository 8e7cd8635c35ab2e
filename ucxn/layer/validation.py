"""Checking a layer against the UCxn conventions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ucxn.corpus.batch import Batch
from ucxn.layer.constructs import Layer
from ucxn.layer.labels import KEYS, NAME_SYNTAX, ROLE_SYNTAX, Label, Pointer, family_of, items_of, without_unit

ERROR, WARNING = "error", "warning"
SEVERITIES = {
    "malformed name": ERROR,
    "malformed element": ERROR,
    "empty value": ERROR,
    "dangling element": ERROR,
    "repeated key": ERROR,
    "repeated value": ERROR,
    "bad numbering": ERROR,
    "not a word": ERROR,
    "anchor does not dominate": WARNING,
    "numbered out of order": WARNING,
    "no elements": WARNING,
    "repeated role": WARNING,
    "two names of a family": WARNING,
}


class Finding(NamedTuple):
    file: str
    line: int
    severity: str
    kind: str
    message: str


Fault = tuple[int, str, str]  # node, kind, message


def findings(batch: Batch) -> list[Finding]:
    layer, file = Layer(batch), batch.chunk.file
    faults = [*_field_faults(layer), *_label_faults(layer), *_pointer_faults(layer), *_construct_faults(layer)]
    lines = batch.line_numbers(np.array([node for node, _, _ in faults], np.intp)).tolist()
    found = [
        Finding(file, line, SEVERITIES[kind], kind, text) for line, (_, kind, text) in zip(lines, faults, strict=True)
    ]
    message = "a multiword token or an empty node carries Cxn or CxnElt. Only words may."
    found += [Finding(file, line, ERROR, "not a word", message) for line in batch.other_token_lines(r"[\t|]Cxn(Elt)?=")]
    return sorted(found)


def _field_faults(layer: Layer) -> Iterator[Fault]:
    for node, misc in layer.fields.items():
        items = [item.partition("=") for item in items_of(misc)]
        for key in KEYS:
            lists = [text.split(",") for name, _, text in items if name == key]
            values = Counter(value for values in lists for value in values)
            if len(lists) > 1:
                yield node, "repeated key", f"{key} stands {len(lists)} times. Join its values with commas."
            if values.pop("", 0):
                yield node, "empty value", f"{key} has an empty value"
            yield from ((node, "repeated value", f"{key} has {value} twice") for value, n in values.items() if n > 1)


def _label_faults(layer: Layer) -> Iterator[Fault]:
    groups: dict[tuple[int, str], dict[str, Label]] = defaultdict(dict)
    families: dict[tuple[int, str], dict[str, None]] = defaultdict(dict)
    for node, label in layer.labels:
        if not NAME_SYNTAX.fullmatch(label.name) or label.written != label.written.strip() or label.name == "_":
            yield (
                node,
                "malformed name",
                f"{label.written!r} is not a name: letters, digits and _, in parts joined by -",
            )
        groups[node, label.name][label.written] = label
        families[node, family_of(label.name)][label.name] = None
    for (node, name), labels in groups.items():
        numbers = sorted(label.number for label in labels.values())
        constructs = [layer.numbered[node, name, number] for number in numbers]
        if numbers != list(range(1, len(numbers) + 1)):
            yield node, "bad numbering", f"{','.join(labels)} must be numbered #1, #2, ... without a gap or a repeat"
        elif len(set(constructs)) < len(constructs):
            yield node, "bad numbering", f"two of {','.join(labels)} have the same elements, and so are one construct"
        elif constructs != sorted(constructs):
            yield node, "numbered out of order", f"{','.join(labels)} are not numbered in the order of their elements"
    for (node, family), names in families.items():
        if len(names) > 1 and family[:1].isupper():
            yield node, "two names of a family", f"this word anchors both {' and '.join(names)}"


def _pointer_faults(layer: Layer) -> Iterator[Fault]:
    on_anchor = defaultdict(list)
    for node, label in layer.labels:
        on_anchor[node].append(label.written)
    for node, anchor, pointer in layer.pointers:
        if _is_malformed(pointer):
            yield (
                node,
                "malformed element",
                f"{pointer.written!r} is not ANCHOR_ID:Name.Role, perhaps with @f, @p or @3-5",
            )
        elif not _span_fits(layer.batch, node, pointer):
            yield node, "malformed element", f"the span of {pointer.written} is no stretch of this sentence's words"
        elif anchor < 0:
            yield node, "dangling element", f"{pointer.written} points at word {pointer.anchor_id}, and there is none"
        elif (anchor, pointer.name, pointer.number) not in layer.numbered:
            has = f"has only {','.join(on_anchor[anchor])}" if on_anchor[anchor] else "has no Cxn"
            yield node, "dangling element", f"{pointer.written} points at word {pointer.anchor_id}, which {has}"


def _is_malformed(pointer: Pointer) -> bool:
    is_padded = pointer.written != pointer.written.strip()
    return pointer.anchor_id < 0 or is_padded or not pointer.name or not ROLE_SYNTAX.fullmatch(pointer.role)


def _span_fits(batch: Batch, node: int, pointer: Pointer) -> bool:
    first, _, last = pointer.role.partition("@")[2].partition("-")
    return not last or (0 < int(first) <= int(last) and batch.word(batch.sentences[node], int(last)) >= 0)


def _construct_faults(layer: Layer) -> Iterator[Fault]:
    batch = layer.batch
    heads, ids = batch.heads.tolist(), batch.ids
    for anchor, name, elements in layer.numbered.values():
        # Lower-case labels, such as EWT's rc-*, are another scheme, which has no elements.
        if not elements and name[:1].isupper():
            yield anchor, "no elements", f"no element points at {name}"
        if outside := [f"{role} (word {ids[node]})" for node, role in elements if not _dominates(heads, anchor, node)]:
            yield anchor, "anchor does not dominate", f"the anchor of {name} does not dominate {', '.join(outside)}"
        for role, count in Counter(without_unit(role) for _, role in elements).items():
            if count > 1:
                yield anchor, "repeated role", f"{count} words are the {role} of {name}. Are they separate constructs?"


def _dominates(heads: list[int], anchor: int, node: int) -> bool:
    while node not in (anchor, -1):
        node = heads[node]
    return node == anchor
