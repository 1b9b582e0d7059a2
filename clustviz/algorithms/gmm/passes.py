"""The E step and the other passes over the points. They take one tile of points at a time."""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices

_TILE = 256  # points; the responsibilities of all the points are never held at once
_UNDERFLOW = -600.0  # further down, products become subnormal and very slow


class Gaussians(NamedTuple):
    """A diagonal matrix is held as one column, here and in `Moments`."""

    log_peaks: Floats  # ln of weight times density, at each mean
    means: Floats
    factors: Floats  # the lower Cholesky factor of each covariance


class Moments(NamedTuple):
    """Sums over the points, weighted by responsibility, of their offsets from each mean."""

    sizes: Floats
    offsets: Floats
    products: Floats  # the lower triangle


class _Tile(NamedTuple):
    resp: Floats  # the responsibilities, component by point
    log_densities: Floats
    work: Floats  # a row for each feature, and one more


def e_step(columns: Floats, gaussians: Gaussians) -> tuple[float, Ints, Moments]:
    """The E step: the log-likelihood, each point's likeliest component, and the M step's sums."""
    labels = np.empty(columns.shape[1], np.int32)

    def work(start: int, stop: int) -> tuple[float, Moments]:
        sums = Moments(*(np.zeros_like(part) for part in gaussians))
        tile = _tile(gaussians, stop - start)
        return _expect(columns, start, stop, gaussians, tile, labels, sums), sums

    totals, parts = zip(*in_slices(work, len(labels), cost_per_point(gaussians)), strict=True)
    return sum(totals), labels, Moments._make(map(sum, zip(*parts, strict=True)))


def blend(columns: Floats, gaussians: Gaussians, values: Floats) -> tuple[Floats, Floats]:
    """Each point's mix of `values` (a row for each component), and its log density."""
    count = columns.shape[1]
    mixed, log_densities = np.empty((values.shape[1], count)), np.empty(count)
    weights = np.array(values.T, float, order="C")

    def work(start: int, stop: int) -> None:
        tile = _tile(gaussians, stop - start)
        _blend(columns, start, stop, gaussians, tile, weights, mixed, log_densities)

    in_slices(work, count, cost_per_point(gaussians))
    return mixed.T, log_densities


def cost_per_point(gaussians: Gaussians) -> float:
    return 8 * len(gaussians.means) + gaussians.factors.size / 6


def _tile(gaussians: Gaussians, n_points: int) -> _Tile:
    """It is no wider than the points need, because a few points can have a million features."""
    (count, features), width = gaussians.means.shape, min(n_points, _TILE)
    return _Tile(np.empty((count, width)), np.empty(width), np.empty((features + 1, width)))


@kernel(reorder=True)
def _log_densities(
    columns: Floats, start: int, size: int, gaussians: Gaussians, tile: _Tile
) -> None:
    """Put ln(π N(x | μ, Σ)) in the tile's `resp`, for each Gaussian and each of `size` points.

    With Σ = L Lᵀ and L z = x − μ, that is its value at the mean, less |z|² / 2.
    """
    (log_peaks, means, factors), (resp, _, work) = gaussians, tile
    for k in range(len(means)):
        logs = resp[k]
        for i in range(size):
            logs[i] = log_peaks[k]
        for a in range(len(columns)):  # solve for z, from the top row down
            x, z, mean = columns[a][start:], work[a], means[k, a]
            below = min(a, factors.shape[2] - 1)
            for i in range(size):
                z[i] = x[i] - mean
            for b in range(below):
                solved, factor = work[b], factors[k, a, b]
                for i in range(size):
                    z[i] -= factor * solved[i]
            inverse = 1 / factors[k, a, below]
            for i in range(size):
                z[i] *= inverse
                logs[i] -= 0.5 * z[i] * z[i]


@kernel(reorder=True)
def _normalise(size: int, tile: _Tile) -> None:
    """Turn those logarithms into responsibilities, which sum to 1, and each point's ln p(x).

    A point's highest is taken off first, or far from every Gaussian this would divide 0 by 0.
    """
    resp, log_densities, work = tile
    highest, totals = log_densities, work[-1]
    for i in range(size):
        highest[i], totals[i] = -np.inf, 0.0
    for k in range(len(resp)):
        for i in range(size):
            highest[i] = max(highest[i], resp[k, i])
    for k in range(len(resp)):
        for i in range(size):
            difference = resp[k, i] - highest[i]
            resp[k, i] = np.exp(difference) if difference > _UNDERFLOW else 0.0
            totals[i] += resp[k, i]
    for k in range(len(resp)):
        for i in range(size):
            resp[k, i] /= totals[i]
    for i in range(size):
        log_densities[i] = highest[i] + np.log(totals[i])


@kernel(reorder=True)
def _add_moments(
    columns: Floats, start: int, size: int, means: Floats, tile: _Tile, sums: Moments
) -> None:
    """For each Gaussian, add the tile's Σ r, Σ r (x − μ) and Σ r (x − μ)(x − μ)ᵀ."""
    resp, work = tile.resp, tile.work
    weighted = work[-1]
    for k in range(len(resp)):
        total = 0.0
        for i in range(size):
            total += resp[k, i]
        sums.sizes[k] += total
        for a in range(len(columns)):
            x, offsets, mean = columns[a][start:], work[a], means[k, a]
            total = 0.0
            for i in range(size):
                offsets[i] = x[i] - mean
                weighted[i] = resp[k, i] * offsets[i]
                total += weighted[i]
            sums.offsets[k, a] += total
            below = min(a, sums.products.shape[2] - 1)
            for b in range(below + 1):
                others, total = work[a - below + b], 0.0
                for i in range(size):
                    total += weighted[i] * others[i]
                sums.products[k, a, b] += total


@kernel(reorder=True)
def _expect(
    columns: Floats,
    first: int,
    stop: int,
    gaussians: Gaussians,
    tile: _Tile,
    labels: Ints,
    sums: Moments,
) -> float:
    resp, log_likelihood = tile.resp, 0.0
    for start in range(first, stop, _TILE):
        size = min(_TILE, stop - start)
        _log_densities(columns, start, size, gaussians, tile)
        _normalise(size, tile)
        _add_moments(columns, start, size, gaussians.means, tile, sums)
        for i in range(size):
            likeliest, largest = 0, 0.0
            for k in range(len(resp)):
                if resp[k, i] > largest:
                    likeliest, largest = k, resp[k, i]
            labels[start + i] = likeliest
            log_likelihood += tile.log_densities[i]
    return log_likelihood


@kernel(reorder=True)
def _blend(
    columns: Floats,
    first: int,
    stop: int,
    gaussians: Gaussians,
    tile: _Tile,
    weights: Floats,
    mixed: Floats,
    log_densities: Floats,
) -> None:
    for start in range(first, stop, _TILE):
        size = min(_TILE, stop - start)
        _log_densities(columns, start, size, gaussians, tile)
        _normalise(size, tile)
        for i in range(size):
            log_densities[start + i] = tile.log_densities[i]
        for channel in range(len(weights)):
            out = mixed[channel][start:]
            for i in range(size):
                out[i] = 0.0
            for k in range(len(tile.resp)):
                resp, weight = tile.resp[k], weights[channel, k]
                for i in range(size):
                    out[i] += weight * resp[i]
