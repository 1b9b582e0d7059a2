"""Z-scores and min–max scaling, of values that have one row for each column of the table."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blocks import in_blocks


@dataclass(frozen=True, eq=False)
class Scaling:
    offset: Floats
    spread: Floats

    @classmethod
    def fit(cls, values: Floats, scale: str) -> "Scaling":
        if scale == "none" or not values.size:
            return cls(np.zeros(len(values)), np.ones(len(values)))
        offset, spread = np.hstack(in_blocks(lambda rows: _fit(values[rows], scale), *values.shape))
        return cls(offset, np.where(spread > 0, spread, 1.0))

    def apply(self, values: Floats) -> None:
        """In place."""

        def scale(rows: slice) -> None:
            block = values[rows]
            block -= self.offset[rows, None]
            block /= self.spread[rows, None]

        in_blocks(scale, *values.shape)


def _fit(values: Floats, scale: str) -> Floats:
    """The offsets and the spreads. A constant column's is exactly 0, and not 1e-17."""
    low = values.min(axis=1)
    width = values.max(axis=1) - low
    if scale == "minmax":
        return np.array([low, width])
    shares = values - low[:, None]  # of the width, whose squares neither vanish nor overflow
    shares /= np.where(width > 0, width, 1.0)[:, None]
    shares -= shares.mean(axis=1, keepdims=True)
    deviation = np.sqrt(np.square(shares, out=shares).mean(axis=1)) * width
    return np.array([np.where(width > 0, values.mean(axis=1), low), deviation])
