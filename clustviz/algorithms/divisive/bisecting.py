"""The split of bisecting K-means: K-means with two centres."""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.contract import uses_medians
from clustviz.algorithms.kmeans.algorithm import lloyd
from clustviz.algorithms.kmeans.costs import fill_costs
from clustviz.algorithms.kmeans.history import History
from clustviz.algorithms.kmeans.seeding import choose_centres
from clustviz.core.arrays import Floats, Ints
from clustviz.core.blocks import row_major
from clustviz.core.messages import msg
from clustviz.space import Space

_MOST_ITERATIONS = 300


class Bisection(NamedTuple):
    history: History | None  # None if the points are all equal
    leaving: int  # the side, 0 or 1, that takes a new number
    cost: float  # J before the split


class Cluster:
    """Its height is √(2J), or J under Manhattan distance: for two points, their distance."""

    height_name = msg("Spread")

    def __init__(self, space: Space, members: Ints, rng: np.random.Generator) -> None:
        self.space, self.members, self._rng = space, members, rng
        self._medians = uses_medians(space.measure)
        offsets = row_major(self._points().T)
        offsets -= offsets[:, :1].copy()  # exactly 0 for equal points
        middle = np.median(offsets, axis=1) if self._medians else offsets.mean(axis=1)
        fill_costs(middle, offsets, self._medians, costs := np.empty(len(members)))
        self._cost = float(f"{costs.sum():.13g}")  # rounding must not decide between equal ones
        self.height = self._cost if self._medians else (2 * self._cost) ** 0.5

    def split(self) -> tuple["Cluster", "Cluster", Bisection]:
        history, sides = None, np.arange(len(self.members)) == 0
        if self._cost > 0:
            points = self._points()
            picks = choose_centres(points, 2, "k-means++", [self._rng], self._medians)
            history = lloyd(points, points[picks.points[0]], _MOST_ITERATIONS, self._medians)
            sides = history.labels == 1
        leaving = int(2 * np.count_nonzero(sides) <= len(sides))
        stays, leaves = (
            Cluster(self.space, self.members.compress(sides == side), self._rng)
            for side in (1 - leaving, leaving)
        )
        return stays, leaves, Bisection(history, leaving, self._cost)

    def _points(self) -> Floats:
        return self.space.points.take(self.members, axis=0)
