"""K-means on the canvas: the centres, their paths, their cells and lines to their points."""

import numpy as np

from clustviz.algorithms.kmeans.story import Centres
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.marks import STAR, draw_lines_to_centres, draw_stars, ring_changed
from clustviz.ui.canvas.layers.voronoi import draw_cells
from clustviz.ui.canvas.legend.entries import Entry, scale_entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import START

CELLS = Switch("cells", msg("Voronoi cells"), default=True, planar=True)
TRAILS = Switch("trails", msg("Centre paths"), default=True)
SPOKES = Switch("spokes", msg("Lines to centres"))

_MOST_HALOS = 600


class KMeansOverlay(Overlay):
    detail = Centres
    switches = (CELLS, TRAILS, SPOKES)
    glides = True

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        if (weights := context.detail_as(Centres).weights) is not None:
            points.colours = blend(theme().faint, theme().accent, weights / (weights.max() or 1))

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Centres)
        centres, positions = _centres(context), context.projection.positions
        if detail.weights is not None:
            _draw_weights(sketch, positions, detail.weights)
        elif context.shows(CELLS) and len(centres):
            draw_cells(sketch, context, centres)
        if context.shows(SPOKES) and detail.half_step >= 0:
            draw_lines_to_centres(sketch, context, context.projection.to_plane(centres))

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Centres)
        stars = context.projection.to_plane(_centres(context))
        colours = context.palette.colours(np.arange(len(stars)))
        ring_changed(sketch, context, detail.changed)
        if context.shows(TRAILS) and detail.half_step > 0 and context.projection.basis is not None:
            _draw_trails(sketch, context, stars)
        draw_stars(sketch, stars, colours)

    def legend(self, context: DrawContext) -> list[Entry]:
        if context.detail_as(Centres).weights is None:
            return super().legend(context)
        name = (
            msg("Weight D(x)") if context.detail_as(Centres).replay.medians else msg("Weight D(x)²")
        )
        return [scale_entry(name, (theme().faint, theme().accent), msg("low"), msg("high"))]

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        if (weights := context.detail_as(Centres).weights) is None:
            return super().describe(context, point)
        share = weights[point] / (weights.sum() or 1)
        return [
            msg("Weight {weight}: {share:.2%} of the total", weight=weights[point], share=share)
        ]

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        """Dragging a star starts the run afresh from the centres as they now stand."""
        detail = context.detail_as(Centres)
        projection = context.projection
        held = pointer.nearest(projection.to_plane(detail.positions), STAR / 2 + 2)
        if held is None or projection.basis is None:
            return None
        centres = np.vstack([detail.positions, detail.replay.path[0, len(detail.positions) :]])

        def move(now: Pointer) -> None:
            centres[held] = projection.from_plane(now.place, like=centres[held])
            start = projection.space.prepared.to_original(centres)
            context.workspace.pause()
            context.workspace.change(init=start, gesture=drag, at=START)

        drag = Drag(move)
        return drag


def _centres(context: DrawContext) -> Floats:
    return context.between(
        context.before_as(Centres).positions, context.detail_as(Centres).positions
    )


def _draw_weights(sketch: Sketch, positions: Floats, weights: Floats) -> None:
    """Halos whose area is the weight, in a few sizes."""
    if len(positions) <= _MOST_HALOS:
        sizes = np.round(np.sqrt(weights / (weights.max() or 1)) * 13) * 2
        for size in np.unique(sizes[sizes > 0]):
            sketch.marks(positions[sizes == size], faded(theme().accent, 0.13), size=size)


def _draw_trails(sketch: Sketch, context: DrawContext, stars: Floats) -> None:
    detail = context.detail_as(Centres)
    past = detail.replay.path[: detail.half_step + 1]
    moved = (past[:-1] != past[1:]).any(axis=(1, 2))
    trail = np.concatenate([context.projection.to_plane(past[:-1][moved]), stars[None]])
    ink = faded(theme().ink, 0.7)
    sketch.lines(trail[:-1], trail[1:], ink, 1.5 if trail.size < 400 else 1)
    if trail.size < 400:
        sketch.marks(trail[:-1], ink, size=4.5)


OVERLAYS = (KMeansOverlay,)
