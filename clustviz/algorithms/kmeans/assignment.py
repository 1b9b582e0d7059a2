"""Which centre is nearest to each point, kept up to date without measuring most points.

A point's margin is how much nearer its own centre is than any other. It cannot change cluster
until the centres have moved that far (Hamerly, 2010). The other points are measured in batches
from one cluster, which share their nearby centres and let the loops vectorise.
"""

from contextlib import nullcontext
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.kmeans.costs import cost, fill_costs
from clustviz.algorithms.kmeans.screening import Screen, is_worth_screening
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.blas import one_thread
from clustviz.core.jit.kernel import kernel
from clustviz.core.jit.loops import step, when_compiled
from clustviz.core.jobs import in_slices

_SLACK = 1 + 1e-9  # rounding in the bounds must not hide a tie
_BATCH = 168  # not a power of two, whose rows would compete for the same cache lines


class Assignment(NamedTuple):
    """A tie goes to the centre with the lowest number."""

    points: Floats
    medians: bool
    labels: Ints
    safe_until: Floats  # the drift at which each point's margin is used up
    centres: Floats  # as they were at the last assignment
    drifts: Floats  # the most that a margin in each cluster can have shrunk since the start
    separations: Floats  # between each pair of centres


@step
def new_assignment(points: Floats, centres: Floats, medians: bool) -> Assignment:
    """Every point is in cluster 0, and will be measured in the first assignment."""
    n, k = len(points), len(centres)
    labels, safe_until = np.zeros(n, np.int32), np.zeros(n)
    return Assignment(
        points, medians, labels, safe_until, centres.copy(), np.zeros(k), np.zeros((k, k))
    )


@when_compiled(lambda assignment: None)
def screen_for(assignment: Assignment) -> Screen | None:
    points, medians, labels, safe_until, centres, drifts, _ = assignment
    if medians or not is_worth_screening(points, centres):
        return None
    return Screen(points, labels, drifts, safe_until)


@step
def assign_to(assignment: Assignment, centres: Floats, screen: Screen | None) -> tuple[Ints, Ints]:
    """Assign to these centres. Returns the points that changed, and the clusters they left."""
    _follow_centres(assignment, centres)
    return _reassign_uncertain(assignment, screen)


@step
def force(assignment: Assignment, point: int, cluster: int) -> None:
    """Put a point in a cluster, and measure it again in the next assignment."""
    assignment.labels[point] = cluster
    assignment.safe_until[point] = -np.inf


def _in_one_slice(assignment: Assignment, screen: None) -> tuple[Ints, Ints]:
    flags = _uncertain(assignment.labels, assignment.safe_until, assignment.drifts)
    return _reassign_flagged(assignment, 0, flags)


