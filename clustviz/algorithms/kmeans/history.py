"""What each half-step of Lloyd's algorithm changed, so that a run can be replayed."""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints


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


class History(NamedTuple):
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
