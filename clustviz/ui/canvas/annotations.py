"""What the canvas says about points, whatever the algorithm."""

from dataclasses import replace

import numpy as np

from clustviz.core.arrays import Ints
from clustviz.core.messages import msg, number
from clustviz.core.timeline import UNASSIGNED
from clustviz.data.table import Column
from clustviz.ui.canvas.overlay import MOST_ENTRIES, DrawContext, Entry, Overlay
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.workspace import Switch

CLASSES = Switch("classes", msg("Known classes"))

_MOST_VALUES = 6
_MOST_RINGS = 3000


def classes_switch(overlay: type[Overlay]) -> Switch:
    return replace(CLASSES, default=overlay.shows_classes)


def style_points(context: DrawContext, overlay: Overlay) -> tuple[Cloud, list[Entry]]:
    labels, palette = context.labels, context.palette
    places, rim = context.projection.positions, faded(theme().surface, 0.8)
    points = Cloud(places, palette.colours(labels), palette.shapes(labels), context.point_size, rim)
    overlay.restyle(context, points)
    prepared = context.projection.space.prepared
    wanted = context.shows(classes_switch(type(overlay)))
    if wanted and prepared.table.classes and not prepared.by_columns:
        return points, _colour_by_class(points, prepared.table.classes, prepared.rows)
    return points, overlay.legend(context)


def _colour_by_class(points: Cloud, classes: Column, rows: Ints) -> list[Entry]:
    """Shapes still tell the clusters, so that the two can be compared."""
    values, palette = classes.values[rows], Palette()
    levels, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    points.colours = palette.colours(np.where(np.isnan(values), UNASSIGNED, codes))
    return [
        Entry(classes.spell(level), counts[code], palette.colour(code), shapes.CIRCLE)
        for code, level in enumerate(levels[~np.isnan(levels)][: MOST_ENTRIES + 1])
    ]


def draw_focus(sketch: Sketch, context: DrawContext, points: Cloud) -> None:
    for chosen, colour in context.workspace.marked_points(context.state):
        places = points.places[chosen]
        if len(places) <= _MOST_RINGS:
            sketch.marks(places, colour, shapes.RING, max(points.size + 8, 12))
        else:
            sketch.marks(places, colour, shapes.CIRCLE, points.size)


def describe_row(context: DrawContext, point: int) -> list[Text]:
    prepared = context.projection.space.prepared
    name = shortened(prepared.point_name(point))
    if prepared.by_columns:
        return [name]
    row = int(prepared.rows[point])
    heading = msg("Row {row}", row=row + 1)
    if name != str(row + 1):
        heading = msg("{name} (row {row})", name=name, row=row + 1)
    on_axes_first = sorted(prepared.columns, key=lambda c: c.name not in context.projection.columns)
    columns = on_axes_first[:_MOST_VALUES] + [c for c in [prepared.table.classes] if c]
    return [heading, *(f"{shortened(column.name)}: {_cell(column, row)}" for column in columns)]


def _cell(column: Column, row: int) -> str:
    value = column.values[row]
    plain = column.holds_numbers and not np.isnan(value)
    return number(value, 5) if plain else shortened(column.text(row)) or "–"
