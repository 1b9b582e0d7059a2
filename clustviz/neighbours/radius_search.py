"""Searching within one fixed radius of each point, without keeping lists of neighbours."""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Ints, Places
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices
from clustviz.distance.formulas import finished, raw_within
from clustviz.neighbours.block_bounds import has_table
from clustviz.neighbours.kdtree import KDTree
from clustviz.neighbours.traversal import (
    NEARBY,
    NO_LEAF,
    Box,
    Index,
    Scratch,
    just_above,
    next_leaf,
    node_box,
    point_box,
    raw_lower_bound,
    raw_scan,
)


class RadiusQuery(NamedTuple):
    """For each leaf, a few nodes that hold all its neighbours, so no walk starts at the root."""

    radius: float  # raw, since distances are only compared with it
    limit: float  # for the walk: just above the radius, and not raw
    home: Places  # by place: which of `tree.leaves` the point is in
    nearby: Places
    counts: Ints  # how much of each row of `nearby` is used


def radius_query(tree: KDTree, radius: float) -> RadiusQuery:
    radius = raw_within(tree.rule.formula, radius)
    limit, leaves = just_above(finished(tree.rule.formula, radius)), len(tree.leaves)
    home = np.repeat(np.arange(leaves, dtype=np.uint32), (tree.stop - tree.start)[tree.leaves])
    query = RadiusQuery(
        radius, limit, home, np.empty((leaves, NEARBY), np.uint32), np.empty(leaves, np.int32)
    )
    in_slices(lambda *span: _list_nearby(tree, query, *span), leaves, 200 * tree.points.shape[1])
    return query


def has_at_least(index: Index, query: RadiusQuery, least: int) -> Flags:
    """By place: whether at least `least` points lie within the radius, counting itself."""
    counts = np.zeros(len(index.tree.order), np.int32)
    every_node = np.ones(len(index.tree.child), np.int32)

    def count(tree: KDTree, leaves: Ints, scratch: Scratch) -> None:
        _count(tree, leaves, scratch, query, least, every_node, counts)

    index.search(count, min(least, len(counts)))
    return counts >= least


@kernel(inline=True)
def _reaches(tree: KDTree, radius: float, box: Box, node: int) -> bool:
    return raw_lower_bound(tree.rule.general, tree, box, node) <= radius


@kernel
def _list_nearby(tree: KDTree, query: RadiusQuery, first: int, last: int) -> None:
    """From the root, replaces nodes by their children within reach for as long as there is room."""
    for home in range(first, last):
        leaf, nearby = tree.leaves[home], query.nearby[home]
        nearby[0], settled, count = 0, 0, 1
        while settled < count < NEARBY:
            child = tree.child[nearby[settled]]
            if not child:
                settled += 1
                continue
            count -= 1
            nearby[settled] = nearby[count]
            for node in range(child, child + 2):
                nearby[count] = node
                count += _reaches(tree, query.radius, node_box(tree, leaf), node)
        query.counts[home] = count


@kernel(inline=True)
def push_nearby(
    tree: KDTree, query: RadiusQuery, home: int, box: Box, wanted: Ints, scratch: Scratch
) -> int:
    """Stack the `wanted` nodes within reach of a box in this leaf, and return the height."""
    listed, height = 0, 0
    for node in query.nearby[home][: query.counts[home]]:
        if has_table(tree.block_bounds):  # which tell nothing about a node until it is a leaf
            first, last = query.home[tree.start[node]], query.home[tree.stop[node] - 1]
            for leaf in tree.leaves[first : last + 1]:
                scratch.nodes[listed] = leaf
                listed += wanted[leaf] > 0
        else:
            scratch.nodes[listed] = node
            listed += wanted[node] > 0
    for node in scratch.nodes[:listed]:
        scratch.nodes[height], scratch.bounds[height] = node, 0.0
        height += _reaches(tree, query.radius, box, node)
    return height


@kernel
def _count(
    tree: KDTree,
    leaves: Ints,
    scratch: Scratch,
    query: RadiusQuery,
    least: int,
    every_node: Ints,
    counts: Ints,
) -> None:
    """A leaf's points count together, so each other leaf is fetched once. They stop at `least`."""
    radius = query.radius
    for own in leaves:
        home, box = query.home[tree.start[own]], node_box(tree, own)
        leaf, height = own, push_nearby(tree, query, home, box, every_node, scratch)
        while leaf != NO_LEAF:
            too_few = False
            for place in range(tree.start[own], tree.stop[own]):
                if counts[place] < least and _reaches(tree, radius, point_box(tree, place), leaf):
                    within = 0
                    for j in range(raw_scan(tree.rule.general, tree, place, leaf, radius, scratch)):
                        within += scratch.distances[j] <= radius
                    counts[place] += within
                too_few |= counts[place] < least
            if not too_few:
                break
            leaf, height = next_leaf(tree, box, query.limit, None, scratch, height)
            if leaf == own:  # it was searched first, since it alone often has enough
                leaf, height = next_leaf(tree, box, query.limit, None, scratch, height)
