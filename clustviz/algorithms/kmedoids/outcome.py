"""What a finished run of K-medoids offers."""

from clustviz.algorithms.contract import (
    Cost,
    Outcome,
)
from clustviz.algorithms.kmedoids.story import Search
from clustviz.algorithms.outliers import from_own_centre
from clustviz.algorithms.prediction import by_nearest_centre
from clustviz.core.messages import msg

_NEW_ROWS = msg("Each new row joins the cluster of the nearest medoid.")
_OUTLIERS = msg("The score is the distance from a row to the medoid of its cluster.")


def outcome_of(search: Search) -> Outcome:
    space, prepared, last = search.space, search.space.prepared, search.moves[-1]
    fields = {
        "medoids": last.medoids.copy() if prepared.by_columns else prepared.rows[last.medoids],
        "cost": last.cost,
        "n_swaps": len(search.moves) - search.first_swap,
    }
    centres = space.points[last.medoids]
    return Outcome(
        last.labels,
        fields,
        cost=Cost(msg("Total distance"), last.cost),
        predictor=by_nearest_centre(space, centres, _NEW_ROWS),
        outliers=from_own_centre(space, centres, last.labels, _OUTLIERS),
    )
