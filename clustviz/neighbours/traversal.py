"""The walk through the kd-tree that every search shares, and measuring to a leaf's points."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints, Places
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices, progress_between
from clustviz.core.messages import msg
from clustviz.distance.formulas import (
    CANBERRA,
    HALF_SQUARED,
    MANHATTAN,
    fill_raw,
    fill_squared,
    finish_all,
    finished,
    raw_within,
    squared,
)
from clustviz.distance.limits import require_at_most
from clustviz.distance.points import MeasuredPoints
from clustviz.neighbours.block_bounds import (
    block_bound,
    block_bounds_of,
    cost_of_block_bounds,
    has_table,
)
from clustviz.neighbours.kdtree import KDTree, build_tree, has_bounds, padded

MOST_ROWS_WITHOUT_BOUNDS = 50_000
NEARBY = 32  # the most nodes that a search starts from
NO_LEAF = -1

_ALL_POINTS = np.empty(0, bool)
_SINGLY = 4  # times the work, to measure a pair alone and not in a run
_TERM = 0.14  # the work of one squared difference in a long run, as `in_slices` counts it
_TRIED = 64  # one leaf in so many is searched first, to see how much the boxes rule out

Box = tuple[Floats, Floats, int, bool]  # its corners, its first place, and whether it is one point
Skip = tuple[Ints, int]  # a value for each node, and the value of the nodes to leave out


class Scratch(NamedTuple):
    """What one thread writes to while it searches."""

    nodes: Places  # a stack of nodes still to visit
    bounds: Floats  # a lower bound on the distance to each of those
    distances: Floats  # to the points of the leaf last scanned
    spare: Floats
    near: Ints  # some places in that leaf
    measured: Ints  # one count, of the pairs
    wanted: Flags  # by place: the points worth measuring to; empty for all

    @staticmethod
    def of(tree: KDTree, wanted: Flags = _ALL_POINTS) -> "Scratch":
        stack, row = max(tree.depth + NEARBY, len(tree.leaves) + 1), 2 * tree.leaf_size
        nodes, bounds = np.empty(stack, np.uint32), np.empty(stack)
        return Scratch(
            nodes,
            bounds,
            np.empty(row),
            np.empty(row),
            np.empty(row, np.intp),
            np.zeros(1, np.int64),
            wanted,
        )


def require_searchable(space: MeasuredPoints) -> None:
    """Refuse large data under the measures for which the kd-tree saves no work."""
    if not has_bounds(space.rule):
        method = msg("A neighbour search by {metric}", metric=space.measure.label)
        require_at_most(space, MOST_ROWS_WITHOUT_BOUNDS, method)


class Index:
    """The kd-tree of a space. Block bounds are added once they save more work than they cost."""

    def __init__(self, space: MeasuredPoints) -> None:
        self.tree = build_tree(space.points, space.rule)

    @staticmethod
    def of(space: MeasuredPoints) -> "Index":
        return space.memo("index", None, lambda: Index(space))

    def search(self, work: Callable[[KDTree, Ints, Scratch], None], wanted: int = 1) -> None:
        """Do the work for all leaves. It looks for the `wanted` nearest to each point."""
        leaves = self.tree.leaves
        if self._block_bounds_pay(len(self.tree.points) ** 2):
            with progress_between(0, 1 / _TRIED):
                tried = leaves[::_TRIED].copy()
                measured = self._in_parallel(work, tried, wanted)
            leaves = np.delete(leaves, np.s_[::_TRIED])
            self.expect(measured * len(leaves) / len(tried))
        self._in_parallel(work, leaves, wanted)

    def expect(self, pairs: float) -> None:
        """With boxes alone, about so many pairs would still have to be measured."""
        if self._block_bounds_pay(pairs):
            self.tree = self.tree._replace(block_bounds=block_bounds_of(self.tree.points))

    def _block_bounds_pay(self, pairs: float) -> bool:
        tree = self.tree
        possible = tree.rule.formula <= HALF_SQUARED and not tree.block_bounds.bounds.size
        return possible and pairs * tree.pair_cost * _TERM > cost_of_block_bounds(tree.points)

    def _in_parallel(
        self, work: Callable[[KDTree, Ints, Scratch], None], leaves: Ints, wanted: int
    ) -> int:
        """Over the cores. Returns how many pairs were measured."""
        tree = self.tree

        def share(first: int, last: int) -> int:
            work(tree, leaves[first:last], scratch := Scratch.of(tree))
            return int(scratch.measured[0])

        count, width = tree.points.shape
        near = (tree.leaf_size + wanted) * 2.0 ** min(width, 30) if has_bounds(tree.rule) else count
        cost = tree.leaf_size * (min(near, count) * tree.pair_cost + 100 * wanted)
        return sum(in_slices(share, len(leaves), cost, report=True, uneven=True))


@kernel(inline=True)
def point_box(tree: KDTree, place: int) -> Box:
    return tree.points[place], tree.points[place], int(place), True


@kernel(inline=True)
def node_box(tree: KDTree, node: int) -> Box:
    return tree.low[node], tree.high[node], int(tree.start[node]), False


@kernel(inline=True)
def _separation(tree: KDTree, low: Floats, high: Floats, node: int, feature: int) -> float:
    above = tree.low[node, feature] - high[feature]
    below = low[feature] - tree.high[node, feature]
    apart = above if above > below else below
    return apart if apart > 0 else 0.0


@kernel(inline=True)
def lower_bound(tree: KDTree, box: Box, node: int) -> float:
    """No point of the node is nearer than this to the box."""
    return finished(tree.rule.formula, raw_lower_bound(tree.rule.general, tree, box, node))


@kernel(inline=True)
def raw_lower_bound(general: bool | None, tree: KDTree, box: Box, node: int) -> float:
    """The arithmetic follows that of the formulas, so rounding cannot put it above a distance."""
    low, high, place, is_point = box
    if general is None:  # a loop over two features would cost more than its sums
        across, up = _separation(tree, low, high, node, 0), _separation(tree, low, high, node, 1)
        return across * across + up * up
    formula, total = tree.rule.formula, 0.0
    if formula > CANBERRA:
        return 0.0
    if has_table(tree.block_bounds) and is_point:
        bound = block_bound(tree.block_bounds, place, tree.start[node], tree.stop[node])
        if bound > 0:  # far from the origin, rounding can leave the table with nothing to say
            return bound
    for feature in range(len(low)):
        apart = _separation(tree, low, high, node, feature)
        if formula <= HALF_SQUARED:
            total += apart * apart
        elif formula == MANHATTAN:
            total += apart
        elif formula == CANBERRA:  # least between the facing sides; lowered to allow for rounding
            side = min(max(tree.low[node, feature], low[feature]), high[feature])
            facing = min(max(tree.low[node, feature], side), tree.high[node, feature])
            total += (1 - 1e-12) * apart / (abs(side) + abs(facing)) if apart else 0.0
        elif apart > total:  # Chebyshev, which no Minkowski distance is below
            total = apart
    return total


@kernel(inline=True)
def push_root(scratch: Scratch) -> int:
    """Put the root on the stack, and return the stack's height."""
    scratch.nodes[0], scratch.bounds[0] = 0, 0.0
    return 1


