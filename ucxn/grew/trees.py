"""Questions about whole subtrees: dominance, sizes and shapes."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ucxn.corpus.arrays import Ints, Mask, Ranges, group, starts_of_runs
from ucxn.corpus.batch import EMPTY
from ucxn.corpus.columns import Value
from ucxn.grew.graph import Graph

PUNCTUATION: frozenset[Value] = frozenset(["punct"])
OUTSIDE_CONSTITUENT: frozenset[Value] = frozenset(
    ["conj", "appos", "parataxis", "discourse", "vocative", "orphan", "list", "reparandum"]
)
SHAPES = ("projective", "cyclic", "forest", "tree")
# Costs, in steps from one word up to its root.
COST_OF_A_WALK, COST_OF_GOING_DOWN, WORTH_INDEXING = 1500, 4, 1.0


class _Subtrees(NamedTuple):
    """The basic trees in depth-first order, in which each subtree is one range."""

    ranges: Ranges
    depths: Ints


def _subtrees(graph: Graph) -> _Subtrees:
    batch, dependents = graph.batch, graph.dependents
    tops = (batch.heads < 0).nonzero()[0]
    levels, nodes = [], tops
    while len(nodes):
        parents = nodes[dependents.counts.take(nodes) > 0]
        families = dependents.take(parents)
        nodes = families.members()
        levels.append((parents, families.counts, families.counts.cumsum() - families.counts, nodes))
    sizes, places, depths = np.ones(batch.size, np.intp), np.zeros(batch.size, np.intp), np.zeros(batch.size, np.intp)
    offsets = []
    for parents, _, firsts, nodes in reversed(levels[:-1]):
        before = np.concatenate([[0], sizes.take(nodes).cumsum()])
        sizes[parents] += np.diff(before.take(firsts), append=before[-1])
        offsets.append((before[:-1], before.take(firsts)))
    places[tops] = sizes.take(tops).cumsum() - sizes.take(tops)
    for depth, ((parents, counts, _, nodes), (before, first)) in enumerate(
        zip(levels, reversed(offsets), strict=False), 1
    ):
        places[nodes] = (places.take(parents) + 1 - first).repeat(counts) + before
        depths[nodes] = depth
    order = np.empty(batch.size, np.intp)
    order[places] = np.arange(batch.size)
    return _Subtrees(Ranges(places, sizes, order), depths)


def _indexed(graph: Graph, questions: int) -> _Subtrees | None:
    """Walking along edges answers a few questions more quickly than numbering all the subtrees does."""
    asked: list[int] = graph.remember("questions about subtrees", lambda: [0])
    asked[0] += questions + COST_OF_A_WALK
    return (
        graph.remember("subtrees", lambda: _subtrees(graph)) if asked[0] > graph.batch.size * WORTH_INDEXING else None
    )


def reachable(graph: Graph, nodes: Ints, upward: bool) -> Ranges:
    """For each node, those that zero or more edges lead to or, if upward, come from."""
    if graph.enhanced:
        starts, rows = np.unique(nodes, return_inverse=True)
        pairs = _paths(graph, starts, upward)
        counts = np.bincount(pairs >> 32, minlength=len(starts))
        return Ranges.end_to_end(counts, pairs & 0xFFFFFFFF).take(rows)
    if not upward and (subtrees := _indexed(graph, len(nodes) * COST_OF_GOING_DOWN)):
        return subtrees.ranges.take(nodes)
    # A node that comes in a run of rows is walked from once.
    is_new = starts_of_runs([nodes])
    members = nodes[is_new]
    levels = [(rows := np.arange(len(members)), members)]
    while len(members):
        if upward:
            members = graph.batch.heads.take(members)
            going_on = (members >= 0).nonzero()[0]
            members = members.take(going_on)
        else:
            going_on, members = graph.dependents.take(members).expand()
        levels.append((rows := rows.take(going_on), members))
    rows, members = map(np.concatenate, zip(*levels, strict=True))
    starts, counts, order = group(rows, len(levels[0][0]))
    return Ranges(starts, counts, members[order]).take(is_new.cumsum() - 1)


def dominates(graph: Graph, upper: Ints, lower: Ints) -> Mask:
    if graph.enhanced:
        starts, rows = np.unique(lower, return_inverse=True)
        return _are_in(_paths(graph, starts, upward=True), (rows << 32) | upper)
    if subtrees := _indexed(graph, len(lower)):
        places, sizes, _ = subtrees.ranges
        distances = places.take(lower) - places.take(upper)
        return np.asarray((distances >= 0) & (distances < sizes.take(upper)))
    found, rows = np.zeros(len(lower), bool), np.arange(len(lower))
    while len(rows):
        is_reached = lower == upper
        found[rows[is_reached]] = True
        lower = graph.batch.heads.take(lower)
        going_on = ((lower >= 0) & ~is_reached).nonzero()[0]
        rows, upper, lower = rows.take(going_on), upper.take(going_on), lower.take(going_on)
    return found


def _are_in(ordered: Ints, wanted: Ints) -> Mask:
    found: Mask = ordered.take(ordered.searchsorted(wanted), mode="clip") == wanted
    return found


def _paths(graph: Graph, starts: Ints, upward: bool) -> Ints:
    """Each row of `starts` with each node that it reaches in the enhanced graph, packed in one integer, in order."""
    found = new = (np.arange(len(starts)) << 32) | starts
    while len(new):
        steps, edges = (graph.edges_into if upward else graph.edges_from).take(new & 0xFFFFFFFF).expand()
        nodes = (graph.edges.sources if upward else graph.edges.targets).take(edges)
        new = np.sort((new.take(steps) >> 32 << 32) | nodes)
        new = new[starts_of_runs([new]) & ~_are_in(found, new)]
        found = np.sort(np.concatenate([found, new]), kind="stable")
    return found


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
