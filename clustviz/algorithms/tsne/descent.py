"""Where the points start, and how they follow the gradient."""

from dataclasses import dataclass

import numpy as np

from clustviz.algorithms.tsne.divergence import Divergence
from clustviz.core.arrays import Floats, frozen
from clustviz.core.jit.kernel import kernel
from clustviz.distance.mds import classical_mds
from clustviz.distance.measures import Domain
from clustviz.neighbours.float32_bounds import Float32s
from clustviz.space import Space

_STARTING_SPREAD = 1e-4
_JITTER = 0.01  # of that spread; it separates equal points, and lets a line unfold
_MOMENTUM = 0.8
_LEAST_GAIN = 0.01
_LONGEST_MOVE = 5.0  # so that no point is thrown far from its neighbours


@dataclass(frozen=True, eq=False)
class Layout:
    iteration: int
    positions: Floats
    divergence: float  # KL(P ‖ Q), without exaggeration

    @staticmethod
    def of(iteration: int, positions: Float32s, divergence: Divergence) -> "Layout":
        centred = positions - positions.mean(axis=0, dtype=float)
        return Layout(iteration, frozen(centred), divergence.at(positions))


def starting_positions(space: Space, seed: int) -> Floats:
    """A tiny copy of the plane that shows the points best, which keeps their broad arrangement."""
    places = np.zeros((len(space), 2))
    if space.measure.domain is Domain.NUMBERS:
        scores = space.principal_axes().scores(space.prepared.points, 2)
        places[:, : scores.shape[1]] = scores
    else:
        places[:] = classical_mds(space)
    places /= np.abs(places).max() or 1
    jitter = np.random.default_rng(seed).normal(0, _JITTER, places.shape)
    return np.asarray((places / (places[:, 0].std() or 1) + jitter) * _STARTING_SPREAD)


class Descent:
    """With momentum, and a gain for each coordinate that grows while it keeps moving downhill."""

    def __init__(self, start: Floats) -> None:
        self.positions: Float32s = start.astype(np.float32)
        self._moves = np.zeros_like(self.positions)
        self._gains = np.ones_like(self.positions)

    def step(self, gradient: Float32s, learning_rate: float) -> None:
        arrays = self.positions, self._moves, self._gains, gradient
        positions, moves, gains, slopes = (array.ravel() for array in arrays)
        _step(positions, moves, gains, slopes, learning_rate)


@kernel
def _step(
    positions: Float32s, moves: Float32s, gains: Float32s, gradient: Float32s, learning_rate: float
) -> None:
    for i in range(len(positions)):
        is_downhill = moves[i] * gradient[i] < 0
        gains[i] = gains[i] + 0.2 if is_downhill else max(gains[i] * 0.8, _LEAST_GAIN)
        move = _MOMENTUM * moves[i] - learning_rate * gains[i] * gradient[i]
        moves[i] = min(max(move, -_LONGEST_MOVE), _LONGEST_MOVE)
        positions[i] += moves[i]
