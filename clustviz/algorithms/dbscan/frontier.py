"""The operations that DBSCAN's loop is written in, and the record of the visits that it makes.

Neighbours are found in the kd-tree, so kernels name a point by its place in that tree.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.timeline import NOISE
from clustviz.neighbours.kdtree import KDTree, in_space_order
from clustviz.neighbours.radius_search import (
    RadiusQuery,
    has_at_least,
    push_nearby,
    radius_query,
)
from clustviz.neighbours.traversal import NO_LEAF, Index, Scratch, next_leaf, point_box, raw_scan
from clustviz.space import Space

TOLERANCE = 1 + 1e-9  # so that 0.4 - 0.3 is within 0.1, as it is by hand
NO_POINT = -1

_WORK_BETWEEN_PAUSES = 10_000_000  # differences of coordinates
_NEXT_SEED, _HEAD, _TAIL, _BUDGET = range(4)  # the entries of `Frontier.counters`


@dataclass(frozen=True, eq=False)
class Visits:
    """Points are visited in the order in which they join, so one queue records the whole run."""

    core: Flags
    labels: Ints
    turn: Ints  # each point's position in the queue; noise comes after all of it
    queue: Ints
    reached_by: Ints  # by turn: the turn of the core point that claimed it; a seed's own
    firsts: Ints  # the turn at which each cluster starts, and lastly the length of the queue

    @cached_property
    def joined(self) -> Ints:
        """By turn: how long the queue is after that visit."""
        return np.bincount(self.reached_by, minlength=len(self.queue)).cumsum()


class Frontier(NamedTuple):
    """The frontier is the part of the queue from its head up to its tail."""

    queue: Ints
    reached_by: Ints
    counters: Ints
    core: Flags
    seeds: Ints  # the core points, in order of row
    unclaimed: Flags
    remaining: Ints  # by node: a leaf's unclaimed points, or the children that still have any
    tree: KDTree
    query: RadiusQuery
    scratch: Scratch


class Search:
    """Sets up the frontier, and looks after it between calls of the compiled loop."""

    def __init__(self, space: Space, eps: float, min_samples: int) -> None:
        self._index, count = Index.of(space), len(space)
        query = radius_query(self._index.tree, eps * TOLERANCE)
        with progress_between(0, 0.5):
            core = has_at_least(self._index, query, min_samples)
        tree, unclaimed = self._index.tree, np.ones(count, bool)
        self._core = in_space_order(tree, core)
        self._budget = max(_WORK_BETWEEN_PAUSES // tree.pair_cost, 1)
        self.frontier = Frontier(
            queue=np.empty(count + 1, np.int32),
            reached_by=np.empty(count, np.int32),
            counters=np.array([0, 0, 0, self._budget], np.int64),
            core=core,
            seeds=in_space_order(tree, np.arange(count, dtype=np.int32))[self._core],
            unclaimed=unclaimed,
            remaining=np.where(tree.child, 2, tree.stop - tree.start).astype(np.int32),
            tree=tree,
            query=query,
            scratch=Scratch.of(tree, unclaimed),
        )

    def resume(self) -> None:
        """Reports progress, and lets the index speed up if much work is left."""
        frontier, counters = self.frontier, self.frontier.counters
        checkpoint(0.5 + counters[_HEAD] / len(frontier.core) / 2)
        times_as_much = max(len(frontier.seeds) / counters[_TAIL] - 1, 1)
        self._index.expect(frontier.scratch.measured[0] * times_as_much)
        counters[_BUDGET] = self._budget
        self.frontier = frontier._replace(tree=self._index.tree)

    def visits(self) -> Visits:
        frontier, length = self.frontier, self.frontier.counters[_TAIL]
        turns = np.arange(length, dtype=np.int32)
        queue = frontier.tree.order.take(frontier.queue[:length])
        reached_by = frontier.reached_by[:length]
        firsts = np.append(np.flatnonzero(reached_by == turns), length)
        turn = np.full(len(self._core), length, np.int32)
        turn[queue] = turns
        clusters = np.append(np.arange(len(firsts) - 1), NOISE).astype(np.int32)
        labels = np.repeat(clusters, np.diff(firsts, append=length + 1)).take(turn)
        return Visits(self._core, labels, turn, queue, reached_by, firsts)


@kernel(inline=True)
def should_pause(frontier: Frontier) -> bool:
    return bool(frontier.counters[_BUDGET] <= 0)


@kernel(inline=True)
def is_empty(frontier: Frontier) -> bool:
    return bool(frontier.counters[_HEAD] == frontier.counters[_TAIL])


@kernel(inline=True)
def is_core(frontier: Frontier, point: int) -> bool:
    return bool(frontier.core[point])


@kernel(inline=True)
def next_unclaimed_core_point(frontier: Frontier) -> int:
    """In order of row, or NO_POINT."""
    for position in range(frontier.counters[_NEXT_SEED], len(frontier.seeds)):
        if frontier.unclaimed[frontier.seeds[position]]:
            frontier.counters[_NEXT_SEED] = position
            return int(frontier.seeds[position])
    return NO_POINT


@kernel(inline=True)
def start_cluster(frontier: Frontier, seed: int) -> None:
    tail = frontier.counters[_TAIL]
    frontier.queue[tail] = seed
    _claim(frontier, frontier.tree.leaves[frontier.query.home[seed]], tail + 1, tail)


@kernel(inline=True)
def pop(frontier: Frontier) -> int:
    """The point that has waited longest."""
    frontier.counters[_HEAD] += 1
    frontier.counters[_BUDGET] -= 1
    return int(frontier.queue[frontier.counters[_HEAD] - 1])


@kernel(inline=True)
def claim_neighbours(frontier: Frontier, point: int) -> None:
    """The unclaimed points within ε of the one just popped join its cluster and the frontier."""
    tree, query, scratch = frontier.tree, frontier.query, frontier.scratch
    box = point_box(tree, point)
    height = push_nearby(tree, query, query.home[point], box, frontier.remaining, scratch)
    while height:
        leaf, height = next_leaf(tree, box, query.limit, (frontier.remaining, 0), scratch, height)
        if leaf == NO_LEAF:
            break
        frontier.counters[_BUDGET] -= tree.leaf_size
        size = raw_scan(tree.rule.general, tree, point, leaf, query.radius, scratch)
        tail = _append_near(frontier, tree.start[leaf], size)
        if tail > frontier.counters[_TAIL]:
            _claim(frontier, leaf, tail, frontier.counters[_HEAD] - 1)


@kernel(inline=True)
def _append_near(frontier: Frontier, start: int, size: int) -> int:
    """Writes the scanned leaf's unclaimed points within ε to the queue, and returns its end."""
    distances, radius = frontier.scratch.distances, frontier.query.radius
    unclaimed = frontier.unclaimed[start:]
    tail = end = int(frontier.counters[_TAIL])
    for j in range(size):  # most leaves hold no new point, and counting first vectorises
        end += (distances[j] <= radius) & unclaimed[j]
    j = 0
    while tail < end:  # an unsigned index spares the test for a negative one
        frontier.queue[np.uint32(tail)] = start + j
        tail += (distances[np.uint32(j)] <= radius) & unclaimed[np.uint32(j)]
        j += 1
    return end


@kernel(inline=True)
def _claim(frontier: Frontier, leaf: int, tail: int, turn: int) -> None:
    """Extends the frontier up to `tail`, over points of one leaf that `turn` has reached."""
    remaining, node = frontier.remaining, leaf
    for new in range(frontier.counters[_TAIL], tail):
        frontier.reached_by[new], frontier.unclaimed[frontier.queue[new]] = turn, False
    remaining[leaf] -= tail - frontier.counters[_TAIL]
    frontier.counters[_TAIL] = tail
    while node and not remaining[node]:  # searches skip a node once all its points are claimed
        node = frontier.tree.parent[node]
        remaining[node] -= 1
