"""How likely each point is to choose each of its nearest points as a neighbour."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats, Ints, frozen
from clustviz.core.blocks import in_blocks
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.distance.limits import require_at_most
from clustviz.neighbours.graph import symmetric_weights
from clustviz.space import Space

MOST_POINTS = 100_000

_MOST_NEIGHBOURS = 10_000_000  # of all points together
_HALVINGS = 22  # of the range of log β
_LOG_BETA_RANGE = -15.0, 49.0  # where the farthest neighbour is at a squared distance of 1
_LEAST_EXPONENT = -40  # arithmetic on much smaller numbers is slow, and they count for nothing


@dataclass(frozen=True, eq=False)
class Probabilities:
    """Beyond the nearest 3 × perplexity points they are tiny, and are taken to be 0."""

    perplexity: float
    neighbours: Ints  # one row for each point, nearest first and without the point itself
    conditional: Floats  # p(j | i) for those neighbours; each row adds up to 1
    sigmas: Floats  # the width of each point's Gaussian

    def joint(self) -> Any:
        """p(i, j) = (p(j | i) + p(i | j)) / 2n, as a SciPy CSR array that adds up to 1."""
        shares = self.conditional.astype(np.float32) / len(self.neighbours)  # to halve the memory
        return symmetric_weights(self.neighbours, shares)


def neighbour_probabilities(space: Space, perplexity: float) -> Probabilities:
    """A perplexity that there are too few points to reach is lowered."""
    others = len(space) - 1
    if others < 1:
        raise space.prepared.too_few(msg("A graph of neighbours needs at least two points."))
    if perplexity >= others:
        perplexity = max(1, others // 3)
    count = min(int(3 * perplexity), others)
    limit = min(MOST_POINTS, _MOST_NEIGHBOURS // count)
    require_at_most(space, limit, msg("t-SNE at a perplexity of {value}", value=perplexity))
    with progress_between(0, 0.1):
        return space.memo("perplexity", perplexity, lambda: _calibrated(space, perplexity, count))


def _calibrated(space: Space, perplexity: float, count: int) -> Probabilities:
    nearest, distances = space.knn(count + 1)
    neighbours, distances = nearest[:, 1:], distances[:, 1:]
    conditional, sigmas = np.empty(distances.shape), np.empty(len(space))

    def fill(rows: slice) -> None:
        conditional[rows], sigmas[rows] = _with_perplexity(distances[rows], perplexity)

    in_blocks(fill, *distances.shape)
    return Probabilities(perplexity, frozen(neighbours), frozen(conditional), frozen(sigmas))


def _with_perplexity(distances: Floats, perplexity: float) -> tuple[Floats, Floats]:
    """Bisect each row's β = 1 / 2σ² until its entropy is the logarithm of the perplexity."""
    units = np.where(distances[:, -1:] > 0, distances[:, -1:], 1)
    squares = (distances / units) ** 2
    squares = (squares - squares[:, :1]).astype(np.float32)  # the nearest gets a weight of 1
    low, high = (np.full(len(squares), end, np.float32) for end in _LOG_BETA_RANGE)
    for _ in range(_HALVINGS):
        middle = (low + high) / 2
        exponents = np.maximum(-np.exp(middle)[:, None] * squares, _LEAST_EXPONENT)
        weights = np.exp(exponents)
        totals = np.einsum("ij->i", weights)
        entropies = np.log(totals) - np.einsum("ij,ij->i", weights, exponents) / totals
        too_wide = entropies > np.log(perplexity)
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    return weights / weights.sum(1, float, keepdims=True), units[:, 0] / np.sqrt(2 * np.exp(middle))
