"""A mixture of Gaussians, and the M step that makes one."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Self, cast

import numpy as np

from clustviz.algorithms.gmm.passes import Gaussians, Moments, blend
from clustviz.core.arrays import Flags, Floats
from clustviz.data.scaling import Scaling

FLOOR = 1e-6  # the least variance in any direction, as a share of the columns' own
_LEAST_SIZE = 1e-200  # keeps the logarithm of an abandoned component's weight finite


@dataclass(frozen=True, eq=False)
class Family:
    """The mixtures of one covariance type over one set of points.

    They are fitted to standardised columns, where one floor suits every column and nothing
    overflows. That changes no answer: means, covariances and densities convert back exactly.
    """

    covariance_type: str
    scaling: Scaling
    columns: Floats

    @classmethod
    def over(cls, columns: Floats, covariance_type: str) -> Self:
        scaling = Scaling.fit(columns, "zscore")
        varies = np.ptp(columns, axis=1) > 0
        spreads = scaling.spread[varies] if varies.any() else np.ones(1)
        typical = np.hypot.reduce(spreads) / len(spreads) ** 0.5  # squares could underflow
        own_unit = varies & (covariance_type != "spherical")  # one unit keeps a sphere round
        scaling = Scaling(scaling.offset, np.where(own_unit, scaling.spread, typical))
        standard = (columns - scaling.offset[:, None]) / scaling.spread[:, None]
        return cls(covariance_type, scaling, standard)

    @property
    def n_points(self) -> int:
        return int(self.columns.shape[1])

    def standardise(self, points: Floats) -> Floats:
        return (points - self.scaling.offset) / self.scaling.spread

    @property
    def diagonal(self) -> bool:
        return self.covariance_type in ("diag", "spherical")

    @cached_property
    def log_volume(self) -> float:
        """Subtracting this converts a log density from standardised to prepared columns."""
        return float(np.log(self.scaling.spread).sum())

    def free_parameters(self, count: int) -> int:
        d = len(self.columns)
        triangle = d * (d + 1) // 2
        shapes = {"full": count * triangle, "tied": triangle, "diag": count * d, "spherical": count}
        return count - 1 + count * d + shapes[self.covariance_type]

    def of_groups(self, groups: list[Floats]) -> "Mixture":
        """One component for each group of standardised points, held like `columns`."""
        sizes = np.array([group.shape[1] for group in groups], float)
        means = np.array([group.sum(axis=1) for group in groups]) / sizes.clip(min=1)[:, None]
        centred = (group - mean[:, None] for group, mean in zip(groups, means, strict=True))
        products = [
            (c * c).sum(axis=1, keepdims=True) if self.diagonal else c @ c.T for c in centred
        ]
        return self.m_step(means, Moments(sizes, np.zeros_like(means), np.array(products)))

    def m_step(self, means: Floats, moments: Moments) -> "Mixture":
        """The M step: the likeliest mixture, given the moments about these (old) means.

        A new mean is the old one plus the average offset from it, its shift. The covariance about
        the new mean is the average product of those offsets, less the product of the shift.
        """
        sizes = moments.sizes.clip(min=_LEAST_SIZE)
        weights = sizes / sizes.sum()
        shifts = moments.offsets / sizes[:, None]
        spreads = moments.products / sizes[:, None, None]
        if self.diagonal:
            spreads -= shifts[:, :, None] ** 2
        else:  # only the lower triangle is right, and only that is read
            spreads -= shifts[:, :, None] * shifts[:, None, :]
        if self.covariance_type == "tied":
            spreads[:] = np.tensordot(weights, spreads, 1)
        elif self.covariance_type == "spherical":
            spreads[:] = spreads.mean(axis=1, keepdims=True)
        return Mixture(self, weights, means + shifts, *self._floored(spreads))

    def _floored(self, spreads: Floats) -> tuple[Floats, Flags]:
        """Raising only the variances below the floor gives the likeliest covariance above it.

        So the log-likelihood cannot fall, as it can when a constant is added to the diagonal.
        """
        if self.diagonal:
            return np.sqrt(spreads.clip(min=FLOOR)), spreads.min(axis=(1, 2)) < FLOOR
        with suppress(np.linalg.LinAlgError):  # a far quicker test that none is below it
            np.linalg.cholesky(spreads - FLOOR * np.eye(spreads.shape[1]))
            return cast(Floats, np.linalg.cholesky(spreads)), np.zeros(len(spreads), bool)
        variances, directions = np.linalg.eigh(spreads)
        lacking = (FLOOR - variances).clip(min=0)
        raised = spreads + (directions * lacking[:, None, :]) @ directions.mT
        return np.linalg.cholesky(raised), lacking.any(axis=1)


@dataclass(frozen=True, eq=False)
class Mixture:
    """Its methods take and give prepared coordinates."""

    family: Family
    weights: Floats
    standard_means: Floats
    factors: Floats  # of the standardised covariances, as `Gaussians` holds them
    floored: Flags

    @cached_property
    def gaussians(self) -> Gaussians:
        pivots = self.factors[:, :, 0] if self.family.diagonal else self.factors.diagonal(0, 1, 2)
        log_peaks = np.log(self.weights) - np.log(pivots * np.sqrt(2 * np.pi)).sum(axis=1)
        return Gaussians(log_peaks, self.standard_means, self.factors)

    @property
    def means(self) -> Floats:
        return self.standard_means * self.family.scaling.spread + self.family.scaling.offset

    @property
    def variances(self) -> Floats:
        """The diagonal of each covariance."""
        return np.asarray((self.factors**2).sum(axis=2) * self.family.scaling.spread**2)

    def covariances(self, mapping: Floats) -> Floats:
        """Each component's covariance matrix, among the coordinates `points @ mapping`."""
        mapping = mapping * self.family.scaling.spread[:, None]
        roots = self.factors * mapping if self.family.diagonal else self.factors.mT @ mapping
        return roots.mT @ roots

    def blend(self, values: Floats) -> Floats:
        """Each fitted point's mix of `values`, a row for each component, by responsibility."""
        return blend(self.family.columns, self.gaussians, values)[0]

    def responsibilities(self, points: Floats) -> Floats:
        return self._at(points, np.eye(len(self.weights)))[0]

    def log_density(self, points: Floats) -> Floats:
        return self._at(points, np.empty((len(self.weights), 0)))[1] - self.family.log_volume

    def _at(self, points: Floats, values: Floats) -> tuple[Floats, Floats]:
        standard = self.family.standardise(points)
        return blend(np.ascontiguousarray(standard.T), self.gaussians, values)
