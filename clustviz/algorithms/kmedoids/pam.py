"""PAM's two searches over a distance matrix. Ties go to the earliest point, then cluster."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices

_ROUNDING = 1e-12  # relative; costs or distances this close are tied


@dataclass(frozen=True, eq=False)
class Solution:
    """The medoids after a move, with the labels and the cost that they give."""

    medoids: Ints
    labels: Ints
    cost: float


@dataclass(frozen=True, eq=False)
class State:
    """A solution, with the distances that the search for the next move needs."""

    solution: Solution
    nearest: Floats  # each point's distance to its own medoid
    second: Floats  # and to the one that is second nearest

    @property
    def medoids(self) -> list[int]:
        return list(self.solution.medoids.tolist())


def lowers(before: float, after: float) -> bool:
    return after < before * (1 - _ROUNDING)


def assign(distances: Floats, medoids: list[int]) -> State:
    return assign_to(medoids, distances[medoids])


def assign_to(medoids: Sequence[int], rows: Floats) -> State:
    """`rows` holds each medoid's distances to every point."""
    count, points = rows.shape[1], np.array(medoids, np.intp)
    labels, nearest, second = np.zeros(count, np.int32), *np.full((2, count), np.inf)
    _two_nearest(rows, labels, nearest, second)
    labels[points] = np.arange(len(points))  # even a medoid that is 0 away from another
    return State(Solution(points, labels, float(nearest.sum())), nearest, second)


def best_addition(distances: Floats, state: State) -> int:
    costs = np.zeros(len(distances))
    in_slices(
        lambda start, stop: _costs_of_adding(distances, state.nearest, start, costs[start:stop]),
        len(distances),
        len(distances),
    )
    costs[state.medoids] = np.inf
    return _first_least(costs)


def best_swap(distances: Floats, state: State) -> list[int]:
    """The medoids after the cheapest of all K(n - K) swaps.

    As in FastPAM1 (Schubert and Rousseeuw, 2019), one pass finds all their costs: a swap costs what
    adding the new medoid would, plus what the old one's own points then lose.
    """
    medoids, labels = state.medoids, state.solution.labels

    def swap_costs(start: int, stop: int) -> Floats:
        added, lost = np.zeros(stop - start), np.zeros((len(medoids), stop - start))
        _costs_of_swapping(distances, labels, state.nearest, state.second, start, added, lost)
        return (added + lost).T

    costs = np.vstack(in_slices(swap_costs, len(distances), len(distances)))
    costs[medoids] = np.inf
    point, cluster = divmod(_first_least(costs), len(medoids))
    medoids[cluster] = point
    return medoids


def _first_least(costs: Floats) -> int:
    return int(np.argmax(costs <= costs.min() * (1 + _ROUNDING)))


@kernel
def _two_nearest(rows: Floats, labels: Ints, nearest: Floats, second: Floats) -> None:
    for k in range(len(rows)):
        row = rows[k]
        for i in range(len(row)):
            if row[i] < nearest[i] * (1 - _ROUNDING):
                labels[i] = k
            second[i] = min(second[i], max(nearest[i], row[i]))
            nearest[i] = min(nearest[i], row[i])


@kernel
def _costs_of_adding(distances: Floats, nearest: Floats, start: int, added: Floats) -> None:
    """Candidates run along the inner loop, which vectorises without reordering any sum."""
    for i in range(len(distances)):
        row, own = distances[i][start:], nearest[i]
        for j in range(len(added)):
            added[j] += row[j] if row[j] < own else own


@kernel
def _costs_of_swapping(
    distances: Floats,
    labels: Ints,
    nearest: Floats,
    second: Floats,
    start: int,
    added: Floats,
    lost: Floats,
) -> None:
    for i in range(len(distances)):
        row, own, fallback, loss = distances[i][start:], nearest[i], second[i], lost[labels[i]]
        for j in range(len(added)):
            with_own = row[j] if row[j] < own else own
            without_own = row[j] if row[j] < fallback else fallback
            added[j] += with_own
            loss[j] += without_own - with_own
