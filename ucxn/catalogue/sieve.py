"""The words that a sentence must have for some rule to match it. They can be looked for before it is parsed."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ucxn.catalogue.rules import Rule
from ucxn.corpus.arrays import Mask
from ucxn.corpus.batch import ROOT_FORM
from ucxn.corpus.columns import Column, Value
from ucxn.corpus.inventory import read_table
from ucxn.grew.constraints import Among, Constraint, Either, Matching, Query
from ucxn.grew.operands import EdgeFeature, Feature
from ucxn.grew.regexes import Regex

LONG_LIST = 12  # words; beside a short list, one of more rules out little


class Need(NamedTuple):
    """Some word has one of the forms, in any case, or a form that one of the expressions matches."""

    forms: frozenset[Value]
    expressions: frozenset[Regex] = frozenset()

    def met_by(self, forms: Column) -> Mask:
        met = forms.map(_folded).among(self.forms)
        for expression in self.expressions:
            met = met | expression.matches(forms)
        return met

    def spelt(self) -> str:
        return "|".join(sorted([*map(str, self.forms), *(repr(expression.key) for expression in self.expressions)]))


def _folded(form: Value) -> Value:
    return form and form.casefold()


class Sieve:
    def __init__(self, rules: Sequence[Rule], language: str | None) -> None:
        self._spellings = _spellings(language)
        needs = {rule: self._best(set(self._needs(rule.query))) for rule in rules}
        self.open_rules = [rule for rule, own in needs.items() if not own]  # any sentence may match them
        distinct = set(needs.values())
        self._ways = [own for own in distinct if not any(other < own for other in distinct)]

    def signature(self) -> str:
        """It stays the same while changes to the rules leave the same sentences possible."""
        spelt = sorted(sorted(need.spelt() for need in way) for way in self._ways)
        return hashlib.sha256(repr(spelt).encode()).hexdigest()[:8]

    def passes(self, sentences: Sequence[Sequence[str]]) -> Mask:
        """For sentences as lists of forms. Like the matcher, it sees node 0."""
        forms = Column.of(form for sentence in sentences for form in (ROOT_FORM, *sentence))
        owners = np.arange(len(sentences)).repeat([len(sentence) + 1 for sentence in sentences])
        has = cache(lambda need: np.bincount(owners[need.met_by(forms)], minlength=len(sentences)) > 0)
        passed = np.zeros(len(sentences), bool)
        for way in self._ways:
            passed |= np.all([has(need) for need in way], axis=0)
        return passed

    @staticmethod
    def _best(needs: set[Need]) -> frozenset[Need]:
        return frozenset([need for need in needs if len(need.forms) <= LONG_LIST] or needs)

    def _needs(self, query: Query) -> Iterator[Need]:
        yield from self._of_all(query.constraints)
        for block in query.filters:
            if block.wanted:
                yield from self._needs(block.query)

    def _of_all(self, constraints: Iterable[Constraint]) -> Iterator[Need]:
        return filter(None, map(self._need, constraints))

    def _need(self, constraint: Constraint) -> Need | None:
        if isinstance(constraint, Either):
            ways = [next(self._of_all(parts), None) for parts in constraint.alternatives]
            needs = [need for need in ways if need]
            forms, expressions = (frozenset[object]().union(*(need[part] for need in needs)) for part in (0, 1))
            return Need(forms, expressions) if len(needs) == len(ways) else None  # type: ignore[arg-type]
        if not isinstance(constraint, Among | Matching) or constraint.negated:
            return None
        operand = constraint.operand
        feature = operand.name if isinstance(operand, Feature) and not isinstance(operand, EdgeFeature) else None
        if isinstance(constraint, Matching):
            return Need(frozenset(), frozenset([constraint.regex])) if feature == "form" else None
        values = set(map(_folded, constraint.values))
        if feature == "form" and None not in values:
            return Need(frozenset(values))
        if feature == "lemma" and values <= self._spellings.keys():
            return Need(frozenset(form for lemma in values for form in self._spellings[lemma]))
        return None


@cache
def _spellings(language: str | None) -> dict[Value, list[str]]:
    """The lemmas whose forms are all known. Any other may inflect, so the text cannot tell whether it is there."""
    rows = (row for row in read_table("spellings.tsv") if row["language"] == language)
    return {row["lemma"]: [row["lemma"], *row["other_spellings"].split()] for row in rows}
