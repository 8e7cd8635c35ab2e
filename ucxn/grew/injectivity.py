"""Different names take different nodes."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from ucxn.grew.constraints import Among, Apart, Constraint, End, Offset, Query
from ucxn.grew.operands import Feature


def injectivity(query: Query, outer_nodes: Sequence[str], facts: Sequence[Constraint]) -> Iterator[Apart]:
    """The pairs to check. Leaving out those that must differ anyway lets the matcher drop a node early."""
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
    return first.operand.key == second.operand.key and first.values.isdisjoint(second.values)


def transitive(pairs: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """Warshall's algorithm."""
    reached: dict[str, set[str]] = {}
    for start, end in pairs:
        reached.setdefault(start, set()).add(end)
    for middle, further in reached.items():
        for ends in reached.values():
            if middle in ends:
                ends.update(further)
    return {(start, end) for start, ends in reached.items() for end in ends}
