"""The minimum spanning tree, in linear memory, for single linkage and HDBSCAN.

In each of Borůvka's rounds, every component takes the shortest edge that leaves it. Equally short
edges go to the point that comes first in the kd-tree, however the work is shared among threads.
"""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints, Places
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.union_find import root_of
from clustviz.distance.formulas import finish_all, raw_within
from clustviz.distance.points import MeasuredPoints
from clustviz.neighbours.kdtree import KDTree, padded
from clustviz.neighbours.traversal import (
    NO_LEAF,
    Index,
    Scratch,
    just_above,
    next_leaf,
    node_box,
    point_box,
    push_root,
    raw_lower_bound,
    raw_scan,
    require_searchable,
)

_NO_POINT = -1
_MIXED, _NO_COMPONENT = -1, -2


class _Forest(NamedTuple):
    """Indexed by place in the kd-tree, unless it says otherwise."""

    core: Floats
    component: Ints
    nearest: Ints  # the nearest point in another component, where that is known
    to_beat: Floats  # an edge must be shorter than this to be of interest
    at_least: Floats  # no edge from this point to another component is shorter
    upper_bound: Floats  # by component: just above the shortest edge known to leave it
    owner: Ints  # by node: the component of all its points, or _MIXED


def spanning_tree(space: MeasuredPoints, core: Floats | None = None) -> tuple[Ints, Floats]:
    """The two ends of each edge, lower first, and its length; shortest first.

    With `core`, no edge is shorter than the core distance of either end: mutual reachability.
    """
    require_searchable(space)
    index, count = Index.of(space), len(space)
    tree = index.tree
    core = np.zeros(count) if core is None else core[tree.order]
    forest = _Forest(
        core,
        np.arange(count, dtype=np.int32),
        np.full(count, _NO_POINT, np.int32),
        np.empty(count),
        core.copy(),
        np.empty(count),
        np.empty(len(tree.child), np.int32),
    )
    ends, lengths = np.empty((count - 1, 2), np.int32), np.empty(count - 1)

    def search(tree: KDTree, leaves: Ints, scratch: Scratch) -> None:
        _find_nearest(tree, leaves, scratch, forest, np.empty(tree.leaf_size, np.uint32))

    components, work = count, np.empty((2, count), np.int32)
    while components > 1:
        done = 1 - np.log(components) / np.log(count)
        _begin_round(tree, forest, components)
        with progress_between(done, min(done + np.log(2) / np.log(count), 1)):
            index.search(search)
        made = count - components
        chosen, leader = work[:, :components]
        components = _join(forest, tree.order, chosen, leader, ends[made:], lengths[made:])
    checkpoint()
    return shortest_first(ends, lengths)


def shortest_first(ends: Ints, lengths: Floats) -> tuple[Ints, Floats]:
    """Equal lengths go in order of their ends."""
    order = lengths.argsort()
    checkpoint()
    lengths = lengths.take(order)
    same = np.flatnonzero(lengths[1:] == lengths[:-1])
    tied = np.zeros(len(order), bool)
    tied[same] = tied[same + 1] = True
    among = order[tied]
    order[tied] = among[np.lexsort((ends[among, 1], ends[among, 0], lengths[tied]))]
    return ends.take(order, axis=0), lengths


@kernel
def _begin_round(tree: KDTree, forest: _Forest, components: int) -> None:
    """A nearest point that is still in another component needs no new search."""
    _, component, nearest, to_beat, at_least, upper_bound, owner = forest
    for own in range(components):
        upper_bound[own] = np.inf
    for i in range(len(component)):
        own = component[i]
        if nearest[i] != _NO_POINT and component[nearest[i]] != own:
            upper_bound[own] = min(upper_bound[own], just_above(at_least[i]))
        else:
            nearest[i], to_beat[i] = _NO_POINT, np.inf
    for node in range(len(owner) - 1, -1, -1):
        first = tree.child[node]
        if first:
            owner[node] = owner[first] if owner[first] == owner[first + 1] else _MIXED
        else:
            own = component[tree.start[node]]
            for i in range(tree.start[node], tree.stop[node]):
                own = own if component[i] == own else _MIXED
            owner[node] = own


