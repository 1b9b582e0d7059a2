"""Where the points are drawn in a frame that moves them."""

from dataclasses import replace

import numpy as np

from clustviz.core.messages import msg
from clustviz.core.timeline import Frame, Plane
from clustviz.scene.projection import Projection

_UNNAMED = Plane(("x", "y"), msg("The algorithm placed the points: the axes are not columns"))


def plane_of(frame: Frame[object] | None, data: Projection) -> Plane | None:
    """The algorithm's own plane, or None if the points are on the axes of the data."""
    if frame is None or frame.positions is None or not moves_points(frame, data):
        return None
    fits = data.basis is not None and frame.positions.shape[1] == len(data.basis)
    return frame.plane or (None if fits else _UNNAMED)


def moves_points(frame: Frame[object] | None, data: Projection) -> bool:
    if frame is None or frame.positions is None:
        return False
    in_place = frame.plane is None and np.array_equal(frame.positions, data.space.prepared.points)
    return not in_place


def as_moved_by(frame: Frame[object] | None, data: Projection) -> Projection:
    """The picture with the points where the frame puts them, or `data` if it leaves them alone."""
    if frame is None or frame.positions is None or not moves_points(frame, data):
        return data
    if plane := plane_of(frame, data):
        places = np.zeros((len(frame.positions), 2))
        places[:, : frame.positions.shape[1]] = frame.positions[:, :2]
        return Projection(data.space, places, plane.titles, plane.caption)
    # Without columns, dragging a point cannot write its moved position into the table.
    places = data.to_plane(frame.positions)
    return replace(data, positions=places, columns=(), came_from=data.positions)
