"""K-means: choose starting centres, then assign and update until no point changes cluster."""

import numpy as np

from clustviz.algorithms.contract import Algorithm, Story, require_distinct
from clustviz.algorithms.kmeans.clusters import Clusters, History, unrecorded_cost
from clustviz.algorithms.kmeans.outcome import outcome_of
from clustviz.algorithms.kmeans.parameters import (
    PARAMETERS,
    GivenCentres,
    check_compatible,
    given_centres,
    require_start,
    starts_at_random,
)
from clustviz.algorithms.kmeans.seeding import choose_centres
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
    medians = space.measure.name == "manhattan"
    if medians:
        yield USES_MEDIANS
    if not isinstance(init, str):
        n_init, start = 1, None
    require_start(start, n_init)

    costs: list[float] = []
    for attempt in range(n_init):
        with progress_between(attempt / n_init, (attempt + 1) / n_init):
            if isinstance(init, str):
                rng = np.random.default_rng([seed, attempt])
                picks = choose_centres(
                    space.points, n_clusters, init, rng, medians, candidates, space.columns
                )
                centres = space.points[[pick.point for pick in picks]]
            else:
                picks, centres = [], given_centres(space, init, n_clusters)
            history = None  # the steps are needed only for the start that is played
            cost = unrecorded_cost(space.points, centres, max_iter, medians) if n_init > 1 else None
            if cost is None:
                history = lloyd(space.points, centres, max_iter, medians)
                cost = history.cost
        best = cost < min(costs, default=np.inf) * (1 - _SAME_COST)
        if attempt == 0 or (best if start is None else attempt + 1 == start):
            played = attempt, picks, centres, history
        costs.append(cost)

    attempt, picks, centres, history = played
    history = history or lloyd(space.points, centres, max_iter, medians)
    replay = Replay(
        space, init if isinstance(init, str) else None, tuple(costs), attempt, picks, history
    )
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
