"""Lower bounds for data with many features, where the kd-tree's boxes rule almost nothing out.

A table then replaces the boxes. It holds a lower bound on the squared distance from each point to
each block of consecutive points.
"""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blas import one_thread
from clustviz.core.blocks import evened, in_blocks
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, in_slices, progress_between
from clustviz.neighbours.float32_bounds import Float32Bounds, Float32s

_NARROWEST = 5  # features
_MOST_POINTS, _MOST_BLOCKS = 2**18, 800  # the table is linear in the points, and at most 660 MB
_BAND = 128  # points, whose products stay in the processor's second cache


class BlockBounds(NamedTuple):
    bounds: Float32s  # by point and block
    shift: int  # a block is 2 ** shift points
    unit: float  # of length


NO_BLOCK_BOUNDS = BlockBounds(np.empty((0, 0), np.float32), 0, 1.0)


@kernel(inline=True)
def has_table(table: BlockBounds) -> bool:
    return len(table.bounds) > 0


@kernel(inline=True)
def block_bound(table: BlockBounds, point: int, start: int, stop: int) -> float:
    """No squared distance from the point to those from `start` up to `stop` is below this."""
    least = np.inf
    for bound in table.bounds[point][start >> table.shift : ((stop - 1) >> table.shift) + 1]:
        least = bound if bound < least else least
    return least * table.unit * table.unit if least > 0 else 0.0


def cost_of_block_bounds(points: Floats) -> float:
    """As `in_slices` counts work; infinite where they are of no use, or too large."""
    count, width = points.shape
    if width < _NARROWEST or count > _MOST_POINTS:
        return np.inf
    return float(count * count * (width + 20) / 70 + 1_500_000)


def block_bounds_of(points: Floats) -> BlockBounds:
    shift = max(4, (len(points) // _MOST_BLOCKS).bit_length())
    places = np.arange(0, len(points), 2**shift)[:, None] + np.arange(2**shift)
    factors = Float32Bounds(points)
    left = factors.left(points)
    # Each layer holds one point of every block. The last block is filled out with its last point.
    layers = factors.right(left).take(places, axis=0, mode="clip").transpose(1, 2, 0).copy()
    blocks, band = len(places), max(1, _BAND >> shift)
    bounds = np.empty((*places.shape, blocks), np.float32)
    # Taking up its memory now keeps the first slices short: they write all over it.
    in_blocks(lambda rows: bounds[rows].fill(0), blocks, bounds[0].size)
    tops = evened(np.arange(0, blocks, band))

    def fill(first: int, last: int) -> None:
        """Each product serves both of its points, so a band of blocks meets only the later ones."""
        for top in tops[first:last]:
            own = slice(top, top + band)
            rows = left.take(places[own].ravel(), axis=0, mode="clip")
            least = np.full((len(rows), blocks - top), np.inf, np.float32)
            for member, layer in enumerate(layers):
                checkpoint()
                products = rows @ layer[:, top:]
                np.minimum(least, products, out=least)
                bounds[top:, member, own] = (
                    products.reshape(-1, len(layers), blocks - top).min(axis=1).T
                )
            bounds[own, :, top:] = least.reshape(-1, len(layers), blocks - top)

    with one_thread(), progress_between(0, 0.7):
        in_slices(fill, len(tops), cost_of_block_bounds(points) / len(tops), report=True)
    return BlockBounds(bounds.reshape(-1, blocks), shift, factors.unit)
