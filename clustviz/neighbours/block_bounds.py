"""With many features, a kd-tree's boxes reach almost every point, and rule nothing out.

A table then stands in for them: a floor under the squared distance from each point to the nearest
of each run of points.
"""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blas import one_thread
from clustviz.core.blocks import evened, in_blocks
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, in_slices, progress_between
from clustviz.neighbours.float32_bounds import Floors, Singles

_NARROWEST = 5  # features
_MOST_POINTS, _MOST_RUNS = 2**18, 800  # the table is linear in the points, and at most 660 MB
_BAND = 128  # points, whose products stay in the processor's second cache


class Clearances(NamedTuple):
    floors: Singles  # by point and run
    shift: int  # a run is 2 ** shift points
    unit: float  # of length


NO_CLEARANCES = Clearances(np.empty((0, 0), np.float32), 0, 1.0)


@kernel(inline=True)
def has_table(table: Clearances) -> bool:
    return len(table.floors) > 0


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
    return float(count * count * (width + 20) / 70 + 1_500_000)


def clearances_of(points: Floats) -> Clearances:
    shift = max(4, (len(points) // _MOST_RUNS).bit_length())
    places = np.arange(0, len(points), 2**shift)[:, None] + np.arange(2**shift)
    factors = Floors(points)
    left = factors.left(points)
    # Each layer holds one point of every run. The last run is filled out with its last point.
    layers = factors.right(left).take(places, axis=0, mode="clip").transpose(1, 2, 0).copy()
    runs, band = len(places), max(1, _BAND >> shift)
    floors = np.empty((*places.shape, runs), np.float32)
    # Taking up its memory now keeps the first slices short: they write all over it.
    in_blocks(lambda rows: floors[rows].fill(0), runs, floors[0].size)
    tops = evened(np.arange(0, runs, band))

    def fill(first: int, last: int) -> None:
        """Each product serves both of its points, so a band of runs meets only the later ones."""
        for top in tops[first:last]:
            own = slice(top, top + band)
            rows = left.take(places[own].ravel(), axis=0, mode="clip")
            least = np.full((len(rows), runs - top), np.inf, np.float32)
            for member, layer in enumerate(layers):
                checkpoint()
                products = rows @ layer[:, top:]
                np.minimum(least, products, out=least)
                floors[top:, member, own] = (
                    products.reshape(-1, len(layers), runs - top).min(axis=1).T
                )
            floors[own, :, top:] = least.reshape(-1, len(layers), runs - top)

    with one_thread(), progress_between(0, 0.7):
        in_slices(fill, len(tops), cost_of_clearances(points) / len(tops), report=True)
    return Clearances(floors.reshape(-1, runs), shift, factors.unit)
