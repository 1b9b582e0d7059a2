"""Outlier scores. Each method gives its own, and a larger score is always more unusual."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg
from clustviz.neighbours.knn import k_distances
from clustviz.space import Space


@dataclass(frozen=True)
class Outliers:
    meaning: Message  # one sentence that says what the score is
    compute: Callable[[], Floats]  # called only when someone looks

    @cached_property
    def scores(self) -> Floats:
        """One for each point."""
        return self.compute()


def from_own_centre(space: Space, centres: Floats, labels: Ints, meaning: Message) -> Outliers:
    """`centres` are in the coordinates of the space, in the order of their clusters."""

    def compute() -> Floats:
        distances = np.empty(len(space))
        for k, centre in enumerate(centres):
            checkpoint(k / len(centres))
            members = np.flatnonzero(labels == k)
            distances[members] = space.between(centre[None], space.points[members])[0]
        return distances

    return Outliers(meaning, compute)


def from_reconstruction(points: Floats, reconstruct: Callable[[Floats], Floats]) -> Outliers:
    meaning = msg("The score is the distance from a row to its reconstruction.")
    return Outliers(meaning, lambda: np.linalg.norm(points - reconstruct(points), axis=1))


def from_kth_neighbour(space: Space, k: int) -> Outliers:
    k = min(max(k, 2), len(space))  # the first neighbour is the point itself
    meaning = msg(
        "The score is the distance from a row to the farthest of its {k} nearest rows, counting "
        "itself.",
        k=k,
    )
    return Outliers(meaning, lambda: k_distances(space, k))
