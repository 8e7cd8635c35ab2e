"""The values of Cxn and CxnElt in one MISC field: reading them, and editing the field."""

import re
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ucxn.errors import UcxnError, did_you_mean, warn

CXN, ELEMENT = KEYS = ("Cxn", "CxnElt")
NAME_SYNTAX = re.compile(r"\w+(-\w+)*")
ROLE_SYNTAX = re.compile(r"\w+(-\w+)*(@(f|p|[0-9]{1,9}-[0-9]{1,9}))?")
LABEL = re.compile(r"(.*?)(?:#([0-9]{1,9}))?", re.DOTALL)
POINTER = re.compile(r"(?:([^:]*):)?(.*?)(?:\.([^.@]*(?:@.*)?))?", re.DOTALL)
CACHED_FIELDS = 1 << 16


class Label(NamedTuple):
    """A value of Cxn: `Name` or `Name#2`."""

    name: str
    number: int  # 1 if none is written
    written: str


class Pointer(NamedTuple):
    """A value of CxnElt: `3:Name#2.Role`."""

    anchor_id: int  # -1 if it is not a number
    name: str
    number: int
    role: str  # with its unit, such as @f
    written: str


def family_of(name: str) -> str:
    return name.partition("-")[0]


def split_names(names: str | Iterable[str]) -> list[str]:
    texts = [names] if isinstance(names, str) else names
    return [name.strip() for text in texts for name in text.split(",") if name.strip()]


def is_selected(name: str, prefixes: Sequence[str]) -> bool:
    """Whether a name is one of the prefixes, or a subtype of one. With no prefixes, any name is."""
    return not prefixes or any(name == prefix or name.startswith(prefix + "-") for prefix in prefixes)


def narrowed(names: str, only: str | Iterable[str]) -> list[str]:
    """Some names, of which --only may choose subtypes."""
    wide, narrower = split_names(names), split_names(only)
    if outside := [own for own in narrower if not is_selected(own, wide)]:
        raise UcxnError(f"--only {outside[0]} is no subtype of {names}")
    return narrower or wide


def prefixes_of(names: Iterable[str]) -> set[str]:
    """The names, and all that they are subtypes of."""
    return {name.rsplit("-", cuts)[0] for name in names for cuts in range(name.count("-") + 1)}


def warn_of_absent(wanted: Sequence[str], present: Iterable[str], advice: str = "") -> None:
    """A misspelt name would otherwise just count nothing."""
    known = prefixes_of(present)
    for name in wanted:
        if name not in known:
            warn(f"the input has no label {name}.{did_you_mean(name, known) or advice}")


def without_unit(role: str) -> str:
    return role.partition("@")[0]


def grouping(level: str) -> Callable[[str], str]:
    """What a name is counted as, at the level `family` or `name`."""
    if level not in ("family", "name"):
        raise UcxnError(f"the level is family or name, not {level}")
    return family_of if level == "family" else str


def parse_label(written: str) -> Label:
    name, number = LABEL.fullmatch(unicodedata.normalize("NFC", written.strip())).groups()  # type: ignore[union-attr]
    return Label(name, int(number or 1), written)


def parse_pointer(written: str) -> Pointer:
    anchor, label, role = POINTER.fullmatch(written.strip()).groups("")  # type: ignore[union-attr]
    anchor_id = int(anchor) if re.fullmatch("[0-9]{1,9}", anchor) else -1
    return Pointer(anchor_id, *parse_label(label)[:2], unicodedata.normalize("NFC", role), written)


def items_of(misc: str) -> list[str]:
    content = misc.strip(" \r")
    return content.split("|") if content not in ("_", "") else []


@lru_cache(CACHED_FIELDS)
def read_field(misc: str) -> tuple[tuple[Label, ...], tuple[Pointer, ...]]:
    """The labels and pointers of a MISC field. A repeated key is read each time."""
    items = items_of(misc)
    labels, pointers = ([value for item in items for value in _values(item, key) if value] for key in KEYS)
    return tuple(map(parse_label, labels)), tuple(map(parse_pointer, pointers))


def _values(item: str, key: str) -> list[str]:
    return item[len(key) + 1 :].split(",") if item.startswith(key + "=") and item != key + "=" else []


@lru_cache(CACHED_FIELDS)
def _label_order(written: str) -> tuple[object, ...]:
    return parse_label(written)[:2]


@lru_cache(CACHED_FIELDS)
def _pointer_order(written: str) -> tuple[object, ...]:
    pointer = parse_pointer(written)
    return (sys.maxsize if pointer.anchor_id < 0 else pointer.anchor_id, *pointer[1:4])


ORDERS: dict[str, Callable[[str], tuple[object, ...]]] = {CXN: _label_order, ELEMENT: _pointer_order}
Edit = tuple[str, str]  # a key and one of its values


@lru_cache(CACHED_FIELDS)
def edit_field(misc: str, added: tuple[Edit, ...], removed: tuple[Edit, ...] = ()) -> str:
    """The MISC field with values added and removed. Everything else stays as and where it is."""
    items = items_of(misc)
    for key, order in ORDERS.items():
        new = sorted((value for own, value in added if own == key), key=order)
        if not new and not removed:
            continue
        places = [place for place, item in enumerate(items) if item.startswith(key + "=")]
        if new and not places:
            later = (place for place, item in enumerate(items) if item.partition("=")[0].lower() > key.lower())
            places = [next(later, len(items))]
            items.insert(places[0], key + "=")
        for place in reversed(places):
            old = _values(items[place], key)
            values = [value for value in old if (key, value) not in removed]
            for value in new if place == places[0] else ():
                later = (position for position, other in enumerate(values) if order(other) > order(value))
                values.insert(next(later, len(values)), value)
            if values != old:
                items[place : place + 1] = [f"{key}={','.join(values)}"] if values else []
    content = misc.strip(" \r")
    before, _, after = misc.partition(content) if content else ("", "", misc)
    return before + ("|".join(items) if items else "_") + after
