"""Which centre is nearest to each point, kept up to date without measuring most points.

A point's margin is how much nearer its own centre is than any other. It cannot change cluster
until the centres have moved that far (Hamerly, 2010). The other points are measured in batches
from one cluster, which share their nearby centres and let the loops vectorise.
"""

from contextlib import nullcontext
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.kmeans.costs import cost, fill_costs
from clustviz.algorithms.kmeans.screening import Screen, is_worth_screening
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.blas import one_thread
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices

_SLACK = 1 + 1e-9  # rounding in the bounds must not hide a tie
_BATCH = 80  # not a power of two, whose rows would compete for the same cache lines


class _Centres(NamedTuple):
    positions: Floats
    medians: bool
    drifts: Floats  # the most that a margin in each cluster can have shrunk since the start
    separations: Floats  # between each pair of centres


class _Points(NamedTuple):
    positions: Floats
    labels: Ints
    safe_until: Floats  # the drift at which each point's margin is used up


class Assignment:
    """A tie goes to the centre with the lowest number."""

    def __init__(self, points: Floats, centres: Floats, medians: bool) -> None:
        self.labels = np.zeros(len(points), np.int32)
        self._points, self._safe_until = points, np.full(len(points), -np.inf)
        self._centres, self._medians = centres, medians
        self._drifts = np.zeros(len(centres))
        self._screened = not medians and is_worth_screening(points, centres)

    def assign_to(self, centres: Floats) -> tuple[Ints, Ints]:
        """Assign to these centres. Returns the points that changed, and the clusters they left."""
        separations = _measure_centres(centres, self._centres, self._medians, self._drifts)
        # The first time, no point has a cluster yet.
        if screened := self._screened and centres is not self._centres:
            self._screen.set_centres(centres)
        self._centres = centres
        state = self._points, self.labels, self._safe_until, centres, self._medians, self._drifts

        def assign(start: int, stop: int) -> Ints:
            flags = _uncertain(self.labels[start:stop], self._safe_until[start:stop], self._drifts)
            if screened:
                self._screen.confirm(start, flags)
            return _reassign_flagged(*state, separations, start, flags)

        work_per_point = 2 + centres.size // 8
        with one_thread() if screened else nullcontext():
            parts = in_slices(assign, len(self.labels), work_per_point)
        moves = parts[0] if len(parts) == 1 else np.hstack(parts)
        return moves[0], moves[1]

    @cached_property
    def _screen(self) -> Screen:
        return Screen(self._points, self.labels, self._drifts, self._safe_until)

    def force(self, point: int, cluster: int) -> None:
        """Put a point in a cluster, and measure it again in the next assignment."""
        self.labels[point] = cluster
        self._safe_until[point] = -np.inf


@kernel(inline=True)
def _as_distance(cost: float, medians: bool) -> float:
    return cost if medians else np.sqrt(cost)


@kernel(allocate=True)
def _measure_centres(now: Floats, before: Floats, medians: bool, drifts: Floats) -> Floats:
    """Add to the drifts, and return the distances between the centres.

    A margin shrinks by at most its own centre's shift plus the largest shift of any other.
    """
    separations = np.empty((len(now), len(now)))
    largest = second = 0.0
    for k in range(len(now)):
        shift = _as_distance(cost(now[k], before[k], medians), medians)
        largest, second = max(largest, shift), max(second, min(largest, shift))
    for k in range(len(now)):
        shift = _as_distance(cost(now[k], before[k], medians), medians)
        drifts[k] += shift + (second if shift == largest else largest)
        for other in range(len(now)):
            separations[k, other] = _as_distance(cost(now[k], now[other], medians), medians)
    return separations


@kernel(allocate=True)
def _uncertain(labels: Ints, safe_until: Floats, drifts: Floats) -> Flags:
    """Whether each point's margin is used up."""
    flags = np.empty(len(labels), np.bool_)
    for i in range(len(labels)):  # an unsigned index spares the test for counting from the end
        flags[i] = safe_until[i] <= drifts[np.uint32(labels[i])] * _SLACK
    return flags


