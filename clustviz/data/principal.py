"""The steps of PCA. The canvas, `reduce` and Mahalanobis distance use them too."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blas import factorising, one_thread
from clustviz.core.blocks import in_blocks, row_major

T = TypeVar("T")

_FEWEST_ROWS = 1000  # in a block; fewer make slow matrix products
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
        basis = self.components[:count].T
        if points.ndim != 2 or len(points) <= _FEWEST_ROWS:
            return (points - self.mean) @ basis
        scores = np.empty((len(points), basis.shape[1]))
        _centred_in_blocks(points, self.mean, lambda rows, x: np.matmul(x, basis, out=scores[rows]))
        return scores

    def reconstruct(self, scores: Floats) -> Floats:
        return scores @ self.components[: scores.shape[-1]] + self.mean


def principal_axes(points: Floats) -> Axes:
    """The min(rows, columns) axes of one or more points."""
    mean = mean_of(points)
    return Axes(mean, *Covariance(points, mean).eigendecomposition())


def mean_of(points: Floats) -> Floats:
    """It is exact for a constant column, which centring then makes exactly 0."""
    totals = _centred_in_blocks(points, points[0], lambda _, x: np.ones(len(x)) @ x)
    return np.asarray(points[0] + sum(totals) / len(points))


def _centred_in_blocks(points: Floats, mean: Floats, work: Callable[[slice, Floats], T]) -> list[T]:
    """Call `work` with each block of rows, centred. A centred copy of them all would be slower."""
    width = points.shape[1]
    order: Literal["F", "C"] = "F" if width < 5 else "C"  # numpy is slow along short rows

    def centred(rows: slice) -> T:
        return work(rows, np.subtract(points[rows], mean, order=order))

    with one_thread():
        return in_blocks(centred, len(points), width, fewest_rows=max(_FEWEST_ROWS, 2 * width))


@dataclass(frozen=True, eq=False)
class Covariance:
    """The covariance matrix S = XᵀX / (n − 1), where X is the points minus their mean."""

    points: Floats
    mean: Floats

    @property
    def divisor(self) -> int:
        return max(len(self.points) - 1, 1)

    @cached_property
    def matrix(self) -> Floats:
        products = _centred_in_blocks(self.points, self.mean, lambda _, x: x.T @ x)
        return np.asarray(sum(products) / self.divisor)

    def eigendecomposition(self) -> tuple[Floats, Floats]:
        """Where S would be huge or inexact, the singular values of X give the same answer."""
        rows, columns = self.points.shape
        if rows > columns:
            variances = self.matrix.diagonal()
            if (variances[variances > 0] >= variances.max() / _WIDEST_RATIO).all():
                eigenvalues, eigenvectors = eigendecomposition(self.matrix)
                return eigenvalues.clip(min=0), eigenvectors
        with factorising(min(rows, columns)):
            centred = self.points - self.mean
            vectors, singular_values, _ = np.linalg.svd(centred.T, full_matrices=False)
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
