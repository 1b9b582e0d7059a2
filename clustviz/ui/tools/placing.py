"""From places on the canvas to cells of the table."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.grid import GRID, grid_spacing
from clustviz.ui.plot.viewport import Viewport


def cells_at(context: DrawContext, places: Floats, view: Viewport) -> dict[str, Floats]:
    """While the grid is shown, a single point snaps to its nearest crossing."""
    cells = context.projection.cells(places)
    spacing = grid_spacing(context.projection, view) if context.shows(GRID) else None
    if spacing is None or len(places) > 1:
        return cells
    return {
        name: np.array([float(f"{round(values[0] / step) * step:.15g}")])  # 0.3, not 0.300…04
        for (name, values), step in zip(cells.items(), spacing, strict=False)
    }
