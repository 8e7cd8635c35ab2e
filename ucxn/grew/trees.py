"""Questions about whole subtrees: dominance, sizes and shapes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints, Mask, Ranges, starts_of_runs
from ucxn.corpus.batch import EMPTY
from ucxn.corpus.columns import Value
from ucxn.grew.graph import Graph

PUNCTUATION: frozenset[Value] = frozenset(["punct"])
OUTSIDE_CONSTITUENT: frozenset[Value] = frozenset(
    ["conj", "appos", "parataxis", "discourse", "vocative", "orphan", "list", "reparandum"]
)
SHAPES = ("projective", "cyclic", "forest", "tree")


def reachable(graph: Graph, nodes: Ints, upward: bool) -> Ranges:
    """For each node, those that zero or more edges lead to or, if upward, come from."""
    starts, rows = np.unique(nodes, return_inverse=True)
    pairs = _paths(graph, starts, upward)
    counts = np.bincount(pairs >> 32, minlength=len(starts))
    return Ranges(counts.cumsum() - counts, counts, pairs & 0xFFFFFFFF).take(rows)


def dominates(graph: Graph, upper: Ints, lower: Ints) -> Mask:
    starts, rows = np.unique(lower, return_inverse=True)
    pairs, wanted = _paths(graph, starts, upward=True), (rows << 32) | upper
    return _are_in(pairs, wanted)


def _are_in(ordered: Ints, wanted: Ints) -> Mask:
    found: Mask = ordered.take(ordered.searchsorted(wanted), mode="clip") == wanted
    return found


def _paths(graph: Graph, starts: Ints, upward: bool) -> Ints:
    """Each pair of a row of `starts` and a node that it reaches, packed into one integer, in order."""
    rows, nodes = np.arange(len(starts)), starts
    found = [(rows << 32) | nodes]
    while len(nodes):
        steps, edges = (graph.edges_into if upward else graph.edges_from).take(nodes).expand()
        pairs = (rows.take(steps) << 32) | (graph.edges.sources if upward else graph.edges.targets).take(edges)
        if graph.enhanced:  # only a tree is sure to reach each node once
            found = [np.sort(np.concatenate(found))]
            pairs.sort()
            pairs = pairs[starts_of_runs([pairs]) & ~_are_in(found[0], pairs)]
        found.append(pairs)
        rows, nodes = pairs >> 32, pairs & 0xFFFFFFFF
    return np.sort(np.concatenate(found))


class _Level(NamedTuple):
    """The nodes at one depth below each of some tops."""

    rows: Ints  # which top
    nodes: Ints
    branches: Ints  # the top's own dependent that leads there, or -1 for the top
    counted: Mask  # whether no punct edge leads there


def _levels(graph: Graph, tops: Ints) -> Iterator[_Level]:
    level = _Level(np.arange(len(tops)), tops, np.full(len(tops), -1), np.ones(len(tops), bool))
    while len(level.nodes):
        yield level
        parents, nodes = graph.dependents.take(level.nodes).expand()
        branches = level.branches.take(parents)
        counted = level.counted.take(parents) & ~graph.edge_feature("1", nodes).among(PUNCTUATION)
        level = _Level(level.rows.take(parents), nodes, np.where(branches < 0, nodes, branches), counted)


def subtree_measure(graph: Graph, function: str, nodes: Ints) -> Ints:
    """proj_size, cont_proj_size, constituent_size or height."""
    tops, back = np.unique(nodes, return_inverse=True)
    sizes = np.zeros(len(tops), np.intp)
    members = []
    for depth, level in enumerate(_levels(graph, tops)):
        counted = level.counted
        if function == "height":
            sizes[level.rows[counted]] = depth + 1
        elif function == "cont_proj_size":
            kept = ~graph.edge_feature("1", level.branches).among(PUNCTUATION) if depth else counted
            members.append(((level.rows << 33) | (level.nodes << 1) | counted)[kept])
        else:
            if function == "constituent_size" and depth:
                counted = counted & ~graph.edge_feature("1", level.branches).among(OUTSIDE_CONSTITUENT)
            np.add.at(sizes, level.rows[counted], 1)
    if members:
        packed = np.sort(np.concatenate(members))
        places = packed >> 1
        stretches = starts_of_runs([places - np.arange(len(places))]).cumsum()
        own = stretches.take(places.searchsorted((np.arange(len(tops)) << 32) | tops))
        sizes = np.bincount(stretches, packed & 1).astype(np.intp).take(own)
    return sizes.take(back)


def has_shape(graph: Graph, shape: str) -> Mask:
    """Which sentences have one of the SHAPES. The reader has refused cycles already."""
    batch = graph.batch
    holds = np.full(batch.sentence_count, shape != "cyclic")
    if shape == "tree":
        holds[batch.sentences[batch.ids == EMPTY]] = False
    elif shape == "projective":
        # No two edges cross just if every subtree is an unbroken stretch of words.
        sizes, first, last = np.ones(batch.size, np.intp), batch.ids.copy(), batch.ids.copy()
        for level in list(_levels(graph, batch.roots))[:0:-1]:
            for values, combine in ((sizes, np.add), (first, np.minimum), (last, np.maximum)):
                combine.at(values, batch.heads.take(level.nodes), values.take(level.nodes))
        holds[batch.sentences[last - first + 1 != sizes]] = False
    return holds
