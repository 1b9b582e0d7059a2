"""DBSCAN on the canvas: the neighbourhood being counted, the frontier, and the chain to a point."""

import numpy as np
from PySide6.QtGui import QColor

from clustviz.algorithms.dbscan.story import Expansion, Replay
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import NOISE, UNASSIGNED, cluster_name
from clustviz.data.preparation import sample_of
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.captions import draw_explanation
from clustviz.ui.canvas.layers.neighbourhoods import (
    draw_neighbourhood,
    label_neighbourhood,
    neighbourhood_of,
)
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Cloud, Colour, Sketch
from clustviz.ui.state.switch import Switch

AT_POINTER = Switch(
    "pointer ball", msg("ε-neighbourhood at the pointer"), default=True, planar=True
)
COUNTED = Switch("counted ball", msg("ε-neighbourhood being counted"), default=True)
LINKS = Switch("links", msg("Links from core points"))

_MOST_LINES = 150
_MOST_RINGED = 2000
_MOST_LINKS = 5000
_LONGEST_OUTLINED_CHAIN = 25
_LONGEST_BOLD_CHAIN = 300


class DBSCANOverlay(Overlay):
    detail = Expansion
    switches = (AT_POINTER, COUNTED, LINKS)

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        detail = context.detail_as(Expansion)
        points.shapes = points.shapes + detail.border * np.uint8(shapes.HOLLOW)
        frontier = detail.frontier
        if _ringed(context):  # pale, since it is not yet known whether they are core
            points.colours[frontier] = points.colours[frontier] & 0x73FFFFFF
        else:
            points.colours[frontier] = QColor(theme().ink).rgba()

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Expansion)
        if context.shows(LINKS):
            visits, places = detail.replay.visits, context.projection.positions
            turns = slice(max(0, detail.joined - _MOST_LINKS), detail.joined)
            sources = visits.queue[visits.reached_by[turns]]
            sketch.lines(places[sources], places[visits.queue[turns]], faded(theme().muted, 0.7))
        if detail.point is not None and detail.neighbours is not None and context.shows(COUNTED):
            _draw_neighbours(sketch, context, detail.point, detail.neighbours)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Expansion)
        places, picked = context.projection.positions, context.picked
        if _ringed(context):
            ink = faded(theme().ink, 0.75)
            sketch.marks(places[detail.frontier], ink, shapes.RING, context.point_size + 6)
        if picked is not None:
            _explain(sketch, context, picked)
        if detail.point is not None and detail.neighbours is not None and context.shows(COUNTED):
            _label_point(sketch, context, detail.point, len(detail.neighbours))
        if (
            context.pointer
            and context.shows(AT_POINTER)
            and not len(context.workspace.highlight.rows)
        ):
            _draw_at_pointer(sketch, context, context.pointer.place)

    def legend(self, context: DrawContext) -> list[Entry]:
        detail = context.detail_as(Expansion)
        ink, rest = theme().ink, len(context.labels) - detail.joined
        core = int(np.count_nonzero(detail.core))
        roles = [
            Entry(msg("Core"), core, ink, shapes.CIRCLE),
            Entry(msg("Border"), detail.visited - core, ink, shapes.HOLLOW),
        ]
        if detail.finished:
            roles.append(Entry(cluster_name(NOISE), rest, theme().muted, shapes.CROSS))
        else:
            roles.append(
                Entry(msg("Waiting to be visited"), len(detail.frontier), ink, shapes.RING)
            )
            roles.append(Entry(cluster_name(UNASSIGNED), rest, theme().faint, shapes.CIRCLE))
        named = {role.name for role in roles}
        return roles + [entry for entry in super().legend(context) if entry.name not in named]


def _ringed(context: DrawContext) -> bool:
    """Among many points, rings would hide the frontier, so it gets the text's colour instead."""
    return len(context.labels) <= _MOST_RINGED


def _comparison(replay: Replay, count: int) -> Message:
    if count >= replay.min_samples:
        return msg("{count} ≥ {least}: core", count=count, least=replay.min_samples)
    return msg("{count} < {least}: not core", count=count, least=replay.min_samples)


def _outlines_of(context: DrawContext, point: int) -> list[Floats]:
    replay = context.detail_as(Expansion).replay
    return neighbourhood_of(context, replay.space.prepared.points[point], replay.eps)


def _colour_of(context: DrawContext, point: int) -> Colour:
    label = context.labels[point]
    return context.palette.colour(label) if label >= 0 else theme().muted


def _draw_neighbours(sketch: Sketch, context: DrawContext, point: int, neighbours: Ints) -> None:
    """The lines show which points are counted, even where no outline can be drawn."""
    places, colour = context.projection.positions, _colour_of(context, point)
    draw_neighbourhood(sketch, _outlines_of(context, point), colour)
    shown = neighbours[sample_of(len(neighbours), _MOST_LINES)]
    sketch.lines(places[point], places[shown], faded(colour, 0.7))


def _label_point(sketch: Sketch, context: DrawContext, point: int, count: int) -> None:
    detail, place = context.detail_as(Expansion), context.projection.positions[point]
    shape = context.palette.shape(context.labels[point]) + shapes.HOLLOW * detail.border[point]
    size = max(context.point_size + 4, 10)
    sketch.marks(place, _colour_of(context, point), shape, size, rim=theme().surface)
    label_neighbourhood(
        sketch, place, _outlines_of(context, point), _comparison(detail.replay, count)
    )


def _draw_at_pointer(sketch: Sketch, context: DrawContext, place: Floats) -> None:
    replay = context.detail_as(Expansion).replay
    centre = context.projection.from_plane(place)
    if outlines := neighbourhood_of(context, centre, replay.eps):
        place = context.projection.to_plane(centre)
        draw_neighbourhood(sketch, outlines, theme().accent, dashed=True)
        label_neighbourhood(
            sketch, place, outlines, msg("{count} within ε", count=replay.count_near(centre))
        )


def _explain(sketch: Sketch, context: DrawContext, point: int) -> None:
    """A point's cluster and role are told only once the run has reached it."""
    detail = context.detail_as(Expansion)
    replay, places = detail.replay, context.projection.positions
    neighbours = replay.neighbours(point)
    _draw_neighbours(sketch, context, point, neighbours)
    text = msg("{count} It is in no cluster yet.", count=replay.count_sentence(point, neighbours))
    if context.labels[point] != UNASSIGNED:
        text, chain = replay.verdict(point), replay.chain(point)
        if len(chain) <= _LONGEST_OUTLINED_CHAIN:
            for outline in (line for link in chain[:-1] for line in _outlines_of(context, link)):
                sketch.curve(outline, faded(_colour_of(context, point), 0.45), 1)
        sketch.curve(places[chain], theme().ink, 2 if len(chain) <= _LONGEST_BOLD_CHAIN else 1)
        sketch.marks(places[chain[:1]], theme().ink, shapes.STAR, 15, rim=theme().surface)
    draw_explanation(sketch, context, text)


OVERLAYS = (DBSCANOverlay,)
