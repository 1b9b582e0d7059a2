"""What a fitted mixture offers, with its values in the original units."""

from functools import partial

import numpy as np

from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.gmm.mixture import Mixture
from clustviz.algorithms.gmm.parameters import MOST_ENTRIES
from clustviz.algorithms.gmm.script import write_script
from clustviz.algorithms.gmm.story import Replay
from clustviz.algorithms.outliers import Outliers
from clustviz.algorithms.prediction import Predictor
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.data.preparation import Prepared
from clustviz.space import Space

_MOST_RESPONSIBILITIES = 20_000_000
_NEW_ROWS = msg("Each new row joins the Gaussian that has the highest responsibility for it.")
_OUTLIERS = msg("The score is −ln p(x), where p is the density of the fitted mixture.")


def outcome_of(replay: Replay) -> Outcome:
    space, iterations = replay.space, replay.iterations
    n_iter, mixture = len(iterations) - 1, iterations[-1].mixture
    mixture.responsibilities(space.points[:1])  # compiled here, not when first drawn
    scores = replay.scores(n_iter)
    fields = {
        "weights": mixture.weights,
        "means": space.prepared.to_original(mixture.means),
        "covariances": _original_covariances(mixture, space.prepared),
        **scores,
        "n_iter": n_iter,
        "responsibilities": _responsibilities(mixture, space),
    }
    script = partial(write_script, start=iterations[0].mixture, max_iter=n_iter)
    # scikit-learn has no variance floor, so it cannot repeat a run that reached ours.
    floored = any(iteration.mixture.floored.any() for iteration in iterations)
    labels = replay.labels_after(n_iter)
    return Outcome(
        labels,
        fields,
        bic=scores["bic"],
        script=None if floored else script,
        predictor=Predictor(_NEW_ROWS, lambda new: mixture.responsibilities(new).argmax(axis=1)),
        outliers=Outliers(_OUTLIERS, lambda: -mixture.log_density(space.points)),
    )


def _responsibilities(mixture: Mixture, space: Space) -> Floats | None:
    count = len(mixture.weights)
    if count * len(space.prepared.table) > _MOST_RESPONSIBILITIES:
        return None
    return space.prepared.per_row(mixture.blend(np.eye(count)), np.nan)


def _original_covariances(mixture: Mixture, prepared: Prepared) -> Floats | None:
    """In scikit-learn's shapes, widened where undoing the preparation needs more numbers."""
    kind = mixture.family.covariance_type
    spread = 1.0 if prepared.by_columns else prepared.scaling.spread
    if prepared.axes and prepared.axes.mean.size**2 * len(mixture.weights) > MOST_ENTRIES:
        return None  # thousands of columns, reduced: the matrices would take gigabytes
    if mixture.family.diagonal and not prepared.axes:
        variances = mixture.variances * spread**2
        return variances[:, 0] if kind == "spherical" and prepared.scale == "none" else variances
    width = prepared.points.shape[1]
    directions = prepared.axes.components[:width] if prepared.axes else np.eye(width)
    covariances = mixture.covariances(directions * spread)
    return covariances[0] if kind == "tied" else covariances
