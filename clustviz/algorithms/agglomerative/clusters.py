"""The clusters that remain, and the two operations of the merging loop.

Their distances come from a kd-tree of centroids where the linkage allows it, and otherwise from
the distance matrix. numba compiles only the branches for the one that is not None.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.agglomerative.candidates import (
    Candidates,
    build_queue,
    is_up_to_date,
    merges_made,
    record_merge,
    set_partner,
)
from clustviz.algorithms.agglomerative.centroids import (
    CentroidIndex,
    Centroids,
    merge_centroids,
    nearest_centroid,
)
from clustviz.algorithms.agglomerative.linkages import CENTROID, WARD, Linkage
from clustviz.algorithms.agglomerative.matrix import (
    MOST_POINTS,
    Matrix,
    merge_rows,
    nearest_in_row,
    row_cost,
    start_matrix,
)
from clustviz.core.arrays import Floats, Ints, unit_above
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg
from clustviz.distance.limits import require_at_most
from clustviz.neighbours.spanning_tree import shortest_first
from clustviz.space import Space

Jitter = Callable[[tuple[int, ...]], Floats]  # gives tiny random amounts, in an array of a shape

_WIDEST_FOR_SEARCH = 24  # columns; with more, a kd-tree may rule nothing out
_FEWEST_REINDEXED = 500  # clusters
_MOST_CACHED = 10_000  # clusters
_WORK_PER_BATCH = 15_000_000
_FIRST_SEARCH = 0.25  # its share of the progress


class Clusters(NamedTuple):
    candidates: Candidates
    matrix: Matrix | None
    centroids: Centroids | None


@kernel(inline=True)
def count(clusters: Clusters) -> int:
    return len(clusters.candidates.partners) - merges_made(clusters.candidates)


@kernel(inline=True)
def closest_pair(clusters: Clusters) -> tuple[int, int, float]:
    """The two closest clusters, the earlier first, and their distance (squared, for centroids)."""
    candidates = clusters.candidates
    while not is_up_to_date(candidates, candidates.winners[1]):
        _find_partner(candidates, clusters.matrix, clusters.centroids, candidates.winners[1])
    cluster = candidates.winners[1]
    partner = candidates.partners[cluster]
    return min(cluster, partner), max(cluster, partner), candidates.distances[cluster]


@kernel(inline=True)
def merge(clusters: Clusters, a: int, b: int, distance: float) -> None:
    """Replace a and b by their union, and update its distances to the other clusters."""
    _combine(clusters.candidates, clusters.matrix, clusters.centroids, a, b, distance)
    record_merge(clusters.candidates, a, b, distance)
    _find_partner(clusters.candidates, clusters.matrix, clusters.centroids, a)


@kernel(inline=True)
def _combine(
    candidates: Candidates,
    matrix: Matrix | None,
    centroids: Centroids | None,
    a: int,
    b: int,
    distance: float,
) -> None:
    if matrix is not None:
        merge_rows(matrix, candidates, a, b, distance)
    if centroids is not None:
        merge_centroids(centroids.clusters, centroids.nodes, a, b)


@kernel(inline=True)
def _find_partner(
    candidates: Candidates, matrix: Matrix | None, centroids: Centroids | None, a: int
) -> None:
    if matrix is not None:
        partner, distance = nearest_in_row(matrix, candidates, a)
    if centroids is not None:
        clusters, nodes, scratch = centroids
        partner, distance = nearest_centroid(clusters, nodes, scratch, clusters.places[a])
    set_partner(candidates, a, partner, distance)


class Agglomeration:
    """It makes each point a cluster, and divides the merging into batches.

    A compiled loop cannot be cancelled, so each batch is short.
    """

    def __init__(self, space: Space, linkage: Linkage, jitter: Jitter | None = None) -> None:
        self._space, self._linkage, self._jitter = space, linkage, jitter
        self._candidates = Candidates.of(len(space))
        self._unit: float | None = None  # of the centroids, if they are used

    def batches(self) -> Iterator[tuple[Clusters, int]]:
        """The clusters, and how many of them are to remain after the batch."""
        space = self._space
        wide = space.points.shape[1] > _WIDEST_FOR_SEARCH and len(space) <= MOST_POINTS
        if self._linkage.needs_means and not (wide or space.given):
            return self._by_centroids()
        return self._by_matrix()

    def merges(self) -> tuple[Ints, Floats]:
        """A point from either side of each merge, and its height."""
        ends, heights = self._candidates.ends, self._candidates.heights
        if self._linkage.rule == WARD and len(self._space) > _MOST_CACHED:  # some merged early
            ends, heights = shortest_first(ends, heights)
        if self._unit is not None:
            heights = np.sqrt(heights) * self._unit
        if self._linkage.rule != CENTROID:  # only rounding can make these heights fall
            heights = np.maximum.accumulate(heights)
        return ends, heights

    def _by_matrix(self) -> Iterator[tuple[Clusters, int]]:
        space, candidates = self._space, self._candidates
        require_at_most(space, MOST_POINTS, msg("{name} linkage", name=self._linkage.label))
        offsets = self._jitter((len(space),)) if self._jitter else np.empty(0)
        with progress_between(0, _FIRST_SEARCH):
            matrix = start_matrix(space, self._linkage.rule, candidates, offsets)
        build_queue(candidates)
        yield from self._down_to(1, Clusters(candidates, matrix, None), row_cost(space))

    def _by_centroids(self) -> Iterator[tuple[Clusters, int]]:
        space, candidates, ward = self._space, self._candidates, self._linkage.rule == WARD
        # Centroids are more precise near the origin.
        points = space.points - np.median(space.points[:: 1 + len(space) // 100], axis=0)
        if self._jitter:
            points += self._jitter(points.shape)
        self._unit = unit_above(np.abs(points).max())
        sizes, names = np.ones(len(space)), np.arange(len(space), dtype=np.int32)
        index = CentroidIndex(space.rule, ward, candidates, points / self._unit, sizes, names)
        with progress_between(0, _FIRST_SEARCH):
            index.find_partners(report=True)
        while (remaining := candidates.remaining) > 1:
            # Successive merges lie far apart, which is slow once the clusters outgrow the cache.
            # Work whose order does not matter is then done in rounds, in the kd-tree's order.
            many = remaining > _MOST_CACHED
            if many and ward:
                index.merge_mutual_pairs()
            until = remaining * 5 // 6 if remaining > _FEWEST_REINDEXED else 1
            clusters = Clusters(candidates, None, index.for_kernels())
            yield from self._down_to(until, clusters, index.cost)
            if _FEWEST_REINDEXED < candidates.remaining < len(index) / 2:
                index = CentroidIndex(space.rule, ward, candidates, *index.survivors())
            if many:
                self._report()
                index.find_partners()

    def _down_to(
        self, fewest: int, clusters: Clusters, cost: float
    ) -> Iterator[tuple[Clusters, int]]:
        while (remaining := self._candidates.remaining) > fewest:
            self._report()
            yield clusters, max(fewest, remaining - 1 - int(_WORK_PER_BATCH // cost))

    def _report(self) -> None:
        checkpoint(1 - (1 - _FIRST_SEARCH) * self._candidates.remaining / len(self._space))
