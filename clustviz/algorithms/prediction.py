"""Rules that give new points a cluster, or coordinates, without running the algorithm again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import NOISE
from clustviz.space import Space

_DISTANCES_AT_ONCE = 4_000_000
_ROUNDING = 1 + 1e-9  # so that a point at exactly the limit is within it


@dataclass(frozen=True)
class Predictor:
    rule: Message  # one sentence, for the window and the report
    predict: Callable[[Floats], np.ndarray]  # from prepared points to labels, or to coordinates


def nearest(space: Space, points: Floats, targets: Floats) -> tuple[Ints, Floats]:
    """For each prepared point, the nearest of these points of the space, and the distance to it."""
    which, distances = np.empty(len(points), np.intp), np.empty(len(points))
    step = 1 + _DISTANCES_AT_ONCE // len(targets)
    for start in range(0, len(points), step):
        checkpoint(start / len(points))
        rows = slice(start, start + step)
        block = space.between(space.embed(points[rows]), targets)
        which[rows], distances[rows] = block.argmin(axis=1), block.min(axis=1)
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
