"""With many features, a kd-tree's boxes reach almost every point, and rule nothing out.

A table then stands in for them: a floor under the squared distance from each point to the nearest
of each run of points. It comes from matrix products, as ‖a‖² + ‖b‖² − 2a·b in single precision.
That is ten times as quick as measuring, but not exact, so the runs that remain are still measured.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustviz.core.arrays import Floats
from clustviz.core.blas import one_thread
from clustviz.core.blocks import evened
from clustviz.core.jobs import in_slices, stage
from clustviz.core.kernels import kernel

Singles = NDArray[np.float32]

_NARROWEST = 5  # features
_MOST_POINTS, _MOST_RUNS = 2**18, 800  # the table is linear in the points, and at most 660 MB
_BAND = 128  # points, whose products stay in the processor's second cache
_ROUNDING = float(np.finfo(np.float32).eps)
_VANISHING = 1e-30  # more than underflow can lose


class Clearances(NamedTuple):
    floors: Singles  # by point and run
    shift: int  # a run is 2 ** shift points; 0 if there is no table
    unit: float  # of length


NO_CLEARANCES = Clearances(np.empty((0, 0), np.float32), 0, 1.0)


@kernel(inline=True)
def clearance(table: Clearances, point: int, start: int, stop: int) -> float:
    """No squared distance from the point to those from `start` up to `stop` is below this."""
    least = np.inf
    for floor in table.floors[point][start >> table.shift : ((stop - 1) >> table.shift) + 1]:
        least = floor if floor < least else least
    return least * table.unit * table.unit if least > 0 else 0.0


def cost_of_clearances(points: Floats) -> float:
    """As `in_slices` counts work; infinite where they are of no use, or too large."""
    count, width = points.shape
    if width < _NARROWEST or count > _MOST_POINTS:
        return np.inf
    return count * count * (width + 20) / 70 + 1_500_000


def clearances_of(points: Floats) -> Clearances:
    shift = max(4, (len(points) // _MOST_RUNS).bit_length())
    places = np.arange(0, len(points), 2**shift)[:, None] + np.arange(2**shift)
    left, right, unit = _factors(
        points.take(places, axis=0, mode="clip")
    )  # the last run is filled out
    layers = np.ascontiguousarray(right.transpose(1, 2, 0))  # each holds one point of every run
    runs, band = len(places), max(1, _BAND >> shift)
    floors = np.empty((*places.shape, runs), np.float32)
    tops = evened(np.arange(0, runs, band))

    def fill(first: int, last: int) -> None:
        """Each product serves both of its points, so a band of runs meets only the later ones."""
        for top in tops[first:last]:
            own = slice(top, top + band)
            rows = left[own].reshape(-1, left.shape[2])
            least = np.full((len(rows), runs - top), np.inf, np.float32)
            for member, layer in enumerate(layers):
                products = rows @ layer[:, top:]
                np.minimum(least, products, out=least)
                floors[top:, member, own] = (
                    products.reshape(-1, len(layers), runs - top).min(axis=1).T
                )
            floors[own, :, top:] = least.reshape(-1, len(layers), runs - top)

    with one_thread(), stage(0, 0.7):
        in_slices(fill, len(tops), cost_of_clearances(points) / len(tops), report=True)
    return Clearances(floors.reshape(-1, runs), shift, unit)


def _factors(points: Floats) -> tuple[Singles, Singles, float]:
    """`left[i] @ right[j]` is at most the squared distance from i to j, in the unit returned."""
    width = points.shape[-1]
    points -= points[:, 0].mean(axis=0)
    unit = 2.0 ** int(np.frexp(max(points.max(), -points.min()))[1])
    points /= unit
    # Each term of the sum can be off by a rounding of ‖a‖² + ‖b‖².
    squares = np.vecdot(points, points) * (1 - 2 * (width + 8) * _ROUNDING)
    left, right = np.ones((2, *squares.shape, width + 2), np.float32)
    left[..., :width] = points
    np.multiply(left[..., :width], -2, out=right[..., :width])
    left[..., -1] = right[..., -2] = squares - _VANISHING
    return left, right, unit
