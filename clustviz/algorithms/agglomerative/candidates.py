"""A priority queue for finding the closest pair of clusters repeatedly (after Müllner, 2011).

A cluster is named by its first point. Its candidate is the nearest cluster when it last searched.
Merges put some candidates out of date, but no pair is closer than the candidates of both of its
clusters. So if the closest candidate is still up to date, it is the closest pair.
"""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel

_NEVER = 2**31 - 1


class Candidates(NamedTuple):
    distances: Floats  # from each cluster to its partner; infinite once the cluster is gone
    partners: Ints
    searched: Ints  # the number of merges made when it last looked for a partner
    changed: Ints  # the number of merges made when it last grew; _NEVER once it is gone
    winners: Ints  # a tournament tree of the clusters, with the closest at index 1
    least: Floats  # the distance of each of those winners; its second half is `distances`
    ends: Ints  # of the merges so far
    heights: Floats
    merged: Ints  # its one element counts those merges

    @staticmethod
    def of(count: int) -> "Candidates":
        records = np.zeros((count, 3), np.int32)  # so that one fetch from memory serves all three
        partners, searched, changed = records.T
        partners[:] = np.arange(count)
        winners, least = np.tile(partners, 2), np.full(2 * count, np.inf)
        merges = np.empty((count - 1, 2), np.int64), np.empty(count - 1), np.zeros(1, np.int64)
        return Candidates(least[count:], partners, searched, changed, winners, least, *merges)

    @property
    def remaining(self) -> int:
        return len(self.distances) - int(self.merged[0])

    def are_stale(self, clusters: Ints) -> Flags:
        """Whether each one's candidate is out of date, or it has none yet."""
        partners = self.partners[clusters]
        stale: Flags = (self.changed[partners] > self.searched[clusters]) | (partners == clusters)
        return stale

    def set_partners(self, clusters: Ints, partners: Ints, distances: Floats) -> None:
        """The queue must be built again afterwards."""
        self.searched[clusters] = self.merged[0]
        self.distances[clusters], self.partners[clusters] = distances, partners


@kernel
def build_queue(candidates: Candidates) -> None:
    """Call this once every cluster has a partner."""
    for match in range(len(candidates.distances) - 1, 0, -1):
        _play(candidates, match)


@kernel(inline=True)
def merges_made(candidates: Candidates) -> int:
    value: int = candidates.merged[0]
    return value


@kernel(inline=True)
def is_up_to_date(candidates: Candidates, cluster: int) -> bool:
    value: bool = candidates.changed[candidates.partners[cluster]] <= candidates.searched[cluster]
    return value


@kernel
def record_merge(candidates: Candidates, a: int, b: int, height: float) -> None:
    """The new cluster is called a, and b leaves the queue."""
    merged = merges_made(candidates)
    candidates.ends[merged, 0], candidates.ends[merged, 1] = a, b
    candidates.heights[merged] = height
    candidates.changed[a], candidates.changed[b] = merged + 1, _NEVER
    candidates.merged[0] += 1
    set_partner(candidates, b, b, np.inf)


@kernel
def set_partner(candidates: Candidates, cluster: int, partner: int, distance: float) -> None:
    candidates.searched[cluster] = merges_made(candidates)
    candidates.distances[cluster], candidates.partners[cluster] = distance, partner
    match = (len(candidates.distances) + cluster) // 2
    while match:
        before = candidates.winners[match]
        if _play(candidates, match) == before != cluster:
            break
        match //= 2


@kernel(inline=True)
def _play(candidates: Candidates, match: int) -> int:
    """Of equally close pairs, the one whose clusters begin with the earliest points wins."""
    partners, winners, least = candidates.partners, candidates.winners, candidates.least
    left, right = 2 * match, 2 * match + 1
    right_wins = least[right] < least[left]
    if least[left] == least[right] < np.inf:
        a, b = winners[left], winners[right]
        pair_a = min(a, partners[a]) * len(partners) + max(a, partners[a])
        pair_b = min(b, partners[b]) * len(partners) + max(b, partners[b])
        right_wins = pair_b < pair_a
    winners[match], least[match] = winners[left + right_wins], least[left + right_wins]
    value: int = winners[match]
    return value
