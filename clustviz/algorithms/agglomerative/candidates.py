"""Finding the closest pair of clusters again and again (after Müllner, 2011).

A cluster goes by its first point, and remembers the nearest partner that it last saw. Merges make
some of these memories stale, but every pair is at least as far apart as the memory of one of its
two clusters. So the best memory, if it still holds, is the closest pair; if not, it is renewed.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint

_WORK_PER_TURN = 40_000_000
_NEVER = 2**62
_MERGES, _ATTEMPTS_LEFT = range(2)


class Candidates(NamedTuple):
    gaps: Floats  # for each cluster, how far off its partner was; infinite once it is gone
    partners: Ints
    searched: Ints  # the number of merges made when it last looked for a partner
    changed: Ints  # the number of merges made when it last grew; _NEVER once it is gone
    winners: Ints  # a knockout tournament of the clusters, with the best at index 1
    ends: Ints  # of the merges so far
    heights: Floats
    tally: Ints

    @staticmethod
    def of(count: int) -> "Candidates":
        clusters, gaps = np.arange(count), np.full(count, np.inf)
        searched, changed = np.zeros((2, count), np.int64)
        merges = np.empty((count - 1, 2), np.int64), np.empty(count - 1), np.zeros(2, np.int64)
        return Candidates(gaps, clusters, searched, changed, np.tile(clusters, 2), *merges)

    @property
    def remaining(self) -> int:
        return len(self.gaps) - int(self.tally[_MERGES])

    def drain(self, attempt: Callable[[], None], cost: float, leave: int = 1) -> None:
        """Down to `leave` clusters or fewer. `attempt` tries candidates while the turn lasts."""
        _hold_tournament(self)
        while self.remaining > leave:
            checkpoint(1 - self.remaining / len(self.gaps))
            self.tally[_ATTEMPTS_LEFT] = 1 + _WORK_PER_TURN // cost
            attempt()


@kernel
def _hold_tournament(candidates: Candidates) -> None:
    for match in range(len(candidates.gaps) - 1, 0, -1):
        _play(candidates, match)


@kernel(inline=True)
def merges_made(candidates: Candidates) -> int:
    value: int = candidates.tally[_MERGES]
    return value


@kernel(inline=True)
def turn_lasts(candidates: Candidates) -> bool:
    unfinished = merges_made(candidates) < len(candidates.heights)
    return unfinished and candidates.tally[_ATTEMPTS_LEFT] > 0


@kernel
def take_best(candidates: Candidates) -> tuple[int, int]:
    """The cluster that now needs a partner, and the one that it takes in: itself, if none."""
    candidates.tally[_ATTEMPTS_LEFT] -= 1
    cluster, merged = candidates.winners[1], merges_made(candidates)
    partner = candidates.partners[cluster]
    if candidates.changed[partner] > candidates.searched[cluster]:
        return cluster, cluster
    a, b = min(cluster, partner), max(cluster, partner)
    candidates.ends[merged, 0], candidates.ends[merged, 1] = a, b
    candidates.heights[merged] = candidates.gaps[cluster]
    candidates.changed[a], candidates.changed[b] = merged + 1, _NEVER
    candidates.tally[_MERGES] += 1
    propose(candidates, b, b, np.inf)
    return a, b


@kernel
def propose(candidates: Candidates, cluster: int, partner: int, gap: float) -> None:
    candidates.searched[cluster] = merges_made(candidates)
    candidates.gaps[cluster], candidates.partners[cluster] = gap, partner
    match = (len(candidates.gaps) + cluster) // 2
    while match:
        before = candidates.winners[match]
        if _play(candidates, match) == before != cluster:
            break
        match //= 2


@kernel(inline=True)
def _play(candidates: Candidates, match: int) -> int:
    """Of equally close pairs, the one whose clusters begin with the earliest points wins."""
    gaps, partners, winners = candidates.gaps, candidates.partners, candidates.winners
    a, b = winners[2 * match], winners[2 * match + 1]
    if gaps[a] == gaps[b]:
        pair_a = min(a, partners[a]) * len(gaps) + max(a, partners[a])
        pair_b = min(b, partners[b]) * len(gaps) + max(b, partners[b])
        winners[match] = a if pair_a <= pair_b else b
    else:
        winners[match] = a if gaps[a] < gaps[b] else b
    value: int = winners[match]
    return value
