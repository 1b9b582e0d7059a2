"""Which part of the plane the canvas shows."""

import numpy as np
from PySide6.QtCore import QRectF

from clustviz.core.arrays import Floats
from clustviz.scene.box import Angles, Box
from clustviz.scene.projection import Projection
from clustviz.ui.kit.theme import theme

_BLANK = 5.0  # half the width of the view on no points
_PADDING = 0.05  # around the points, as a share of their extent
_SIDE = 12  # pixels at every side


def around(places: Floats, box: QRectF, above: float, below: float) -> Floats:
    """The low and the high corner of a view on all these places, clear of text so high."""
    if not len(places):
        return np.array([[-_BLANK] * 2, [_BLANK] * 2])
    corners = np.array([[axis.min() for axis in places.T], [axis.max() for axis in places.T]])
    sides = corners[1] - corners[0]
    sides = np.maximum(sides, sides.max() / 4 or max(2 * _BLANK, np.abs(corners).max() * 1e-6))
    margins = theme().pixels(_SIDE) + np.array([[0, below], [0, above]])
    room = np.maximum([box.width(), box.height()] - margins.sum(axis=0), 40)
    pixel = (sides * (1 + 2 * _PADDING) / room).max()
    return np.asarray(corners.mean(axis=0) + (room / 2 + margins) * pixel * [[-1], [1]])


def while_turning(box: Box, angles: Angles) -> Floats:
    """Two corners of the plane between which the box stays while it is turned left and right."""
    x, y, z = box.half_sides
    across, tilt = np.hypot(x, z), np.radians(abs(angles.above))
    up = across * np.sin(tilt) + y * np.cos(tilt)
    return np.array([[-across, -up], [across, up]])


def uses_other_rows(old: Projection, new: Projection) -> bool:
    """Whether rows were left out or brought back. A far one may have decided the view."""
    before, after = old.space.prepared, new.space.prepared
    return len(before.table) == len(after.table) and len(before.rows) != len(after.rows)


def is_same_picture(old: Projection, new: Projection) -> bool:
    """Whether only the points or the settings changed, so that the view should stay."""
    before, after = old.space.prepared, new.space.prepared
    return (
        before.table.identity is after.table.identity
        and before.table.name == after.table.name
        and (before.scale, before.by_columns) == (after.scale, after.by_columns)
        and before.scaling.transforms == after.scaling.transforms
        and [c.name for c in before.columns] == [c.name for c in after.columns]
        and old.axes == new.axes
        and (old.basis is None) == (new.basis is None)
        and (old.basis is not None or _is_same_layout(old, new))
        and (before.axes is None) == (after.axes is None)
    )


def _is_same_layout(old: Projection, new: Projection) -> bool:
    """MDS moves every point for another measure or other weights; an edit keeps the view."""
    edited = old.space.prepared.table is not new.space.prepared.table
    return edited or np.array_equal(old.positions, new.positions)


def carried_over(corners: Floats, old: Projection, new: Projection) -> Floats:
    """The same view after an edit has shifted the scaling, still at an aspect of 1:1."""
    moved = new.from_units(old.to_units(corners))
    sides = corners[1] - corners[0]
    zoom = np.sqrt(np.prod((moved[1] - moved[0]) / sides))
    return np.asarray(moved.mean(axis=0) + zoom * sides * [[-0.5], [0.5]])
