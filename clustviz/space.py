"""What every algorithm is given: the points, their distances and their neighbours."""

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.data.principal import Axes, principal_axes
from clustviz.distance.points import MeasuredPoints
from clustviz.neighbours.knn import nearest_neighbours


class Space(MeasuredPoints):
    """Several runs share one, so nothing may write to it. Points are numbered from 0.

    Its arrays are not flagged as read-only, because numba would compile kernels twice for that.
    """

    def distances(self, point: int | None = None) -> Floats:
        """The distances from one point to every point, or else the whole distance matrix."""
        return self.matrix() if point is None else self.distances_from(point)

    def principal_axes(self) -> Axes:
        """Those of the prepared points. They are found once, and PCA then reuses them."""
        return self.memo("principal axes", None, lambda: principal_axes(self.prepared.points))

    def within(self, point: int, radius: float) -> Ints:
        """The points that are at most `radius` from this one, itself included, in order."""
        return np.flatnonzero(self.distances(point) <= radius)

    def knn(self, k: int) -> tuple[Ints, Floats]:
        """Each point's `k` nearest points, or all if there are fewer, and their distances.

        Each row starts with the point itself and goes outwards. Tied points are in order.
        """
        if k < 1:
            raise ValueError(f"k must be at least 1, not {k}")
        return nearest_neighbours(self, min(k, len(self)))
