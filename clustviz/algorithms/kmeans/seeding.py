"""Choosing the first centres among the points."""

import math
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.kmeans.costs import fill_costs, least_costs
from clustviz.core.arrays import Floats
from clustviz.core.blocks import row_major
from clustviz.core.jobs import in_slices


class Pick(NamedTuple):
    point: int
    chance: float = 0.0  # of one draw landing on it
    cost: float = 0.0  # at the nearest earlier centre
    candidates: int = 1


def choose_centres(
    points: Floats,
    count: int,
    method: str,
    rng: np.random.Generator,
    medians: bool = False,
    candidates: int | None = None,
) -> list[Pick]:
    """`count` different points; the data must have that many."""
    if method == "random":
        return _at_random(points, count, rng)
    candidates = candidates or 2 + int(math.log(count))
    picks = [Pick(int(rng.integers(len(points))), 1 / len(points))]
    weights = least_costs(points, points[[picks[0].point]], medians)
    columns = row_major(points.T)
    while len(picks) < count:
        running = np.cumsum(weights)
        if method == "farthest":
            drawn = [int(weights.argmax())]
        else:
            draws = rng.random(candidates) * running[-1]
            drawn = np.searchsorted(running[:-1], draws, side="right").tolist()
        new_costs = _costs_with(points[drawn], columns, medians, weights)
        best = int(new_costs.sum(axis=1).argmin())
        weight = float(weights[drawn[best]])
        picks.append(Pick(drawn[best], weight / (running[-1] or 1.0), weight, len(drawn)))
        weights = new_costs[best]
    return picks


def _costs_with(candidates: Floats, columns: Floats, medians: bool, weights: Floats) -> Floats:
    """For each candidate, every point's least cost if it became a centre."""
    new_costs = np.empty((len(candidates), len(weights)))

    def fill(start: int, stop: int) -> None:
        for candidate, costs in zip(candidates[start:stop], new_costs[start:stop], strict=True):
            fill_costs(candidate, columns, medians, costs)
            np.minimum(costs, weights, out=costs)

    in_slices(fill, len(candidates), columns.size / 2)
    return new_costs


def _at_random(points: Floats, count: int, rng: np.random.Generator) -> list[Pick]:
    different: dict[tuple[float, ...], Pick] = {}
    for point in rng.permutation(len(points)):
        different.setdefault(tuple(points[point]), Pick(int(point)))
        if len(different) == count:
            break
    return list(different.values())
