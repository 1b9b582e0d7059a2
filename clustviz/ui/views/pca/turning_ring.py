"""A ring that turns the data about its mean, to show that the components turn with it."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.ellipses import ellipses
from clustviz.ui.canvas.layers.marks import draw_handles
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.views.pca.lines import centre_of

RING = Switch("ring", msg("Ring to turn the data"))

_GRIP = 9  # pixels
_RADIUS = 0.44  # of the view's shorter side


def _obstacle(context: DrawContext) -> Message | None:
    prepared = context.projection.space.prepared
    if not (context.projection.columns and context.projection.is_whole):
        return msg("To turn the data, put its two columns on the axes")
    if prepared.scale != "none" or prepared.scaling.transforms:
        return msg("To turn the data, remove the scaling and any transform")
    if context.workspace.points_locked:
        return msg("To turn the data, click the padlock above")
    return None


def ring_entry(context: DrawContext) -> Entry:
    text = _obstacle(context) or msg(
        "Drag the ring: the eigenvectors turn, but the eigenvalues do not change"
    )
    return Entry(text, None, theme().ink, shapes.RING)


def draw_ring(sketch: Sketch, context: DrawContext) -> None:
    """Its handle is in line with the first point, so it turns as the data does."""
    if _obstacle(context):
        return
    centre, radius = centre_of(context), _RADIUS * (sketch.view.high - sketch.view.low).min()
    sketch.curve(centre + ellipses(np.eye(2) * radius**2), theme().muted, 1.5, dashed=True)
    angle = _angle(context.projection.positions[0] - centre)
    draw_handles(sketch, centre + radius * np.array([np.cos(angle), np.sin(angle)]))


def grab_ring(context: DrawContext, press: Pointer) -> Drag | None:
    """Every move turns the table as it was at the press, so no rounding piles up."""
    workspace, projection, view = context.workspace, context.projection, press.view
    prepared, centre = projection.space.prepared, centre_of(context)
    miss = np.hypot(*(press.place - centre)) - _RADIUS * (view.high - view.low).min()
    is_current = prepared.table is workspace.scene.table
    if abs(miss) * view.scale[0] > theme().pixels(_GRIP) or _obstacle(context) or not is_current:
        return None

    def turn(now: Pointer) -> None:
        angle = _angle(view.to_places(now.pixel) - centre) - _angle(press.place - centre)
        rotation = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        cells = projection.cells(centre + (projection.positions - centre) @ rotation)
        workspace.edit_points(prepared.table.with_cells(prepared.rows, cells), drag)

    drag = Drag(turn)
    return drag


def _angle(offset: Floats) -> float:
    return float(np.arctan2(offset[1], offset[0]))
