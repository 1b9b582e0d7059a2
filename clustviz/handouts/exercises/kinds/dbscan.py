"""DBSCAN on eight points: two clusters, with core points, border points and one noise point."""

import numpy as np

from clustviz.core.messages import msg
from clustviz.handouts.exercises.kind import Kind, Problem, grid_points, pairwise_distances

_POINTS, _LARGEST, _CORE_POINTS = 8, 7, 4
_EPS = 2.5  # no two points of the grid are exactly this far apart
_MIN_SAMPLES = 3
_SETTINGS = {"eps": _EPS, "min_samples": _MIN_SAMPLES, "metric": "euclidean", "scale": "none"}

_GIVEN = msg(
    "Use DBSCAN with ε = {eps}, minPts = {n} and Euclidean distance. A point counts as its own "
    "neighbour. Visit the points in alphabetical order.",
    eps=_EPS,
    n=_MIN_SAMPLES,
)
_TASKS = (
    msg("List the ε-neighbourhood of each point."),
    msg("Say whether each point is a core point, a border point or noise."),
    msg("Give the clusters."),
)


def attempt(rng: np.random.Generator) -> Problem | None:
    points = grid_points(rng, _POINTS, _LARGEST)
    near = pairwise_distances(points, points) <= _EPS
    core = near.sum(axis=1) >= _MIN_SAMPLES
    noise = ~near[core].any(axis=0)
    if core.sum() != _CORE_POINTS or noise.sum() != 1:
        return None
    # A border point has only one neighbour here, so two clusters never compete for it.
    problem = Problem(points, "dbscan", _SETTINGS, _GIVEN, _TASKS)
    return problem if problem.answer()["labels"].max() == 1 else None


KIND = Kind("dbscan", msg("DBSCAN"), 40, attempt)
