"""Which nodes or edges of a whole graph pass a constraint on one variable, and roughly how many."""

from collections.abc import Callable

import numpy as np

from ucxn.corpus.arrays import ALL, Ints, group, starts_of_runs
from ucxn.corpus.columns import Column
from ucxn.grew.constraints import Constraint, Either, ValueTest
from ucxn.grew.graph import COLUMN_FEATURES, Graph
from ucxn.grew.operands import SENTENCE, EdgeFeature, Feature

Shares = Callable[[Constraint], float]

SCANS_BEFORE_INDEXING = 4  # an index costs about this many scans of its column
WORTH_SAMPLING = 40_000  # nodes; in a smaller graph no plan is slow enough to repay it
SAMPLE = 2000


def candidates(graph: Graph, test: Constraint) -> Ints:
    """In order."""
    if isinstance(test, ValueTest) and isinstance(feature := test.operand, Feature):
        return graph.remember(test.key, lambda: _by_value(graph, test, feature))
    if isinstance(test, Either) and all(test.alternatives):
        rarest = (min(parts, key=lambda part: part.share) for parts in test.alternatives)
        return graph.remember(test, lambda: _passing(graph, test, _union([candidates(graph, c) for c in rarest])))
    return graph.remember(test, lambda: _passing(graph, test, np.arange(_domain_size(graph, test))))


def shares(graph: Graph) -> Shares:
    """For the planner: the share of rows that pass a constraint, measured on a sample where that is worth it."""

    def measured(test: Constraint) -> float:
        is_simple = all(isinstance(operand, Feature) and not operand.is_numeric for operand in test.operands)
        if not (isinstance(test, ValueTest | Either) and is_simple):
            return test.share
        return graph.remember(("share", test.key if isinstance(test, ValueTest) else test), lambda: sampled(test))

    def sampled(test: Constraint) -> float:
        size = _domain_size(graph, test)
        sample = graph.remember(("sample", size), lambda: np.linspace(0, size - 1, SAMPLE).astype(np.intp))
        return (len(_passing(graph, test, sample)) + test.share) / (SAMPLE + 1)  # the guess breaks ties

    return measured if graph.batch.size >= WORTH_SAMPLING else guessed_share


def guessed_share(constraint: Constraint) -> float:
    return constraint.share


def sentences_of(graph: Graph, nodes_or_edges: Ints) -> Ints:
    return graph.batch.sentences.take(graph.edges.targets.take(nodes_or_edges) if graph.enhanced else nodes_or_edges)


def _domain_size(graph: Graph, test: Constraint) -> int:
    of_edges = any(isinstance(operand, EdgeFeature) for operand in test.operands)
    return len(graph.edges.targets) if of_edges else graph.batch.size


def _passing(graph: Graph, test: Constraint, rows: Ints) -> Ints:
    return rows[test.holds(graph, {test.variables[0]: rows, SENTENCE: sentences_of(graph, rows)})]


def _union(parts: list[Ints]) -> Ints:
    rows = np.sort(np.concatenate(parts))
    return rows[starts_of_runs([rows])]


def _by_value(graph: Graph, test: ValueTest, feature: Feature) -> Ints:
    is_column = feature.name in COLUMN_FEATURES and not isinstance(feature, EdgeFeature)
    scans: list[object] = graph.remember(("scans", is_column or feature.key), list)
    scans.append(test)
    if len(scans) > SCANS_BEFORE_INDEXING:
        # One index of the types of words serves forms, lemmas and tags.
        values, keys = graph.batch.by_type(COLUMN_FEATURES[feature.name]) if is_column else _by_code(graph, feature)
        index = graph.remember(("index", id(keys)), lambda: group(keys, len(values.codes)))
        return np.sort(index.take(test.test(values).nonzero()[0]).members())
    if is_column and not test.negated and (edges := test.edges()):
        rows = graph.batch.narrow(COLUMN_FEATURES[feature.name], *edges)
        if not isinstance(rows, slice):
            return rows[test.test(feature.at(graph, rows))]
    return test.test(feature.at(graph, ALL)).nonzero()[0]


def _by_code(graph: Graph, feature: Feature) -> tuple[Column, Ints]:
    vocabulary, codes = graph.remember(feature.key, lambda: feature.at(graph, ALL))
    return Column(vocabulary, np.arange(len(vocabulary.values))), codes
