"""What a point adds to J: its squared distance to a centre, or with medians its Manhattan one."""

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices

_GROUP = 8  # features added up before a total goes back to memory
_SMALL = 10_000_000  # terms in all points' costs at all centres; Lloyd then takes up to 0.1 s


def is_small(points: Floats, n_centres: int) -> bool:
    return (points.size + 4 * len(points)) * n_centres <= _SMALL


@kernel(inline=True)
def is_lower(cost: float, other: float) -> bool:
    """Whether it is lower by more than rounding. Of equal choices, the first is kept."""
    return cost < other * (1 - 1e-12)


@kernel(reorder=True, inline=True)
def cost(point: Floats, centre: Floats, medians: bool) -> float:
    total = 0.0
    if medians:
        for feature in range(len(point)):
            total += abs(point[feature] - centre[feature])
    else:
        for feature in range(len(point)):
            total += (point[feature] - centre[feature]) * (point[feature] - centre[feature])
    return total


@kernel
def fill_costs(centre: Floats, columns: Floats, medians: bool, out: Floats) -> None:
    """The costs at one centre of points that are stored one feature to a row.

    Sums keep their order, so a point's cost never depends on its place in a batch.
    """
    for j in range(len(out)):
        out[j] = 0.0
    grouped = 0 if medians else len(centre) // _GROUP * _GROUP
    for first in range(0, grouped, _GROUP):
        part, rows = centre[first:], columns[first:]
        for j in range(len(out)):
            total = out[j]
            for feature in range(_GROUP):
                total += (part[feature] - rows[feature, j]) * (part[feature] - rows[feature, j])
            out[j] = total
    for feature in range(grouped, len(centre)):
        x, others = centre[feature], columns[feature]
        for j in range(len(out)):
            difference = abs(x - others[j])
            out[j] += difference * (1.0 if medians else difference)


@kernel(reorder=True)
def total_of(costs: Floats) -> float:
    total = 0.0
    for i in range(len(costs)):
        total += costs[i]
    return total


@kernel(allocate=True)
def own_costs(points: Floats, centres: Floats, labels: Ints, medians: bool) -> Floats:
    """Each point's cost at the centre that it belongs to."""
    out = np.empty(len(points))
    for i in range(len(points)):
        out[i] = cost(points[i], centres[labels[i]], medians)
    return out


def least_costs(points: Floats, centres: Floats, medians: bool) -> Floats:
    """Each point's cost at its nearest centre."""
    out = np.full(len(points), np.inf)
    in_slices(
        lambda start, stop: _fill_least_costs(
            points[start:stop], centres, medians, out[start:stop]
        ),
        len(points),
        centres.size + 2,
    )
    return out


@kernel
def _fill_least_costs(points: Floats, centres: Floats, medians: bool, out: Floats) -> None:
    for i in range(len(points)):
        for k in range(len(centres)):
            out[i] = min(out[i], cost(points[i], centres[k], medians))
