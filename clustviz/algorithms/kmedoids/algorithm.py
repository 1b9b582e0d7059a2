"""K-medoids by PAM: BUILD K medoids greedily, then make the best SWAP until none helps."""

import numpy as np

from clustviz.algorithms.contract import (
    N_CLUSTERS,
    Algorithm,
    Cost,
    Outcome,
    Story,
    require_distinct,
)
from clustviz.algorithms.kmedoids.pam import assign, best_addition, best_swap, lowers
from clustviz.algorithms.kmedoids.story import Search, pseudocode
from clustviz.algorithms.outliers import from_own_centre
from clustviz.algorithms.prediction import by_nearest_centre
from clustviz.algorithms.starts import AUTOMATIC_START, starting_point
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg
from clustviz.core.parameters import ChoiceOrRows
from clustviz.distance.limits import require_at_most
from clustviz.space import Space

LARGEST = 10_000  # rows; their matrix takes 800 MB
_NEW_ROWS = msg("Each new row joins the cluster of the nearest medoid.")
_OUTLIERS = msg("The score is the distance from a row to the medoid of its cluster.")


INIT = ChoiceOrRows(
    "init",
    msg("Start"),
    msg("How the first medoids are chosen: by BUILD, or as rows that you name."),
    "build",
    {"build": msg("Greedy (BUILD)")},
    counted_by="n_clusters",
)

GivenRows = tuple[str | int, ...]


def kmedoids(space: Space, seed: int, *, n_clusters: int, init: str | GivenRows) -> Story:
    require_at_most(space, LARGEST, msg("K-medoids"))
    require_distinct(space, n_clusters)
    with progress_between(0, 0.2):
        distances = space.matrix()

    given = [] if isinstance(init, str) else _given_medoids(space, init, n_clusters)
    state = assign(distances, given)
    moves = [state.outcome] if given else []
    for k in range(len(given), n_clusters):
        checkpoint(0.2 + 0.3 * k / n_clusters)
        state = assign(distances, [*state.medoids, best_addition(distances, state)])
        moves.append(state.outcome)

    first_swap = len(moves)
    while n_clusters < len(space):
        checkpoint(1 - 0.5 * first_swap / len(moves))  # how many swaps will come is unknown
        swapped = assign(distances, best_swap(distances, state))
        if not lowers(state.outcome.cost, swapped.outcome.cost):
            break
        state = swapped
        moves.append(state.outcome)

    medoids, prepared = np.array(state.medoids), space.prepared
    if incomplete := [prepared.point_name(m) for m in medoids if np.isnan(space.points[m]).any()]:
        yield msg(
            "These medoids have missing values: {names}. A row with few values seems near "
            "many others, so drop such rows or fill in their missing values.",
            names=incomplete,
        )
    yield from Search(space, tuple(moves), bool(given)).chapters()
    fields = {
        "medoids": medoids if prepared.by_columns else prepared.rows[medoids],
        "cost": state.outcome.cost,
        "n_swaps": len(moves) - first_swap,
    }
    labels, centres = state.outcome.labels, space.points[medoids]
    return Outcome(
        labels,
        fields,
        cost=Cost(msg("Total distance"), state.outcome.cost),
        predictor=by_nearest_centre(space, centres, _NEW_ROWS),
        outliers=from_own_centre(space, centres, labels, _OUTLIERS),
    )


def _given_medoids(space: Space, rows: GivenRows, count: int) -> list[int]:
    medoids = [starting_point(space.prepared, row) for row in rows]
    if len(medoids) != count or len(set(medoids)) != count:
        reason = msg("K = {k} needs exactly that many starting medoids, all different.", k=count)
        raise InputError(reason, AUTOMATIC_START)
    return medoids


ALGORITHM = Algorithm(
    "kmedoids",
    msg("K-medoids"),
    msg("Picks K of the points themselves as centres, so it works with every metric."),
    rank=20,
    run=kmedoids,
    parameters=(N_CLUSTERS, INIT),
    pseudocode=pseudocode,
    count="n_clusters",
)
