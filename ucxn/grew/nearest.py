"""Why a query does not match one sentence: the binding that comes nearest, and what it fails.

The verdicts come from the matcher and its constraints. Only the choice of the binding to show is made here.
"""

import math
from difflib import SequenceMatcher
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ucxn.corpus.columns import Value
from ucxn.grew.candidates import guessed_share
from ucxn.grew.constraints import Among, Constraint, Filter, Misuse, Query
from ucxn.grew.graph import Graph
from ucxn.grew.matcher import Matcher
from ucxn.grew.operands import SENTENCE, EdgeFeature, Table
from ucxn.grew.places import Place
from ucxn.grew.planner import Planner
from ucxn.grew.steps import Search, take

BEAM = 300  # bindings kept after each variable
CANDIDATES = 30_000  # bindings tried for each variable, which narrows the beam in a long sentence


class Failure(NamedTuple):
    """A clause that is false, or a block that decides against the match."""

    cause: Constraint | Filter
    binding: Table  # one row; for a block, with the block's own nodes too
    clauses: tuple[Constraint, ...] = ()  # of a `with` block, those that are false


class Miss(NamedTuple):
    binding: Table  # one row
    failures: list[Failure]
    distance: float


def nearest_miss(query: Query, graph: Graph, place: Place) -> Miss | None:
    """None if the sentence has too few words to give each node one."""
    pattern_matches = next(Matcher(query._replace(filters=()), query.variables, place).slices(graph), None)
    if pattern_matches is None:
        table, costs = _closest_bindings(query, graph, {SENTENCE: np.zeros(1, np.intp)}, ())
        if not len(costs):
            return None
        table, costs = take(table, np.arange(len(costs))[: BEAM // 10]), costs[: BEAM // 10]
    else:
        table, costs = pattern_matches, np.zeros(len(pattern_matches[SENTENCE]))
    search = Search(graph, place)
    vetoes = [
        ~Planner(block.query, query.nodes).as_filter(block.wanted).holds(search, table) for block in query.filters
    ]
    costs = costs + sum(
        veto * (0.9 if block.wanted else 0.5) for block, veto in zip(query.filters, vetoes, strict=True)
    )
    row = int(costs.argmin())
    binding = take(table, np.array([row]))
    failures = [Failure(constraint, binding) for constraint in _false(query, graph, binding)]
    failures += [
        _veto(block, query, graph, binding) for block, veto in zip(query.filters, vetoes, strict=True) if veto[row]
    ]
    return Miss(binding, failures, float(costs[row]))


def _veto(block: Filter, outer: Query, graph: Graph, binding: Table) -> Failure:
    inner = block.query
    given = {variable: values for variable, values in binding.items() if variable not in inner.variables}
    if block.wanted:
        table, costs = _closest_bindings(inner, graph, given, outer.nodes)
        closest = take(table, np.zeros(1, np.intp)) if len(costs) else binding
        return Failure(block, closest, tuple(_false(inner, graph, closest)) if len(costs) else ())
    # A clause with * is a filter of its own. Here its edge is bound too, to be shown.
    edges = (edge for wildcard in inner.filters for edge in wildcard.query.edges)
    inner = Query(inner.nodes, (*inner.edges, *edges), inner.rows, tuple(inner.all_constraints()))
    steps = Planner(inner, outer.nodes).steps(set(given), guessed_share)
    return Failure(block, take(next(Search(graph, block.place).run(steps, given)), np.zeros(1, np.intp)))


def _false(query: Query, graph: Graph, binding: Table) -> list[Constraint]:
    """One constraint for each false clause."""
    false = [c for c in query.constraints if not isinstance(c, Misuse) and not c.holds(graph, binding)[0]]
    first = {constraint.place: constraint for constraint in reversed(false)}
    return sorted(first.values(), key=lambda constraint: constraint.place.start)


def _closest_bindings(
    query: Query, graph: Graph, table: Table, outer_nodes: tuple[str, ...]
) -> tuple[Table, NDArray[np.float64]]:
    """A beam search for bindings that break few constraints, the best first, with their costs."""
    waiting = [constraint for constraint in query.constraints if not isinstance(constraint, Misuse)]
    distinct = [node for node in (*outer_nodes, *query.nodes) if not node.endswith("$")]
    costs = np.zeros(1)
    for variable in [None, *_binding_order(query, set(table))]:
        if variable:
            domain = query.rows.get(variable)
            if domain is None:
                domain = (
                    np.arange(graph.batch.size) if variable in query.nodes else (graph.edges.sources >= 0).nonzero()[0]
                )
            rows = np.arange(len(costs)).repeat(len(domain))
            table, costs = take(table, rows) | {variable: np.tile(domain, len(costs))}, costs.take(rows)
            if variable in query.nodes:
                costs += 0.3 * (table[variable] == 0)  # node 0 is seldom what the author meant
            for other in distinct if variable in distinct else ():
                if other != variable and other in table:
                    costs[table[other] == table[variable]] = math.inf
        for constraint in [c for c in waiting if table.keys() >= set(c.variables)]:
            waiting.remove(constraint)
            # A rare word is the best sign of what the author had in mind, so missing one costs a little more.
            cost = 1 - math.log(max(constraint.share, 1e-4)) / 10
            costs += ~constraint.holds(graph, table) * (cost - _likeness(constraint, graph, table) / 20)
        best = costs.argsort(kind="stable")[: min(BEAM, CANDIDATES // graph.batch.size)]
        best = best[np.isfinite(costs.take(best))]
        table, costs = take(table, best), costs.take(best)
    return table, costs


def _likeness(constraint: Constraint, graph: Graph, table: Table) -> NDArray[np.float64] | float:
    """From 0 to 1, how much each row's relation looks like a wanted one: acl:relcl is near advcl:relcl."""
    if not (isinstance(constraint, Among) and isinstance(constraint.operand, EdgeFeature)) or constraint.negated:
        return 0.0
    return constraint.operand.column(graph, table).apply(partial(_similarity, constraint.values), float)


@lru_cache(4096)
def _similarity(wanted: frozenset[Value], value: Value) -> float:
    return max((SequenceMatcher(None, other or "", value or "").ratio() for other in wanted), default=0.0)


def _binding_order(query: Query, given: set[str]) -> list[str]:
    """The variable that settles the most telling constraints comes next, and lexicon rows come last."""
    order: list[str] = []

    def evidence(variable: str) -> float:
        bound = {*given, *order, variable}
        settled = (c for c in query.constraints if variable in c.variables and bound.issuperset(c.variables))
        return math.prod(constraint.share for constraint in settled)

    while rest := [variable for variable in (*query.nodes, *query.edges) if variable not in order]:
        order.append(min(rest, key=evidence))
    return order + list(query.rows)
