"""Putting columns on a common scale. The values have one row for each column of the table."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blocks import in_blocks
from clustviz.data.column_transforms import ColumnTransform


@dataclass(frozen=True, eq=False)
class Scaling:
    offset: Floats
    spread: Floats
    transforms: tuple[ColumnTransform, ...] = ()  # applied before it; empty if there are none

    @classmethod
    def fit(cls, values: Floats, scale: str) -> "Scaling":
        if scale == "none" or not values.size:
            return cls(np.zeros(len(values)), np.ones(len(values)))
        offset, spread = np.hstack(in_blocks(lambda rows: _fit(values[rows], scale), *values.shape))
        return cls(offset, np.where(spread > 0, spread, 1.0))

    @classmethod
    def times(cls, factor: float) -> "Scaling":
        """For one column whose units are this many times its coordinates."""
        return cls(np.zeros(1), np.full(1, factor, float))

    def to_units(self, points: Floats) -> Floats:
        """From scaled points, one to a row, back to the table's units."""
        values = points * self.spread + self.offset
        with np.errstate(over="ignore"):
            for index, transform in enumerate(self.transforms):
                values[..., index] = transform.inverse(values[..., index])
        return values

    def from_units(self, values: Floats) -> Floats:
        """A value that its transform cannot take becomes NaN or infinite."""
        values = np.array(values, float)
        with np.errstate(all="ignore"):
            for index, transform in enumerate(self.transforms):
                values[..., index] = transform.forward(values[..., index])
        return (values - self.offset) / self.spread

    def of_columns(self, chosen: list[int]) -> "Scaling":
        transforms = tuple(self.transforms[index] for index in chosen if self.transforms)
        return Scaling(self.offset[chosen], self.spread[chosen], transforms)

    def apply(self, values: Floats) -> None:
        """Scale the values in place."""

        def scale(rows: slice) -> None:
            block = values[rows]
            block -= self.offset[rows, None]
            block /= self.spread[rows, None]

        in_blocks(scale, *values.shape)


def _fit(values: Floats, scale: str) -> Floats:
    """The offsets and the spreads. A constant column's spread is exactly 0, and not 1e-17."""
    low = values.min(axis=1)
    width = values.max(axis=1) - low
    if scale == "minmax":
        return np.array([low, width])
    if scale == "robust":
        first, median, third = np.percentile(values, [25, 50, 75], axis=1)
        return np.array([median, third - first])
    shares = values - low[:, None]  # of the width, whose squares neither vanish nor overflow
    shares /= np.where(width > 0, width, 1.0)[:, None]
    shares -= shares.mean(axis=1, keepdims=True)
    deviation = np.sqrt(np.square(shares, out=shares).mean(axis=1)) * width
    if scale == "zscore-sample":
        deviation *= np.sqrt(values.shape[1] / max(values.shape[1] - 1, 1))
    return np.array([np.where(width > 0, values.mean(axis=1), low), deviation])
