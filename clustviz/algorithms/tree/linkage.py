"""SciPy's linkage matrix: building one, laying out its leaves and cutting it, without recursion.

With n points, nodes 0 to n-1 are the points. Row i holds the two nodes that merge into node
n + i, the height at which they do, and the number of points below.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint
from clustviz.core.timeline import unassigned
from clustviz.core.union_find import root_of


def linkage_from_edges(ends: Ints, lengths: Floats) -> Floats:
    """From merges in order, each named by one point of either side."""
    checkpoint()
    linkage = np.empty((len(lengths), 4))
    linkage[:, 2] = lengths
    _name_merges(np.ascontiguousarray(ends, np.int64), np.arange(2 * len(lengths) + 1), linkage)
    return linkage


@kernel
def _name_merges(ends: Ints, parents: Ints, linkage: Floats) -> None:
    count = len(linkage) + 1
    for row in range(count - 1):
        a, b = root_of(parents, ends[row, 0]), root_of(parents, ends[row, 1])
        parents[a] = parents[b] = count + row
        linkage[row, 0], linkage[row, 1] = min(a, b), max(a, b)
        size_a = linkage[a - count, 3] if a >= count else 1.0
        size_b = linkage[b - count, 3] if b >= count else 1.0
        linkage[row, 3] = size_a + size_b


class Layout(NamedTuple):
    """The leaves in a row, as SciPy draws them: each node's points stand side by side.

    The root is cluster 0. Going down, one side of each split keeps the number and the other takes
    the next one, so that moving the cut renumbers nothing.
    """

    children: Ints  # of each merge
    order: Ints  # the points, from left to right
    starts: Ints  # for each node, the place in `order` of its first point
    sizes: Ints  # for each node
    numbers: Ints  # for each node, its cluster number in any cut that leaves it whole
    centres: Floats  # for each node, the place midway between its children

    def members(self, node: int) -> Ints:
        return self.order[self.starts[node] : self.starts[node] + self.sizes[node]]

    def in_row_order(self, nodes: Iterable[int]) -> list[int]:
        """The nodes, sorted by the first point of each."""
        return sorted(nodes, key=lambda node: self.members(node).min())

    def cut(self, count: int, lone: bool = True) -> Ints:
        """Each point's cluster, from 0 to `count` - 1. Cuts go by merge order, not by height.

        Without `lone`, points that have merged with nothing are left unassigned.
        """
        labels = unassigned(len(self.order))
        if count == 1:
            labels[:] = 0
        _label(self, len(self.order) - count, 1 if lone else 2, labels)
        return labels


def lay_out(linkage: Floats, leavers: Ints | None = None) -> Layout:
    """`leavers` names, for each row, a point of the side that takes a new number.

    By default that is the smaller side.
    """
    checkpoint()
    count = len(linkage) + 1
    children = linkage[:, :2].astype(np.int64)
    sizes = np.concatenate([np.ones(count), linkage[:, 3]]).astype(np.int64)
    starts, numbers = np.zeros_like(sizes), np.zeros(len(sizes), np.int32)
    layout = Layout(
        children, np.empty(count, np.int64), starts, sizes, numbers, np.empty(len(sizes))
    )
    _place(layout)
    checkpoint()
    left, right = children.T
    left_leaves = sizes[left] < sizes[right] if leavers is None else starts[leavers] < starts[right]
    _number(children, left_leaves, numbers)
    return layout


@kernel
def _place(layout: Layout) -> None:
    children, order, starts, sizes, _, centres = layout
    count = len(order)
    for row in range(count - 2, -1, -1):
        start, left, right = starts[count + row], children[row, 0], children[row, 1]
        starts[left], starts[right] = start, start + sizes[left]
    for point in range(count):
        order[starts[point]], centres[point] = point, starts[point]
    for row in range(count - 1):
        centres[count + row] = (centres[children[row, 0]] + centres[children[row, 1]]) / 2


@kernel
def _number(children: Ints, left_leaves: Flags, numbers: Ints) -> None:
    count = len(children) + 1
    for row in range(count - 2, -1, -1):
        leaving = 0 if left_leaves[row] else 1
        numbers[children[row, leaving]] = count - 1 - row
        numbers[children[row, 1 - leaving]] = numbers[count + row]


@kernel
def _label(layout: Layout, merged: int, smallest: int, labels: Ints) -> None:
    """The clusters are the nodes that exist after `merged` merges and wait for a later one."""
    children, order, starts, sizes, numbers, _ = layout
    for row in range(merged, len(children)):
        for node in children[row]:
            if node < len(order) + merged and sizes[node] >= smallest:
                for place in range(starts[node], starts[node] + sizes[node]):
                    labels[order[place]] = numbers[node]
