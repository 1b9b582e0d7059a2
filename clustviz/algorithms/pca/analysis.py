"""What follows from the principal axes: covariances, loadings, errors and other lines."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.data.preparation import Prepared
from clustviz.data.principal import Axes

ROUNDING = 1e-12  # relative


def count_for_share(axes: Axes, share: float) -> int:
    """The fewest components that keep at least this share of the variance."""
    return 1 + int(np.searchsorted(axes.shares.cumsum()[:-1], share - ROUNDING))


@dataclass(frozen=True, eq=False)
class Analysis:
    """In prepared coordinates. Variances and errors are sums of squares divided by n - 1."""

    prepared: Prepared
    axes: Axes
    kept: int
    given: Floats | None = None  # the covariance matrix, where the table holds it and no points

    @cached_property
    def names(self) -> list[str]:
        """Of the variables."""
        if self.given is None:
            return self.prepared.names
        return [self.prepared.point_name(row) for row in range(len(self.given))]

    @cached_property
    def variances(self) -> Floats:
        """Along each axis, with rounding errors shown as 0."""
        own = self.axes.components**2 @ self.column_variances
        rounding = np.maximum(own * ROUNDING, self.axes.variances[0] * ROUNDING**2)
        return np.where(self.axes.variances > rounding, self.axes.variances, 0.0)

    @cached_property
    def column_variances(self) -> Floats:
        return self.axes.variances @ self.axes.components**2

    @cached_property
    def errors(self) -> Floats:
        """The squared distance from the points to their reconstructions from 0, 1, 2… axes."""
        return np.append(self.variances[::-1].cumsum()[::-1], 0.0)

    def covariance(self, count: int) -> Floats:
        """Among the first `count` columns: with thousands, the whole matrix is never made."""
        if self.given is not None:
            return self.given[:count, :count]
        components = self.axes.components[:, :count]
        matrix = components.T * self.axes.variances @ components
        deviations = np.sqrt(matrix.diagonal())
        sizes = np.maximum(np.outer(deviations, deviations), self.errors[0] * ROUNDING)
        return np.where(np.abs(matrix) > sizes * ROUNDING, matrix, 0.0)

    def reconstructed(self, points: Floats, count: int) -> Floats:
        return self.axes.reconstruct(self.axes.scores(points, count))

    def variance_along(self, direction: Floats) -> float:
        """What a line through the mean keeps. The rest of `errors[0]` is its residual error."""
        return float(self.variances @ (self.axes.components @ direction) ** 2)

    def least_squares_slope(self, basis: Floats) -> float | None:
        """Of y on x, which `basis` picks from two columns; None if x is constant."""
        variance, covariance = (basis.T @ self.covariance(2) @ basis)[0]
        return float(covariance / variance) if variance else None
