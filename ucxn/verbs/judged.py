"""A corpus's hits with the decisions on them, and which of those decisions are a random sample."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct
from ucxn.layer.decisions import ACCEPT, REJECT, Decision, Decisions, outcome
from ucxn.layer.labels import family_of, is_selected
from ucxn.layer.present import Present
from ucxn.verbs.census import Census
from ucxn.verbs.extents import Extent, blanked, extents
from ucxn.verbs.sampling import lots, seed_of
from ucxn.verbs.watching import rulings_in

MOST_UNSEEN = 0.1  # of a sample: a change to the rules brings a few hits that nobody was shown
WHY_LEFT_OUT = "no longer a hit, or no fair sample of these hits. Another subtype or role makes another hit."

Texts = dict[tuple[Source, str | None], Extent]  # by source and filter


class Group(NamedTuple):
    level: str
    construction: str
    rule: str = ""


class Drawn(NamedTuple):
    """A hit, with the decisions on it."""

    treebank: str
    place: tuple[object, ...]
    decisions: list[Decision]

    @property
    def verdict(self) -> str | None:
        """A decision made by hand counts only for a hit that chance drew later, and that has no other."""
        return outcome([d for d in self.decisions if d.sample and d.verdict] or self.decisions)


@dataclass
class Judged:
    """The hits of one group."""

    count: int = 0
    first: dict[int, list[tuple[bytes, Drawn]]] = field(default_factory=dict)  # for each seed, in its order
    declared: list[Drawn] = field(default_factory=list)  # in a sample that someone drew by other means

    def update(self, other: "Judged", most: int) -> None:
        self.count += other.count
        self.declared += other.declared
        for seed, drawn in other.first.items():
            self.first[seed] = heapq.nsmallest(most, self.first.get(seed, []) + drawn, key=lambda pair: pair[0])

    def sample(self) -> list[Drawn]:
        orders = (random_part([drawn for _, drawn in first], seed) for seed, first in self.first.items())
        return list({drawn.place: drawn for part in (self.declared, *orders) for drawn in part}.values())


def random_part(order: Sequence[Drawn], seed: int) -> list[Drawn]:
    """The longest start of the random order that reviewers went through. Beyond it, decisions are no fair sample."""
    shown = {drawn.treebank for drawn in order if drawn.decisions}
    unseen = end = 0
    for place, drawn in enumerate(order, 1):
        if drawn.treebank not in shown:
            break  # the sample was drawn without that treebank
        unseen += not drawn.decisions
        if unseen <= MOST_UNSEEN * place and any(d.verdict and seed_of(d.sample) == seed for d in drawn.decisions):
            end = place
    return list(order[:end])


class _Part(NamedTuple):
    """Of one chunk."""

    present: dict[Group, Judged]
    rejected: dict[Group, Judged]  # sampled, and not in the layer
    lacking: set[str]  # the families of which an accepted construct is not in the layer
    texts: list[tuple[str | None, str | None, Extent]]


def gather(census: Census, decisions: Decisions, names: Sequence[str]) -> tuple[dict[Group, Judged], Texts]:
    """The census must not apply the decisions: they judge what it gives without them."""
    seeds = sorted({seed for decision in decisions.all if (seed := seed_of(decision.sample)) is not None})
    most = 2 * len(decisions.all)

    def grouped(source: Source, graph: Graph, constructs: Iterable[Construct]) -> dict[Group, Judged]:
        batch, treebank = graph.batch, identify(source).name
        rulings, givers = rulings_in(decisions, source, graph), census.givers(source, graph)
        is_left_out = blanked(batch).take(batch.sentences) if census.finder else np.zeros(batch.size, bool)
        constructs = [c for c in constructs if is_selected(c.name, names) and not is_left_out[c.anchor]]
        drawn = [Drawn(treebank, (source.name, batch.chunk.first_line, c), rulings.on(c)) for c in constructs]
        orders = {seed: lots(seed, batch, constructs) for seed in seeds}
        members = defaultdict(list)
        for row, construct in enumerate(constructs):
            for group in _groups(construct, givers.get(construct, ())):
                members[group].append(row)
        return {
            group: Judged(
                len(rows),
                {
                    seed: [(own[row], drawn[row]) for row in heapq.nsmallest(most, rows, key=own.__getitem__)]
                    for seed, own in orders.items()
                },
                [drawn[r] for r in rows if any(d.sample and seed_of(d.sample) is None for d in drawn[r].decisions)],
            )
            for group, rows in members.items()
        }

    def job(source: Source, graph: Graph, present: Present) -> _Part:
        constructs, absent = present.constructs(), defaultdict(list)
        if not census.finder:
            there = {construct.without_units() for construct in constructs}
            for construct, own in rulings_in(decisions, source, graph).decisions.items():
                if own[0].sample and construct not in there:
                    absent[outcome(own)].append(construct)
        return _Part(
            grouped(source, graph, constructs),
            grouped(source, graph, absent[REJECT]) if absent[REJECT] else {},
            {family_of(construct.name) for construct in absent[ACCEPT]},
            extents(graph.batch, None, bool(census.finder))[0],
        )

    groups: dict[Group, Judged] = defaultdict(Judged)
    texts: Texts = defaultdict(Extent)
    rejected: list[tuple[Group, Judged]] = []
    lacking: set[str] = set()
    for source, _, part in census.map(job, decisions):
        for group, hits in part.present.items():
            groups[group].update(hits, most)
        for _, chosen_by, extent in part.texts:
            texts[source, chosen_by] = texts[source, chosen_by].plus(extent)
        rejected += part.rejected.items()
        lacking |= part.lacking
    # A layer to which the decisions were applied has lost its rejected hits, and has all the accepted ones.
    for group, hits in rejected:
        if family_of(group.construction) not in lacking:
            groups[group].update(hits, most)
    return groups, texts


def _groups(construct: Construct, rules: Iterable[str]) -> Iterator[Group]:
    family = family_of(construct.name)
    yield from (Group("family", family), Group("name", construct.name))
    yield from (Group("rule", family, rule) for rule in rules)
