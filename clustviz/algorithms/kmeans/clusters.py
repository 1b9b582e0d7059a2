"""The steps of Lloyd's algorithm. Each one records what it changed, so it can be replayed."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.kmeans.assignment import Assignment
from clustviz.algorithms.kmeans.costs import cost, own_costs
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel

_NO_POINTS = np.empty(0, np.int32)


class StepKind(Enum):
    ASSIGN = auto()
    RELOCATE = auto()
    UPDATE = auto()


class HalfStep(NamedTuple):
    kind: StepKind
    iteration: int
    centres: Floats  # after the half-step
    decrease: float  # in J
    changed: Ints
    joined: Ints  # the changed points' new clusters


@dataclass(frozen=True, eq=False)
class History:
    """One finished run of Lloyd's algorithm."""

    first_labels: Ints
    half_steps: list[HalfStep]
    labels: Ints
    cost: float
    iterations: int
    converged: bool

    def costs(self) -> Floats:
        """J after each half-step. Adding the decreases up from the end loses no precision."""
        decreases = [step.decrease for step in self.half_steps[1:]]
        return np.cumsum([self.cost, *reversed(decreases)])[::-1]

    def labels_after(self, index: int) -> Ints:
        if index >= len(self.half_steps) - 1:
            return self.labels
        labels = self.first_labels.copy()
        for step in self.half_steps[1 : index + 1]:
            labels[step.changed] = step.joined
        return labels


class Clusters:
    """The clusters during one run. At first, each point is assigned to its nearest centre.

    It keeps the sum of each cluster's points, and updates it only for points that change cluster.
    """

    def __init__(self, points: Floats, centres: Floats, medians: bool) -> None:
        self.points, self.centres, self.medians = points, centres, medians
        self._assignment = Assignment(points, centres, medians)
        self._assignment.assign_to(centres)
        self.labels = self._assignment.labels
        self._first_labels = self.labels.copy()
        self.sums, self.sizes = np.zeros_like(centres), np.zeros(len(centres))
        _add_up(points, self.labels, self.sums, self.sizes)
        self.iteration = 1
        self.half_steps: list[HalfStep] = []
        self._record(StepKind.ASSIGN, 0.0)

    def costs(self) -> Floats:
        return own_costs(self.points, self.centres, self.labels, self.medians)

    def assign_points(self) -> int:
        """Each point joins its nearest centre. Returns how many changed."""
        self.iteration += 1
        changed, left = self._assignment.assign_to(self.centres)
        self._record(StepKind.ASSIGN, self._transfer(changed, left), changed)
        return len(changed)

    def update_centres(self) -> None:
        """Each centre moves to the mean of its points, or to their median."""
        if self.medians:
            cost_before = self.costs().sum()
            members = np.split(self.labels.argsort(), self.sizes.cumsum()[:-1].astype(int))
            self.centres = np.array([np.median(self.points[rows], axis=0) for rows in members])
            decrease = max(0.0, cost_before - self.costs().sum())
        else:
            self.centres = self.centres.copy()  # the history keeps the old ones
            decrease = _move_to_means(self.centres, self.sums, self.sizes)
        self._record(StepKind.UPDATE, decrease)

    def refill_empty(self) -> None:
        """Each empty cluster takes the point farthest from its own centre, as in scikit-learn."""
        for cluster, size in enumerate(self.sizes.tolist()):
            if size == 0:
                self._relocate(cluster)

    def history(self, max_iter: int) -> History:
        cost, iterations = float(self.costs().sum()), min(self.iteration, max_iter)
        converged = len(self.half_steps[-1].changed) == 0
        return History(
            self._first_labels, self.half_steps, self.labels, cost, iterations, converged
        )

    def _relocate(self, empty: int) -> None:
        farthest = int(np.where(self.sizes[self.labels] > 1, self.costs(), -1.0).argmax())
        changed, left = np.array([farthest], np.int32), self.labels[[farthest]]
        self.centres = self.centres.copy()
        self.centres[empty], self.sums[empty] = self.points[farthest], 0.0
        self._assignment.force(farthest, empty)
        self._record(StepKind.RELOCATE, self._transfer(changed, left), changed)

    def _transfer(self, changed: Ints, left: Ints) -> float:
        return _transfer(
            self.points,
            self.centres,
            self.medians,
            self.labels,
            changed,
            left,
            self.sums,
            self.sizes,
        )

    def _record(self, kind: StepKind, decrease: float, changed: Ints = _NO_POINTS) -> None:
        joined = self.labels.take(changed) if len(changed) else _NO_POINTS
        step = HalfStep(kind, self.iteration, self.centres, decrease, changed, joined)
        self.half_steps.append(step)


@kernel
def _add_up(points: Floats, labels: Ints, sums: Floats, sizes: Floats) -> None:
    for i in range(len(points)):
        sizes[labels[i]] += 1
        for feature in range(points.shape[1]):
            sums[labels[i], feature] += points[i, feature]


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


@kernel
def _transfer(
    points: Floats,
    centres: Floats,
    medians: bool,
    labels: Ints,
    changed: Ints,
    left: Ints,
    sums: Floats,
    sizes: Floats,
) -> float:
    """Move the changed points between the sums, and return the decrease in J."""
    decrease = 0.0
    for move in range(len(changed)):
        point, old, new = points[changed[move]], left[move], labels[changed[move]]
        decrease += max(
            0.0, cost(point, centres[old], medians) - cost(point, centres[new], medians)
        )
        sizes[old] -= 1
        sizes[new] += 1
        for feature in range(len(point)):
            sums[old, feature] -= point[feature]
            sums[new, feature] += point[feature]
    return decrease
