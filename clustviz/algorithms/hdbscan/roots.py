"""The condensed tree laid out like roots: as wide as their points, so that area is stability."""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.hdbscan.condensed import Condensed
from clustviz.core.arrays import Flags, Floats, Ints

MOST_ROOTS = 120

_MOST_SLABS = 40  # in a root, by count and again by depth, besides those that end a chosen branch
_FILL = 0.8  # of the room that a branch has at birth


class Root(NamedTuple):
    """One cluster number from its birth to its end, as a stack of slabs."""

    branches: Ints
    tops: Floats  # λ
    bottoms: Floats
    lefts: Floats
    rights: Floats
    fork: float  # the middle of the branch that it parted from


class Roots(NamedTuple):
    roots: list[Root]  # the largest
    depth: float  # a finite λ that takes in all but the very densest points


def lay_out_roots(tree: Condensed) -> Roots:
    finite = tree.lambdas[tree.left_at]
    finite = finite[np.isfinite(finite)]
    depth = min(finite.max(), 1.5 * np.quantile(finite, 0.98)) if len(finite) else 1.0
    depth = max(depth, tree.births[tree.chosen()].max(initial=0))
    depth *= 1.05 if len(finite) == len(tree.left_at) else 1.5

    middles, chosen = _middles(tree), tree.chosen()
    chosen[tree.parents[chosen]] = True
    numbers = tree.numbers[tree.cut_branch]
    firsts = np.arange(0, len(tree.parents), 2)  # the root, and the smaller side of each split
    roots = []
    for first in firsts[np.argsort(-tree.sizes[firsts], kind="stable")[:MOST_ROOTS]]:
        cuts = np.flatnonzero(numbers == tree.numbers[first])
        cuts = _thinned(cuts, tree, chosen[tree.cut_branch[cuts]])
        branches, bottoms = tree.cut_branch[cuts], np.minimum(tree.lambdas[cuts], 2 * depth)
        tops = np.append(min(tree.births[first], 2 * depth), bottoms[:-1])
        middle, half = middles[branches], tree.cut_sizes[cuts] * _FILL / 2
        fork = middles[tree.parents[first]]
        roots.append(Root(branches, tops, bottoms, middle - half, middle + half, fork))
    return Roots(roots, float(depth))


def _middles(tree: Condensed) -> Floats:
    """The two sides of a split share their parent's room in proportion to their sizes."""
    sizes, lefts, rooms = tree.sizes.tolist(), [0.0], [float(tree.sizes[0])]
    for split, parent in enumerate(tree.parents[1::2].tolist()):
        large, small = sizes[2 * split + 1], sizes[2 * split + 2]
        room = rooms[parent] * large / (large + small)
        lefts += [lefts[parent], lefts[parent] + room]
        rooms += [room, rooms[parent] - room]
    return np.asarray(np.array(lefts) + np.array(rooms) / 2)


def _thinned(cuts: Ints, tree: Condensed, notable: Flags) -> Ints:
    if len(cuts) <= 2 * _MOST_SLABS:
        return cuts
    lambdas, branches = np.nan_to_num(tree.lambdas[cuts], posinf=1e300), tree.cut_branch[cuts]
    by_depth = np.searchsorted(lambdas, np.linspace(lambdas[0], lambdas[-1], _MOST_SLABS))
    by_count = np.linspace(0, len(cuts) - 1, _MOST_SLABS).astype(int)
    sizes = tree.cut_sizes[cuts]
    sudden = -np.diff(sizes) > sizes[0] / _MOST_SLABS
    ends = np.flatnonzero(sudden | (notable[:-1] & (np.diff(branches) != 0)))
    return np.asarray(
        cuts[np.unique(np.r_[by_depth, by_count, ends[: 4 * _MOST_SLABS]].clip(max=len(cuts) - 1))]
    )
