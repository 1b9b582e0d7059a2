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
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg
from clustviz.distance.limits import require_at_most
from clustviz.space import Space

LARGEST = 10_000  # rows; their matrix takes 800 MB
_NEW_ROWS = msg("Each new row joins the cluster of the nearest medoid.")
_OUTLIERS = msg("The score is the distance from a row to the medoid of its cluster.")


def kmedoids(space: Space, seed: int, *, n_clusters: int) -> Story:
    require_at_most(space, LARGEST, msg("K-medoids"))
    require_distinct(space, n_clusters)
    with progress_between(0, 0.2):
        distances = space.matrix()

    state = assign(distances, [])
    moves = []
    for k in range(n_clusters):
        checkpoint(0.2 + 0.3 * k / n_clusters)
        state = assign(distances, [*state.medoids, best_addition(distances, state)])
        moves.append(state.outcome)

    while n_clusters < len(space):
        checkpoint(1 - 0.5 * n_clusters / len(moves))  # how many swaps will come is unknown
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
    yield from Search(space, tuple(moves)).chapters()
    fields = {
        "medoids": medoids if prepared.by_columns else prepared.rows[medoids],
        "cost": state.outcome.cost,
        "n_swaps": len(moves) - n_clusters,
    }
    labels, centres = state.outcome.labels, space.points[medoids]
    return Outcome(
        labels,
        fields,
        cost=Cost(msg("Total distance"), state.outcome.cost),
        predictor=by_nearest_centre(space, centres, _NEW_ROWS),
        outliers=from_own_centre(space, centres, labels, _OUTLIERS),
    )


ALGORITHM = Algorithm(
    "kmedoids",
    msg("K-medoids"),
    msg("Picks K of the points themselves as centres, so it works with every metric."),
    rank=20,
    run=kmedoids,
    parameters=(N_CLUSTERS,),
    pseudocode=pseudocode,
    count="n_clusters",
)
