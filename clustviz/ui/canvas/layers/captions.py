"""The words along the top of the canvas."""

from typing import Any

from PySide6.QtCore import QRectF

from clustviz.core.messages import msg
from clustviz.core.parameters import Choice
from clustviz.data.preparation import SCALE
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.sketch import Sketch

_ROOM_FOR_A_HINT = 240  # pixels of height


def draw_captions(sketch: Sketch, context: DrawContext, pane: int) -> None:
    view, scene, top = sketch.view, context.workspace.scene, 0.0
    if len(scene.panes) > 1:
        colour = theme().accent if pane == scene.active and not sketch.exporting else theme().muted
        name = _name_of_pane(context)
        top = _write(sketch, name, top, colour, bold=True).height() + 12
    if caption := context.caption:
        if sketch.text_width(caption) > view.box.width() - 32:
            caption = context.projection.brief_caption or caption
        _write(sketch, caption, top, theme().muted)
    has_room = view.box.height() > theme().pixels(_ROOM_FOR_A_HINT)
    if context.projection.box and has_room and not sketch.exporting and len(scene.panes) == 1:
        hint = msg("Drag to turn. Hold Shift to select.")
        sketch.text(
            view.corner,
            hint,
            theme().muted,
            anchor=(0, 0),
            offset=(8, context.headroom + 2),
            size=11,
        )
    if not len(context.projection.positions):
        invitation = msg("Click or spray to place points, or drop a table here")
        wraps = sketch.text_width(invitation, 15) > view.box.width()
        sketch.text(view.middle, invitation, theme().muted, size=15, boxed=wraps)


def draw_explanation(sketch: Sketch, context: DrawContext, text: Text) -> None:
    """An overlay's sentence about the picked point."""
    _write(sketch, text, context.headroom, theme().ink, size=13)


def _write(sketch: Sketch, text: Text, top: float, colour: str, **style: Any) -> QRectF:
    corner = sketch.view.corner
    return sketch.text(
        corner, text, colour, anchor=(0, 0), offset=(16, 6 + top), boxed=True, **style
    )


def _name_of_pane(context: DrawContext) -> str:
    """The algorithm, and whatever sets this pane apart from the other."""
    setup, panes = context.state.run.setup, context.workspace.scene.panes
    parts = [setup.algorithm.label]
    if len({pane.measure.name for pane in panes}) > 1 and setup.algorithm.takes_metric:
        parts.append(setup.measure.label)
    for parameter in setup.parameters:
        value = setup.values[parameter.name]
        if any(
            parameter in pane.parameters and pane.values[parameter.name] != value for pane in panes
        ):
            if parameter is SCALE:
                value = context.projection.space.prepared.scale
            if isinstance(parameter, Choice):
                value = parameter.options.get(value, msg("Placed by hand"))
            value = msg("auto") if value is None else value
            parts.append(msg("{name}: {value}", name=parameter.label, value=value))
    return " · ".join(map(str, parts))
