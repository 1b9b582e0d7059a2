"""Choosing the first centres among the points."""

import math
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.contract import uses_medians
from clustviz.algorithms.kmeans.costs import fill_costs, least_costs
from clustviz.algorithms.kmeans.parameters import GivenCentres, given_centres
from clustviz.core.arrays import Floats, Ints
from clustviz.core.blocks import row_major
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices
from clustviz.space import Space


class Pick(NamedTuple):
    point: int
    chance: float = 0.0  # the probability that one draw picks this point
    cost: float = 0.0  # its cost at the nearest earlier centre
    candidates: int = 1


def starting_centres(
    space: Space,
    count: int,
    init: str | GivenCentres,
    candidates: int | None,
    rng: np.random.Generator,
) -> tuple[list[Pick], Floats]:
    """The points that were picked, and their coordinates. Given centres are not picked."""
    if not isinstance(init, str):
        return [], given_centres(space, init, count)
    medians = uses_medians(space.measure)
    picks = choose_centres(space.points, count, init, rng, medians, candidates, space.columns)
    return picks, space.points[[pick.point for pick in picks]]


def choose_centres(
    points: Floats,
    count: int,
    method: str,
    rng: np.random.Generator,
    medians: bool = False,
    candidates: int | None = None,
    columns: Floats | None = None,
) -> list[Pick]:
    """Pick `count` different points, which the data must have. `columns` is `points.T`."""
    if method == "random":
        return _at_random(points, count, rng)
    candidates = candidates or 2 + int(math.log(count))
    picks = [Pick(int(rng.integers(len(points))), 1 / len(points))]
    columns = row_major(points.T) if columns is None else columns
    weights = least_costs(points, points[[picks[0].point]], medians)
    drawn = np.empty(1 if method == "farthest" else candidates, np.intp)
    for draws in rng.random((count - 1, len(drawn))):
        total = _draw(weights, draws, drawn)
        if method == "farthest":
            drawn[0] = weights.argmax()
        new_costs = _costs_with(points, drawn, columns, medians, weights)
        best = new_costs.sum(axis=1).argmin()
        weight = float(weights[drawn[best]])
        picks.append(Pick(int(drawn[best]), weight / (total or 1.0), weight, len(drawn)))
        weights = new_costs[best]
    return picks


@kernel(allocate=True)
def _draw(weights: Floats, draws: Floats, drawn: Ints) -> float:
    """Turn each draw from 0 to 1 into a point, in proportion to weight. Returns the total."""
    running, total = np.empty(len(weights)), 0.0
    for point in range(len(weights)):
        total += weights[point]
        running[point] = total
    for i in range(len(draws)):
        passed = 0
        for point in range(len(weights) - 1):
            passed += running[point] <= draws[i] * total
        drawn[i] = passed
    return total


def _costs_with(
    points: Floats, drawn: Ints, columns: Floats, medians: bool, weights: Floats
) -> Floats:
    """For each drawn candidate, every point's least cost if it became a centre."""
    new_costs = np.empty((len(drawn), len(weights)))

    def fill(start: int, stop: int) -> None:
        _fill_least(points, drawn[start:stop], columns, medians, weights, new_costs[start:stop])

    in_slices(fill, len(drawn), columns.size / 2)
    return new_costs


@kernel
def _fill_least(
    points: Floats, drawn: Ints, columns: Floats, medians: bool, weights: Floats, out: Floats
) -> None:
    for place in range(len(drawn)):
        costs = out[place]
        fill_costs(points[drawn[place]], columns, medians, costs)
        for i in range(len(costs)):
            costs[i] = min(costs[i], weights[i])


def _at_random(points: Floats, count: int, rng: np.random.Generator) -> list[Pick]:
    different: dict[tuple[float, ...], Pick] = {}
    for point in rng.permutation(len(points)):
        different.setdefault(tuple(points[point]), Pick(int(point)))
        if len(different) == count:
            break
    return list(different.values())
