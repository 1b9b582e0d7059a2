"""Lloyd's algorithm, recording only what each half-step changed."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from clustviz.algorithms.kmeans.assignment import Assignment
from clustviz.algorithms.kmeans.costs import cost, own_costs
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint

_NOBODY = np.empty(0, np.int32)


class Act(Enum):
    ASSIGN = auto()
    RELOCATE = auto()
    UPDATE = auto()


@dataclass(frozen=True, eq=False)
class HalfStep:
    act: Act
    iteration: int
    centres: Floats  # afterwards
    fall: float  # in J
    changed: Ints
    joined: Ints  # the changed points' new clusters


@dataclass(frozen=True, eq=False)
class Descent:
    first_labels: Ints
    half_steps: list[HalfStep]
    labels: Ints
    cost: float
    iterations: int
    converged: bool

    def costs(self) -> Floats:
        """J after each half-step. Adding the falls up from the end loses no precision."""
        falls = [step.fall for step in self.half_steps[1:]]
        return np.cumsum([self.cost, *reversed(falls)])[::-1]

    def labels_after(self, index: int) -> Ints:
        if index >= len(self.half_steps) - 1:
            return self.labels
        labels = self.first_labels.copy()
        for step in self.half_steps[1 : index + 1]:
            labels[step.changed] = step.joined
        return labels


def lloyd(points: Floats, centres: Floats, max_iter: int, medians: bool = False) -> Descent:
    clusters = _Clusters(points, centres, medians)
    first_labels = clusters.labels.copy()
    converged = False
    while not converged and clusters.iteration <= max_iter:
        for empty in np.flatnonzero(clusters.sizes == 0).tolist():
            clusters.relocate(empty)
        clusters.update()
        converged = not clusters.assign()
        checkpoint(1 - 30 / (30 + clusters.iteration))
    return Descent(
        first_labels,
        clusters.half_steps,
        clusters.labels,
        float(clusters.costs().sum()),
        min(clusters.iteration, max_iter),
        converged,
    )


class _Clusters:
    """Begins with every point assigned. Sums and sizes follow the points that change."""

    def __init__(self, points: Floats, centres: Floats, medians: bool) -> None:
        self.points, self.centres, self.medians = points, centres, medians
        self._assignment = Assignment(points, centres, medians)
        self._assignment.follow(centres)
        self.labels = self._assignment.labels
        self.sums, self.sizes = np.zeros_like(centres), np.zeros(len(centres))
        _add_up(points, self.labels, self.sums, self.sizes)
        self.iteration = 1
        self.half_steps: list[HalfStep] = []
        self._record(Act.ASSIGN, 0.0)

    def costs(self) -> Floats:
        return own_costs(self.points, self.centres, self.labels, self.medians)

    def assign(self) -> int:
        """Each point joins its nearest centre. Returns how many changed."""
        self.iteration += 1
        changed, left = self._assignment.follow(self.centres)
        self._record(Act.ASSIGN, self._transfer(changed, left), changed)
        return len(changed)

    def update(self) -> None:
        """Each centre moves to the middle of its points."""
        before = self.centres
        if self.medians:
            cost_before = self.costs().sum()
            members = np.split(self.labels.argsort(), self.sizes.cumsum()[:-1].astype(int))
            self.centres = np.array([np.median(self.points[rows], axis=0) for rows in members])
            fall = max(0.0, cost_before - self.costs().sum())
        else:
            self.centres = self.sums / self.sizes[:, None]
            fall = self.sizes @ ((self.centres - before) ** 2).sum(axis=1)
        self._record(Act.UPDATE, fall)

    def relocate(self, empty: int) -> None:
        """An empty cluster takes the point that is worst served, as in scikit-learn."""
        worst = int(np.where(self.sizes[self.labels] > 1, self.costs(), -1.0).argmax())
        changed, left = np.array([worst], np.int32), self.labels[[worst]]
        self.centres = self.centres.copy()
        self.centres[empty], self.sums[empty] = self.points[worst], 0.0
        self._assignment.force(worst, empty)
        self._record(Act.RELOCATE, self._transfer(changed, left), changed)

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

    def _record(self, act: Act, fall: float, changed: Ints = _NOBODY) -> None:
        step = HalfStep(act, self.iteration, self.centres, fall, changed, self.labels[changed])
        self.half_steps.append(step)


@kernel
def _add_up(points: Floats, labels: Ints, sums: Floats, sizes: Floats) -> None:
    for i in range(len(points)):
        sizes[labels[i]] += 1
        for feature in range(points.shape[1]):
            sums[labels[i], feature] += points[i, feature]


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
    """Move the changed points between the sums, and return the fall in J."""
    fall = 0.0
    for move in range(len(changed)):
        point, old, new = points[changed[move]], left[move], labels[changed[move]]
        fall += max(0.0, cost(point, centres[old], medians) - cost(point, centres[new], medians))
        sizes[old] -= 1
        sizes[new] += 1
        for feature in range(len(point)):
            sums[old, feature] -= point[feature]
            sums[new, feature] += point[feature]
    return fall
