"""What fills a slot: lemmas by their attraction to it, and relations by their side of the head."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from ucxn.catalogue.rules import ANCHOR
from ucxn.corpus.arrays import Ints
from ucxn.corpus.batch import Batch
from ucxn.corpus.columns import Column
from ucxn.corpus.skipping import Skipping
from ucxn.corpus.sources import Source
from ucxn.corpus.treebanks import language_name
from ucxn.errors import UcxnError, did_you_mean
from ucxn.grew.graph import Graph
from ucxn.layer.labels import narrowed, without_unit
from ucxn.layer.present import Present
from ucxn.verbs.census import Census
from ucxn.verbs.extents import blanked, warn_of_blanked
from ucxn.verbs.hits import count_values
from ucxn.verbs.tables import Cell, Table

BEFORE, AFTER = "before", "after"
SIDES = BEFORE, AFTER, "root"
LEMMA_COLUMNS = ("language", "lemma", "in_slot", "in_corpus", "expected", "fisher", "log_likelihood")
RELATION_COLUMNS = ("language", "relation", "in_slot", "before", "after", "share_before")

Counts = Counter[tuple[str | None, ...]]


class Fillers(NamedTuple):
    lemmas: Table
    relations: Table
    signature: str

    def table(self, by: str, limit: int | None) -> Table:
        """Up to `limit` rows for each language."""
        if by not in ("lemma", "relation"):
            raise UcxnError(f"fillers are counted by lemma or relation, not by {by}")
        columns, rows, _ = self.lemmas if by == "lemma" else self.relations
        kept = (row for _, own in groupby(rows, key=lambda row: row[0]) for row in islice(own, limit))
        return Table([*columns, "signature"], [[*row, self.signature] for row in kept])


@dataclass
class _Tally:
    slot: Counts = field(default_factory=Counter)  # by lemma, relation and side
    lemmas: Counts = field(default_factory=Counter)
    relations: Counts = field(default_factory=Counter)  # by relation and side
    roles: Counter[str] = field(default_factory=Counter)
    blanked: Counter[str] = field(default_factory=Counter)  # by file

    def update(self, other: "_Tally") -> None:
        for counter in fields(self):
            getattr(self, counter.name).update(getattr(other, counter.name))


def split_slot(slot: str, only: str | Iterable[str]) -> tuple[list[str], str]:
    """The names to look for, and the role. --only may narrow the slot's name to some of its subtypes."""
    name, _, role = slot.rpartition(".")
    if not name or not role or "/" in slot:
        raise UcxnError(f"a slot is NAME.ROLE, as in CausedMotion.V or Existential.anchor, not {slot}")
    return narrowed(name, only), role


def fillers(census: Census, role: str) -> Fillers:
    """A word counts once, however many constructs it is in. Each language is compared with its own text."""

    def job(source: Source, graph: Graph, present: Present) -> _Tally:
        batch, elements = graph.batch, [pair for construct in present.constructs() for pair in construct.elements]
        if Skipping.of(batch).filters.defined().any():
            raise UcxnError("it was parsed with --only, so its lemmas are no fair sample of the text", source.name)
        filling = np.array([node for node, own in elements if without_unit(own) == role], np.intp)
        nodes = np.unique(present.anchors if role in ("anchor", ANCHOR) else filling)
        is_blank = blanked(batch)
        counts = (batch.ids > 0) & ~is_blank.take(batch.sentences)
        lemma, *place = _features(batch, np.flatnonzero(counts))
        in_slot = _features(batch, nodes[counts.take(nodes)])
        slot, lemmas, relations = (Counter(count_values(columns)) for columns in (in_slot, [lemma], place))
        roles = Counter(without_unit(own) for node, own in elements if counts[node])
        return _Tally(slot, lemmas, relations, roles, Counter([source.name] * bool(is_blank.any())))

    tallies: dict[Source, _Tally] = defaultdict(_Tally)
    languages: dict[str, _Tally] = defaultdict(_Tally)

    def pool(source: Source) -> None:
        languages[language_name(census.language(source) or "unknown")].update(tallies.pop(source))

    # A file without a layer was never searched, so the slot is not compared with its words.
    for source, chunk, tally in census.map(job):
        tallies[source].update(tally)
        if chunk.is_last and (census.finder or census.names[source]):
            pool(source)
    for source, names in census.layers().items():
        if names and source in tallies:
            pool(source)
    left_out = {name for tally in languages.values() for name in tally.blanked}
    warn_of_blanked((source for source in census.sources if source.name in left_out), "Those sentences are left out.")
    roles = {role for tally in languages.values() for role in tally.roles}
    found = {language: tally for language, tally in sorted(languages.items()) if tally.slot}
    if roles and not found:
        raise UcxnError(
            f"no construct has the role {role}, only {', '.join(sorted(roles))}.{did_you_mean(role, roles)}"
        )
    lemmas = [[language, *row] for language, tally in found.items() for row in _lemma_rows(tally)]
    relations = [[language, *row] for language, tally in found.items() for row in _relation_rows(tally)]
    return Fillers(
        Table([*LEMMA_COLUMNS, "relation", "before", "after"], lemmas),
        Table([*RELATION_COLUMNS, "others_before", "others_after", "others_share_before"], relations),
        census.signature(f"fillers of {role}"),
    )


