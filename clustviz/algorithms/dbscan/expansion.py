"""DBSCAN's one pass over the points, recording who reached whom and in what order."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.timeline import NOISE
from clustviz.neighbours.kdtree import KDTree, in_space_order
from clustviz.neighbours.radius_search import (
    RadiusQuery,
    has_at_least,
    next_leaf,
    push_nearby,
    radius_query,
)
from clustviz.neighbours.traversal import Index, Scratch, point_box, raw_scan
from clustviz.space import Space

TOLERANCE = 1 + 1e-9  # so that 0.4 - 0.3 is within 0.1, as it is by hand

_WORK_AT_A_TIME = 10_000_000  # differences taken between checkpoints


@dataclass(frozen=True, eq=False)
class Sweep:
    """Points are visited in the order in which they join, so one queue records every moment."""

    core: Flags
    labels: Ints
    turn: Ints  # each point's position in the queue; noise comes after all of it
    queue: Ints
    reached_by: Ints  # by turn: the turn of the core point that brought it in; a seed's own
    joined: Ints  # by turn: how long the queue is after that visit
    firsts: Ints  # the turn at which each cluster starts, and lastly the length of the queue


class _Growth(NamedTuple):
    """Points are named by their places in the kd-tree."""

    core: Flags
    seeds: Ints  # the core points, in order of row
    free: Flags  # in no cluster yet
    unspent: Ints  # by node: a leaf's free points, or the children that still have any
    queue: Ints
    reached_by: Ints
    joined: Ints
    cursor: Ints  # the next seed to try, the next turn, and the length of the queue


def sweep(space: Space, eps: float, min_samples: int) -> Sweep:
    index, count = Index.of(space), len(space)
    tree = index.tree
    query = radius_query(tree, eps * TOLERANCE)
    with progress_between(0, 0.5):
        core_by_place = has_at_least(index, query, min_samples)
    core = in_space_order(tree, core_by_place)
    seeds = in_space_order(tree, np.arange(count, dtype=np.int32))[core]
    unspent = np.where(tree.child, 2, tree.stop - tree.start).astype(np.int32)
    queue, reached_by, joined = np.empty((3, count + 1), np.int32)
    cursor = np.zeros(3, np.int64)
    growth = _Growth(
        core_by_place, seeds, np.ones(count, bool), unspent, queue, reached_by, joined, cursor
    )
    scratch = Scratch.of(tree, growth.free)
    while _grow(index.tree, query, growth, scratch, _WORK_AT_A_TIME // tree.pair_cost):
        checkpoint(0.5 + cursor[1] / count / 2)
        index.expect(scratch.measured[0] * max(len(seeds) / cursor[2] - 1, 1))

    length = cursor[2]
    turns = np.arange(length, dtype=np.int32)
    queue, reached_by = tree.order.take(queue[:length]), reached_by[:length]
    firsts = np.append(np.flatnonzero(reached_by == turns), length)
    turn = np.full(count, length, np.int32)
    turn[queue] = turns
    clusters = np.append(np.arange(len(firsts) - 1), NOISE).astype(np.int32)
    labels = np.repeat(clusters, np.diff(firsts, append=length + 1)).take(turn)
    return Sweep(core, labels, turn, queue, reached_by, joined[:length], firsts)


@kernel
def _grow(tree: KDTree, query: RadiusQuery, growth: _Growth, scratch: Scratch, budget: int) -> bool:
    """Visits points until `budget` distances are spent, and says whether any are left."""
    core, seeds, free, unspent, queue, reached_by, joined, cursor = growth
    seed, turn, length = cursor[0], cursor[1], cursor[2]
    while budget > 0:
        if turn == length:  # the frontier is empty, so the next free core point starts a cluster
            while seed < len(seeds) and not free[seeds[seed]]:
                seed += 1
            if seed == len(seeds):
                break
            queue[length], reached_by[length], free[seeds[seed]] = seeds[seed], turn, False
            length += 1
            _spend(tree, unspent, tree.leaves[query.home[seeds[seed]]], 1)
        point = queue[turn]
        home, box = query.home[point], point_box(tree, point)
        height = push_nearby(tree, query, home, box, unspent, scratch) if core[point] else 0
        while height:
            leaf, height = next_leaf(tree, query.radius, box, unspent, scratch, height)
            if leaf < 0:
                break
            budget -= tree.leaf_size
            size = raw_scan(tree.rule.general, tree, point, leaf, query.radius, scratch)
            before = length
            length = _enqueue(
                growth, length, tree.start[leaf], size, scratch.distances, query.radius
            )
            if length > before:
                for new in range(before, length):
                    reached_by[new], free[queue[new]] = turn, False
                _spend(tree, unspent, leaf, length - before)
        joined[turn] = length
        turn += 1
        budget -= 1
    cursor[0], cursor[1], cursor[2] = seed, turn, length
    return budget <= 0


@kernel(inline=True)
def _enqueue(
    growth: _Growth, length: int, start: int, size: int, distances: Floats, radius: float
) -> int:
    """Queues a leaf's free points that are within the radius, and returns the new length."""
    free, end = growth.free[start:], length
    for j in range(size):  # most leaves hold nobody new, and counting first vectorises
        end += (distances[j] <= radius) & free[j]
    j = 0
    while length < end:  # an unsigned index spares the test for counting from the end
        growth.queue[np.uint32(length)] = start + j
        length += (distances[np.uint32(j)] <= radius) & free[np.uint32(j)]
        j += 1
    return end


@kernel(inline=True)
def _spend(tree: KDTree, unspent: Ints, node: int, claimed: int) -> None:
    """Searches pass by a part of the tree once all its points are claimed."""
    unspent[node] -= claimed
    while node and not unspent[node]:
        node = tree.parent[node]
        unspent[node] -= 1