@kernel
def _find_nearest(
    tree: KDTree, leaves: Ints, scratch: Scratch, forest: _Forest, waiting: Places
) -> None:
    """The points of a leaf search together, each up to its component's upper bound.

    Threads share those bounds without a lock: a lost update only leaves one higher than need be.
    """
    _, component, nearest, to_beat, at_least, upper_bound, owner = forest
    for leaf in leaves:
        searching, radius = 0, 0.0
        for i in range(tree.start[leaf], tree.stop[leaf]):
            if nearest[i] == _NO_POINT and at_least[i] < upper_bound[component[i]]:
                waiting[searching] = i
                searching += 1
                radius = np.inf
        box, height = node_box(tree, leaf), push_root(scratch)
        own_nodes = owner, (owner[leaf] if owner[leaf] != _MIXED else _NO_COMPONENT)
        while height:
            node, height = next_leaf(tree, box, radius, own_nodes, scratch, height)
            if node == NO_LEAF:
                break
            radius = 0.0
            for i in waiting[:searching]:
                own, best = component[i], to_beat[i]
                limit = upper_bound[own]
                if limit < best:
                    best, nearest[i] = limit, _NO_POINT
                if at_least[i] < best and owner[node] != own:
                    found, best = _nearest_in_leaf(tree, forest, scratch, i, node, best)
                    if found != _NO_POINT:
                        nearest[i], upper_bound[own] = found, min(limit, just_above(best))
                to_beat[i] = best
                radius = max(radius, best if at_least[i] < best else 0.0)
        for i in waiting[:searching]:
            at_least[i] = max(at_least[i], to_beat[i])


@kernel(inline=True)
def _nearest_in_leaf(
    tree: KDTree, forest: _Forest, scratch: Scratch, i: int, leaf: int, best: float
) -> tuple[int, float]:
    """The leaf's point of another component with the shortest edge to i, if that beats `best`."""
    rule, start, found = tree.rule, tree.start[leaf], _NO_POINT
    within = raw_within(rule.formula, best)
    if raw_lower_bound(rule.general, tree, point_box(tree, i), leaf) > within:
        return found, best
    lengths = scratch.distances[: raw_scan(rule.general, tree, i, leaf, within, scratch)]
    own, components, near = forest.component[i], forest.component[start:], 0
    for j in range(len(lengths)):  # most leaves hold no nearer point, and this vectorises
        near += (lengths[j] <= within) & (components[j] != own)
    if near:
        finish_all(rule.formula, scratch.distances[: padded(len(lengths))])
        least, cores = forest.core[i], forest.core[start:]
        for j in range(len(lengths)):
            length = cores[j] if cores[j] > lengths[j] else lengths[j]
            length = length if length > least else least
            lengths[j] = length if components[j] != own else np.inf
        for j in range(len(lengths)):
            found = start + j if lengths[j] < best else found
            best = lengths[j] if lengths[j] < best else best
    return found, best


@kernel
def _join(
    forest: _Forest, order: Ints, chosen: Ints, leader: Ints, ends: Ints, lengths: Floats
) -> int:
    """Adds each component's shortest edge, renumbers the components, and counts them."""
    _, component, nearest, _, at_least, _, _ = forest
    for own in range(len(chosen)):
        chosen[own], leader[own] = _NO_POINT, own
    for i in range(len(component)):
        own = component[i]
        if nearest[i] != _NO_POINT and (
            chosen[own] == _NO_POINT or at_least[i] < at_least[chosen[own]]
        ):
            chosen[own] = i
    made = 0
    for own, i in enumerate(chosen):
        one, other = root_of(leader, own), root_of(leader, component[nearest[i]])
        if one != other:
            leader[max(one, other)] = min(one, other)
            a, b = order[i], order[nearest[i]]
            ends[made, 0], ends[made, 1], lengths[made] = min(a, b), max(a, b), at_least[i]
            made += 1
    numbers, left = chosen, 0
    for own in range(len(leader)):  # a leader always comes before those it leads
        numbers[own] = left if leader[own] == own else numbers[leader[own]]
        left += leader[own] == own
    for i in range(len(component)):
        component[i] = numbers[component[i]]
    return left
