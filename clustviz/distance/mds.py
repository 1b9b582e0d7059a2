"""Classical multidimensional scaling (MDS): positions for points that have only distances."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blas import factorising
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg
from clustviz.data.preparation import sample_of
from clustviz.data.principal import eigendecomposition
from clustviz.distance.points import MeasuredPoints

LARGEST_EXACT = 1000
LANDMARKS = 200

_BATCH = 5000
_NEGLIGIBLE = 1e-12  # an eigenvalue, as a share of the largest
_EUCLIDEAN, _NEARLY_EUCLIDEAN = 1e-5, 0.01  # the negative eigenvalues' share of all


def classical_mds(space: MeasuredPoints) -> Floats:
    """Torgerson's scaling, one row per point. Large data is placed relative to landmarks."""
    positions = np.zeros((len(space), 2))
    if len(space) < 2:
        return positions
    exact = len(space) <= LARGEST_EXACT
    landmarks = sample_of(len(space), LARGEST_EXACT if exact else LANDMARKS)
    squares = space.matrix(landmarks) ** 2
    values, vectors = eigendecomposition(_inner_products(squares))
    values, axes = values[:2], vectors[:2].T
    lengths = np.sqrt(np.where(values > values[0] * _NEGLIGIBLE, values, 0))
    if exact:
        return axes * lengths

    # Gower's formula for adding a point to a finished layout.
    inverse = axes / np.where(lengths > 0, -2 * lengths, np.inf)
    for start in range(0, len(space), _BATCH):
        checkpoint()
        batch = slice(start, start + _BATCH)
        distances = space.between(space.points[batch], space.points[landmarks])
        positions[batch] = np.square(distances, out=distances) @ inverse
    return np.asarray(positions - squares.mean(axis=0) @ inverse)


def stress(space: MeasuredPoints, positions: Floats) -> float:
    """The error of the drawn distances relative to the real ones: √(Σ (d − drawn)² / Σ d²)."""
    chosen = sample_of(len(space), LARGEST_EXACT)
    real, (x, y) = space.matrix(chosen), positions[chosen].T
    drawn = np.hypot(x - x[:, None], y - y[:, None])
    return float(np.sqrt(np.square(real - drawn).sum() / (np.square(real).sum() or 1.0)))


def whether_euclidean(space: MeasuredPoints, method: Message) -> Message:
    """For a method that assumes points with these Euclidean distances. Large data is sampled.

    Such points exist exactly when no eigenvalue of the inner products is negative.
    """
    share = space.memo("negative eigenvalues", None, lambda: _negative_share(space))
    if share >= _NEARLY_EUCLIDEAN:
        return msg(
            "These distances are not Euclidean: negative eigenvalues make up {share:.1%} of the "
            "total in MDS. {method} assumes Euclidean distances, so average linkage is safer.",
            share=share,
            method=method,
        )
    if share >= _EUCLIDEAN:
        return msg(
            "{method} assumes Euclidean distances. "
            "These are not Euclidean, but they are nearly so.",
            method=method,
        )
    if len(space) > LARGEST_EXACT:
        return msg(
            "Among a sample of {n} points, these distances are Euclidean, as {method} assumes.",
            n=LARGEST_EXACT,
            method=method,
        )
    return msg("These distances are Euclidean, as {method} assumes.", method=method)


def _negative_share(space: MeasuredPoints) -> float:
    squares = space.matrix(sample_of(len(space), LARGEST_EXACT)) ** 2
    with factorising(len(squares)):
        values = np.linalg.eigvalsh(_inner_products(squares))
    return float(-values.clip(max=0).sum() / (np.abs(values).sum() or 1.0))


def _inner_products(squares: Floats) -> Floats:
    """Between the centred points, from their squared distances."""
    means = squares.mean(axis=0)
    return np.asarray((means + means[:, None] - means.mean() - squares) / 2)
