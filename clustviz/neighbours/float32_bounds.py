"""Squared distances from matrix products, as ‖a‖² + ‖b‖² − 2a·b in single precision.

With many features that is several times as quick as measuring, but it is not exact. So it is
reduced to a lower bound, which can only rule pairs out. Those that remain are still measured.
"""

import numpy as np
from numpy.typing import NDArray

from clustviz.core.arrays import Floats, unit_above
from clustviz.core.blocks import in_blocks, some_rows

Float32s = NDArray[np.float32]

_ROUNDING = float(np.finfo(np.float32).eps)
_UNDERFLOW = 1e-30  # more than underflow can lose


class Float32Bounds:
    """`left(a) @ right(b).T` holds the lower bounds, in squares of `unit`.

    It serves for positions whose coordinates lie among those of the points that it was made for.
    """

    def __init__(self, points: Floats) -> None:
        self._origin = np.median(some_rows(points), axis=0)
        extents = in_blocks(lambda rows: np.abs(points[rows] - self._origin).max(), *points.shape)
        self.unit = unit_above(max(extents))
        # Each term of the sum can be off by a rounding of ‖a‖² + ‖b‖².
        self._relative_error = 2 * (points.shape[1] + 8) * _ROUNDING

    def left(self, positions: Floats) -> Float32s:
        """A row (a, 1, ‖a‖²) for each position."""
        factors = np.ones((len(positions), positions.shape[1] + 2), np.float32)

        def fill(rows: slice) -> None:
            factors[rows, :-2] = offsets = (positions[rows] - self._origin) / self.unit
            squares = np.einsum("ij,ij->i", offsets, offsets)
            factors[rows, -1] = squares * (1 - self._relative_error) - _UNDERFLOW

        in_blocks(fill, *positions.shape)
        return factors

    @staticmethod
    def right(left: Float32s) -> Float32s:
        """From (b, 1, ‖b‖²) to (−2b, ‖b‖², 1)."""
        return np.column_stack([-2 * left[:, :-2], left[:, -1], left[:, -2]])

    def slack(self, left: Float32s) -> Floats:
        """A squared distance is above its bound by less than the slack of both positions."""
        return np.asarray(3 * (self._relative_error * left[:, -1].astype(float) + _UNDERFLOW))
