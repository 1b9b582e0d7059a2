"""Placing, spraying and erasing points."""

import numpy as np
from PySide6.QtCore import QPointF, Qt

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.data.table_edits import with_named_rows
from clustviz.distance.precomputed import NO_COORDINATES
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.tools.placing import cells_at

_SPRAY_RADIUS, _ERASER_RADIUS = 44, 18  # pixels
_MANY_POINTS = 2000  # with more points than this, there may be no empty place to click
_BURST, _TRICKLE, _TRICKLE_SPACING = 25, 3, 7


def cannot_add(context: DrawContext) -> Message | None:
    if context.why_not_editable:
        return context.why_not_editable
    if context.projection.is_whole and context.projection.columns:
        return None
    if context.projection.space.given:
        return NO_COORDINATES
    return msg("A click gives only two values. Choose two numeric columns, or start a new drawing.")


def _add(context: DrawContext, cells: dict[str, Floats], gesture: Drag | None = None) -> None:
    table = with_named_rows(context.workspace.scene.table, cells)
    context.workspace.edit_points(table, gesture)


def _draw_brush(sketch: Sketch, context: DrawContext, radius: float) -> None:
    if context.pointer:
        sketch.painter.setPen(theme().faint)
        sketch.painter.setBrush(Qt.BrushStyle.NoBrush)
        sketch.painter.drawEllipse(QPointF(*context.pointer.pixel), *[radius * theme().zoom] * 2)


class Place(Tool):
    name, label, picture, key, rank = "place", msg("Place"), "circle-edit-outline", "P", 10
    help = msg("Click to place a point; drag to pan")

    def check_compatible(self, context: DrawContext) -> Message | None:
        return cannot_add(context)

    def click(self, context: DrawContext, pointer: Pointer) -> None:
        point = pointer.nearest(context.projection.positions, context.point_size / 2)
        if point is None or len(context.projection.positions) > _MANY_POINTS:
            _add(context, cells_at(context, pointer.place[None], pointer.view))
        else:  # a click right on a point asks about it
            context.workspace.selection.set_points(context.state, [point])


class Spray(Tool):
    name, label, picture, key, rank = "spray", msg("Spray"), "spray", "S", 20
    help = msg("Click to add a group of points; drag to add points along a path")
    hovers = False

    def check_compatible(self, context: DrawContext) -> Message | None:
        return cannot_add(context)

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag:
        rng = np.random.default_rng(len(context.workspace.scene.table))
        last: Pointer | None = None

        def spray(now: Pointer) -> None:
            nonlocal last
            if last is None:
                centres = np.tile(now.pixel, (_BURST, 1))
            else:
                stretches = int(np.hypot(*(now.pixel - last.pixel)) / _TRICKLE_SPACING)
                centres = np.linspace(now.pixel, last.pixel, stretches * _TRICKLE, endpoint=False)
            if len(centres):
                last = now
                pixels = rng.normal(centres, _SPRAY_RADIUS * theme().zoom / 2.2)
                _add(context, context.projection.cells(pointer.view.to_places(pixels)), drag)

        drag = Drag(spray, at_once=True)
        return drag

    def draw(self, sketch: Sketch, context: DrawContext) -> None:
        _draw_brush(sketch, context, _SPRAY_RADIUS)


class Erase(Tool):
    name, label, picture, key, rank = "erase", msg("Erase"), "eraser", "E", 30
    help = msg("Click or drag over points to remove them")
    hovers = False

    def check_compatible(self, context: DrawContext) -> Message | None:
        if context.projection.space.prepared.by_columns:
            return msg("These points are columns. Untick one in the list to remove it.")
        return context.why_not_editable

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        workspace, prepared = context.workspace, context.projection.space.prepared
        if prepared.table is not workspace.scene.table:  # the picture still shows older data
            return None
        erased = np.zeros(len(prepared.rows), bool)

        def erase(now: Pointer) -> None:
            pressed = Pointer(pointer.view.to_places(now.pixel), pointer.view)
            touched = pressed.within(context.projection.positions, _ERASER_RADIUS)
            if not erased[touched].all():
                erased[touched] = True
                workspace.edit_points(prepared.table.without_rows(prepared.rows[erased]), drag)

        drag = Drag(erase, at_once=True)
        return drag

    def draw(self, sketch: Sketch, context: DrawContext) -> None:
        _draw_brush(sketch, context, _ERASER_RADIUS)


TOOLS = (Place, Spray, Erase)
