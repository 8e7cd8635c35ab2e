"""The order in which a query's variables are bound and its constraints are checked."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from ucxn.grew.constraints import Among, Apart, Compare, Constraint, Dominates, End, Filter, Misuse, Offset, Query
from ucxn.grew.operands import SENTENCE, Feature
from ucxn.grew.steps import (
    ORIGIN,
    WORTH_MERGING,
    AlongPaths,
    Check,
    Exists,
    Expansion,
    InSentence,
    Keep,
    Step,
    ToEdges,
    ToEnd,
    ToRows,
)

# Guesses at how many candidates a step gives for each row.
DEPENDENTS, ANCESTORS, DESCENDANTS, WORDS = 3.0, 4.0, 8.0, 25.0


def seeds(query: Query) -> list[Constraint]:
    """The constraints that could give a variable its first candidates, the most promising first."""
    variables = {*query.nodes, *query.edges}
    usable = [c for c in query.constraints if len(c.variables) == 1 and c.variables[0] in variables]
    return sorted((c for c in usable if not isinstance(c, Misuse)), key=lambda constraint: constraint.share)


def plan(query: Query, start: Constraint | None, reported: frozenset[str], merge_repeats: bool) -> list[Step]:
    """Steps from the candidates of `start`, or from bare sentences, to the matches.

    Only the `reported` variables are kept. With `merge_repeats`, parallel edges never repeat a match.
    """
    bound = {SENTENCE, *(start.variables if start else ())}
    steps = _order(query, bound, start, outer_nodes=(), facts=())
    # Once all that is reported is bound, the rest only has to succeed once.
    last = max((number for number, step in enumerate(steps) if step.binds in reported), default=-1)
    rest = next((number for number in range(last + 1, len(steps)) if isinstance(steps[number], Expansion)), None)
    if rest is not None:
        tail = steps[rest:]
        needs = frozenset(_needed(tail, frozenset())[0])
        steps[rest:] = [Exists(needs, lambda: _with_drops(tail, {*needs, ORIGIN}, frozenset([ORIGIN])), True)]
    return _with_drops(steps, bound, reported, merge_repeats)


def plan_filter(block: Filter, outer_nodes: Sequence[str], facts: Sequence[Constraint]) -> Exists:
    """`facts` hold of the outer nodes already."""
    query = block.query
    apart = list(_injectivity(query, outer_nodes, facts))
    inner_filters = (constraint for inner in query.filters for constraint in inner.query.constraints)
    used = {
        variable for constraint in (*query.constraints, *apart, *inner_filters) for variable in constraint.variables
    }
    needs = frozenset(used.difference(query.variables, *(inner.query.variables for inner in query.filters)))

    def steps() -> list[Step]:
        bound = {SENTENCE, ORIGIN, *needs}
        return _with_drops(_order(query, bound, None, outer_nodes, facts, apart), bound, frozenset([ORIGIN]))

    return Exists(needs, steps, block.wanted)


def plan_witnesses(query: Query, given: set[str], outer_nodes: Sequence[str]) -> list[Step]:
    """Steps that keep a filter's own variables, to show what satisfied it."""
    return _order(query, given, None, outer_nodes, facts=())


def _order(
    query: Query,
    given: set[str],
    start: Constraint | None,
    outer_nodes: Sequence[str],
    facts: Sequence[Constraint],
    apart: Sequence[Constraint] | None = None,
) -> list[Step]:
    bound = set(given)
    apart = list(_injectivity(query, outer_nodes, facts)) if apart is None else apart
    waiting = [c for c in (*query.constraints, *apart) if c is not start and not isinstance(c, Misuse)]
    waiting.sort(key=lambda constraint: (constraint.is_costly, constraint.share))
    filters = [
        plan_filter(block, (*outer_nodes, *query.nodes), (*facts, *query.constraints)) for block in query.filters
    ]
    steps: list[Step] = []
    while True:
        steps += [Check(constraint) for constraint in waiting if bound.issuperset(constraint.variables)]
        waiting = [constraint for constraint in waiting if not bound.issuperset(constraint.variables)]
        unbound = [variable for variable in query.variables if variable not in bound]
        if not unbound:
            break
        options = (option for variable in unbound for option in _ways_to_bind(variable, query, waiting, bound))
        _, step, used = min(options, key=lambda option: option[0])
        if isinstance(step, InSentence):  # filters cost more than edges, but less than a loose node
            steps += [check for check in filters if bound >= check.needs]
            filters = [check for check in filters if not bound >= check.needs]
        steps.append(step)
        bound.add(str(step.binds))
        waiting = [constraint for constraint in waiting if constraint not in used]
    return [*steps, *(Check(c) for c in query.constraints if isinstance(c, Misuse)), *filters]


