"""K-medoids on six points, where exactly one swap lowers the cost."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.handouts.exercises.kind import (
    Kind,
    Problem,
    grid_points,
    has_clear_minimum,
    pairwise_distances,
)

_POINTS = 6
_SETTINGS = {"n_clusters": 2, "metric": "manhattan", "scale": "none"}

_GIVEN = msg("Use K-medoids (PAM) with K = 2 and Manhattan distance.")
_TASKS = (
    msg("Write down the distance matrix."),
    msg("Choose the medoids one at a time, each so that the total distance J is smallest."),
    msg("Make the swap that lowers J most, and repeat this until no swap lowers J."),
    msg("Give the final medoids, the clusters and J."),
)


def attempt(rng: np.random.Generator) -> Problem | None:
    points = grid_points(rng, _POINTS)
    distances = pairwise_distances(points, points, order=1)
    return Problem(points, "kmedoids", _SETTINGS, _GIVEN, _TASKS) if _suits(distances) else None


def _suits(distances: Floats) -> bool:
    """Whether every choice has one best answer, and the first swap is the only one."""
    costs = np.minimum(distances[:, None], distances).sum(axis=2)  # of each pair of medoids
    first = costs.diagonal().argmin()
    second = costs[first].argmin()
    # The first medoid's best partner is already the second, so a swap must replace the first.
    third = costs[second].argmin()
    choices = costs.diagonal(), costs[first], costs[second], costs[third]
    assignments = distances[:, [first, second]], distances[:, [third, second]]
    return (
        third != first
        and costs[third].argmin() == second
        and all(map(has_clear_minimum, (*choices, *assignments)))
    )


KIND = Kind("kmedoids", msg("K-medoids"), 20, attempt)
