"""What a finished PCA offers."""

from functools import partial
from typing import Any

import numpy as np

from clustviz.algorithms.contract import Outcome
from clustviz.algorithms.outliers import Outliers, from_reconstruction
from clustviz.algorithms.pca.analysis import Analysis
from clustviz.algorithms.pca.script import write_matrix_script, write_script
from clustviz.algorithms.prediction import Predictor
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg


def outcome_of_points(analysis: Analysis, scores: Floats) -> Outcome:
    prepared, axes = analysis.prepared, analysis.axes
    fields = {"mean": prepared.to_original(axes.mean), "scores": prepared.per_row(scores, np.nan)}
    return Outcome(
        None,
        _fields(analysis) | fields,
        coordinates=_by_heading(scores.T),
        automatic={"n_components": analysis.kept},
        script=partial(write_script, components=axes.components[: analysis.kept]),
        predictor=Predictor(
            msg(
                "The mean of the data is subtracted from each new row, which is then projected "
                "onto the components."
            ),
            lambda points: axes.scores(points, analysis.kept),
        ),
        outliers=_outliers(analysis),
    )


def outcome_of_matrix(analysis: Analysis) -> Outcome:
    """Each row of the matrix is a variable, so its coordinates are its loadings."""
    components = analysis.axes.components[: analysis.kept]
    return Outcome(
        None,
        _fields(analysis),
        coordinates=_by_heading(components),
        automatic={"n_components": analysis.kept},
        script=partial(write_matrix_script, components=components),
    )


def _outliers(analysis: Analysis) -> Outliers:
    points, kept = analysis.prepared.points, analysis.kept
    if analysis.errors[kept]:
        return from_reconstruction(points, partial(analysis.reconstructed, count=kept))
    rank = int(np.count_nonzero(analysis.variances))
    deviations = np.sqrt(analysis.variances[:rank])
    return Outliers(
        msg("Every component is kept, so the score is the Mahalanobis distance from the mean."),
        lambda: np.linalg.norm(analysis.axes.scores(points, rank) / deviations, axis=1),
    )


def _fields(analysis: Analysis) -> dict[str, Any]:
    axes, kept = analysis.axes, analysis.kept
    return {
        "n_components": kept,
        "components": axes.components[:kept].copy(),
        "explained_variance": axes.variances[:kept].copy(),
        "explained_variance_ratio": axes.shares[:kept],
        "reconstruction_error": float(analysis.errors[kept]),
    }


def _by_heading(columns: Floats) -> dict[str, Floats]:
    return {f"PC{i + 1}": column for i, column in enumerate(columns)}
