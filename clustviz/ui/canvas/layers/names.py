"""Names beside points, each where it hides nothing."""

import numpy as np

from clustviz.core.messages import msg, plural
from clustviz.data.table import Role
from clustviz.scene.projection import Projection
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.kit.text import shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.labels import draw_labels, keep_clear_of_line
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.switch import Switch

NAMES = Switch("names", msg("Names of points"), default=True)

_MOST_NUMBERS, _MOST_NAMES = 30, 60
_FEW_POINTS = 12  # their names are read out in class, so they are written larger


def has_room_for_names(projection: Projection) -> bool:
    """Real names are shown for more points than row numbers are."""
    prepared = projection.space.prepared
    named = prepared.by_columns or any(c.levels for c in prepared.table.with_role(Role.IDENTIFIER))
    return 0 < len(projection.positions) <= (_MOST_NAMES if named else _MOST_NUMBERS)


def shows_names(context: DrawContext) -> bool:
    return has_room_for_names(context.projection) and context.shows(NAMES)


def may_hide_names(context: DrawContext) -> bool:
    return shows_names(context) and len(context.projection.positions) > _FEW_POINTS


def hidden_names_entry(count: int, can_zoom: bool = True) -> Entry:
    text = plural("{n} name is hidden: zoom in", "{n} names are hidden: zoom in", n=count)
    if not can_zoom:
        text = plural("{n} name is hidden", "{n} names are hidden", n=count)
    return Entry(text, None, theme().ink, shapes.HIDDEN)


def draw_names(sketch: Sketch, context: DrawContext, points: Cloud) -> list[Entry]:
    """Returns what the legend says about the names that found no room."""
    if not shows_names(context):
        return []
    size, colour = (14, theme().ink) if len(points.places) <= _FEW_POINTS else (11, theme().muted)
    pixels, prepared = sketch.view.to_pixels(points.places), context.projection.space.prepared
    if len(pair := context.workspace.selection.points(context.state)) == 2:  # paths may join them
        start, end = pixels[pair]
        for target in (end, np.array([end[0], start[1]])):  # straight, and the taxi's first leg
            keep_clear_of_line(sketch, start, target)
    names = [shortened(prepared.point_name(point)) for point in range(len(pixels))]
    radius = theme().pixels(points.size / 2 + (4 if len(names) <= _FEW_POINTS else 0))
    hidden = draw_labels(sketch, pixels, names, colour, size, radius)
    return [hidden_names_entry(hidden, not sketch.exporting)] if hidden else []
