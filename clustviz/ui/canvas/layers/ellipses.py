"""The outline of a covariance matrix."""

import numpy as np

from clustviz.core.arrays import Floats

_TURN = np.linspace(0, 2 * np.pi, 73)
UNIT_CIRCLE = np.column_stack([np.cos(_TURN), np.sin(_TURN)])


def ellipses(covariances: Floats) -> Floats:
    """For each 2 x 2 matrix, the offsets that are one standard deviation from the mean."""
    variances, directions = np.linalg.eigh(covariances)
    return np.asarray((UNIT_CIRCLE * np.sqrt(variances.clip(min=0))[..., None, :]) @ directions.mT)
