"""Choosing the ε at which the clusters change least.

The core points' clusters at ε are the parts of one spanning tree, without its edges longer than ε.
So every ε can be tried without running DBSCAN.
"""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.dbscan.frontier import TOLERANCE
from clustviz.algorithms.dbscan.knee import three_digits
from clustviz.algorithms.tree.linkage import linkage_from_edges
from clustviz.core.arrays import Floats, Ints
from clustviz.neighbours.reachability import reachability_tree
from clustviz.space import Space

_CANDIDATES = 200
_SHORTEST = 0.02  # the share of the edges that lie below the first candidate
_ABOUT_HIGHEST = 0.98  # of the highest score
_STRICTNESS = 3  # the power of the adjusted Rand index, so that only close agreement counts


class Stability(NamedTuple):
    """One entry for each ε that was tried, in ascending order."""

    eps: Floats
    clusters: Ints
    scores: Floats  # 0 where there are fewer than two clusters

    @property
    def best(self) -> float | None:
        """The middle one of the values of ε whose scores are nearly the highest."""
        if not self.scores.any():
            return None
        highest = np.flatnonzero(self.scores >= self.scores.max() * _ABOUT_HIGHEST)
        return float(self.eps[highest[len(highest) // 2]])


def stability_by_eps(space: Space, min_samples: int) -> Stability:
    return space.memo("stability", min_samples, lambda: _try_every_eps(space, min_samples))


def _try_every_eps(space: Space, min_samples: int) -> Stability:
    count = len(space)
    if count < max(min_samples, 2):
        return Stability(np.empty(0), np.empty(0, int), np.empty(0))
    # With minPts = 1 the clusters are those for 2, and each noise point is one more.
    core_distances, ends, lengths = reachability_tree(space, max(min_samples, 2))
    core_distances = np.sort(core_distances)
    eps = _candidates(core_distances, lengths)
    core = np.searchsorted(core_distances, eps * TOLERANCE, side="right")
    merges = np.searchsorted(lengths, eps * TOLERANCE, side="right")
    largest, pairs = _after_each_merge(linkage_from_edges(ends, lengths))

    # A result scores by its agreement with the results at every ε, and all are weighted:
    # a good one has many core points, and does not put nearly all of them in one cluster.
    weights = core / count * (core - largest[merges]).clip(min=0) / count
    agreement = _adjusted_rand(pairs[merges] / (count * (count - 1) / 2))
    scores = weights * (agreement**_STRICTNESS @ weights)
    return Stability(eps, (core if min_samples > 1 else count) - merges, scores)


def _candidates(core_distances: Floats, lengths: Floats) -> Floats:
    """Evenly spaced on a logarithmic scale, up to where the last two clusters merge."""
    if not lengths.any():
        return np.empty(0)
    low = lengths[int(_SHORTEST * len(lengths))] or lengths[lengths > 0][0] / 2
    below = lengths / TOLERANCE
    clusters_below = np.searchsorted(core_distances, below) - np.searchsorted(lengths, below)
    high = lengths[clusters_below > 1].max(initial=low)
    low = min(low, high / 2)
    return np.array([three_digits(eps) for eps in np.geomspace(low, high, _CANDIDATES)])


def _after_each_merge(linkage: Floats) -> tuple[Floats, Floats]:
    """By the number of merges: the largest cluster's size, and the pairs that share a cluster."""
    sizes = np.append(np.ones(len(linkage) + 1), linkage[:, 3])
    one_side = sizes[linkage[:, 0].astype(np.intp)]
    new_pairs = one_side * (linkage[:, 3] - one_side)
    return np.maximum.accumulate(sizes[len(linkage) :]), np.append(0, new_pairs.cumsum())


def _adjusted_rand(shares: Floats) -> Floats:
    """Between each two results, from the share of all pairs of points that each puts together.

    Those shares are enough, because a pair that is together at one ε stays so at every larger ε.
    """
    finer, coarser = np.minimum.outer(shares, shares), np.maximum.outer(shares, shares)
    actual = finer * (1 - coarser)
    most = (actual + coarser * (1 - finer)) / 2
    return np.asarray(np.divide(actual, most, out=np.ones_like(most), where=most > 0))
