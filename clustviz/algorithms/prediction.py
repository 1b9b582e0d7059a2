"""Rules that give new points a cluster, or coordinates, without running the algorithm again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import NOISE
from clustviz.space import Space

_DISTANCES_AT_ONCE = 4_000_000
_WORTH_A_TREE = 200_000_000  # pairs; fewer are all measured before SciPy could be imported
_FEWEST_IN_TREE, _WIDEST_TREE, _QUERIES_AT_ONCE = 5000, 7, 2000
_ROUNDING = 1 + 1e-9  # so that a point at exactly the limit is within it


@dataclass(frozen=True)
class Predictor:
    rule: Message  # one sentence, for the window and the report
    predict: Callable[[Floats], np.ndarray]  # from prepared points to labels, or to coordinates


def nearest(space: Space, points: Floats, targets: Floats) -> tuple[Ints, Floats]:
    """For each prepared point, the nearest of these points of the space, and the distance to it."""
    count, width = targets.shape
    is_large = count >= _FEWEST_IN_TREE and count * len(points) >= _WORTH_A_TREE
    suits_tree = space.measure.name == "euclidean" and width <= _WIDEST_TREE
    if is_large and suits_tree and np.isfinite(points).all():
        return _by_tree(space, points, targets)
    return _by_every_distance(space, points, targets)


def _by_tree(space: Space, points: Floats, targets: Floats) -> tuple[Ints, Floats]:
    from scipy.spatial import KDTree

    tree = KDTree(targets)
    which, distances = np.empty(len(points), np.intp), np.empty(len(points))
    for start in range(0, len(points), _QUERIES_AT_ONCE):
        checkpoint(start / len(points))
        rows = slice(start, start + _QUERIES_AT_ONCE)
        two, found = tree.query(space.embed(points[rows]), k=2)
        which[rows], distances[rows] = found[:, 0], two[:, 0]
        # A tie goes to the first target, which the tree need not have found.
        tied = start + np.flatnonzero(two[:, 1] <= two[:, 0] * _ROUNDING)
        with progress_between(0, 0):
            which[tied], distances[tied] = _by_every_distance(space, points[tied], targets)
    return which, distances


def _by_every_distance(space: Space, points: Floats, targets: Floats) -> tuple[Ints, Floats]:
    which, distances = np.empty(len(points), np.intp), np.empty(len(points))
    step = 1 + _DISTANCES_AT_ONCE // len(targets)
    for start in range(0, len(points), step):
        checkpoint(start / len(points))
        rows = slice(start, start + step)
        block = space.between(space.embed(points[rows]), targets)
        which[rows] = block.argmin(axis=1)
        distances[rows] = block[np.arange(len(block)), which[rows]]
    return which, distances


def by_nearest_centre(space: Space, centres: Floats, rule: Message) -> Predictor:
    """`centres` are in the coordinates of the space, in the order of their clusters."""
    return Predictor(rule, lambda points: nearest(space, points, centres)[0])


def by_nearest_row(space: Space, labels: Ints) -> Predictor:
    """For a method that has no model of a cluster apart from its members."""
    rule = msg("Each new row joins the cluster of the nearest row in the data.")
    return Predictor(rule, lambda points: labels[nearest(space, points, space.points)[0]])


def by_nearest_within(
    space: Space, labels: Ints, limits: Callable[[], Floats], rule: Message
) -> Predictor:
    """`limits` gives how far each point's cluster reaches from it, or NaN to ignore that point."""

    def predict(points: Floats) -> Ints:
        reach = limits()
        if not len(candidates := np.flatnonzero(~np.isnan(reach))):
            return np.full(len(points), NOISE)
        which, distances = nearest(space, points, space.points[candidates])
        found = candidates[which]
        return np.where(distances <= reach[found] * _ROUNDING, labels[found], NOISE)

    return Predictor(rule, predict)
