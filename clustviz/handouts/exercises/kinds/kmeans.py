"""K-means on eight points, which converges in its third iteration."""

import numpy as np

from clustviz.algorithms.kmeans.story import Centres
from clustviz.core.messages import msg
from clustviz.handouts.exercises.kind import (
    NAMES,
    Kind,
    Problem,
    grid_points,
    has_clear_minimum,
    pairwise_distances,
)

_POINTS, _CLUSTERS, _ITERATIONS, _SMALLEST_CLUSTER = 8, 2, 3, 3

_TASKS = (
    msg("Assign each point to its nearest centre, and then move each centre to its points' mean."),
    msg("Repeat this until no point changes cluster. Show every iteration."),
    msg("Give the final clusters, their centres, and the sum of squared distances J."),
)


def attempt(rng: np.random.Generator) -> Problem | None:
    points = grid_points(rng, _POINTS)
    starts = np.sort(rng.choice(_POINTS, _CLUSTERS, replace=False))
    settings = {
        "n_clusters": _CLUSTERS,
        "init": points[starts].astype(int).tolist(),
        "metric": "euclidean",
        "scale": "none",
    }
    given = msg(
        "Use K-means with K = {k} and Euclidean distance. The starting centres are points {names}.",
        k=_CLUSTERS,
        names=[NAMES[start] for start in starts],
    )
    problem = Problem(points, "kmeans", settings, given, _TASKS)
    answer, last = problem.answer(), problem.run.timeline[-1].detail
    assert isinstance(last, Centres)
    suits = (
        answer["n_iter"] == _ITERATIONS
        and np.bincount(answer["labels"]).min() >= _SMALLEST_CLUSTER
        and all(has_clear_minimum(pairwise_distances(points, each)) for each in last.replay.path)
    )
    return problem if suits else None


KIND = Kind("kmeans", msg("K-means"), 10, attempt)
