"""Selecting points, and moving them."""

import numpy as np
from PySide6.QtCore import Qt

from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.tools.placing import cells_at

_LOCKED = msg("To move the points of this table, click the padlock above.")


class Select(Tool):
    name, label, picture, key, rank = "select", msg("Select"), "cursor-default-outline", "V", 40
    help = msg("Click or drag a box to select; drag points to move them; right-drag to pan")
    cursor = Qt.CursorShape.ArrowCursor

    def __init__(self) -> None:
        self._band: tuple[Floats, Floats] | None = None

    def click(self, context: DrawContext, pointer: Pointer) -> None:
        point = pointer.nearest(context.projection.positions)
        selection = context.workspace.selection
        points = selection.points(context.state).tolist() if pointer.shift else []
        if point in points:
            points.remove(point)
        elif point is not None:
            points.append(point)
        selection.set_points(context.state, points)

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        projection = context.projection
        if projection.box and not pointer.shift:  # a plain drag turns the view
            return None
        point = pointer.nearest(projection.positions)
        current = projection.space.prepared.table is context.workspace.scene.table
        if point is None or not projection.columns or not current:
            return self._select_in_box(context, pointer)
        if context.workspace.points_locked:
            return self._select_in_box(context, pointer, _LOCKED)
        selected = context.workspace.selection.points(context.state)
        return _move(context, pointer, selected if point in selected else np.array([point]))

    def draw(self, sketch: Sketch, context: DrawContext) -> None:
        if self._band:
            sketch.rectangle(*self._band, faded(theme().accent, 0.1), theme().accent)

    def _select_in_box(
        self, context: DrawContext, press: Pointer, hint: Message | None = None
    ) -> Drag:
        selection, (x, y) = context.workspace.selection, context.projection.positions.T
        kept = np.zeros(len(x), bool)
        kept[selection.points(context.state)] = press.shift

        def stretch(now: Pointer) -> None:
            self._band = press.place, now.place
            (left, bottom), (right, top) = np.sort(self._band, axis=0)
            inside = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
            selection.set_points(context.state, np.flatnonzero(kept | inside))

        def release() -> None:
            self._band = None
            if hint:
                context.workspace.told.emit(hint)

        return Drag(stretch, release)


def _move(context: DrawContext, press: Pointer, points: Ints) -> Drag:
    workspace, projection = context.workspace, context.projection
    prepared = projection.space.prepared

    def move(now: Pointer) -> None:
        # In the view as it was at the press: each move shifts the scaling a little.
        shift = press.view.to_places(now.pixel) - press.place
        cells = cells_at(context, projection.positions[points] + shift, press.view)
        workspace.selection.set_points(context.state, points)
        workspace.edit_points(prepared.table.with_cells(prepared.rows[points], cells), drag)

    drag = Drag(move)
    return drag


TOOLS = (Select,)
