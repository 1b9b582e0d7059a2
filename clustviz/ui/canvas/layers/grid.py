"""Lines at round values under the points, so that blocks and king's moves can be counted."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.data.column_transforms import NO_TRANSFORM
from clustviz.scene.projection import Projection
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.state.switch import Switch

GRID = Switch("grid", msg("Grid"))

_SMALLEST_CELL = 14  # pixels
_ROWS_CHECKED = 200


def can_have_grid(projection: Projection) -> bool:
    """A transformed axis, such as a logarithmic one, has no even steps."""
    return set(projection.ticks.transforms) <= {NO_TRANSFORM}


def grid_spacing(projection: Projection, view: Viewport) -> Floats | None:
    """The step along x and y in the table's units. The lines are at its multiples.

    It is 1 or 5 times a power of ten, so that every tick is on a line. Where the points are at
    whole numbers, it is at least 1 until the view is zoomed in to only a few units.
    """
    if not can_have_grid(projection):
        return None
    spans = np.abs(np.subtract(*projection.to_units(np.array([view.high, view.low]))))
    least = spans * theme().pixels(_SMALLEST_CELL) / view.box.size().toTuple()
    if not (np.isfinite(least) & (least > 0)).all():
        return None
    values = projection.to_units(projection.positions[:_ROWS_CHECKED])
    if spans.min() > 2 and np.allclose(values, values.round(), rtol=0, atol=1e-9):
        least = np.maximum(least, 1)
    power = 10.0 ** np.ceil(np.log10(least))
    return np.asarray(np.where(power / 2 >= least, power / 2, power))


def draw_grid(sketch: Sketch, projection: Projection) -> None:
    view = sketch.view
    if (spacing := grid_spacing(projection, view)) is None:
        return
    ends = np.sort(projection.to_units(np.array([view.low, view.high])), axis=0) / spacing
    for axis, draw in enumerate((sketch.vertical, sketch.horizontal)):
        values = np.arange(np.ceil(ends[0, axis]), ends[1, axis]) * spacing[axis]
        for place in projection.ticks.of_columns([axis]).from_units(values[:, None])[:, 0]:
            draw(place, faded(theme().faint, 0.5), 1)
