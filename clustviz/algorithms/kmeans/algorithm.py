"""K-means: choose starting centres, then assign and update until nothing changes."""

from functools import partial

import numpy as np

from clustviz.algorithms.contract import (
    N_CLUSTERS,
    WITH_CENTRES,
    Algorithm,
    Cost,
    Outcome,
    Story,
    require_distinct,
)
from clustviz.algorithms.kmeans.lloyd import lloyd
from clustviz.algorithms.kmeans.script import write_script
from clustviz.algorithms.kmeans.seeding import choose_centres
from clustviz.algorithms.kmeans.story import Replay, pseudocode
from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError, Remedy
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.core.parameters import ChoiceOrPoints, Integer, Values
from clustviz.data.magnitudes import largest_value
from clustviz.distance.measures import Measure
from clustviz.space import Space

Centres = tuple[tuple[float, ...], ...]

_SAME_COST = 1e-12  # relative; within it, the earlier start stays the best


def kmeans(
    space: Space,
    seed: int,
    *,
    n_clusters: int,
    init: str | Centres,
    n_init: int,
    max_iter: int,
    candidates: int | None,
    start: int | None,
) -> Story:
    require_distinct(space, n_clusters)
    medians = space.measure.name == "manhattan"
    if medians:
        yield msg("Manhattan distance is least around the median, so centres move to medians.")
    if not isinstance(init, str):
        n_init, start = 1, None
    if start is not None and start > n_init:
        raise InputError(
            msg("There is no start {start}: only {n} are tried.", start=start, n=n_init)
        )

    costs: list[float] = []
    for attempt in range(n_init):
        with progress_between(attempt / n_init, (attempt + 1) / n_init):
            if isinstance(init, str):
                rng = np.random.default_rng([seed, attempt])
                picks = choose_centres(space.points, n_clusters, init, rng, medians, candidates)
                centres = space.points[[pick.point for pick in picks]]
            else:
                picks, centres = [], _given_centres(space, init, n_clusters)
            descent = lloyd(space.points, centres, max_iter, medians)
        best = descent.cost < min(costs, default=np.inf) * (1 - _SAME_COST)
        if attempt == 0 or (best if start is None else attempt + 1 == start):
            played = attempt, picks, descent
        costs.append(descent.cost)

    replay = Replay(space, init if isinstance(init, str) else None, tuple(costs), *played)
    descent = replay.descent
    if not descent.converged:
        yield msg("The limit of {n} iterations was reached before convergence.", n=max_iter)
    yield from replay.chapters()
    fields = {
        "centers": space.prepared.to_original(replay.path[-1]),
        "inertia": descent.cost,
        "n_iter": descent.iterations,
        "initial_centers": space.prepared.to_original(replay.path[0]),
        "start_inertias": np.array(costs),
    }
    script = partial(write_script, start=replay.path[0], max_iter=max_iter)
    return Outcome(
        descent.labels,
        fields,
        cost=Cost(msg("Cost J"), descent.cost),
        same_start={"init": fields["initial_centers"]},
        script=script if space.measure.name == "euclidean" else None,
    )


def _given_centres(space: Space, given: Centres, count: int) -> Floats:
    centres, prepared = np.array(given), space.prepared
    width = prepared.to_original(prepared.points[:1]).shape[1]
    if centres.shape != (count, width):
        raise InputError(
            msg(
                "init must be {count} centres by {width} columns, but it is {rows} by {columns}.",
                count=count,
                width=width,
                rows=centres.shape[0],
                columns=centres.shape[1],
            )
        )
    with np.errstate(all="ignore"):
        centres = space.embed(prepared.from_original(centres))
    if not (np.abs(centres) <= largest_value(space.points.size)).all():
        raise InputError(msg("The starting centres are too far from the data to measure."))
    return centres


def _check_compatible(measure: Measure, values: Values) -> InputError | None:
    if measure.name in WITH_CENTRES:
        return None
    return InputError(
        msg(
            "K-means moves centres to means, which do not minimise {metric} distance. "
            "K-medoids works with every metric.",
            metric=measure.label,
        ),
        Remedy(msg("Use K-medoids"), {"algorithm": "kmedoids"}),
    )


def _chosen_at_random(values: Values) -> bool:
    return isinstance(values["init"], str)


ALGORITHM = Algorithm(
    "kmeans",
    msg("K-means"),
    msg("Finds round clusters by moving K centres to the middle of their points."),
    rank=10,
    run=kmeans,
    parameters=(
        N_CLUSTERS,
        ChoiceOrPoints(
            "init",
            msg("Start"),
            msg("How the first centres are chosen."),
            "k-means++",
            {
                "k-means++": msg("K-means++"),
                "random": msg("Random points"),
                "farthest": msg("Farthest first"),
            },
            counted_by="n_clusters",
        ),
        Integer(
            "n_init",
            msg("Starts"),
            msg("How many starts are tried. The one with the lowest J plays."),
            10,
            high=1000,
            advanced=True,
            applies=_chosen_at_random,
        ),
        Integer(
            "start",
            msg("Play start"),
            msg("Replay this start, counted from 1, instead of the best."),
            None,
            high=1000,
            advanced=True,
            applies=_chosen_at_random,
        ),
        Integer(
            "candidates",
            msg("Candidates"),
            msg(
                "K-means++ draws this many candidates for each centre and keeps the best: "
                "1 as in the textbook, or by default 2 + ln K as in scikit-learn."
            ),
            None,
            high=100,
            advanced=True,
            applies=lambda values: values["init"] == "k-means++",
        ),
        Integer(
            "max_iter",
            msg("Iterations"),
            msg("Stop after this many rounds, even if points still change cluster."),
            300,
            high=100_000,
            advanced=True,
        ),
    ),
    pseudocode=pseudocode,
    check_compatible=_check_compatible,
    is_random=_chosen_at_random,
    count="n_clusters",
    fine_steps=msg("Half-steps"),
)
