"""The k nearest points to each point. A point is always its own first neighbour."""

import numpy as np

from clustviz.core.arrays import Floats, Ints, frozen
from clustviz.core.jit.kernel import kernel
from clustviz.distance.points import MeasuredPoints
from clustviz.neighbours.kdtree import KDTree
from clustviz.neighbours.traversal import (
    NO_LEAF,
    Index,
    Scratch,
    just_above,
    lower_bound,
    next_leaf,
    node_box,
    point_box,
    push_root,
    scan,
)

_SHORT = 64  # the longest heap that is kept sorted
_ITSELF, _NOBODY = -1, 2**31 - 1  # as numbers of points, they win every tie and lose every tie


def k_distances(space: MeasuredPoints, k: int) -> Floats:
    """Each point's distance to its `k`th nearest point. `k` is at most the number of points."""

    def measure() -> Floats:
        index, out = Index.of(space), np.empty((len(space), 1))
        shape = index.tree.leaf_size, k
        index.search(
            lambda tree, leaves, scratch: _search(
                tree, leaves, scratch, np.empty(shape), out, None
            ),
            k,
        )
        return frozen(out[:, 0])

    return space.memo("k-distances", k, measure)


def nearest_neighbours(space: MeasuredPoints, k: int) -> tuple[Ints, Floats]:
    """Each point's `k` nearest points and their distances. Of tied points, the earliest wins."""
    index = Index.of(space)
    points, distances = np.empty((len(space), k), np.int32), np.empty((len(space), k))
    shape = index.tree.leaf_size, k
    index.search(
        lambda tree, leaves, scratch: _search(
            tree, leaves, scratch, np.empty(shape), distances, points
        ),
        k,
    )
    points[:, -1] = np.arange(len(space))
    return points[:, ::-1], distances[:, ::-1]


@kernel
def _search(
    tree: KDTree, leaves: Ints, scratch: Scratch, nearest: Floats, out: Floats, points: Ints | None
) -> None:
    """The points of a leaf search together. Each keeps its k least distances, the largest first.

    Each row of `out` gets as many of those as it holds, and of `points` the points at them.
    Without `points`, the kernel is compiled without the work of telling tied points apart.
    """
    for leaf in leaves:
        start, size = tree.start[leaf], tree.stop[leaf] - tree.start[leaf]
        for i in range(size):
            for rank in range(nearest.shape[1]):
                nearest[i, rank] = np.inf
                if points is not None:
                    points[tree.order[start + i], rank] = _NOBODY
        radius, height = np.inf, push_root(scratch)
        while height:
            limit = radius if points is None else just_above(radius)
            node, height = next_leaf(tree, node_box(tree, leaf), limit, None, scratch, height)
            if node == NO_LEAF:
                break
            radius = 0.0
            for i in range(size):
                kept, place = nearest[i], start + i
                if _may_enter(lower_bound(tree, point_box(tree, place), node), kept[0], points):
                    for j in range(scan(tree, place, node, kept[0], scratch)):
                        distance, other = scratch.distances[j], tree.start[node] + j
                        if not _may_enter(distance, kept[0], points):
                            continue
                        if points is None:
                            _replace_largest(kept, distance)
                        else:
                            point = _ITSELF if other == place else tree.order[other]
                            _insert(kept, points[tree.order[place]], distance, point)
                radius = max(radius, kept[0])
        for i in range(size):
            for rank in range(out.shape[1]):
                out[tree.order[start + i], rank] = nearest[i, rank]


@kernel(inline=True)
def _may_enter(distance: float, largest: float, points: Ints | None) -> bool:
    """A tie changes no distance, but it can change which point is kept."""
    return distance < largest if points is None else distance <= largest


@kernel(inline=True)
def _insert(kept: Floats, points: Ints, distance: float, point: int) -> None:
    """Into lists that are in falling order of distance, then of point. The first entry leaves."""
    if distance == kept[0] and point > points[0]:
        return
    hole, below = np.uint64(0), np.uint64(1)  # unsigned indices are quicker
    while below < len(kept) and (
        kept[below] > distance or (kept[below] == distance and points[below] > point)
    ):
        kept[hole], points[hole] = kept[below], points[below]
        hole, below = below, below + np.uint64(1)
    kept[hole], points[hole] = distance, point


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
