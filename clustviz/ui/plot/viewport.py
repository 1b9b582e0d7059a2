"""Between a plot's own coordinates and pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QRectF

from clustviz.core.arrays import Floats


@dataclass(frozen=True, eq=False)
class Viewport:
    """Which part of the plane is on which pixels."""

    box: QRectF
    low: Floats
    high: Floats

    @property
    def has_room(self) -> bool:
        """Without it, as before the first layout, pixels have no places."""
        return min(self.box.width(), self.box.height()) >= 2

    @cached_property
    def corner(self) -> Floats:
        return np.array([self.low[0], self.high[1]])

    @property
    def middle(self) -> Floats:
        return (self.low + self.high) / 2

    @cached_property
    def scale(self) -> Floats:
        """Pixels per unit; negative along y."""
        return np.asarray(np.array([self.box.width(), -self.box.height()]) / (self.high - self.low))

    @cached_property
    def _top_left(self) -> Floats:
        return np.array([self.box.left(), self.box.top()])

    def edges(self, margin: float) -> tuple[float, float, float, float]:
        """Left, top, right and bottom, in pixels."""
        box = self.box.adjusted(-margin, -margin, margin, margin)
        return box.left(), box.top(), box.right(), box.bottom()

    def grid(self, spacing: float) -> Floats:
        """The middles of squares of about so many pixels: by row from the top, column and axis."""
        width, height = np.ceil(np.array(self.box.size().toTuple()) / spacing).astype(int)
        xs = np.linspace(self.low[0], self.high[0], 2 * width + 1)[1::2]
        ys = np.linspace(self.high[1], self.low[1], 2 * height + 1)[1::2]
        return np.stack(np.meshgrid(xs, ys), axis=-1)

    def to_pixels(self, places: ArrayLike) -> Floats:
        pixels = (np.asarray(places, float) - self.corner) * self.scale
        return np.asarray(pixels + self._top_left)

    def to_places(self, pixels: ArrayLike) -> Floats:
        return np.asarray((np.asarray(pixels, float) - self._top_left) / self.scale + self.corner)
