"""The pointer, in a plot's own coordinates."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.arrays import Floats, Ints
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.viewport import Viewport


@dataclass(frozen=True, eq=False)
class Pointer:
    place: Floats
    view: Viewport
    shift: bool = False

    @property
    def pixel(self) -> Floats:
        return self.view.to_pixels(self.place)

    def within(self, places: ArrayLike, pixels: float) -> Ints:
        """The indices of the places this close on screen."""
        spots, reach = np.reshape(places, (-1, 2)), pixels * theme().zoom
        x, half_width = self.place[0], reach / self.view.scale[0]
        band = np.flatnonzero((spots[:, 0] >= x - half_width) & (spots[:, 0] <= x + half_width))
        return band[self._pixels_to(spots[band]) <= reach]

    def nearest(self, places: ArrayLike, pixels: float = 9) -> int | None:
        spots = np.reshape(places, (-1, 2))
        close = self.within(spots, pixels)
        return int(close[self._pixels_to(spots[close]).argmin()]) if len(close) else None

    def whole_x(self, low: int, high: int) -> int:
        """The whole number in this range that is nearest along x, such as the number of a bar."""
        return int(np.clip(round(self.place[0]), low, high))

    def is_near_y(self, y: float, pixels: float) -> bool:
        return bool(abs((self.place[1] - y) * self.view.scale[1]) <= theme().pixels(pixels))

    def _pixels_to(self, places: Floats) -> Floats:
        return np.asarray(np.hypot(*((places - self.place) * self.view.scale).T))


@dataclass(frozen=True, eq=False)
class Drag:
    """What happens during a drag. Pass it as the `gesture` of each change, to undo them as one."""

    move: Callable[[Pointer], object]
    release: Callable[[], object] = lambda: None
    at_once: bool = False  # begins at the press, like a brush, and is never a click
