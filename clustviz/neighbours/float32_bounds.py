"""Squared distances from matrix products, as ‖a‖² + ‖b‖² − 2a·b in single precision.

With many features that is several times as quick as measuring, but it is not exact. So it is
shaded down to a floor, which can only rule pairs out. Those that remain are still measured.
"""

import numpy as np
from numpy.typing import NDArray

from clustviz.core.arrays import Floats, unit_above
from clustviz.core.blocks import in_blocks, some_rows

Singles = NDArray[np.float32]

_ROUNDING = float(np.finfo(np.float32).eps)
_VANISHING = 1e-30  # more than underflow can lose


class Floors:
    """`left(a) @ right(b).T` holds the floors, in squares of `unit`.

    It serves for positions whose coordinates lie among those of the points that it was made for.
    """

    def __init__(self, points: Floats) -> None:
        self._origin = np.median(some_rows(points), axis=0)
        reaches = in_blocks(lambda rows: np.abs(points[rows] - self._origin).max(), *points.shape)
        self.unit = unit_above(max(reaches))
        # Each term of the sum can be off by a rounding of ‖a‖² + ‖b‖².
        self._shading = 2 * (points.shape[1] + 8) * _ROUNDING

    def left(self, positions: Floats) -> Singles:
        """A row (a, 1, ‖a‖²) for each position."""
        factors = np.ones((len(positions), positions.shape[1] + 2), np.float32)

        def fill(rows: slice) -> None:
            factors[rows, :-2] = offsets = (positions[rows] - self._origin) / self.unit
            squares = np.einsum("ij,ij->i", offsets, offsets)
            factors[rows, -1] = squares * (1 - self._shading) - _VANISHING

        in_blocks(fill, *positions.shape)
        return factors

    @staticmethod
    def right(left: Singles) -> Singles:
        """From (b, 1, ‖b‖²) to (−2b, ‖b‖², 1)."""
        return np.column_stack([-2 * left[:, :-2], left[:, -1], left[:, -2]])

    def slack(self, left: Singles) -> Floats:
        """A squared distance is above its floor by less than the slack of both positions."""
        return np.asarray(3 * (self._shading * left[:, -1].astype(float) + _VANISHING))
