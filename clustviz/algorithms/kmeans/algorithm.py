"""K-means: choose starting centres, then assign and update until no point changes cluster."""

import numpy as np

from clustviz.algorithms.contract import Algorithm, Story, require_distinct, uses_medians
from clustviz.algorithms.kmeans.clusters import (
    around,
    assign_points,
    history_of,
    refill_empty,
    update_centres,
)
from clustviz.algorithms.kmeans.costs import is_lower, is_small
from clustviz.algorithms.kmeans.history import History
from clustviz.algorithms.kmeans.outcome import outcome_of
from clustviz.algorithms.kmeans.parameters import (
    PARAMETERS,
    GivenCentres,
    check_compatible,
    require_start,
    starts_at_random,
)
from clustviz.algorithms.kmeans.seeding import starting_centres
from clustviz.algorithms.kmeans.story import USES_MEDIANS, Replay, pseudocode
from clustviz.core.arrays import Floats
from clustviz.core.jit.loops import checkpoint, loop, step, with_progress
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.space import Space


@step
def lloyd(points: Floats, centres: Floats, max_iter: int, medians: bool) -> History:
    """Run Lloyd's algorithm from the given centres."""
    clusters = around(points, centres, medians)  # each point joins its nearest centre
    for iteration in range(max_iter):
        checkpoint(iteration / (iteration + 30))  # how many iterations will come is unknown
        refill_empty(clusters)
        update_centres(clusters)
        changed = assign_points(clusters)
        if changed == 0:
            break
    return history_of(clusters, max_iter)


def _is_quick(points: Floats, starts: Floats, max_iter: int, medians: bool) -> bool:
    """Finding medians takes about as long as measuring to a hundred more centres."""
    return is_small(points, len(starts) * (starts.shape[1] + 100 * medians))


@loop(_is_quick)
def best_start(
    points: Floats, starts: Floats, max_iter: int, medians: bool
) -> tuple[int, History, Floats]:
    """Run from each set of centres. Returns the best one's index and history, and every cost."""
    best, costs = 0, np.zeros(len(starts))
    for start in with_progress(len(starts)):
        history = lloyd(points, starts[start], max_iter, medians)
        costs[start] = history.cost
        if start == 0 or is_lower(costs[start], costs[best]):
            best, best_history = start, history
    return best, best_history, costs


def kmeans(
    space: Space,
    seed: int,
    *,
    n_clusters: int,
    init: str | GivenCentres,
    n_init: int,
    max_iter: int,
    candidates: int | None,
    start: int | None,
) -> Story:
    """Run `lloyd` from several starts, and play the one with the lowest cost."""
    require_distinct(space, n_clusters)
    medians = uses_medians(space.measure)
    if medians:
        yield USES_MEDIANS
    if not isinstance(init, str):  # given centres make only one start
        n_init, start = 1, None
    require_start(start, n_init)

    with progress_between(0, 0.2):
        starts, picks = starting_centres(space, n_clusters, init, n_init, candidates, seed)
    with progress_between(0.2, 1):
        played, history, costs = best_start(space.points, starts, max_iter, medians)
    if start is not None and start - 1 != played:
        played, history = start - 1, lloyd(space.points, starts[start - 1], max_iter, medians)
    if not history.converged:
        yield msg("The limit of {n} iterations was reached before convergence.", n=max_iter)

    method, picked = (str(init), picks.of_start(played)) if picks else (None, [])
    replay = Replay(space, method, tuple(costs.tolist()), played, picked, history)
    yield from replay.chapters()
    return outcome_of(replay, costs, max_iter)


ALGORITHM = Algorithm(
    "kmeans",
    msg("K-means"),
    msg("Finds round clusters by moving each of K centres to the mean of its points."),
    rank=10,
    run=kmeans,
    parameters=PARAMETERS,
    pseudocode=pseudocode,
    check_compatible=check_compatible,
    is_random=starts_at_random,
    count="n_clusters",
    is_light=True,
    fine_steps=msg("Half-steps"),
)
