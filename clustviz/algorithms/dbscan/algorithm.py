"""DBSCAN (Ester, Kriegel, Sander and Xu, 1996): grow each cluster outwards from a core point."""

from functools import partial

import numpy as np

from clustviz.algorithms.contract import Algorithm, Outcome, Story
from clustviz.algorithms.dbscan.choosing_eps import automatic_settings
from clustviz.algorithms.dbscan.frontier import (
    NO_POINT,
    Frontier,
    Search,
    Visits,
    claim_neighbours,
    is_core,
    is_empty,
    next_unclaimed_core_point,
    pop,
    should_pause,
    start_cluster,
)
from clustviz.algorithms.dbscan.parameters import PARAMETERS
from clustviz.algorithms.dbscan.script import write_script
from clustviz.algorithms.dbscan.story import Replay, advice, pseudocode
from clustviz.algorithms.outliers import from_kth_neighbour
from clustviz.algorithms.prediction import by_nearest_within
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.neighbours.traversal import require_searchable
from clustviz.space import Space

_NEW_ROWS = msg(
    "Each new row joins the cluster of the nearest core point within ε. If there is no such core "
    "point, the row is noise."
)


@kernel
def grow_clusters(frontier: Frontier) -> bool:
    """The frontier holds the points that have joined the current cluster and wait for a visit.

    Returns whether every cluster is complete. The points that no cluster claims are noise.
    """
    while not should_pause(frontier):
        if is_empty(frontier):
            seed = next_unclaimed_core_point(frontier)
            if seed == NO_POINT:
                return True
            start_cluster(frontier, seed)
        point = pop(frontier)
        if is_core(frontier, point):  # otherwise it is a border point, and the cluster ends there
            claim_neighbours(frontier, point)
    return False


def find_clusters(space: Space, eps: float, min_samples: int) -> Visits:
    search = Search(space, eps, min_samples)  # finds the core points
    while not grow_clusters(search.frontier):
        search.resume()  # the pause lets the user cancel
    return search.visits()


def dbscan(
    space: Space, seed: int, *, eps: float | None, min_samples: int | None, eps_rule: str
) -> Story:
    require_searchable(space)
    choosing = 0.8 if eps is None else 0.0
    with progress_between(0, choosing):
        eps, min_samples = yield from automatic_settings(space, eps, min_samples, eps_rule)
    with progress_between(choosing, 1):
        visits = find_clusters(space, eps, min_samples)

    replay = Replay(space, eps, min_samples, visits)
    yield from advice(replay)
    yield from replay.chapters()
    used = {"eps": eps, "min_samples": min_samples}
    return Outcome(
        visits.labels,
        {"core": space.prepared.per_row(visits.core, False), **used},
        automatic=used,
        script=partial(write_script, eps=eps, min_samples=min_samples),
        predictor=by_nearest_within(
            space, visits.labels, lambda: np.where(visits.core, eps, np.nan), _NEW_ROWS
        ),
        outliers=from_kth_neighbour(space, min_samples),
    )


ALGORITHM = Algorithm(
    "dbscan",
    msg("DBSCAN"),
    msg("Finds dense regions of any shape, and labels the remaining points as noise."),
    rank=50,
    run=dbscan,
    parameters=PARAMETERS,
    pseudocode=pseudocode,
    fine_steps=msg("Point by point"),
    fine_by_default=True,
)
