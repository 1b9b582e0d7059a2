"""Marks that mean the same under every algorithm."""

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.data.preparation import sample_of
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.labels import keep_clear_of_line, keep_clear_of_marks
from clustviz.ui.plot.sketch import Colour, Sketch

STAR, HANDLE = 22, 16  # pixels

_FEW_CENTRES = 60  # with more, there are too many points to name
_AMPLE_ROOM = 170  # pixels across, for each centre
_MOST_RINGS = 1000
_FEW_LINES, _MOST_LINES = 100, 1500
_ARROWHEAD = np.array([[0, 0], [-1, 0.42], [-1, -0.42]])  # along the arrow, and across it


def ring_changed(
    sketch: Sketch, context: DrawContext, changed: Ints | None, opacity: float = 0.75
) -> None:
    """The points that just changed cluster, unless there are too many to mark."""
    if changed is not None and len(changed) <= _MOST_RINGS:
        places = context.projection.positions[changed]
        sketch.marks(places, faded(theme().ink, opacity), shapes.RING, context.point_size + 7)


def draw_stars(sketch: Sketch, places: Floats, colours: np.ndarray) -> None:
    draw_centres(sketch, places, colours, shapes.STAR, STAR)


def draw_centres(
    sketch: Sketch, places: Floats, colours: np.ndarray, shape: int | np.ndarray, size: float
) -> None:
    """An outline and a halo make each one stand out from its points, which share its colour."""
    room = np.sqrt(np.prod(sketch.view.box.size().toTuple()) / max(len(places), 1)) / theme().zoom
    size *= float(np.clip(room / _AMPLE_ROOM, 0.5, 1))  # or many would hide their points
    sketch.marks(places, theme().surface, shape, size * 1.65)
    sketch.marks(places, theme().ink, shape, size * 1.3)
    sketch.marks(places, colours, shape, size * 0.85)
    if len(places) <= _FEW_CENTRES:
        keep_clear_of_marks(sketch, sketch.view.to_pixels(places), theme().pixels(size * 1.2))


def draw_lines_to_centres(sketch: Sketch, context: DrawContext, centres: Floats) -> None:
    """From each point, or a sample of many, to its cluster's centre or medoid."""
    chosen = sample_of(len(context.labels), _MOST_LINES)
    labels, places = context.labels[chosen], context.projection.positions[chosen]
    opacity, width = (0.7, 1.5) if len(chosen) <= _FEW_LINES else (0.5, 1)
    for k, centre in enumerate(centres):
        sketch.lines(places[labels == k], centre, faded(context.palette.colour(k), opacity), width)


def draw_arrow(sketch: Sketch, tail: Floats, tip: Floats, colour: Colour, width: float) -> None:
    """Between two pixels."""
    x, y = (tip - tail) / np.hypot(*(tip - tail))
    head = tip + _ARROWHEAD * theme().pixels(7 + 1.5 * width) @ [[x, y], [-y, x]]
    sketch.curve(sketch.view.to_places([tail, head.mean(axis=0)]), colour, width)
    keep_clear_of_line(sketch, tail, tip)
    sketch.curve(sketch.view.to_places(head), None, fill=theme().ink)


def draw_handles(sketch: Sketch, places: Floats) -> None:
    """Round marks that can be dragged."""
    sketch.marks(places, theme().ink, size=HANDLE, rim=theme().surface)
    sketch.marks(places, theme().surface, size=HANDLE * 0.45)
