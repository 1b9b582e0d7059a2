"""The data that the network is trained on, and a trained network with its error."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.algorithms.autoencoder.network import Network, forward
from clustviz.core.arrays import Floats
from clustviz.core.blas import one_thread
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.data.preparation import Prepared
from clustviz.data.principal import Axes
from clustviz.distance.precomputed import USE_AVERAGE_LINKAGE, needs_coordinates
from clustviz.space import Space

_BLOCK = 2048  # rows measured at a time


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The points, centred and divided by one number, so that any units train equally well."""

    prepared: Prepared
    axes: Axes  # PCA's answer, for comparison
    spread: float
    rows: np.ndarray  # their mean square is 1

    @staticmethod
    def of(space: Space) -> "TrainingSet":
        if space.given:
            raise needs_coordinates(msg("An autoencoder"), USE_AVERAGE_LINKAGE)
        axes = space.principal_axes()
        centred = space.points - axes.mean
        if not axes.variances.any():
            raise space.prepared.too_few(msg("An autoencoder needs at least two different points."))
        spread = float(np.sqrt(np.mean(centred**2)))
        return TrainingSet(space.prepared, axes, spread, (centred / spread).astype(np.float32))

    def error_at(self, share: float) -> float:
        """The error E, as PCA defines it, of a reconstruction that keeps this share of variance."""
        return float(self.axes.variances.sum() * max(1 - share, 0))


@dataclass(frozen=True, eq=False)
class Model:
    """The network after some epochs. Its methods take and give prepared coordinates."""

    data: TrainingSet
    network: Network
    epoch: int
    share: float  # of the variance that it keeps; below 0 if the mean would do better

    @staticmethod
    def of(data: TrainingSet, network: Network, epoch: int) -> "Model":
        lost = 0.0
        with one_thread():
            for start in range(0, len(data.rows), _BLOCK):
                checkpoint()
                block = data.rows[start : start + _BLOCK]
                residuals = forward(network.layers, block)[-1] - block
                lost += float(np.vdot(residuals, residuals))
        return Model(data, network.copy(), epoch, 1 - lost / data.rows.size)

    @property
    def error(self) -> float:
        return self.data.error_at(self.share)

    @property
    def pca_share(self) -> float:
        """What PCA keeps with as many numbers as the code has."""
        return float(self.data.axes.shares[: self.network.code_size].sum())

    @cached_property
    def angle(self) -> float | None:
        """The largest angle, in degrees, between a linear decoder's subspace and PCA's."""
        size = self.network.code_size
        if not self.network.is_linear or size >= len(self.data.axes.variances):
            return None
        basis = np.linalg.qr(self.network.layers[-1].weights.T.astype(float)).Q
        cosines = np.linalg.svd(self.data.axes.components[:size] @ basis, compute_uv=False)
        return float(np.degrees(np.arccos(min(cosines.min(), 1))))

    def encode(self, points: Floats) -> Floats:
        rows = (points - self.data.axes.mean) / self.data.spread
        return self.network.encode(rows.astype(np.float32)).astype(float)

    def decode(self, codes: Floats) -> Floats:
        rows = self.network.decode(codes.astype(np.float32)).astype(float)
        return np.asarray(rows * self.data.spread + self.data.axes.mean)

    def reconstruct(self, points: Floats) -> Floats:
        return self.decode(self.encode(points))