@kernel(allocate=True)
def _reassign_flagged(
    positions: Floats,
    labels: Ints,
    safe_until: Floats,
    centres: Floats,
    medians: bool,
    drifts: Floats,
    separations: Floats,
    start: int,
    flags: Flags,
) -> Ints:
    """Measure the flagged points. Returns those that changed, and their old clusters, as rows."""
    to_measure, count = np.empty(len(flags) + 1, np.int32), 0
    for i in range(len(flags)):
        to_measure[count] = i
        count += flags[i]
    points = _Points(positions, labels, safe_until)
    layout = _Centres(centres, medians, drifts, separations)
    moves = np.empty((2, count), np.int32)
    batches, sizes = np.empty((len(centres), _BATCH), np.uint32), np.empty(len(centres), np.uint32)
    sizes.fill(0)
    scratch = np.empty((centres.shape[1] + 4, min(_BATCH, count)))
    changed = _reassign_in_batches(
        points, layout, start, to_measure[:count], moves, batches, sizes, scratch
    )
    return moves[:, :changed]


@kernel
def _reassign_in_batches(
    points: _Points,
    centres: _Centres,
    start: int,
    to_measure: Ints,
    moves: Ints,
    batches: np.ndarray,
    sizes: np.ndarray,
    scratch: Floats,
) -> int:
    """Lists the points that changed and the clusters they left, and returns how many."""
    left = moves[1]
    for place in range(len(to_measure)):
        left[place] = points.labels[start + to_measure[place]]
    for place in range(len(to_measure)):
        own = int(np.intp(left[place]))
        batches[own, sizes[own]] = start + to_measure[place]
        sizes[own] += 1
        if sizes[own] == _BATCH:
            _assign_batch(points, centres, own, batches[own], scratch)
            sizes[own] = 0
    for k in range(len(sizes)):
        _assign_batch(points, centres, k, batches[k][: sizes[k]], scratch)

    changed = 0
    for place in range(len(to_measure)):
        if points.labels[start + to_measure[place]] != left[place]:
            moves[0, changed], left[changed] = start + to_measure[place], left[place]
            changed += 1
    return changed


@kernel
def _assign_batch(
    points: _Points, centres: _Centres, own: int, batch: Ints, scratch: Floats
) -> None:
    """Find the nearest centre and the margin of each point in a batch from cluster `own`."""
    size, medians = len(batch), centres.medians
    costs, best, second, nearest = scratch[0][:size], scratch[1], scratch[2], scratch[3]
    columns = scratch[4:]
    for feature in range(len(columns)):
        for j in range(size):
            columns[feature, j] = points.positions[batch[j], feature]

    fill_costs(centres.positions[own], columns, medians, costs)
    radius = 0.0
    for j in range(size):
        best[j], second[j], nearest[j] = costs[j], np.inf, own
        radius = max(radius, costs[j])
    radius = _as_distance(radius, medians) * _SLACK

    beyond = np.inf  # every centre that is not measured is at least this far from the batch
    for k in range(len(centres.positions)):
        separation = centres.separations[own, k]
        if separation > 2 * radius:  # by the triangle inequality, this centre is too far
            beyond = min(beyond, separation - radius)
        elif k != own:
            fill_costs(centres.positions[k], columns, medians, costs)
            for j in range(size):
                new, old, holder = costs[j], best[j], nearest[j]
                wins = (new < old) | ((new == old) & (k < holder))
                nearest[j] = holder + wins * (k - holder)  # a conditional store is far slower
                best[j], second[j] = min(new, old), min(second[j], max(new, old))

    margins = costs
    for j in range(size):
        runner_up = min(_as_distance(second[j], medians), beyond)
        margins[j] = runner_up - _as_distance(best[j], medians) * _SLACK
    for j in range(size):
        points.labels[batch[j]] = nearest[j]
        points.safe_until[batch[j]] = centres.drifts[np.uint32(nearest[j])] + margins[j]