def _ways_to_bind(
    variable: str, query: Query, waiting: list[Constraint], bound: set[str]
) -> Iterator[tuple[float, Step, Sequence[Constraint]]]:
    """Each possible step, with the rows that it is expected to leave of each, and the constraints that it settles."""
    ready = [c for c in waiting if variable in c.variables and bound.union([variable]).issuperset(c.variables)]
    own = [constraint for constraint in ready if constraint.variables == (variable,)]
    links = [constraint for constraint in ready if len(set(constraint.variables)) > 1]
    # Bind what is sure to be selective soon, but never at the price of a much wider step.
    share = max(math.prod(constraint.share for constraint in own), 0.2)
    if variable in query.rows:
        join = next((c for c in links if isinstance(c, Compare) and c.sign == "="), None)
        yield 2.0 if join else math.inf, ToRows(variable, query.rows[variable], join), [join] if join else []
        return
    for link in links:
        if isinstance(link, End):
            # An edge's end comes first, so that an unnamed edge is dropped before the next expansion.
            yield (
                (share / 10, ToEnd(link), [link])
                if variable == link.node
                else (DEPENDENTS * share, ToEdges(link), [link])
            )
        elif isinstance(link, Dominates):
            yield (
                (ANCESTORS if variable == link.variables[0] else DESCENDANTS) * share,
                AlongPaths(link, variable),
                [link],
            )
    if variable in query.nodes:
        offsets = [link for link in links if isinstance(link, Offset)]
        width = min([WORDS / (1 + len(offsets)), *(offset.most - offset.least + 1 for offset in offsets)])
        seed = next((c for c in own if not isinstance(c, Misuse) and c.share < 0.5), None)
        yield width * share, InSentence(variable, offsets, seed), offsets


def _needed(steps: Sequence[Step], reported: frozenset[str]) -> list[set[str]]:
    """The variables that are needed before each step, and after the last."""
    needed = [{SENTENCE, *reported}]
    for step in reversed(steps):
        needed.append((needed[-1] - {step.binds}) | step.needs)
    return needed[::-1]


def _with_drops(steps: Sequence[Step], given: set[str], reported: frozenset[str], merge: bool = False) -> list[Step]:
    """The steps, with variables dropped before each expansion and at the end."""
    result: list[Step] = []
    held = {SENTENCE, *given}
    for step, needed in zip([*steps, None], _needed(steps, reported), strict=True):
        if held - needed and (isinstance(step, Expansion) or (step is None and ORIGIN not in reported)):
            result.append(Keep(frozenset(held & needed), 0 if merge else WORTH_MERGING if step else None))
            held &= needed
        if step:
            result.append(step)
            held |= {step.binds} if step.binds else set()
    return result


def _injectivity(query: Query, outer_nodes: Sequence[str], facts: Sequence[Constraint]) -> Iterator[Apart]:
    """Different names take different nodes. Where that follows anyway, a node can be dropped early."""
    own, outer = ([node for node in nodes if not node.endswith("$")] for nodes in (query.nodes, outer_nodes))
    pairs = [*combinations(own, 2), *product(own, outer)]
    if not pairs:
        return
    before: set[tuple[str, str]] = set()
    above: set[tuple[str, str]] = set()
    values: dict[str, list[Among]] = {node: [] for node in (*own, *outer)}
    for fact in (*facts, *query.constraints):
        if isinstance(fact, Offset) and (fact.least > 0 or fact.most < 0):
            first, second = fact.variables
            before.add((first, second) if fact.least > 0 else (second, first))
        elif isinstance(fact, End) and fact.edge in values:  # so this is a tree
            above.add((fact.node, fact.edge))
        elif isinstance(fact, Among) and isinstance(fact.operand, Feature) and not fact.negated:
            values.get(fact.variables[0], []).append(fact)
    ordered = transitive(before) | transitive(above)
    for first, second in pairs:
        is_ordered = (first, second) in ordered or (second, first) in ordered
        if not is_ordered and not any(_exclude_each_other(*tests) for tests in product(values[first], values[second])):
            yield Apart(first, second)


def _exclude_each_other(first: Among, second: Among) -> bool:
    same_feature = type(first.operand) is type(second.operand) and first.operand.name == second.operand.name
    return same_feature and first.values.isdisjoint(second.values)


def transitive(pairs: set[tuple[str, str]]) -> set[tuple[str, str]]:
    while new := {(a, d) for a, b in pairs for c, d in pairs if b == c} - pairs:
        pairs = pairs | new
    return pairs
