"""How crowded each point's surroundings are. A point is always its own first neighbour."""

import numpy as np

from clustviz.core.arrays import Floats, Ints, frozen
from clustviz.core.jit.kernel import kernel
from clustviz.distance.points import MeasuredPoints
from clustviz.neighbours.kdtree import KDTree, in_space_order
from clustviz.neighbours.traversal import (
    Index,
    Scratch,
    lower_bound,
    point_box,
    push_children,
    push_root,
    scan,
)

_SHORT = 64


def k_distances(space: MeasuredPoints, k: int) -> Floats:
    """The radius at which each point's ball first holds `k` points; `k` is at most their number."""

    def measure() -> Floats:
        index, out = Index.of(space), np.empty(len(space))
        shape = index.tree.leaf_size, k
        index.search(
            lambda tree, leaves, scratch: _k_distances(tree, leaves, scratch, np.empty(shape), out),
            k,
        )
        return frozen(in_space_order(index.tree, out))

    return space.memo("k-distances", k, measure)


@kernel
def _k_distances(
    tree: KDTree, leaves: Ints, scratch: Scratch, nearest: Floats, out: Floats
) -> None:
    """The points of a leaf search together. Each keeps its k least distances in a heap."""
    for leaf in leaves:
        start, size = tree.start[leaf], tree.stop[leaf] - tree.start[leaf]
        for i in range(size):
            for rank in range(nearest.shape[1]):
                nearest[i, rank] = np.inf
        radius, height = np.inf, push_root(scratch)
        while height:
            height -= 1
            node = scratch.nodes[height]
            if scratch.bounds[height] >= radius:
                continue
            if tree.child[node]:
                height = push_children(tree, leaf, node, scratch, height)
                continue
            radius = 0.0
            for i in range(size):
                kept = nearest[i]
                if lower_bound(tree, point_box(tree, start + i), node) < kept[0]:
                    scanned = scan(tree, start + i, node, kept[0], scratch)
                    for distance in scratch.distances[:scanned]:
                        if distance < kept[0]:
                            _replace_largest(kept, distance)
                radius = max(radius, kept[0])
        for i in range(size):
            out[start + i] = nearest[i, 0]


@kernel(inline=True)
def _replace_largest(kept: Floats, distance: float) -> None:
    """A short heap is kept wholly sorted, because that takes no branch."""
    last = len(kept) - 1
    if last < _SHORT:
        for rank in range(last):
            lower = kept[rank] if kept[rank] < distance else distance
            kept[rank] = kept[rank + 1] if kept[rank + 1] > lower else lower
        kept[last] = kept[last] if kept[last] < distance else distance
        return
    hole, below = 0, 1
    while below < len(kept):
        below += kept[min(below + 1, last)] > kept[below]
        if kept[below] <= distance:
            break
        kept[hole] = kept[below]
        hole, below = below, 2 * below + 1
    kept[hole] = distance
