"""How two sets of constructs on one sentence differ."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from ucxn.layer.constructs import Construct
from ucxn.layer.labels import family_of

MISS, FALSE_HIT = "miss", "false hit"


class Difference(NamedTuple):
    kind: str  # MISS, FALSE_HIT, or what is wrong with a hit
    expected: Construct | None
    found: Construct | None


# A missing and an extra construct of one family are taken for one wrong hit, by the first of these that fits.
PAIRINGS: list[tuple[str, Callable[[Construct, Construct], bool]]] = [
    ("wrong name", lambda a, b: a.anchor == b.anchor and a.elements == b.elements),
    ("wrong elements", lambda a, b: a.anchor == b.anchor and a.name == b.name),
    ("wrong name and elements", lambda a, b: a.anchor == b.anchor),
    ("wrong anchor", lambda a, b: bool(_words(a) & _words(b))),
]


def _words(construct: Construct) -> set[int]:
    return {construct.anchor, *(word for word, _ in construct.elements)}


def differences(expected: Collection[Construct], found: Collection[Construct]) -> list[Difference]:
    missing, extra = sorted(set(expected) - set(found)), sorted(set(found) - set(expected))
    result = []
    for kind, fits in PAIRINGS:
        for wanted in list(missing):
            if hit := next((c for c in extra if family_of(c.name) == family_of(wanted.name) and fits(wanted, c)), None):
                result.append(Difference(kind, wanted, hit))
                missing.remove(wanted)
                extra.remove(hit)
    result += [Difference(MISS, wanted, None) for wanted in missing]
    return result + [Difference(FALSE_HIT, None, hit) for hit in extra]
