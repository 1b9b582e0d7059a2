"""Principal axes: the one eigen-decomposition behind PCA, the canvas's view and Mahalanobis."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, unit_above
from clustviz.core.blas import factorising
from clustviz.core.blocks import copied, in_blocks
from clustviz.data.products import exact_mean, mean_and_scatter, sums_about, times

_SHARP = 1e-5  # the least variance, beside the largest, that squaring leaves accurate
_ROUNDING = 1e-15
_WIDEST_RATIO = 1e8  # of two columns' variances; beyond it, squaring loses the narrower one


@dataclass(frozen=True, eq=False)
class Axes:
    mean: Floats
    components: Floats  # one unit vector per row, widest first
    variances: Floats  # along each component, divided by n - 1

    @property
    def shares(self) -> Floats:
        return self.variances / (self.variances.sum() or 1.0)

    def scores(self, points: Floats, count: int | None = None) -> Floats:
        return times(points, np.ascontiguousarray(self.components[:count].T), self.mean)

    def rebuild(self, scores: Floats) -> Floats:
        return scores @ self.components[: scores.shape[-1]] + self.mean


def principal_axes(points: Floats) -> Axes:
    """The min(rows, columns) axes of one or more points."""
    rows, columns = points.shape
    divisor = max(rows - 1, 1)
    if rows > columns:
        mean, scatter = mean_and_scatter(points)
        spreads = scatter.diagonal()
        if (spreads[spreads > 0] >= spreads.max() / _WIDEST_RATIO).all():
            with factorising(columns):
                squares, vectors = np.linalg.eigh(scatter)
            variances = squares[::-1].clip(min=0) / divisor
            return Axes(mean, with_fixed_signs(vectors.T[::-1]), variances)
    mean = exact_mean(points)
    if rows <= columns:
        squares, components = _through_the_rows((points - mean).T)
        return Axes(mean, with_fixed_signs(components), squares / divisor)
    with factorising(columns):
        vectors, singular, _ = np.linalg.svd((points - mean).T, full_matrices=False)
    return Axes(mean, with_fixed_signs(vectors.T), singular**2 / divisor)


def _through_the_rows(rest: Floats) -> tuple[Floats, Floats]:
    """The sums of squares and the axes of a few centred rows, from their products with each other.

    The rows arrive as columns, and are used up. Squaring blurs the narrow axes, so each round keeps
    the wide ones and looks again at the rest.
    """
    unit = unit_above(max(rest.max(), -rest.min()))  # so that no square vanishes
    rest /= unit
    squares = np.empty(0)
    axes: list[Floats] = []  # those of each round
    flat = False  # once nothing but rounding is left, any axes at right angles will do
    while rest.size:
        for earlier in 2 * axes:  # once leaves too much rounding
            rest = rest - times(earlier, times(earlier.T, rest))
        if not flat and max(rest.max(), -rest.min()) <= squares.max(initial=0) ** 0.5 * _ROUNDING:
            flat, rest = True, np.random.default_rng(0).normal(size=rest.shape)
            continue
        products = sums_about(rest, None)[1]
        with factorising(len(products)):
            values, vectors = np.linalg.eigh(products)
        sharp = values[::-1][values[::-1] >= values[-1] * _SHARP]
        turn = vectors[:, ::-1] / np.sqrt(np.append(sharp, np.ones(len(values) - len(sharp))))
        found, rest = np.hsplit(times(rest, turn), [len(sharp)])
        squares, axes = np.append(squares, sharp * (not flat)), [*axes, found]
    return squares * unit * unit, np.hstack(axes).T


def with_fixed_signs(vectors: Floats) -> Floats:
    """Turn each row so that its first entry that is largest, within rounding, is positive."""
    vectors = copied(vectors)

    def turn(rows: slice) -> None:
        block, sizes = vectors[rows], np.abs(vectors[rows])
        leading = (sizes >= sizes.max(axis=1, keepdims=True) * (1 - 1e-9)).argmax(axis=1)
        block *= np.where(block[np.arange(len(block)), leading] < 0, -1.0, 1.0)[:, None]

    in_blocks(turn, *vectors.shape)
    return vectors