@when_compiled(_in_one_slice)
def _reassign_uncertain(assignment: Assignment, screen: Screen | None) -> tuple[Ints, Ints]:
    _, _, labels, safe_until, centres, drifts, _ = assignment

    def reassign(start: int, stop: int) -> tuple[Ints, Ints]:
        flags = _uncertain(labels[start:stop], safe_until[start:stop], drifts)
        if screen:
            screen.confirm(start, flags)
        return _reassign_flagged(assignment, start, flags)

    if screen:
        screen.set_centres(centres)
    with one_thread() if screen else nullcontext():
        changed, left = zip(*in_slices(reassign, len(labels), 2 + centres.size // 8), strict=True)
    return np.concatenate(changed), np.concatenate(left)


@kernel(inline=True)
def _as_distance(cost: float, medians: bool) -> float:
    return cost if medians else np.sqrt(cost)


@kernel
def _follow_centres(assignment: Assignment, now: Floats) -> None:
    """Take over the new centres, add to the drifts, and measure between the centres.

    A margin shrinks by at most its own centre's shift plus the largest shift of any other.
    """
    _, medians, _, _, before, drifts, separations = assignment
    largest = second = 0.0
    for k in range(len(now)):
        shift = _as_distance(cost(now[k], before[k], medians), medians)
        largest, second = max(largest, shift), max(second, min(largest, shift))
    for k in range(len(now)):
        shift = _as_distance(cost(now[k], before[k], medians), medians)
        drifts[k] += shift + (second if shift == largest else largest)
        for other in range(len(now)):
            separations[k, other] = _as_distance(cost(now[k], now[other], medians), medians)
        for feature in range(now.shape[1]):
            before[k, feature] = now[k, feature]


@kernel(allocate=True, inline=True)
def _uncertain(labels: Ints, safe_until: Floats, drifts: Floats) -> Flags:
    """Whether each point's margin is used up."""
    flags = np.empty(len(labels), np.bool_)
    for i in range(len(labels)):  # an unsigned index spares the test for counting from the end
        flags[i] = safe_until[i] <= drifts[np.uint32(labels[i])] * _SLACK
    return flags


@kernel(allocate=True, inline=True)
def _reassign_flagged(assignment: Assignment, start: int, flags: Flags) -> tuple[Ints, Ints]:
    """Measure the flagged points. Returns those that changed, and the clusters they left."""
    flagged, count = np.empty(len(flags) + 1, np.int32), 0
    for i in range(len(flags)):
        flagged[count] = start + i
        count += flags[i]
    k, width = assignment.centres.shape
    left = np.empty(count, np.int32)
    batches, sizes = np.empty((k, _BATCH), np.uint32), np.zeros(k, np.int32)
    scratch = np.empty((width + 4, min(_BATCH, count)))
    changed = _reassign_in_batches(assignment, flagged[:count], left, batches, sizes, scratch)
    return flagged[:changed], left[:changed]


@kernel
def _reassign_in_batches(
    assignment: Assignment,
    flagged: Ints,
    left: Ints,
    batches: np.ndarray,
    sizes: Ints,
    scratch: Floats,
) -> int:
    """Moves the points that changed to the front of `flagged` and `left`, and counts them."""
    labels = assignment.labels
    for place in range(len(flagged)):
        left[place] = labels[np.uint32(flagged[place])]
    for place in range(len(flagged)):
        own = np.uint32(left[place])
        batches[own, np.uint32(sizes[own])] = flagged[place]
        sizes[own] += 1
        if sizes[own] == _BATCH:
            _assign_batch(assignment, int(own), batches[own], scratch)
            sizes[own] = 0
    for k in range(len(sizes)):
        _assign_batch(assignment, k, batches[k][: sizes[k]], scratch)

    changed = 0
    for place in range(len(flagged)):
        if labels[np.uint32(flagged[place])] != left[place]:
            flagged[changed], left[changed] = flagged[place], left[place]
            changed += 1
    return changed


@kernel
def _assign_batch(assignment: Assignment, own: int, batch: Ints, scratch: Floats) -> None:
    """Find the nearest centre and the margin of each point in a batch from cluster `own`."""
    points, medians, labels, safe_until, centres, drifts, separations = assignment
    size = len(batch)
    costs, best, second, nearest = scratch[0][:size], scratch[1], scratch[2], scratch[3]
    columns = scratch[4:]
    for feature in range(len(columns)):
        for j in range(size):
            columns[feature, j] = points[batch[j], feature]

    fill_costs(centres[own], columns, medians, costs)
    radius = 0.0
    for j in range(size):
        best[j], second[j], nearest[j] = costs[j], np.inf, own
        radius = max(radius, costs[j])
    radius = _as_distance(radius, medians) * _SLACK

    beyond = np.inf  # every centre that is not measured is at least this far from the batch
    for k in range(len(centres)):
        separation = separations[own, k]
        if separation > 2 * radius:  # by the triangle inequality, this centre is too far
            beyond = min(beyond, separation - radius)
        elif k != own:
            fill_costs(centres[k], columns, medians, costs)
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
        labels[batch[j]] = nearest[j]
        safe_until[batch[j]] = drifts[np.uint32(nearest[j])] + margins[j]
