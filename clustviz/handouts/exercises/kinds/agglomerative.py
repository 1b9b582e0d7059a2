"""Single or complete linkage on six points, cut into two clusters."""

import numpy as np

from clustviz.core.messages import msg
from clustviz.handouts.exercises.kind import Kind, Problem, grid_points, pairwise_distances

_POINTS, _CLUSTERS = 6, 2

_GIVEN = {
    "single": msg("Use agglomerative clustering with single linkage and Manhattan distance."),
    "complete": msg("Use agglomerative clustering with complete linkage and Manhattan distance."),
}
_TASKS = (
    msg("Write down the distance matrix."),
    msg("Merge the two closest clusters and update the matrix, until two clusters are left."),
    msg("Give the two clusters, and draw the whole dendrogram with the height of each merge."),
)


def attempt(rng: np.random.Generator) -> Problem | None:
    from scipy.cluster import hierarchy  # much quicker than a run, for rejecting points

    points = grid_points(rng, _POINTS)
    linkage = str(rng.choice(list(_GIVEN)))
    distances = pairwise_distances(points, points, order=1)[np.triu_indices(_POINTS, 1)]
    if len(np.unique(np.sort(distances)[:4])) < 4:
        return None
    tree = hierarchy.linkage(distances, linkage)
    # Here each height is the distance between two points. A tie needs two such pairs.
    has_no_tie = all((distances == height).sum() == 1 for height in tree[:, 2])
    is_balanced = tree[-1, :2].min() >= _POINTS  # the last merge takes in no single point
    settings = {"linkage": linkage, "n_clusters": _CLUSTERS, "metric": "manhattan", "scale": "none"}
    problem = Problem(points, "agglomerative", settings, _GIVEN[linkage], _TASKS)
    return problem if has_no_tie and is_balanced else None


KIND = Kind("agglomerative", msg("Agglomerative"), 30, attempt)