@kernel(inline=True)
def next_leaf(
    tree: KDTree, box: Box, limit: float, skip: Skip | None, scratch: Scratch, height: int
) -> tuple[int, int]:
    """The next leaf that may be less than `limit` from the box, or NO_LEAF; and the new height.

    The walk is depth first, with the nearer child first, so that a search can lower its limit soon.
    """
    while height:
        height -= 1
        node = scratch.nodes[height]
        if scratch.bounds[height] >= limit:
            continue
        if not tree.child[node]:
            return node, height
        near, far = tree.child[node], tree.child[node] + 1
        near_bound = np.inf if _is_skipped(skip, near) else lower_bound(tree, box, near)
        far_bound = np.inf if _is_skipped(skip, far) else lower_bound(tree, box, far)
        swap = far_bound < near_bound or tree.start[far] <= box[2] < tree.stop[far]
        scratch.nodes[height + swap], scratch.bounds[height + swap] = far, far_bound
        scratch.nodes[height + 1 - swap], scratch.bounds[height + 1 - swap] = near, near_bound
        height += 2
    return NO_LEAF, 0


@kernel(inline=True)
def _is_skipped(skip: Skip | None, node: int) -> bool:
    if skip is None:
        return False
    return bool(skip[0][node] == skip[1])


@kernel(inline=True)
def just_above(length: float) -> float:
    """A limit that this length is less than, and hardly any longer one."""
    return length * (1 + 1e-15) + 1e-300


@kernel(inline=True)
def scan(tree: KDTree, place: int, leaf: int, limit: float, scratch: Scratch) -> int:
    """Fills `scratch.distances` from one point to those of a leaf, and returns how many they are.

    One that is above `limit`, or not wanted, may be given as infinite. A point is 0 from itself.
    """
    formula = tree.rule.formula
    size = raw_scan(tree.rule.general, tree, place, leaf, raw_within(formula, limit), scratch)
    finish_all(formula, scratch.distances[: padded(size)])
    return size


@kernel(inline=True)
def raw_scan(
    general: bool | None, tree: KDTree, place: int, leaf: int, limit: float, scratch: Scratch
) -> int:
    start, stop = int(tree.start[leaf]), int(tree.stop[leaf])
    run = scratch.distances[: padded(stop - start)]
    if general is None:
        x, y = tree.points[place, 0], tree.points[place, 1]
        for j in range(len(run)):
            other = np.uint64(start + j)
            across, up = x - tree.columns[0, other], y - tree.columns[1, other]
            run[j] = across * across + up * up
        return stop - start
    if has_table(tree.block_bounds):
        _scan_with_block_bounds(tree, place, leaf, limit, scratch)
    else:
        scratch.measured[0] += len(run)
        fill_raw(tree.rule, tree.points[place], tree.columns, start, run, scratch.spare)
    if start <= place < stop:
        run[place - start] = 0.0
    return stop - start


@kernel(inline=True)
def _scan_with_block_bounds(
    tree: KDTree, place: int, leaf: int, limit: float, scratch: Scratch
) -> None:
    """Measures a pair only if each point's bound to the other's block is within the limit."""
    table, start, stop = tree.block_bounds, int(tree.start[leaf]), int(tree.stop[leaf])
    point = tree.points[place]
    for j in range(stop - start):
        scratch.distances[j] = np.inf
    for block in range(start >> table.shift, ((stop - 1) >> table.shift) + 1):
        first, last = max(block << table.shift, start), min((block + 1) << table.shift, stop)
        if block_bound(table, place, first, last) > limit:
            continue
        count = 0
        for other in range(first, last):
            if not len(scratch.wanted) or scratch.wanted[other]:
                scratch.near[count] = other
                count += block_bound(table, other, place, place + 1) <= limit
        if count * _SINGLY > padded(last - first):
            out = scratch.distances[first - start :][: padded(last - first)]
            fill_squared(point, tree.columns, first, out)
        else:
            for other in scratch.near[:count]:
                scratch.distances[other - start] = squared(point, tree.points[other])
