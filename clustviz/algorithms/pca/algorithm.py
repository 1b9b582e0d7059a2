"""Principal component analysis: project the points onto the directions of greatest variance."""

import numpy as np

from clustviz.algorithms.contract import Algorithm, Story
from clustviz.algorithms.pca.analysis import Analysis
from clustviz.algorithms.pca.outcome import outcome_of_matrix, outcome_of_points
from clustviz.algorithms.pca.parameters import N_COMPONENTS, count_to_keep
from clustviz.algorithms.pca.story import pseudocode, tell_matrix, tell_points
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.data.matrix import Content, Matrix
from clustviz.data.principal import Axes, Covariance, eigendecomposition, mean_of
from clustviz.distance.precomputed import USE_AVERAGE_LINKAGE
from clustviz.space import Space


def pca(space: Space, seed: int, *, n_components: float | None) -> Story:
    if space.given:
        return (yield from pca_of_matrix(space, space.given, n_components))

    # 1. Find the mean, on which the points are centred.
    mean = mean_of(space.points)
    # 2. Form their covariance matrix.
    covariance = Covariance(space.points, mean)
    # 3. Find its eigenvalues and eigenvectors. A rerun on the same points reuses them.
    axes = space.memo("principal axes", None, lambda: Axes(mean, *covariance.eigendecomposition()))
    checkpoint()
    if not axes.variances.any():
        raise space.prepared.too_few(msg("PCA needs at least two different points."))
    # 4. Keep the eigenvectors with the largest eigenvalues, and project the points onto them.
    kept = count_to_keep(axes, n_components)
    scores = axes.scores(space.points, kept)

    analysis = Analysis(space.prepared, axes, kept)
    yield from tell_points(analysis)
    return outcome_of_points(analysis, scores)


def pca_of_matrix(space: Space, covariance: Matrix, n_components: float | None) -> Story:
    """The covariance matrix is given, and there are no points to centre or to project."""
    if covariance.content is Content.DISTANCES:
        raise InputError(
            msg(
                "PCA needs coordinates or covariances, but this matrix gives only distances. "
                "The canvas shows classical MDS, which is the counterpart of PCA for distances."
            ),
            USE_AVERAGE_LINKAGE,
        )
    eigenvalues, eigenvectors = eigendecomposition(covariance.values)
    axes = Axes(np.zeros(len(space)), eigenvalues.clip(min=0), eigenvectors)

    analysis = Analysis(space.prepared, axes, count_to_keep(axes, n_components), covariance.values)
    yield from tell_matrix(analysis, eigenvalues[-1])
    return outcome_of_matrix(analysis)


ALGORITHM = Algorithm(
    "pca",
    msg("Principal components (PCA)"),
    msg("Finds the directions along which the points vary most."),
    rank=80,
    run=pca,
    parameters=(N_COMPONENTS,),
    pseudocode=pseudocode,
    takes_metric=False,
    finds_clusters=False,
    fine_steps=msg("Every component"),
)
