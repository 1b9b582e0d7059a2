"""The steps of Lloyd's algorithm. Each one records what it changed."""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.kmeans.assignment import (
    Assignment,
    assign_to,
    force,
    new_assignment,
    screen_for,
)
from clustviz.algorithms.kmeans.costs import cost, own_costs, total_of
from clustviz.algorithms.kmeans.history import HalfStep, History, StepKind
from clustviz.algorithms.kmeans.screening import Screen
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jit.loops import step


class Clusters(NamedTuple):
    """The clusters during one run."""

    assignment: Assignment
    screen: Screen | None
    centres: Floats
    sums: Floats  # of each cluster's points. Only points that change cluster are added again
    sizes: Floats
    first_labels: Ints
    half_steps: list[HalfStep]


@step
def around(points: Floats, centres: Floats, medians: bool) -> Clusters:
    """The first clusters: each point joins its nearest centre."""
    assignment = new_assignment(points, centres, medians)
    assign_to(assignment, centres, None)
    labels, nobody = assignment.labels, np.zeros(0, np.int32)
    sums, sizes = np.zeros(centres.shape), np.zeros(len(centres))
    _add_up(points, labels, sums, sizes)
    half_steps = [HalfStep(StepKind.ASSIGN, 1, centres.copy(), 0.0, nobody, nobody)]
    screen = screen_for(assignment)
    return Clusters(assignment, screen, centres.copy(), sums, sizes, labels.copy(), half_steps)


@step
def assign_points(clusters: Clusters) -> int:
    """Each point joins its nearest centre. Returns how many changed."""
    assignment, screen, centres, sums, sizes, _, _ = clusters
    changed, left = assign_to(assignment, centres, screen)
    decrease, joined = _transfer(assignment, centres, changed, left, sums, sizes)
    _record(clusters, StepKind.ASSIGN, decrease, changed, joined)
    return len(changed)


@step
def update_centres(clusters: Clusters) -> None:
    """Each centre moves to the mean of its points, or to their median."""
    assignment, _, centres, sums, sizes, _, _ = clusters
    if assignment.medians:
        cost_before = total_of(_costs(clusters))
        _move_to_medians(centres, assignment.points, assignment.labels)
        decrease = max(0.0, cost_before - total_of(_costs(clusters)))
    else:
        decrease = _move_to_means(centres, sums, sizes)
    nobody = np.zeros(0, np.int32)
    _record(clusters, StepKind.UPDATE, decrease, nobody, nobody)


@step
def refill_empty(clusters: Clusters) -> None:
    """Each empty cluster takes the point farthest from its own centre, as in scikit-learn."""
    assignment, _, centres, sums, sizes, _, _ = clusters
    for k in range(len(sizes)):
        if sizes[k] == 0:
            changed, left = np.zeros(1, np.int32), np.zeros(1, np.int32)
            farthest = _farthest(_costs(clusters), assignment.labels, sizes)
            changed[0], left[0] = farthest, assignment.labels[farthest]
            for feature in range(centres.shape[1]):
                centres[k, feature], sums[k, feature] = assignment.points[farthest, feature], 0.0
            force(assignment, farthest, k)
            decrease, joined = _transfer(assignment, centres, changed, left, sums, sizes)
            _record(clusters, StepKind.RELOCATE, decrease, changed, joined)


@step
def history_of(clusters: Clusters, max_iter: int) -> History:
    last, labels = clusters.half_steps[-1], clusters.assignment.labels
    iterations, converged = min(last.iteration, max_iter), len(last.changed) == 0
    final_cost = total_of(_costs(clusters))
    return History(
        clusters.first_labels, clusters.half_steps, labels, final_cost, iterations, converged
    )


@step
def _costs(clusters: Clusters) -> Floats:
    assignment = clusters.assignment
    return own_costs(assignment.points, clusters.centres, assignment.labels, assignment.medians)


@step
def _record(
    clusters: Clusters, kind: StepKind, decrease: float, changed: Ints, joined: Ints
) -> None:
    iteration = clusters.half_steps[-1].iteration + (kind == StepKind.ASSIGN)
    centres = clusters.centres.copy()
    clusters.half_steps.append(HalfStep(kind, iteration, centres, decrease, changed.copy(), joined))


@kernel
def _add_up(points: Floats, labels: Ints, sums: Floats, sizes: Floats) -> None:
    for i in range(len(points)):
        own = np.uint32(labels[i])
        sizes[own] += 1
        for feature in range(points.shape[1]):
            sums[own, feature] += points[i, feature]


@kernel
def _move_to_means(centres: Floats, sums: Floats, sizes: Floats) -> float:
    """Move each centre to the mean of its points, and return the decrease in J."""
    decrease = 0.0
    for k in range(len(centres)):
        for feature in range(centres.shape[1]):
            mean = sums[k, feature] / sizes[k]
            shift, centres[k, feature] = mean - centres[k, feature], mean
            decrease += sizes[k] * shift * shift
    return decrease


@kernel(allocate=True)
def _move_to_medians(centres: Floats, points: Floats, labels: Ints) -> None:
    members, values = np.empty(len(points), np.intp), np.empty(len(points))
    for k in range(len(centres)):
        size = 0
        for i in range(len(points)):
            members[size] = i
            size += labels[i] == k
        for feature in range(centres.shape[1]):
            for place in range(size):
                values[place] = points[members[place], feature]
            centres[k, feature] = np.median(values[:size])


@kernel
def _farthest(costs: Floats, labels: Ints, sizes: Floats) -> int:
    """The point with the highest cost, among those that are not alone in their cluster."""
    farthest, highest = 0, -1.0
    for i in range(len(costs)):
        if costs[i] > highest and sizes[labels[i]] > 1:
            farthest, highest = i, costs[i]
    return farthest


@kernel(allocate=True, inline=True)
def _transfer(
    assignment: Assignment, centres: Floats, changed: Ints, left: Ints, sums: Floats, sizes: Floats
) -> tuple[float, Ints]:
    """Move the changed points between the sums. Returns the decrease in J, and their clusters."""
    points, medians, labels = assignment.points, assignment.medians, assignment.labels
    decrease, joined = 0.0, np.empty(len(changed), np.int32)
    for move in range(len(changed)):
        point, old, new = points[changed[move]], left[move], labels[changed[move]]
        decrease += max(
            0.0, cost(point, centres[old], medians) - cost(point, centres[new], medians)
        )
        joined[move] = new
        sizes[old] -= 1
        sizes[new] += 1
        for feature in range(len(point)):
            sums[old, feature] -= point[feature]
            sums[new, feature] += point[feature]
    return decrease, joined
