"""New rows on the canvas: larger marks in their clusters' colours, each inside a ring."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Sketch


def new_row_places(context: DrawContext) -> Floats:
    """There are none in a picture where only the data has a place."""
    found, projection = context.workspace.new_rows.prediction, context.projection
    if found is None or found.run is not context.state.run or projection.basis is None:
        return np.empty((0, 2))
    return projection.to_plane(found.points)


def draw_new_rows(sketch: Sketch, context: DrawContext) -> list[Entry]:
    """Only the final clusters take new rows. Returns what the legend says about them."""
    found, places = context.workspace.new_rows.prediction, new_row_places(context)
    if found is None or not len(places) or not context.state.is_last:
        return []
    size = max(context.point_size, 7) + 1
    sketch.marks(places, theme().ink, shapes.RING, size + 9)
    if found.labels is None:
        sketch.marks(places, theme().ink, shapes.CIRCLE, size)
    else:
        labels = found.labels[found.rows]
        sketch.marks(places, context.palette.colours(labels), context.palette.shapes(labels), size)
    return [new_rows_entry(len(places))]


def new_rows_entry(count: int) -> Entry:
    return Entry(msg("New rows"), count, theme().ink, shapes.RING)
