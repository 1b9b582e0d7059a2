"""Products of tall matrices, in short slices on our own threads, with no centred copy."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blas import one_thread
from clustviz.core.blocks import CACHED_VALUES, some_rows
from clustviz.core.jobs import CORES, in_slices

_FEW_TERMS = 20_000  # in a product that is not worth slicing
_LOWEST_BLOCK = 1024  # rows; BLAS is slow on fewer
_TERMS_IN_A_STEP = 20  # of work, as `in_slices` counts it
_TERMS_AT_ONCE = 10**9  # for each core, as one slice: every slice holds a matrix of sums


def times(points: Floats, basis: Floats, centre: Floats | None = None) -> Floats:
    """`(points - centre) @ basis`."""
    if points.ndim == 1 or points.size <= CACHED_VALUES:
        return (points if centre is None else points - centre) @ basis
    out = np.empty((len(points), basis.shape[1]))
    shift = None
    if centre is not None and _is_near_zero(points, centre):  # afterwards there may be less to do
        shift = np.tile(centre @ basis, (_height(points), 1))
        centre = None

    def fill(start: int, stop: int) -> None:
        for rows, block in _blocks(points, centre, start, stop):
            np.matmul(block, basis, out=out[rows])
            if shift is not None:
                out[rows] -= shift[: len(block)]

    with one_thread():
        in_slices(fill, len(points), points.shape[1] + basis.size / _TERMS_IN_A_STEP)
    return out


def sums_about(points: Floats, centre: Floats | None) -> tuple[Floats, Floats]:
    """With C as `points - centre`: the sum of its rows, and `C.T @ C`."""
    rows, columns = points.shape
    ones = np.ones(_height(points))

    def add_up(part: Floats, first: int, last: int) -> Floats:
        sums = np.zeros((1 + columns, columns))
        start, stop = len(part) * first // CORES, len(part) * last // CORES
        for _, block in _blocks(part, centre, start, stop):
            sums[0] += ones[: len(block)] @ block
            sums[1:] += block.T @ block
        return sums

    total = np.zeros((1 + columns, columns))
    step = CORES * max(_LOWEST_BLOCK, _TERMS_AT_ONCE // columns**2)
    cost = (columns + columns**2 / _TERMS_IN_A_STEP / 2) / CORES
    with one_thread():
        for top in range(0, rows, step):
            part = points[top : top + step]
            total = sum(in_slices(partial(add_up, part), CORES, len(part) * cost), total)
    return total[0], total[1:]


def exact_mean(points: Floats) -> Floats:
    """That of a constant column is its value, to the last digit."""
    return np.asarray(points[0] + (points - points[0]).mean(axis=0))


def mean_and_scatter(points: Floats) -> tuple[Floats, Floats]:
    """Of large data in one pass, summed around a typical point so that offsets cancel first."""
    if points.size * points.shape[1] <= _FEW_TERMS:
        centred = points - (mean := exact_mean(points))
        return mean, centred.T @ centred
    typical = np.median(some_rows(points), axis=0)
    centre = None if _is_near_zero(points, typical) else typical
    sums, products = sums_about(points, centre)
    shift = sums / len(points)
    return shift if centre is None else centre + shift, products - np.outer(shift, sums)


def _is_near_zero(points: Floats, centre: Floats) -> bool:
    """Whether centring could wait until after a product, at no real loss of precision."""
    return bool((np.abs(centre) <= 4 * np.abs(some_rows(points) - centre).mean(axis=0)).all())


def _height(points: Floats) -> int:
    return min(max(CACHED_VALUES // points.shape[1], _LOWEST_BLOCK), len(points))


def _blocks(
    points: Floats, centre: Floats | None, start: int, stop: int
) -> Iterator[tuple[slice, Floats]]:
    """These rows less the centre, a few at a time."""
    height = max(1, min(_height(points), stop - start))
    if centre is not None:
        centres = np.tile(centre, (height, 1))  # subtracts faster than one short row
        spare = np.empty_like(centres)
    for top in range(start, stop, height):
        block = points[rows := slice(top, min(top + height, stop))]
        if centre is not None:
            block = np.subtract(block, centres[: len(block)], out=spare[: len(block)])
        yield rows, block
