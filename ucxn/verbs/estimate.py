"""Precision and corrected counts from a reviewed random sample, and how far reviewers agree."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

from ucxn.corpus.sources import Source
from ucxn.errors import UcxnError, counted, warn
from ucxn.layer.decisions import ACCEPT, REJECT, Decision, Decisions, latest_verdicts
from ucxn.layer.labels import family_of, prefixes_of, split_names
from ucxn.verbs.census import Census
from ucxn.verbs.coverage import KEPT, Coverage
from ucxn.verbs.extents import BLANKED, PER, unit, warn_of_blanked
from ucxn.verbs.intervals import Interval, proportion
from ucxn.verbs.judged import WHY_LEFT_OUT, Drawn, Group, Texts, gather
from ucxn.verbs.tables import Cell, Table

MOST_UNANSWERED = 0.2
MEASURES = [f"{measure}{end}" for measure in ("precision", "count", "rate") for end in ("", ".low", ".high")]
COLUMNS = ["level", "construction", "rule", "hits", "reviewed", "accepted", "unanswered", *MEASURES, "signature"]


class Estimate(NamedTuple):
    precision: Table
    agreement: Table
    signature: str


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
    signature = f"{census.signature('hits')}; decisions {decisions.signature()}; rates {unit(per)}"
    groups, texts = gather(census, decisions, census.only or sampled_families(decisions))
    by_family, by_name = Coverage(census, family_of), Coverage(census, str)
    samples = {group: hits.sample() for group, hits in groups.items()}
    rows: list[list[Cell]] = []
    without_rate: set[str] = set()
    for group in sorted(groups, key=lambda g: (family_of(g.construction), g.level != "family", g.level, g[1:])):
        hits, sample = groups[group].count, samples[group]
        verdicts = Counter(drawn.verdict for drawn in sample)
        reviewed, measures = len(sample) - verdicts[None], [None] * len(MEASURES)
        if reviewed:
            precision, count = corrected(verdicts[ACCEPT], reviewed, hits)
            if (size := _size(by_name if group.level == "name" else by_family, texts, group, per)) is None:
                without_rate.add(family_of(group.construction))
            measures = [*precision, *count, *(count.times(PER[per] / size) if size else measures[:3])]  # type: ignore[list-item]
        if group.level == "family" and verdicts[None] > MOST_UNANSWERED * len(sample):
            share = f"{verdicts[None]} of {len(sample)} sampled hits of {group.construction}"
            warn(f"{share} have no verdict. If they are the hard ones, the estimate is biased.")
        counts = hits, reviewed, verdicts[ACCEPT], verdicts[None]
        rows.append([*group[:2], group.rule or None, *counts, *measures, signature])
    if without_rate:
        warn(
            f"{', '.join(sorted(without_rate))}: no rate, because some of the text was parsed with another --only. "
            "Give that --only here too, or leave that text out."
        )
    warn_of_blanked((source for source, chosen_by in texts if chosen_by == BLANKED), "Those sentences are left out.")
    _warn_of_unused(decisions, samples)
    return Estimate(Table(COLUMNS, rows), agreement(decisions.all), signature)


def _size(coverage: Coverage, texts: Texts, group: Group, per: str) -> int | None:
    """Of the text that was searched for it."""
    census, name = coverage.census, group.construction

    def was_searched(source: Source) -> bool:
        if group.rule:
            return any(
                rule.name == group.rule and name in map(family_of, rule.names)
                for rule in census.rules_for(source).rules
            )
        return bool(coverage.sought(source) & {name, name + KEPT})

    sizes = [
        extent.size(per) if census.is_complete(source, chosen_by, name) else None
        for (source, chosen_by), extent in texts.items()
        if chosen_by != BLANKED and was_searched(source)
    ]
    return None if None in sizes else sum(filter(None, sizes))


def _warn_of_unused(decisions: Decisions, samples: dict[Group, list[Drawn]]) -> None:
    """A sample may be a fair one of some subtypes or rules, and not of their family."""
    judged = [decision for decision in sampled(decisions) if decision.verdict in (ACCEPT, REJECT)]
    used, in_totals = set[Decision](), set[Decision]()
    for group, sample in samples.items():
        (in_totals if group.level == "family" else used).update(d for drawn in sample for d in drawn.decisions)
    if unused := [decision for decision in judged if decision not in used and decision not in in_totals]:
        warn(
            f"{counted(len(unused), 'sampled decision')} left out, from {unused[0].place} on: {WHY_LEFT_OUT} "
            "Give the inputs and options that the sample was drawn with."
        )
    for family in sampled_families(decisions):
        own = [decision for decision in judged if family_of(decision.construction) == family and decision in used]
        prefixes = [prefixes_of([decision.construction]) for decision in own if decision not in in_totals]
        if 2 * len(prefixes) > len(own) and (subtype := max(set.intersection(*prefixes), key=len)) != family:
            warn(f"the sample of {family} seems to be of {subtype} alone. For its total, add --only {subtype}.")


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