def _features(batch: Batch, nodes: Ints) -> list[Column]:
    heads = batch.heads.take(nodes)
    sides = Column.of(SIDES).take(np.where(batch.ids.take(heads) == 0, 2, (heads < nodes).astype(np.intp)))
    return [batch.column("LEMMA", nodes).otherwise(batch.column("FORM", nodes)), batch.column("DEPREL", nodes), sides]


def association(in_slot: Ints, in_corpus: Ints, words: int) -> tuple[list[float], ...]:
    """Expected counts, -log10 p of Fisher's one-sided test, and G². Both are negative where the slot repels."""
    from scipy.stats import hypergeom, power_divergence

    slot = in_slot.sum()
    observed = np.array([in_slot, slot - in_slot, in_corpus - in_slot, words - slot - in_corpus + in_slot], float)
    expected = np.array(
        [row * column for row in (slot, words - slot) for column in (in_corpus, words - in_corpus)], float
    )
    expected /= words
    is_attracted = observed[0] >= expected[0]
    # In logarithms, where scipy.stats.fisher_exact would round a strong attraction to p = 0.
    log_p = np.empty(len(in_slot))
    log_p[is_attracted] = -hypergeom.logsf(in_slot[is_attracted] - 1, words, slot, in_corpus[is_attracted])
    log_p[~is_attracted] = hypergeom.logcdf(in_slot[~is_attracted], words, slot, in_corpus[~is_attracted])
    is_empty = expected == 0
    g2 = power_divergence(observed + is_empty, expected + is_empty, lambda_="log-likelihood").statistic
    return expected[0].tolist(), (log_p / np.log(10)).tolist(), np.where(is_attracted, g2, -g2).tolist()


def _lemma_rows(tally: _Tally) -> list[list[Cell]]:
    relations: dict[str | None, Counter[str | None]] = defaultdict(Counter)
    sides: Counts = Counter()
    for (lemma, relation, side), count in sorted(tally.slot.items()):
        relations[lemma][relation] += count
        sides[lemma, side] += count
    pairs = [(own.total(), tally.lemmas[lemma,]) for lemma, own in relations.items()]
    in_slot, in_corpus = np.array(pairs, np.intp).T
    scores = association(in_slot, in_corpus, tally.lemmas.total())
    ranked = sorted(zip(relations, pairs, *scores, strict=True), key=lambda row: (-row[3], -row[1][0]))
    return [
        [lemma, *pair, *numbers, relations[lemma].most_common(1)[0][0], sides[lemma, BEFORE], sides[lemma, AFTER]]
        for lemma, pair, *numbers in ranked
    ]


def _relation_rows(tally: _Tally) -> list[list[Cell]]:
    slot: Counts = Counter()
    totals = Counter[str | None]()
    for (_, relation, side), count in sorted(tally.slot.items()):
        slot[relation, side] += count
        totals[relation] += count

    def sides(counts: Counts, relation: str | None) -> list[Cell]:
        before, after = counts[relation, BEFORE], counts[relation, AFTER]
        return [before, after, before / (before + after) if before + after else None]

    others = tally.relations - slot
    return [[relation, n, *sides(slot, relation), *sides(others, relation)] for relation, n in totals.most_common()]
