"""Three axes, and the direction from which they are seen."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message
from clustviz.data.scaling import Scaling

_THINNEST = 0.2  # of the longest side, so that every axis has room for its numbers


class Angles(NamedTuple):
    """In degrees. At (0, 0), x points right, y points up and z points at the viewer."""

    around: float = 30.0
    above: float = 20.0

    def turned(self, around: float, above: float) -> "Angles":
        return Angles((self.around + around) % 360, min(max(self.above + above, -90), 90))

    @property
    def rotation(self) -> Floats:
        """Its columns point to the right, up and at the viewer."""
        (sin_a, sin_b), (cos_a, cos_b) = np.sin(np.radians(self)), np.cos(np.radians(self))
        right = np.array([cos_a, 0, -sin_a])
        at_viewer = np.array([sin_a * cos_b, sin_b, cos_a * cos_b])
        return np.column_stack([right, np.cross(at_viewer, right), at_viewer])


@dataclass(frozen=True, eq=False)
class Box:
    """The box around the points. The view turns about its middle."""

    offsets: Floats  # of the points from the middle
    middle: Floats
    half_sides: Floats
    basis: Floats  # prepared coordinates by the three axes
    titles: tuple[Message | str, ...]
    ticks: Scaling  # from the axes to their units

    @staticmethod
    def around(
        coordinates: Floats, basis: Floats, titles: tuple[Message | str, ...], ticks: Scaling
    ) -> "Box":
        low, high = np.array([(axis.min(), axis.max()) for axis in coordinates.T]).T
        middle, half = (low + high) / 2, (high - low) / 2
        half = np.maximum(half, half.max() * _THINNEST or 1.0)
        return Box(coordinates - middle, middle, half, basis, titles, ticks)
