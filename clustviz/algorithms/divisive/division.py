"""Splitting the highest cluster again and again, whatever the way of splitting."""

import heapq
from typing import Generic, NamedTuple, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from clustviz.algorithms.tree.linkage import Layout, lay_out, linkage_from_edges
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint, progress_between

Record = TypeVar("Record")
_Told = TypeVar("_Told", covariant=True)


class Group(Protocol[_Told]):
    members: Ints  # in order
    height: float

    def split(self) -> tuple[Self, Self, _Told]:
        """The side that stays, the side that leaves, and how that came about."""


class Division(NamedTuple, Generic[Record]):
    linkage: Floats
    layout: Layout
    records: list[Record]  # from the first split to the last


def divide(root: Group[Record], most: int) -> Division[Record]:
    """Into at most `most` clusters. Of equally high ones, that with the earliest point is split.

    The points of a cluster that is left whole are all joined at its height.
    """
    waiting = [(0.0, 0, root)] if len(root.members) > 1 else []
    ends: list[ArrayLike] = []
    heights: list[ArrayLike] = []
    records: list[Record] = []
    while waiting and len(records) + 1 < most:
        checkpoint((len(records) / most) ** 0.1)  # the first splits are by far the largest
        group = heapq.heappop(waiting)[2]
        with progress_between(0, 0):
            stays, leaves, record = group.split()
        ends.append([[stays.members[0], leaves.members[0]]])
        heights.append([group.height])
        records.append(record)
        for side in (stays, leaves):
            if len(side.members) > 1:
                heapq.heappush(waiting, (-side.height, side.members[0], side))
    for _, _, group in sorted(waiting):
        ends.append(_bracket(group.members))
        heights.append(np.full(len(group.members) - 1, group.height))

    merges = np.concatenate([np.empty((0, 2), np.int64), *ends])[::-1]
    falling = np.minimum.accumulate(np.concatenate([[], *heights]))  # only rounding lets them rise
    linkage = linkage_from_edges(merges, falling[::-1])
    return Division(linkage, lay_out(linkage, merges[:, 1]), records)


def _bracket(members: Ints) -> Ints:
    """Splits that halve the members down to single points, from the first to the last."""
    strides = [1 << level for level in reversed(range((len(members) - 1).bit_length()))]
    seconds = [np.arange(stride, len(members), 2 * stride) for stride in strides]
    pairs = [np.column_stack([s - stride, s]) for s, stride in zip(seconds, strides, strict=True)]
    return members[np.concatenate(pairs)]
