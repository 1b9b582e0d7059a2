"""What the canvas says about points, whatever the algorithm."""

import numpy as np

from clustviz.core.messages import msg, number
from clustviz.data.table import Column
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Cloud, Sketch

_MOST_VALUES = 6
_MOST_RINGS = 3000


def draw_selection(sketch: Sketch, context: DrawContext, points: Cloud) -> None:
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
    table, colour_by = prepared.table, context.workspace.scene.colour_by
    colouring = [c for c in table.columns if c is table.classes or c.name == colour_by]
    columns = {column.name: column for column in on_axes_first[:_MOST_VALUES] + colouring}.values()
    return [heading, *(f"{shortened(column.name)}: {_cell(column, row)}" for column in columns)]


def _cell(column: Column, row: int) -> str:
    value = column.values[row]
    plain = column.holds_numbers and not np.isnan(value)
    return number(value, 5) if plain else shortened(column.text(row)) or "–"
