"""A tree that lies on its side, with its root at the left and its leaves down the right."""

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.state.switch import Switch

SIDEWAYS = Switch("sideways", msg("Sideways"))  # until it is set, the chart chooses


class SidewaysView(Viewport):
    """A place is still a leaf and a height, so that one drawing serves both directions."""

    @cached_property
    def scale(self) -> Floats:
        return np.asarray(np.array([self.box.height(), -self.box.width()]) / (self.high - self.low))

    def to_pixels(self, places: ArrayLike) -> Floats:
        offsets = (np.asarray(places, float) - self.corner) * self.scale
        return np.asarray(offsets[..., ::-1] + self._top_left)

    def to_places(self, pixels: ArrayLike) -> Floats:
        offsets = (np.asarray(pixels, float) - self._top_left)[..., ::-1]
        return np.asarray(offsets / self.scale + self.corner)
