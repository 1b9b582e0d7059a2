"""Choosing ε at the knee of the sorted k-distances."""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.neighbours.knn import k_distances
from clustviz.neighbours.spanning_tree import spanning_tree
from clustviz.space import Space

# At the knee itself, thin shapes break up wherever they happen to be sparse, so ε is set higher.
# The factor applies to volume: with many features, a slightly longer radius includes every point.
_VOLUME_ABOVE_KNEE = 3
_WITHOUT_OUTLIERS = 0.98  # the share of the curve in which the knee is sought


class Curve(NamedTuple):
    space: Space
    by_point: Floats
    distances: Floats  # ascending
    knee: int


def k_distance_curve(space: Space, k: int) -> Curve:
    by_point = k_distances(space, min(k, len(space)))
    distances = np.sort(by_point)
    return Curve(space, by_point, distances, _knee(distances))


def _knee(distances: Floats) -> int:
    """Where the upper half lies farthest below its chord, on a logarithmic scale."""
    middle = len(distances) // 2
    if distances[middle] == 0:
        return int(np.searchsorted(distances, 0, side="right")) - 1
    heights = np.log(distances[middle : int(len(distances) * _WITHOUT_OUTLIERS) + 1])
    return middle + int((np.linspace(heights[0], heights[-1], len(heights)) - heights).argmax())


def knee_eps(space: Space, min_samples: int) -> float:
    curve = k_distance_curve(space, max(min_samples, 2))
    # The directions that are measured: Mahalanobis drops those in which nothing varies.
    dimensions = space.dimensions if space.given else space.points.shape[1]
    eps = curve.distances[curve.knee] * _VOLUME_ABOVE_KNEE ** (1 / dimensions)
    if eps == 0:  # most points have many duplicates, so keep different points apart
        _, lengths = spanning_tree(space)
        eps = lengths[lengths > 0][0] / 2 if lengths.any() else 1.0
    return three_digits(eps)


def three_digits(eps: float) -> float:
    """Rounded as it is shown, so that typing that number in gives the same clusters."""
    return float(f"{eps:.3g}")
