"""Grew merges the clauses on one node before it matches, and refuses those that do not merge."""

from collections.abc import Sequence
from itertools import product

from ucxn.errors import UcxnError
from ucxn.grew.syntax import ABSENT, PRESENT, Clause, NodeClause, Ref, RefTest, Test

MAX_ALTERNATIVES = 256


def contradiction(clauses: Sequence[Clause], is_pattern: bool) -> UcxnError | None:
    """The error for the first node that nothing could satisfy. Raises if tests cannot be merged at all."""
    merged: dict[str, list[dict[str, Test]]] = {}
    for clause in clauses:
        if isinstance(clause, NodeClause):
            node, brackets = clause.node, clause.brackets
        elif is_pattern and isinstance(clause, RefTest) and _is_plain_value(clause.test):
            node, brackets = clause.owner, ((clause.test,),)
        else:
            continue
        alternatives = [_merge(node, *pair) for pair in product(merged.get(node, [{}]), brackets)]
        merged[node] = [tests for tests in alternatives if tests is not None][:MAX_ALTERNATIVES]
        if not merged[node]:
            return clause.place.error(
                f"this contradicts an earlier clause on {node}, so no word can match. "
                f"All clauses must hold; for alternatives write {node} [f=a|b]."
            )
    return None


def _is_plain_value(test: Test) -> bool:
    return isinstance(test.value, frozenset) and test.value not in (ABSENT, PRESENT) and not test.otherwise


def _merge(node: str, known: dict[str, Test], bracket: Sequence[Test]) -> dict[str, Test] | None:
    merged = dict(known)
    for test in bracket:
        other = known.get(test.feature)
        if isinstance(test.value, Ref):
            continue
        if other is None or test.value == other.value == ABSENT:
            merged[test.feature] = test
        elif ABSENT in (test.value, other.value):
            return None
        elif (
            isinstance(test.value, frozenset)
            and isinstance(other.value, frozenset)
            and not (test.otherwise or other.otherwise)
        ):
            if test.negated and other.negated:
                values = test.value | other.value
            elif test.negated or other.negated:
                values = other.value - test.value if test.negated else test.value - other.value
            else:
                values = test.value & other.value
            if not values and not (test.negated and other.negated):
                return None
            merged[test.feature] = test._replace(value=values, negated=test.negated and other.negated)
        else:
            raise test.place.error(
                f"Grew cannot merge a regular expression or a / test with another test of {node}.{test.feature}. "
                f'Move one of them into a with block, or write it as {node}.{test.feature} = re"...".'
            )
    return merged
