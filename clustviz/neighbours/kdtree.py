"""One kd-tree for every measure: boxes rule leaves out, and the rest are measured exactly.

Where a formula has no bound on a box, nothing is ruled out and a search looks at every leaf.
Kernels name a point by its place in the tree; `tree.order[place]` is its number in the Space.
"""

from functools import partial
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.blocks import row_major
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, in_slices
from clustviz.distance.formulas import CANBERRA, MINKOWSKI, Rule
from clustviz.neighbours.block_bounds import NO_BLOCK_BOUNDS, BlockBounds

_SAMPLE = 16  # points looked at to choose a split


class KDTree(NamedTuple):
    """Node 0 is the root, and children come after their parent."""

    rule: Rule
    order: Ints
    points: Floats  # in tree order
    columns: Floats  # the same, one feature to a row, and padded by `leaf_size`
    start: Ints  # each node holds the places from `start` up to `stop`
    stop: Ints
    child: Ints  # the first of two in a row, or 0 for a leaf
    parent: Ints
    low: Floats  # the corners of each node's box
    high: Floats
    leaves: Ints  # in order of place
    leaf_size: int  # at most
    depth: int
    block_bounds: BlockBounds = NO_BLOCK_BOUNDS

    @property
    def pair_cost(self) -> int:
        """The work of one distance, for `in_slices`."""
        return int(self.points.shape[1] * (20 if self.rule.formula == MINKOWSKI else 1))


def has_bounds(rule: Rule) -> bool:
    """Whether the tree can save work, or every pair must be measured."""
    return rule.formula <= CANBERRA


def build_tree(points: Floats, rule: Rule) -> KDTree:
    count, width = points.shape
    # The less that boxes rule out, the more it pays to measure long runs.
    leaf_size = min(16 * width, 128) if has_bounds(rule) else 256
    order = np.arange(count, dtype=np.int32)
    start, stop, child, parent, depth = _split_all(row_major(points.T), leaf_size, order)
    checkpoint()
    points = points.take(order, axis=0)
    columns = np.zeros((width, count + leaf_size))
    columns[:, :count] = points.T
    low, high = np.empty((2, len(child), width))
    _fit_boxes(points, start, stop, child, low, high)
    leaves = np.flatnonzero(child == 0)
    leaves = leaves[start[leaves].argsort()].astype(np.int32)
    shape = start, stop, child, parent, low, high, leaves, leaf_size, depth
    return KDTree(rule, order.astype(np.intp), points, columns, *shape)


def in_space_order(tree: KDTree, values: np.ndarray) -> np.ndarray:
    """From one value per place to one per point of the Space."""
    out = np.empty_like(values)
    out[tree.order] = values
    return out


@kernel(inline=True)
def padded(count: int) -> int:
    """How many to measure: an exact count would end in a loop that is not vectorised."""
    return (count + 15) // 16 * 16


def _split_all(columns: Floats, leaf_size: int, order: Ints) -> tuple[Ints, Ints, Ints, Ints, int]:
    """Level by level. Returns each node's start, stop, child and parent, and the depth."""
    links = np.zeros((5, 2 * len(order)), np.int32)
    links[1, 0] = len(order)
    first, last, points, depth = 0, 1, len(order), -1
    while first < last:
        split = partial(_split, columns, leaf_size, order, links, first)
        in_slices(split, last - first, 6 * points / (last - first))
        first, (last, points), depth = last, _add_children(links, first, last), depth + 1
    start, stop, child, parent = links[:4, :last].copy()
    return start, stop, child, parent, depth


@kernel
def _split(
    columns: Floats, leaf_size: int, order: Ints, links: Ints, level: int, first: int, last: int
) -> None:
    """Splits these nodes of a level, each at the middle of its widest side."""
    start, stop, below = links[0], links[1], links[4]
    for node in range(level + first, level + last):
        members = order[start[node] : stop[node]]
        if len(members) > leaf_size:
            count = _partition(columns, members, len(members) // _SAMPLE + 1)
            below[node] = count or _partition(columns, members, 1) or len(members) // 2  # all equal


@kernel
def _add_children(links: Ints, first: int, last: int) -> tuple[int, int]:
    """To the nodes that were split. Returns the number of nodes, and of points in the new ones."""
    start, stop, child, parent, below = links[0], links[1], links[2], links[3], links[4]
    nodes, points = last, 0
    for node in range(first, last):
        if below[node]:
            child[node] = nodes
            start[nodes], stop[nodes + 1] = start[node], stop[node]
            stop[nodes] = start[nodes + 1] = start[node] + below[node]
            parent[nodes] = parent[nodes + 1] = node
            nodes, points = nodes + 2, points + stop[node] - start[node]
    return nodes, points


@kernel(inline=True)
def _partition(columns: Floats, members: Ints, stride: int) -> int:
    """Moves the members below the split to the front, and counts them. Missing values go last."""
    widest, split, side = 0.0, -np.inf, 0
    for feature in range(len(columns)):
        low, high = np.inf, -np.inf
        for i in range(0, len(members), stride):
            value = columns[feature, members[i]]
            low, high = value if value < low else low, value if value > high else high
        if high - low > widest:
            widest, split, side = high - low, (low + high) / 2, feature
    values, below = columns[side], 0
    for i in range(len(members)):  # always swapping is quicker than a branch that cannot be guessed
        member = members[i]
        members[i] = members[below]
        members[below] = member
        below += values[member] < split
    return below


@kernel
def _fit_boxes(
    points: Floats, start: Ints, stop: Ints, child: Ints, low: Floats, high: Floats
) -> None:
    for node in range(len(child) - 1, -1, -1):
        first = child[node]
        for feature in range(points.shape[1]):
            if first:
                least = min(low[first, feature], low[first + 1, feature])
                most = max(high[first, feature], high[first + 1, feature])
            else:
                least, most = np.inf, -np.inf
                for i in range(start[node], stop[node]):
                    least, most = min(least, points[i, feature]), max(most, points[i, feature])
            low[node, feature], high[node, feature] = least, most
