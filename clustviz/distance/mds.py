"""Positions in a plane for points that have only distances."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.jobs import checkpoint
from clustviz.data.preparation import sample_of
from clustviz.data.principal import with_fixed_signs
from clustviz.distance.points import MeasuredPoints

LARGEST_EXACT = 1000
LANDMARKS = 200

_BATCH = 5000
_NEGLIGIBLE = 1e-12  # an eigenvalue, as a share of the largest


def classical_mds(space: MeasuredPoints) -> Floats:
    """Torgerson's scaling, one row per point. Large data is placed relative to landmarks."""
    positions = np.zeros((len(space), 2))
    if len(space) < 2:
        return positions
    exact = len(space) <= LARGEST_EXACT
    landmarks = sample_of(len(space), LARGEST_EXACT if exact else LANDMARKS)
    squares = space.matrix(landmarks) ** 2
    means = squares.mean(axis=0)
    products = (means + means[:, None] - means.mean() - squares) / 2
    values, vectors = np.linalg.eigh(products)
    values, axes = values[:-3:-1], with_fixed_signs(vectors.T[:-3:-1]).T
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
    return np.asarray(positions - means @ inverse)
