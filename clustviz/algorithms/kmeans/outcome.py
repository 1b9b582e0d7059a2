"""What a finished run of K-means offers."""

from functools import partial

from clustviz.algorithms.contract import Cost, Outcome
from clustviz.algorithms.kmeans.script import write_script
from clustviz.algorithms.kmeans.story import Replay
from clustviz.algorithms.outliers import from_own_centre
from clustviz.algorithms.prediction import by_nearest_centre
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg

_NEW_ROWS = msg("Each new row joins the cluster of the nearest centre.")
_OUTLIERS = msg("The score is the distance from a row to the centre of its cluster.")


def outcome_of(replay: Replay, costs: Floats, max_iter: int) -> Outcome:
    space, history = replay.space, replay.history
    centres = space.embed(replay.path[-1])
    fields = {
        "centers": space.prepared.to_original(replay.path[-1]),
        "inertia": history.cost,
        "n_iter": history.iterations,
        "initial_centers": space.prepared.to_original(replay.path[0]),
        "start_inertias": costs,
    }
    script = partial(write_script, start=replay.path[0], max_iter=max_iter)
    return Outcome(
        history.labels,
        fields,
        cost=Cost(msg("Cost J"), history.cost),
        same_start={"init": fields["initial_centers"]},
        script=script if space.measure.name == "euclidean" else None,
        predictor=by_nearest_centre(space, centres, _NEW_ROWS),
        outliers=from_own_centre(space, centres, history.labels, _OUTLIERS),
    )
