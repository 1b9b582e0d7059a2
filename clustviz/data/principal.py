"""The steps of PCA. The canvas, `reduce` and Mahalanobis distance use them too."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blas import factorising
from clustviz.core.blocks import row_major

_WIDEST_RATIO = 1e8  # of two columns' variances; beyond it, squaring loses the narrower column


@dataclass(frozen=True, eq=False)
class Axes:
    mean: Floats
    variances: Floats  # the eigenvalues, largest first
    components: Floats  # the eigenvectors, one in each row

    @property
    def shares(self) -> Floats:
        return self.variances / (self.variances.sum() or 1.0)

    def scores(self, points: Floats, count: int | None = None) -> Floats:
        """Project points onto the first `count` components."""
        return (points - self.mean) @ self.components[:count].T

    def reconstruct(self, scores: Floats) -> Floats:
        return scores @ self.components[: scores.shape[-1]] + self.mean


def principal_axes(points: Floats) -> Axes:
    """The min(rows, columns) axes of one or more points."""
    mean, centred = centre(points)
    return Axes(mean, *Covariance(centred).eigendecomposition())


def centre(points: Floats) -> tuple[Floats, Floats]:
    """The mean, and the points minus it. A constant column becomes exactly 0."""
    # numpy is slow along short rows, so a few columns are stored one after another.
    centred = np.subtract(points, points[0], order="F" if points.shape[1] < 5 else "C")
    shift = np.ones(len(points)) @ centred / len(points)
    centred -= shift
    return points[0] + shift, centred


@dataclass(frozen=True, eq=False)
class Covariance:
    """The covariance matrix S = ZᵀZ / (n − 1) of the centred points Z."""

    centred: Floats

    @property
    def divisor(self) -> int:
        return max(len(self.centred) - 1, 1)

    @cached_property
    def matrix(self) -> Floats:
        return self.centred.T @ self.centred / self.divisor

    def eigendecomposition(self) -> tuple[Floats, Floats]:
        """Where S would be huge or inexact, the singular values of Z give the same answer."""
        rows, columns = self.centred.shape
        if rows > columns:
            variances = self.matrix.diagonal()
            if (variances[variances > 0] >= variances.max() / _WIDEST_RATIO).all():
                eigenvalues, eigenvectors = eigendecomposition(self.matrix)
                return eigenvalues.clip(min=0), eigenvectors
        with factorising(min(rows, columns)):
            vectors, singular_values, _ = np.linalg.svd(self.centred.T, full_matrices=False)
        return singular_values**2 / self.divisor, with_fixed_signs(vectors.T)


def eigendecomposition(symmetric: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues, largest first, and their unit eigenvectors, one in each row."""
    with factorising(len(symmetric)):
        eigenvalues, eigenvectors = np.linalg.eigh(symmetric)
    return eigenvalues[::-1], with_fixed_signs(eigenvectors.T[::-1])


def with_fixed_signs(vectors: Floats) -> Floats:
    """Turn each row so that its first entry that is largest, within rounding, is positive."""
    vectors = row_major(vectors)
    sizes = np.abs(vectors)
    leading = (sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-9)).argmax(axis=1)
    signs = np.where(vectors[np.arange(len(vectors)), leading] < 0, -1.0, 1.0)
    return vectors * signs[:, None]
