"""Laying out the condensed tree. A band is as wide as its points, so its area is stability."""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.hdbscan.condensed import Condensed
from clustviz.core.arrays import Flags, Floats, Ints

MOST_BANDS = 120

_MOST_SEGMENTS = 40  # in a band, by count and again by depth, besides the ends of chosen branches
_FILL = 0.8  # of the room that a branch has at birth


class Band(NamedTuple):
    """One cluster number from its birth to its end, as a stack of rectangular segments."""

    branches: Ints
    tops: Floats  # λ
    bottoms: Floats
    lefts: Floats
    rights: Floats
    parent_middle: float  # of the branch that it split from


class Layout(NamedTuple):
    bands: list[Band]  # the largest
    depth: float  # a finite λ that takes in all but the very densest points


def lay_out(tree: Condensed) -> Layout:
    finite = tree.lambdas[tree.left_at]
    finite = finite[np.isfinite(finite)]
    depth = min(finite.max(), 1.5 * np.quantile(finite, 0.98)) if len(finite) else 1.0
    depth = max(depth, tree.births[tree.most_stable()].max(initial=0))
    depth *= 1.05 if len(finite) == len(tree.left_at) else 1.5

    middles, notable = _middles(tree), tree.most_stable()
    notable[tree.parents[notable]] = True
    numbers, firsts = tree.numbers[tree.changes.branches], np.flatnonzero(tree.takes_new_number)
    bands = []
    for first in firsts[np.argsort(-tree.sizes[firsts], kind="stable")[:MOST_BANDS]]:
        own = np.flatnonzero(numbers == tree.numbers[first])
        levels, branches, sizes = (values[own] for values in tree.changes)
        bottoms = tree.lambdas[levels]
        kept = _worth_drawing(bottoms, branches, sizes, notable)
        branches, bottoms = branches[kept], np.minimum(bottoms[kept], 2 * depth)
        tops = np.append(min(tree.births[first], 2 * depth), bottoms[:-1])
        middle, half = middles[branches], sizes[kept] * _FILL / 2
        parent_middle = middles[tree.parents[first]]
        bands.append(Band(branches, tops, bottoms, middle - half, middle + half, parent_middle))
    return Layout(bands, float(depth))


def _middles(tree: Condensed) -> Floats:
    """The children of a split share their parent's room in proportion to their sizes."""
    parents, sizes = tree.parents[1:], tree.sizes[1:]
    shares = sizes / np.bincount(parents, sizes)[parents]
    lefts, rooms = [0.0], [float(tree.sizes[0])]
    for parent, share, is_later in zip(parents, shares, tree.takes_new_number[1:], strict=True):
        lefts.append(lefts[-1] + rooms[-1] if is_later else lefts[parent])
        rooms.append(rooms[parent] * share)
    return np.asarray(np.array(lefts) + np.array(rooms) / 2)


def _worth_drawing(lambdas: Floats, branches: Ints, sizes: Ints, notable: Flags) -> Ints:
    """Which of a band's changes keep its shape."""
    count = len(lambdas)
    if count <= 2 * _MOST_SEGMENTS:
        return np.arange(count)
    lambdas = np.nan_to_num(lambdas, posinf=1e300)
    by_depth = np.searchsorted(lambdas, np.linspace(lambdas[0], lambdas[-1], _MOST_SEGMENTS))
    by_count = np.linspace(0, count - 1, _MOST_SEGMENTS).astype(int)
    sudden = -np.diff(sizes) > sizes[0] / _MOST_SEGMENTS
    ends = np.flatnonzero(sudden | (notable[branches[:-1]] & (np.diff(branches) != 0)))
    return np.unique(np.r_[by_depth, by_count, ends[: 4 * _MOST_SEGMENTS]].clip(max=count - 1))
