"""Scores that compare the scatter within clusters to the distances between their means."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.distance.formulas import NORMS
from clustviz.distance.measures import Domain
from clustviz.space import Space


def has_means(space: Space) -> bool:
    """Whether the metric is geometric, so that a cluster's mean represents its points."""
    numeric = space.measure.has_coordinates and space.measure.domain is Domain.NUMBERS
    return numeric and space.rule.formula in NORMS


@dataclass(frozen=True, eq=False)
class Scatter:
    """All distances are Euclidean. Noise belongs to no cluster, and is left out."""

    sizes: Ints
    means: Floats  # one row for each cluster
    clusters: Ints  # for each point, its row of `means`
    squares: Floats  # each point's squared distance to its mean

    @classmethod
    def of(cls, space: Space, labels: Ints) -> "Scatter":
        clustered = np.flatnonzero(labels >= 0)
        sizes = np.bincount(labels[clustered])
        clusters, sizes = (np.cumsum(sizes > 0) - 1)[labels[clustered]], sizes[sizes > 0]
        means, squares = np.empty((len(space.columns), len(sizes))), np.zeros(len(clusters))
        for mean, column in zip(means, space.columns, strict=True):
            values = column[clustered]
            mean[:] = np.bincount(clusters, values) / sizes
            squares += np.square(values - mean[clusters])
        return cls(sizes, means.T, clusters, squares)

    @property
    def within(self) -> float:
        """W, the within-cluster sum of squares."""
        return float(self.squares.sum())

    @property
    def calinski_harabasz(self) -> float:
        """(B / (K − 1)) / (W / (n − K)), where B is the sum of squares between the clusters."""
        count, size = len(self.sizes), len(self.clusters)
        if count < 2 or not self.within:
            return np.nan
        between = self.sizes @ np.square(self.means - self.sizes @ self.means / size).sum(axis=1)
        return float(between / (count - 1) / (self.within / (size - count)))

    @property
    def davies_bouldin(self) -> float:
        """The mean over clusters of the worst ratio of two radii to the distance between means."""
        from scipy.spatial.distance import cdist

        if not 2 <= len(self.sizes) < len(self.clusters):
            return np.nan
        radii = np.bincount(self.clusters, np.sqrt(self.squares)) / self.sizes
        apart = cdist(self.means, self.means)
        ratios = (radii + radii[:, None]) / np.where(apart > 0, apart, np.inf)
        return float(ratios.max(axis=1).mean())
