"""K-means in one compiled call, for the thousands of small runs that resampling needs.

On small data, recording the steps costs more than taking them. So nothing is recorded here, and
distances have single precision. Anything unusual is left to the full algorithm.
"""

import math

import numpy as np

from clustviz.algorithms.contract import WITH_MEANS
from clustviz.algorithms.kmeans.costs import fill_costs
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.parameters import Values
from clustviz.space import Space

Singles = np.ndarray  # of float32

_MOST_WORK = 40_000_000  # coordinates × K × starts; more could not be cancelled quickly
_LEAST_COST = 1e-8  # for each point, when the data's radius is 1; below it, rounding would show
_BLOCK = 64  # weights that a draw skips at a time


def labels_only(space: Space, values: Values) -> Ints | None:
    """The clusters of the best K-means++ start, or None where the full algorithm must run."""
    count, starts = values["n_clusters"], values["n_init"]
    usual = space.measure.name in WITH_MEANS and values["init"] == "k-means++"
    if (
        not usual
        or values["start"]
        or len(space) * max(space.dimensions, 8) * count * starts > _MOST_WORK
    ):
        return None
    columns = space.memo("single precision", None, lambda: _within_unit_range(space.columns))
    candidates = values["candidates"] or 2 + int(math.log(count))
    draws = np.random.default_rng(values["seed"]).random((starts, count, candidates))
    labels = np.empty(len(space), np.int32)
    cost = _best_start(columns, draws, values["max_iter"], labels)
    return labels if cost > _LEAST_COST * len(space) else None


def _within_unit_range(columns: Floats) -> Singles:
    """With columns of zeros added, since `fill_costs` is quickest on groups of eight."""
    centred = columns - columns.mean(axis=1, keepdims=True)
    padded = np.zeros((math.ceil(len(columns) / 8) * 8, columns.shape[1]), np.float32)
    padded[: len(columns)] = centred / (np.abs(centred).max() or 1.0)
    return padded


@kernel(allocate=True)
def _best_start(columns: Singles, draws: Floats, max_iter: int, best: Ints) -> float:
    """Returns the lowest cost, or 0 if a cluster became empty."""
    width, size = columns.shape
    centres, sums = np.empty((draws.shape[1], width), np.float32), np.empty((draws.shape[1], width))
    labels, sizes = np.empty(size, np.int32), np.empty(len(centres))
    costs, nearest = np.empty((3, size), np.float32), np.empty(size, np.int32)
    lowest = np.inf
    for start in range(len(draws)):
        _choose_centres(columns, draws[start], centres, costs)
        sums.fill(0)
        sizes.fill(0)
        labels.fill(-1)
        for _ in range(max_iter + 1):
            if not _assign(columns, centres, labels, sums, sizes, costs, nearest):
                break
            for k in range(len(centres)):
                if sizes[k] == 0:
                    return 0.0
                for feature in range(width):
                    centres[k, feature] = sums[k, feature] / sizes[k]
        cost = _total(costs[0])
        if cost < lowest:
            lowest = cost
            for i in range(size):
                best[i] = labels[i]
    return lowest


@kernel
def _choose_centres(columns: Singles, draws: Floats, centres: Singles, costs: Singles) -> None:
    """K-means++. `draws` has a number from 0 to 1 for each candidate for each centre."""
    weights, trial, kept = costs[0], costs[1], costs[2]
    _copy_point(columns, int(draws[0, 0] * len(weights)), centres[0])
    fill_costs(centres[0], columns, False, weights)
    total = _total(weights)
    for k in range(1, len(centres)):
        lowest, chosen = np.inf, 0
        for draw in draws[k]:
            point = _point_at(weights, draw * total)
            _copy_point(columns, point, centres[k])
            fill_costs(centres[k], columns, False, trial)
            for i in range(len(trial)):
                trial[i] = min(trial[i], weights[i])
            cost = _total(trial)
            if cost < lowest:
                lowest, chosen, trial, kept = cost, point, kept, trial
        _copy_point(columns, chosen, centres[k])
        total, weights, kept = lowest, kept, weights


@kernel
def _point_at(weights: Singles, target: float) -> int:
    """Where the running total of the weights passes the target."""
    point = 0
    for step in (_BLOCK, 1):
        while point + step < len(weights):
            part = _total(weights[point : point + step])
            if part > target:
                break
            point, target = point + step, target - part
    return point


@kernel
def _assign(
    columns: Singles,
    centres: Singles,
    labels: Ints,
    sums: Floats,
    sizes: Floats,
    costs: Singles,
    nearest: Ints,
) -> bool:
    """Each point joins its nearest centre, at the cost in `costs[0]`. True if any changed."""
    changed = False
    least, trial = costs[0], costs[1]
    fill_costs(centres[0], columns, False, least)
    nearest.fill(0)
    for k in range(1, len(centres)):
        fill_costs(centres[k], columns, False, trial)
        for i in range(len(trial)):
            new, old = trial[i], least[i]
            nearest[i] = max(nearest[i], np.int32(k) if new < old else np.int32(0))
            least[i] = min(new, old)
    for i in range(len(labels)):
        if nearest[i] != labels[i]:
            if labels[i] >= 0:
                _add_point(columns, i, -1.0, labels[i], sums, sizes)
            _add_point(columns, i, 1.0, nearest[i], sums, sizes)
            labels[i], changed = nearest[i], True
    return changed


@kernel(inline=True)
def _add_point(
    columns: Singles, point: int, sign: float, k: int, sums: Floats, sizes: Floats
) -> None:
    sizes[k] += sign
    for feature in range(len(columns)):
        sums[k, feature] += sign * columns[feature, point]


@kernel(inline=True)
def _copy_point(columns: Singles, point: int, centre: Singles) -> None:
    for feature in range(len(columns)):
        centre[feature] = columns[feature, point]


@kernel(reorder=True, inline=True)
def _total(values: Singles) -> float:
    total = 0.0
    for i in range(len(values)):
        total += values[i]
    return total
