"""PCA of five points, whose mean, covariances and eigenvalues are all whole numbers."""

import numpy as np

from clustviz.core.messages import msg
from clustviz.handouts.exercises.kind import LARGEST, Kind, Problem

_POINTS = 5
_FARTHEST = 5  # from the mean, along either axis; 4 would allow fewer than 500 variants
_DRAWS = 1000  # few sets of points are tidy, so many are tried at once
_SETTINGS = {"n_components": 2, "scale": "none"}

_GIVEN = msg("Use PCA without scaling. For the covariances, divide by n − 1.")
_TASKS = (
    msg("Centre the data, and find the covariance matrix S."),
    msg("Find the eigenvalues of S, and a unit eigenvector for each."),
    msg("Find the scores of the points, and each component's share of the variance."),
    msg("Reconstruct the points from the first component alone."),
)


def attempt(rng: np.random.Generator) -> Problem | None:
    centred = rng.integers(-_FARTHEST, _FARTHEST, (_DRAWS, _POINTS, 2), endpoint=True)
    centred[:, -1] = -centred[:, :-1].sum(axis=1)
    covariances = centred.transpose(0, 2, 1) @ centred / (_POINTS - 1)
    a, b, _, c = covariances.reshape(-1, 4).T
    root = np.sqrt((a - c) ** 2 + 4 * b**2)  # the eigenvalues are (a + c ± root) / 2
    is_tidy = (covariances % 1 == 0).all(axis=(1, 2)) & (root % 1 == 0)
    is_general = (b != 0) & (a != c) & (root < a + c)  # tilted, not at 45°, and not on one line
    is_near = np.abs(centred).max(axis=(1, 2)) <= _FARTHEST
    for points in centred[is_tidy & is_general & is_near]:
        if len(np.unique(points, axis=0)) == _POINTS:
            mean = rng.integers(-points.min(axis=0), LARGEST - points.max(axis=0), endpoint=True)
            return Problem((points + mean).astype(float), "pca", _SETTINGS, _GIVEN, _TASKS)
    return None


KIND = Kind("pca", msg("PCA"), 50, attempt)
