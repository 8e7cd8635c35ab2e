"""Precision and corrected counts from a reviewed random sample, and how far reviewers agree."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import identify
from ucxn.errors import UcxnError, counted, warn
from ucxn.grew.graph import Graph
from ucxn.layer.constructs import Construct
from ucxn.layer.decisions import ACCEPT, REJECT, Decision, Decisions, latest_verdicts, outcome
from ucxn.layer.labels import family_of, is_selected, split_names
from ucxn.verbs.census import Census
from ucxn.verbs.extents import PER, Extent, extents, unit
from ucxn.verbs.intervals import Interval, proportion
from ucxn.verbs.sampling import lots, seed_of
from ucxn.verbs.tables import Cell, Table
from ucxn.verbs.watching import rulings_in

MOST_UNSEEN = 0.1  # of a sample: a change to the rules brings a few hits that nobody was shown
MOST_UNANSWERED = 0.2
MEASURES = [f"{measure}{end}" for measure in ("precision", "count", "rate") for end in ("", ".low", ".high")]
COLUMNS = ["level", "construction", "rule", "hits", "reviewed", "accepted", "unanswered", *MEASURES, "signature"]


class Estimate(NamedTuple):
    precision: Table
    agreement: Table
    signature: str


class Group(NamedTuple):
    level: str
    construction: str
    rule: str = ""


class Drawn(NamedTuple):
    """A hit, with the decisions on it."""

    place: tuple[object, ...]
    decisions: list[Decision]

    @property
    def verdict(self) -> str | None:
        """A decision made by hand counts only for a hit that chance drew later, and that has no other."""
        return outcome([d for d in self.decisions if d.sample and d.verdict] or self.decisions)


@dataclass
class _Hits:
    count: int = 0
    first: dict[int, list[tuple[bytes, Drawn]]] = field(default_factory=dict)  # for each seed, in its order
    declared: list[Drawn] = field(default_factory=list)  # in a sample that someone drew by other means
    treebanks: set[str] = field(default_factory=set)

    def update(self, other: "_Hits", most: int) -> None:
        self.count += other.count
        self.declared += other.declared
        self.treebanks |= other.treebanks
        for seed, drawn in other.first.items():
            self.first[seed] = heapq.nsmallest(most, self.first.get(seed, []) + drawn, key=lambda pair: pair[0])

    def sample(self) -> list[Drawn]:
        orders = (random_part([drawn for _, drawn in first], seed) for seed, first in self.first.items())
        return list({drawn.place: drawn for part in (self.declared, *orders) for drawn in part}.values())


def random_part(order: Sequence[Drawn], seed: int) -> list[Drawn]:
    """The longest start of the random order that reviewers went through. Beyond it, decisions are no fair sample."""
    unseen = end = 0
    for place, drawn in enumerate(order, 1):
        unseen += not drawn.decisions
        if unseen <= MOST_UNSEEN * place and any(d.verdict and seed_of(d.sample) == seed for d in drawn.decisions):
            end = place
    return list(order[:end])


def corrected(accepted: int, reviewed: int, hits: int) -> tuple[Interval, Interval]:
    """Precision, and the number of true constructs among the hits, which is certain if all were reviewed."""
    precision = proportion(accepted, reviewed)
    return precision, precision.times(hits) if reviewed < hits else Interval(*[float(accepted)] * 3)


def sampled(decisions: Decisions) -> list[Decision]:
    chosen = [decision for decision in decisions.all if decision.sample]
    if not any(decision.verdict in (ACCEPT, REJECT) for decision in chosen):
        cause = "no verdict here comes from a random sample. Draw one with `ucxn export --sample` or `ucxn serve`."
        raise UcxnError(cause, ", ".join(decisions.files))
    return chosen


def scope(decisions: Decisions, has_patterns: object, only: str | Iterable[str]) -> tuple[bool, list[str]]:
    """Whether the sample is of the patterns' hits and not of the files' layer, and the names to look for."""
    sample = sampled(decisions)
    annotate = bool(has_patterns) or any(decision.rule for decision in sample)
    has_kept_labels = annotate and not all(decision.rule for decision in sample)  # which no pattern may define
    return annotate, split_names(only) or ([] if has_kept_labels else sampled_families(decisions))


def sampled_families(decisions: Decisions) -> list[str]:
    return sorted({family_of(decision.construction) for decision in sampled(decisions)})


def estimate(census: Census, decisions: Decisions, per: str) -> Estimate:
    """The census must not apply the decisions: they judge what it gives without them."""
    signature = f"{census.signature('hits')}; decisions {decisions.signature()}; rates {unit(per)}"
    groups, texts = _gather(census, decisions)
    rows: list[list[Cell]] = []
    used: set[Decision] = set()
    without_rate: list[str] = []
    for group in sorted(groups, key=lambda g: (family_of(g.construction), g.level != "family", g.level, g[1:])):
        hits, sample = groups[group].count, groups[group].sample()
        used.update(decision for drawn in sample for decision in drawn.decisions)
        verdicts = Counter(drawn.verdict for drawn in sample)
        reviewed, measures = len(sample) - verdicts[None], [None] * len(MEASURES)
        if reviewed:
            precision, count = corrected(verdicts[ACCEPT], reviewed, hits)
            size = _size(census, texts, groups[Group("family", family_of(group.construction))], group.construction, per)
            if size is None:
                without_rate.append(group.construction)
            measures = [*precision, *count, *(count.times(PER[per] / size) if size else measures[:3])]  # type: ignore[list-item]
        if group.level == "family" and verdicts[None] > MOST_UNANSWERED * len(sample):
            share = f"{verdicts[None]} of {len(sample)} sampled hits of {group.construction}"
            warn(f"{share} have no verdict. If they are the hard ones, the estimate is biased.")
        counts = hits, reviewed, verdicts[ACCEPT], verdicts[None]
        rows.append([*group[:2], group.rule or None, *counts, *measures, signature])
    if without_rate:
        warn(
            f"{', '.join(dict.fromkeys(map(family_of, without_rate)))}: no rate, because some of the text has its "
            "words blanked out, or was parsed with --only for something else. Leave that text out to get one."
        )
    if unused := [d for d in sampled(decisions) if d.verdict in (ACCEPT, REJECT) and d not in used]:
        warn(
            f"{counted(len(unused), 'sampled decision')} left out, from {unused[0].place} on: no longer a hit, or no "
            "fair sample of these hits. Give the inputs and options that the sample was drawn with."
        )
    return Estimate(Table(COLUMNS, rows), agreement(decisions.all), signature)


def _gather(census: Census, decisions: Decisions) -> tuple[dict[Group, _Hits], dict[tuple[Source, str | None], Extent]]:
    samples = Counter(decision.sample for decision in sampled(decisions))
    seeds, most = {seed for seed in map(seed_of, samples) if seed is not None}, 2 * len(decisions.all)
    names = census.only or sampled_families(decisions)

    def job(source: Source, graph: Graph) -> tuple[dict[Group, _Hits], list[tuple[str | None, str | None, Extent]]]:
        batch, rulings = graph.batch, rulings_in(decisions, source, graph)
        constructs, givers = census.present(source, graph).constructs(), census.givers(source, graph)
        if not census.finder:  # a layer to which the decisions were applied has lost its rejected hits
            there = {construct.without_units() for construct in constructs}
            rejected = (c for c, own in rulings.decisions.items() if outcome(own) == REJECT and own[0].sample)
            constructs += [construct for construct in rejected if construct not in there]
        constructs = [construct for construct in constructs if is_selected(construct.name, names)]
        drawn = [Drawn((source.name, batch.chunk.first_line, c), rulings.on(c)) for c in constructs]
        orders = {seed: lots(seed, batch, constructs) for seed in seeds}
        members = defaultdict(list)
        for row, construct in enumerate(constructs):
            for group in _groups(construct, givers.get(construct, ())):
                members[group].append(row)
        found = {
            group: _Hits(
                len(rows),
                {
                    s: [(own[r], drawn[r]) for r in heapq.nsmallest(most, rows, key=own.__getitem__)]
                    for s, own in orders.items()
                },
                [drawn[r] for r in rows if any(d.sample and seed_of(d.sample) is None for d in drawn[r].decisions)],
                {identify(source).name},
            )
            for group, rows in members.items()
        }
        return found, extents(batch, None, bool(census.finder))[0]

    groups: dict[Group, _Hits] = defaultdict(_Hits)
    texts: dict[tuple[Source, str | None], Extent] = defaultdict(Extent)
    for source, _, (found, parts) in census.map_graphs(job, decisions):
        for group, hits in found.items():
            groups[group].update(hits, most)
        for _, chosen_by, extent in parts:
            texts[source, chosen_by] = texts[source, chosen_by].plus(extent)
    return groups, texts


def _groups(construct: Construct, rules: Iterable[str]) -> Iterator[Group]:
    family = family_of(construct.name)
    yield from (Group("family", family), Group("name", construct.name))
    yield from (Group("rule", family, rule) for rule in rules)


def _size(
    census: Census, texts: dict[tuple[Source, str | None], Extent], family: _Hits, name: str, per: str
) -> int | None:
    """Of the text in which it was looked for: by the patterns, or by those who labelled the treebank."""
    sizes = [
        extent.size(per) if census.is_complete(source, chosen_by, name) else None
        for (source, chosen_by), extent in texts.items()
        if not census.finder
        or family_of(name) in census.rules_for(source).families
        or identify(source).name in family.treebanks
    ]
    return None if None in sizes else sum(filter(None, sizes))


def agreement(decisions: Iterable[Decision]) -> Table:
    """For each two reviewers, on the constructs that both have judged. Kappa is Cohen's."""
    by_subject = defaultdict(list)
    for decision in decisions:
        by_subject[decision.subject].append(decision)
    pairs: dict[tuple[str, str], list[tuple[bool, bool]]] = defaultdict(list)
    for own in by_subject.values():
        for (first, one), (second, other) in combinations(sorted(latest_verdicts(own).items()), 2):
            pairs[first, second].append((one == ACCEPT, other == ACCEPT))
    rows: list[list[Cell]] = []
    for reviewers, verdicts in sorted(pairs.items()):
        agreed, both = sum(one == other for one, other in verdicts), len(verdicts)
        p, q = (sum(column) / both for column in zip(*verdicts, strict=True))
        chance = p * q + (1 - p) * (1 - q)
        rows.append(
            [*reviewers, both, agreed, agreed / both, (agreed / both - chance) / (1 - chance) if chance < 1 else None]
        )
    return Table(["reviewer", "other", "overlap", "agreed", "agreement", "kappa"], rows)
