"""Choosing the first centres among the points."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.contract import uses_medians
from clustviz.algorithms.kmeans.costs import fill_costs, is_lower, is_small, total_of
from clustviz.algorithms.kmeans.parameters import GivenCentres, given_centres
from clustviz.core.arrays import Floats, Ints
from clustviz.core.blocks import row_major
from clustviz.core.jit.kernel import kernel
from clustviz.core.jit.loops import loop, when_compiled, with_progress
from clustviz.core.jobs import in_slices
from clustviz.space import Space


class Pick(NamedTuple):
    point: int
    chance: float  # the probability that one draw picks this point
    cost: float  # its cost at the nearest earlier centre
    candidates: int


class Picks(NamedTuple):
    """The fields of each Pick, in a row for each start and a column for each centre."""

    points: Ints
    chances: Floats
    costs: Floats
    candidates: int

    def of_start(self, start: int) -> list[Pick]:
        rows = self.points[start].tolist(), self.chances[start].tolist(), self.costs[start].tolist()
        return [Pick(*fields, self.candidates) for fields in zip(*rows, strict=True)]


def starting_centres(
    space: Space,
    count: int,
    init: str | GivenCentres,
    starts: int,
    candidates: int | None,
    seed: int,
) -> tuple[Floats, Picks | None]:
    """The centres of each start, and how they were picked. Given centres are not picked."""
    if not isinstance(init, str):
        return given_centres(space, init, count)[None], None
    rngs = [np.random.default_rng([seed, start]) for start in range(starts)]
    medians = uses_medians(space.measure)
    picks = choose_centres(space.points, count, init, rngs, medians, candidates, space.columns)
    return space.points[picks.points], picks


def choose_centres(
    points: Floats,
    count: int,
    method: str,
    rngs: Sequence[np.random.Generator],
    medians: bool = False,
    candidates: int | None = None,
    columns: Floats | None = None,
) -> Picks:
    """With each generator, pick `count` different points, which the data must have.

    `columns` is `points.T`.
    """
    farthest, shape = method == "farthest", (len(rngs), count)
    candidates = (candidates or 2 + int(math.log(count))) if method == "k-means++" else 1
    picks = Picks(
        np.zeros(shape, np.intp), np.full(shape, 1 / len(points)), np.zeros(shape), candidates
    )
    if method == "random":
        picks.points[:] = [_at_random(points, count, rng) for rng in rngs]
    else:
        picks.points[:, 0] = [rng.integers(len(points)) for rng in rngs]
        draws = np.array([rng.random((count - 1, candidates)) for rng in rngs])
        columns = row_major(points.T) if columns is None else columns
        _pick_far_apart(points, draws, picks, columns, farthest, medians)
    return picks


@loop(lambda points, draws, *_: is_small(points, len(draws) + draws.size))
def _pick_far_apart(
    points: Floats, draws: Floats, picks: Picks, columns: Floats, farthest: bool, medians: bool
) -> None:
    """Follow each start's first point with the others, by K-means++ or farthest first."""
    drawn = np.zeros(picks.candidates, np.intp)
    for start in with_progress(len(draws)):
        weights = np.empty(len(points))  # each point's cost at its nearest centre so far
        fill_costs(points[picks.points[start, 0]], columns, medians, weights)
        for k in range(1, picks.points.shape[1]):
            total = _draw(weights, draws[start, k - 1], drawn)
            if farthest:
                drawn[0] = weights.argmax()
            new_weights = np.empty((len(drawn), len(points)))
            _weigh_candidates(points, drawn, columns, medians, weights, new_weights)
            best = _lowest_total(new_weights)
            point = picks.points[start, k] = drawn[best]
            picks.chances[start, k] = weights[point] / total if total else 0.0
            picks.costs[start, k] = weights[point]
            weights = new_weights[best]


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


@kernel
def _lowest_total(rows: Floats) -> int:
    best, lowest = 0, np.inf
    for row in range(len(rows)):
        total = total_of(rows[row])
        if is_lower(total, lowest):
            best, lowest = row, total
    return best


@kernel
def _fill_least(
    points: Floats, drawn: Ints, columns: Floats, medians: bool, weights: Floats, out: Floats
) -> None:
    """For each drawn candidate, every point's least cost if it became a centre."""
    for place in range(len(drawn)):
        costs = out[place]
        fill_costs(points[drawn[place]], columns, medians, costs)
        for i in range(len(costs)):
            costs[i] = min(costs[i], weights[i])


@when_compiled(_fill_least)
def _weigh_candidates(
    points: Floats, drawn: Ints, columns: Floats, medians: bool, weights: Floats, out: Floats
) -> None:
    def fill(start: int, stop: int) -> None:
        _fill_least(points, drawn[start:stop], columns, medians, weights, out[start:stop])

    in_slices(fill, len(drawn), columns.size / 2)


def _at_random(points: Floats, count: int, rng: np.random.Generator) -> list[int]:
    different: dict[tuple[float, ...], int] = {}
    for point in rng.permutation(len(points)):
        different.setdefault(tuple(points[point]), point)
        if len(different) == count:
            break
    return list(different.values())
