"""Measuring on the canvas: a pair of points, the paths between them, and contours."""

from typing import Any

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg, number
from clustviz.distance.explain.contours import contour, has_contours, round_radii, vantage
from clustviz.distance.explain.terms import distance_between
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.pages.distances import PAGES
from clustviz.ui.pages.distances.worksheet import few_selected, picked_pair
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.tools.paths import draw_paths, lengths

_PROBE, _LABEL = 20, 52  # pixels across
_REACH = 14  # pixels; generous, since a miss clears the pair
_WIDE_NUMBER = 0.01234


class Measure(Tool):
    name, label, picture, key, rank = "measure", msg("Measure"), "ruler", "M", 60
    help = msg("Click two points to work out their distance; drag the ring to move the contours")
    in_pictures = True

    def __init__(self) -> None:
        self._probe: tuple[Any, Floats] | None = None  # the axes it was left on, and its units

    def click(self, context: DrawContext, pointer: Pointer) -> None:
        workspace = context.workspace
        point = pointer.nearest(context.projection.positions, _REACH)
        if point is None:
            self._move_probe(context, pointer)
            return
        first = few_selected(workspace, context.state)
        pair = [*first, point] if len(first) == 1 and first != [point] else [point]
        workspace.selection.set_points(context.state, pair)
        ours = [page.name for page in PAGES]
        workspace.show_page(next(n for n in (*workspace.wanted_pages, *ours) if n in ours))

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        if _is_planar(context) and pointer.nearest(self._centre(context), _REACH) is not None:
            return Drag(lambda now: self._move_probe(context, now))
        return None

    def draw(self, sketch: Sketch, context: DrawContext) -> None:
        space, planar = context.projection.space, _is_planar(context)
        pair = picked_pair(context.workspace, context.state)
        distance = distance_between(space, *pair) if pair else None
        if planar:
            centre = self._centre(context)
            if sketch.exporting or _is_compiled(context):
                _draw_contours(sketch, context, centre, distance)
            sketch.marks(centre, theme().accent, shapes.HOLLOW, _PROBE, rim=theme().surface)
        if pair:
            draw_paths(sketch, context, list(pair), planar)

    def legend(self, sketch: Sketch, context: DrawContext) -> list[Entry]:
        projection, pair = context.projection, picked_pair(context.workspace, context.state)
        if pair is None:
            return [] if sketch.exporting or len(projection.space) < 2 else _invitation(context)
        step = projection.positions[pair[1]] - projection.positions[pair[0]]
        distance = distance_between(projection.space, *pair)
        return lengths(context, step, distance, _is_planar(context))

    def widest_legend(self, context: DrawContext) -> list[Entry]:
        measured = lengths(context, np.full(2, _WIDE_NUMBER), _WIDE_NUMBER, _is_planar(context))
        legends = measured, _invitation(context)
        return max(legends, key=lambda entries: sum(len(str(each.name)) for each in entries))

    def _centre(self, context: DrawContext) -> Floats:
        """The first picked point, or else where the probe was left, or else the middle."""
        projection = context.projection
        if picked := few_selected(context.workspace, context.state):
            return np.asarray(projection.positions[picked[0]])
        if self._probe and self._probe[0] == _axes(context):
            return projection.from_units(self._probe[1])
        return projection.to_plane(vantage(projection.space))

    def _move_probe(self, context: DrawContext, pointer: Pointer) -> None:
        self._probe = _axes(context), context.projection.to_units(pointer.place)
        context.workspace.selection.clear()
        context.workspace.highlight.clear()


class _Compiler(LatestWorker):
    """Contours need the distance kernel, whose first use must not freeze the window."""


def _is_compiled(context: DrawContext) -> bool:
    workspace, space = context.workspace, context.projection.space
    compiler = workspace.tool_state(_Compiler)
    compiler.request(
        "the distance kernel",
        lambda: space.between(np.ones((1, space.points.shape[1])), space.points[:1]),
        lambda _: workspace.toolChanged.emit(),
        workspace.refused.emit,
    )
    return not compiler.busy


def _is_planar(context: DrawContext) -> bool:
    projection = context.projection
    return projection.is_whole and len(projection.space) > 0 and has_contours(projection.space)


def _axes(context: DrawContext) -> Any:
    """What a place in the table's units is relative to."""
    table = context.state.run.table
    return table.identity, table.name, context.projection.titles


def _draw_contours(
    sketch: Sketch, context: DrawContext, place: Floats, through: float | None
) -> None:
    projection = context.projection
    space, centre = projection.space, projection.from_plane(place)
    radii = round_radii(space) if through is None else [through]
    lines = [(r, projection.to_plane(line)) for r in radii for line in contour(space, centre, r)]
    for _, line in lines:
        sketch.curve(line, faded(theme().accent, 0.8), 1.5, fill=faded(theme().accent, 0.05))
    taken = [place]
    for radius, line in lines if through is None else ():
        if (spot := _room_on(sketch.view, line, taken)) is not None:
            sketch.text(spot, f"d = {number(radius)}", theme().accent, size=11, boxed=True)
            taken.append(spot)


def _room_on(view: Viewport, line: Floats, taken: list[Floats]) -> Floats | None:
    """The place on the line that is in view, clear of other labels, and farthest up and right."""
    clear = ((line > view.low) & (line < view.high)).all(axis=1)
    for place in taken:
        clear &= np.hypot(*((line - place) * view.scale).T) > theme().pixels(_LABEL)
    return line[clear][(line[clear] @ (1, 0.8)).argmax()] if clear.any() else None


def _invitation(context: DrawContext) -> list[Entry]:
    if len(context.workspace.selection.rows) == 1:
        text = msg("Click a second point")
    elif _is_planar(context):
        text = msg("Click two points to measure, or drag the ring")
    else:
        text = msg("Click two points to measure")
    return [Entry(text, None, theme().accent, shapes.HOLLOW)]


TOOLS = (Measure,)
