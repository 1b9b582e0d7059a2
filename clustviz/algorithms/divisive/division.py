"""The state of the splitting loop, whatever the method of splitting."""

import heapq
from typing import Generic, Protocol, Self, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.algorithms.tree.linkage import lay_out, linkage_from_edges
from clustviz.algorithms.tree.pairs import cophenetic_correlation
from clustviz.core.arrays import Ints
from clustviz.core.messages import Message
from clustviz.space import Space

Record = TypeVar("Record")
_Record_co = TypeVar("_Record_co", covariant=True)


class Group(Protocol[_Record_co]):
    members: Ints  # ties go to the earlier ones
    height: float
    height_name: Message

    def split(self) -> tuple[Self, Self, _Record_co]:
        """The side that stays, the side that leaves, and a record of the steps."""


class Division(Generic[Record]):
    """The clusters so far, and the splits that made them."""

    def __init__(self, root: Group[Record]) -> None:
        self.records: list[Record] = []  # from the first split to the last
        self._queue: list[tuple[float, int, Group[Record]]] = []
        self._ends: list[ArrayLike] = []
        self._heights: list[ArrayLike] = []
        self._enqueue(root)

    def __len__(self) -> int:
        return len(self.records) + 1

    def can_split(self) -> bool:
        return bool(self._queue)

    def take_widest(self) -> Group[Record]:
        """The cluster of greatest height; of equal ones, that with the earliest point."""
        return heapq.heappop(self._queue)[2]

    def add_split(
        self, parent: Group[Record], stays: Group[Record], leaves: Group[Record], record: Record
    ) -> None:
        self._ends.append([[stays.members[0], leaves.members[0]]])
        self._heights.append([parent.height])
        self.records.append(record)
        self._enqueue(stays)
        self._enqueue(leaves)

    def hierarchy(self, space: Space, height_name: Message) -> Hierarchy:
        """The points of a cluster that was not split are all joined at its height."""
        whole = [group for _, _, group in sorted(self._queue)]
        ends = self._ends + [_halves(group.members) for group in whole]
        heights = self._heights + [np.full(len(group.members) - 1, group.height) for group in whole]
        merges = np.concatenate([np.empty((0, 2), np.int64), *ends])[::-1]
        falling = np.minimum.accumulate(np.concatenate([[], *heights]))  # rounding could raise one
        linkage = linkage_from_edges(merges, falling[::-1])
        layout = lay_out(linkage, merges[:, 1])
        correlation = None if whole else cophenetic_correlation(space, linkage, layout)
        return Hierarchy(space, linkage, layout, height_name, correlation, len(self))

    def _enqueue(self, group: Group[Record]) -> None:
        if len(group.members) > 1:
            heapq.heappush(self._queue, (-group.height, group.members[0], group))


def _halves(members: Ints) -> Ints:
    """Splits that halve the members down to single points, from the first to the last."""
    strides = [1 << level for level in reversed(range((len(members) - 1).bit_length()))]
    seconds = [np.arange(stride, len(members), 2 * stride) for stride in strides]
    pairs = [np.column_stack([s - stride, s]) for s, stride in zip(seconds, strides, strict=True)]
    return members[np.concatenate(pairs)]
