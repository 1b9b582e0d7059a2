"""K-medoids on the canvas: the medoids, the distances that J adds up, and each swap."""

import numpy as np

from clustviz.algorithms.kmedoids.story import Medoids
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.distance.explain.terms import distance_between
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.marks import (
    draw_arrow,
    draw_centres,
    draw_lines_to_centres,
    ring_changed,
)
from clustviz.ui.canvas.layers.voronoi import draw_cells
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.labels import keep_clear_of_marks
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch

SPOKES = Switch("medoid spokes", msg("Lines to medoids"), default=True)
CELLS = Switch("medoid cells", msg("Voronoi cells"), planar=True)

_MEDOID = 15


class KMedoidsOverlay(Overlay):
    detail = Medoids
    switches = (SPOKES, CELLS)
    glides = True

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        if len(medoids := context.detail_as(Medoids).points):
            if context.shows(CELLS):
                draw_cells(sketch, context, context.projection.space.prepared.points[medoids])
            if context.shows(SPOKES):
                draw_lines_to_centres(sketch, context, _places(context))

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Medoids)
        positions, clusters = context.projection.positions, np.arange(len(detail.points))
        ring_changed(sketch, context, detail.changed, 0.75 if detail.swap else 0.35)
        places, marks = _places(context), context.palette.shapes(clusters)
        draw_centres(sketch, places, context.palette.colours(clusters), marks, _MEDOID)
        medoids = sketch.view.to_pixels(positions[detail.points])
        keep_clear_of_marks(sketch, medoids, theme().pixels(_MEDOID * 1.3))
        if detail.swap:
            old, new = positions[list(detail.swap)]
            shape = context.palette.shape(context.labels[detail.swap[1]]) + shapes.HOLLOW
            sketch.marks(old, theme().ink, shape, _MEDOID)
            _draw_swap(sketch, old, new)

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        if not len(medoids := context.detail_as(Medoids).points):
            return []
        space, k = context.projection.space, int(context.labels[point])
        if point == medoids[k]:
            return [msg("The medoid of cluster {k}", k=context.palette.short_name(k))]
        return [
            msg(
                "{cluster}: {distance} from its medoid, point {name}",
                cluster=context.palette.name(k),
                distance=distance_between(space, point, medoids[k]),
                name=space.prepared.point_name(medoids[k]),
            )
        ]


def _places(context: DrawContext) -> Floats:
    places = context.projection.positions
    return context.between(
        places[context.before_as(Medoids).points], places[context.detail_as(Medoids).points]
    )


def _draw_swap(sketch: Sketch, start: Floats, end: Floats) -> None:
    """From the edge of one medoid's mark to the other's, if there is room between them."""
    tail, tip = sketch.view.to_pixels([start, end])
    length, margin = np.hypot(*(tip - tail)), theme().pixels(_MEDOID * 0.8)
    if length > 2 * margin + 6:
        inset = (tip - tail) * margin / length
        draw_arrow(sketch, tail + inset, tip - inset, theme().ink, 2)


OVERLAYS = (KMedoidsOverlay,)
