"""Slips that Grew allows, but that make a pattern silently match nothing, or the wrong thing."""

from collections.abc import Iterator, Sequence

from ucxn.catalogue.lint.doubts import Slip
from ucxn.catalogue.lint.structure import anchor_slips, lexicon_slips, structure_slips
from ucxn.catalogue.lint.values import value_slips
from ucxn.catalogue.rules import FROM_THE_CORPUS, Rule
from ucxn.grew.constraints import Query
from ucxn.layer.labels import NAME_SYNTAX, ROLE_SYNTAX


def query_slips(query: Query, enhanced: bool) -> Iterator[Slip]:
    yield from value_slips(query, enhanced)
    yield from structure_slips(query)


def rule_slips(rules: Sequence[Rule]) -> Iterator[Slip]:
    for rule in rules:
        yield from query_slips(rule.query, rule.scope.enhanced)
        yield from lexicon_slips(rule)
        yield from _naming_slips(rule)
    yield from anchor_slips(rules)


def _naming_slips(rule: Rule) -> Iterator[Slip]:
    for name in rule.names:
        if not (NAME_SYNTAX.fullmatch(name.replace(FROM_THE_CORPUS, "X")) and name[0] == name[0].upper()):
            advice = "Use capitalised parts joined by hyphens, as in Interrogative-Polar-Direct."
            yield Slip(rule.label.place, f"{name!r} is not a well-formed construction name. {advice}")
    for _, template in rule.elements:
        for role in template.possible(rule.query.rows):
            if not (ROLE_SYNTAX.fullmatch(role.replace(FROM_THE_CORPUS, "X")) and role[0] == role[0].upper()):
                advice = "Use one capitalised word, as in Pivot, perhaps followed by @f, @p or a span such as @3-5."
                yield Slip(template.place, f"{role!r} is not a well-formed role. {advice}")
