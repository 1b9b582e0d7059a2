"""A finished tree over a space, and the state of one frame of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from clustviz.algorithms.contract import N_CLUSTERS
from clustviz.algorithms.tree.linkage import Layout
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg
from clustviz.space import Space

MOST_LISTED = 4  # points of one cluster, in its name

_ROUNDING = 1 + 1e-9  # so that a cut at a height worked out by hand includes that merge


@dataclass(frozen=True, eq=False)
class Hierarchy:
    space: Space
    linkage: Floats
    layout: Layout
    height_name: Message
    cophenetic: float | None  # the correlation of distances with heights, where it is known
    finest: int  # the most clusters that it tells apart; below that, merges are placeholders

    def __len__(self) -> int:
        return len(self.space)

    @cached_property
    def heights(self) -> Floats:
        """Of every node."""
        return np.concatenate([np.zeros(len(self)), self.linkage[:, 2]])

    @cached_property
    def levels(self) -> Floats:
        """The greatest height reached after 0, 1, 2, … merges."""
        return np.maximum.accumulate(self.heights[len(self) - 1 :])

    @cached_property
    def parents(self) -> Ints:
        """Of every node; the root is its own."""
        parents = np.arange(2 * len(self) - 1)
        parents[self.layout.children] = np.arange(len(self), 2 * len(self) - 1)[:, None]
        return parents

    @cached_property
    def inversions(self) -> Ints:
        """The rows that merge lower than one of their own branches."""
        left, right = self.heights[self.layout.children.T]
        return np.flatnonzero(self.linkage[:, 2] * _ROUNDING < np.maximum(left, right))

    @cached_property
    def suggestion(self) -> int | None:
        """The number of clusters, from 2, that holds over the widest range of heights."""
        most = min(len(self) - 1, self.finest, N_CLUSTERS.high)
        gaps = np.diff(self.levels)[::-1][: max(most - 1, 0)]
        return int(gaps.argmax()) + 2 if gaps.any() else None

    def count_at(self, height: float) -> int:
        """How many clusters remain when merging stops at the first merge above `height`."""
        return len(self) + 1 - int(np.searchsorted(self.levels, height * _ROUNDING, "right"))

    def height_range(self, count: int) -> tuple[float, float]:
        """The heights between which there are `count` clusters."""
        low, high = self.levels[[-count, -max(count - 1, 1)]]
        return float(low), float(high)

    def name(self, node: int) -> Message | str:
        """A point's name, a short list of them, or a cluster's number and size."""
        members = self.layout.members(node)
        if len(members) > MOST_LISTED:
            return msg("cluster {k} ({n} points)", k=self.layout.numbers[node], n=len(members))
        names = ", ".join(map(self.space.prepared.point_name, sorted(members)))
        return names if len(members) == 1 else f"{{{names}}}"


@dataclass(frozen=True)
class Cut:
    count: int
    height: float


@dataclass(frozen=True, eq=False)
class TreeDetail:
    """What the details of all hierarchical frames share."""

    downwards: ClassVar[bool] = False

    tree: Hierarchy
    cut: Cut
    count: int  # how many clusters there are now
    row: int | None  # the merge or split that is under way
    done: bool  # the cut has been reached
