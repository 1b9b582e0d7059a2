"""HDBSCAN on the canvas: core distances, then the spanning tree as it is built and cut."""

import numpy as np

from clustviz.algorithms.hdbscan.story import DensityTree
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.core.timeline import NOISE
from clustviz.data.preparation import sample_of
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.captions import draw_explanation
from clustviz.ui.canvas.layers.neighbourhoods import (
    draw_neighbourhood,
    label_neighbourhood,
    neighbourhood_of,
)
from clustviz.ui.canvas.legend.entries import Entry, scale_entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.state.switch import Switch

TREE = Switch("reachability tree", msg("Spanning tree"), default=True)
MEMBERSHIP = Switch("membership", msg("Fade by membership"))

_MOST_OUTLINED = 24
_MOST_EDGES = 3000
_MOST_BOLD_EDGES = 500
_MOST_RINGED_EDGES = 10
_FAINTEST = 50  # of 255


class HDBSCANOverlay(Overlay):
    detail = DensityTree
    switches = (TREE, MEMBERSHIP)

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        detail = context.detail_as(DensityTree)
        if detail.measured:
            core = detail.replay.core
            typical = np.median(core[:: len(core) // 1000 + 1]) or core.max() or 1
            shares = core[: detail.measured] / (core[: detail.measured] + typical)
            points.colours[: detail.measured] = blend(
                theme().accent, theme().warning, 2 * shares - 0.5
            )
        elif detail.finished and context.shows(MEMBERSHIP):
            strength = np.where(context.labels < 0, 1, detail.replay.tree.probabilities)
            alpha = (_FAINTEST + (255 - _FAINTEST) * strength).astype(np.uint32)
            points.colours = points.colours & 0xFFFFFF | alpha << 24

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(DensityTree)
        replay = detail.replay
        if detail.measured:
            examples = sample_of(len(replay.core), _MOST_OUTLINED)
            for point in examples[examples < detail.measured]:
                for outline in _core_neighbourhood(context, point):
                    sketch.curve(outline, faded(theme().muted, 0.6), 1)
        if detail.edges and context.shows(TREE):
            starts, ends = _longest_in_view(sketch.view, context)
            width = 1.4 if len(starts) <= _MOST_BOLD_EDGES else 1
            sketch.lines(starts, ends, faded(theme().muted, 0.8), width)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(DensityTree)
        replay, places = detail.replay, context.projection.positions
        changed = replay.ends[detail.edges - detail.added : detail.edges + detail.removed]
        if len(changed):
            ends = places[changed[sample_of(len(changed), _MOST_BOLD_EDGES)]]
            colour = theme().red if detail.removed else theme().accent
            sketch.lines(ends[:, 0], ends[:, 1], colour, 2.5, dashed=bool(detail.removed))
            if len(changed) <= _MOST_RINGED_EDGES:
                sketch.marks(ends, colour, shapes.RING, max(context.point_size + 7, 12))
        if 0 < detail.measured < len(places):
            _draw_core_distance(sketch, context, detail.measured - 1)
        if (picked := context.picked) is not None:
            _draw_core_distance(sketch, context, picked)
            if detail.finished:
                draw_explanation(sketch, context, replay.verdict(picked))

    def legend(self, context: DrawContext) -> list[Entry]:
        if not context.detail_as(DensityTree).measured:
            return super().legend(context)
        colours = theme().accent, theme().warning
        return [scale_entry(msg("Core distance"), colours, msg("low"), msg("high"))]


def _core_neighbourhood(context: DrawContext, point: int) -> list[Floats]:
    replay = context.detail_as(DensityTree).replay
    return neighbourhood_of(context, replay.space.prepared.points[point], replay.core[point])


def _draw_core_distance(sketch: Sketch, context: DrawContext, point: int) -> None:
    outlines = _core_neighbourhood(context, point)
    draw_neighbourhood(sketch, outlines, theme().accent)
    text = msg("core distance {core}", core=context.detail_as(DensityTree).replay.core[point])
    label_neighbourhood(sketch, context.projection.positions[point], outlines, text)


def _longest_in_view(view: Viewport, context: DrawContext) -> tuple[Floats, Floats]:
    """Of a great many edges the short ones hide under their points, until the user zooms in."""
    detail, places = context.detail_as(DensityTree), context.projection.positions
    ends = detail.replay.ends[: detail.edges]
    if len(ends) > _MOST_EDGES:
        (x, y), (left, bottom), (right, top) = places.T, view.low, view.high
        seen = (x >= left) & (x <= right) & (y >= bottom) & (y <= top)
        if not seen.all():
            ends = ends[np.flatnonzero(seen[ends[:, 0]] | seen[ends[:, 1]])[-_MOST_EDGES:]]
    ends = ends[-_MOST_EDGES:]
    if detail.chosen is not None:  # only what holds each cluster together
        one, other = context.labels[ends.T]
        ends = ends[(one == other) & (one != NOISE)]
    return places[ends[:, 0]], places[ends[:, 1]]


OVERLAYS = (HDBSCANOverlay,)
