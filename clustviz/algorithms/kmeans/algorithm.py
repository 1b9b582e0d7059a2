"""K-means: choose starting centres, then assign and update until no point changes cluster."""

import numpy as np

from clustviz.algorithms.contract import Algorithm, Story, require_distinct, uses_medians
from clustviz.algorithms.kmeans.clusters import Clusters, History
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
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg
from clustviz.space import Space

_SAME_COST = 1e-12  # relative; within it, the earlier start stays the best


def lloyd(points: Floats, centres: Floats, max_iter: int, medians: bool = False) -> History:
    """Run Lloyd's algorithm from the given centres."""
    clusters = Clusters(points, centres, medians)  # each point joins its nearest centre
    for iteration in range(max_iter):
        checkpoint(iteration / (iteration + 30))  # how many iterations will come is unknown
        clusters.refill_empty()
        clusters.update_centres()
        changed = clusters.assign_points()
        if changed == 0:
            break
    return clusters.history(max_iter)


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

    costs: list[float] = []
    for attempt in range(n_init):
        with progress_between(attempt / n_init, (attempt + 1) / n_init):
            rng = np.random.default_rng([seed, attempt])
            picks, centres = starting_centres(space, n_clusters, init, candidates, rng)
            history = lloyd(space.points, centres, max_iter, medians)
        is_best = history.cost < min(costs, default=np.inf) * (1 - _SAME_COST)
        if attempt == 0 or (is_best if start is None else attempt + 1 == start):
            played = attempt, picks, history
        costs.append(history.cost)

    replay = Replay(space, init if isinstance(init, str) else None, tuple(costs), *played)
    if not replay.history.converged:
        yield msg("The limit of {n} iterations was reached before convergence.", n=max_iter)
    yield from replay.chapters()
    return outcome_of(replay, np.array(costs), max_iter)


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
