"""DBSCAN on the canvas: the ball being counted, the frontier, and the chain to a point."""

import numpy as np
from PySide6.QtGui import QColor

from clustviz.algorithms.dbscan.story import Expansion, Replay
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import NOISE, UNASSIGNED, cluster_name
from clustviz.data.preparation import sample_of
from clustviz.ui.canvas.captions import draw_verdict
from clustviz.ui.canvas.overlay import Entry, Overlay, Shot
from clustviz.ui.overlays.balls import ball_around, draw_ball, label_ball
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Cloud, Colour, Sketch
from clustviz.ui.theme import faded, theme
from clustviz.ui.workspace import Switch

POINTER_BALL = Switch("pointer ball", msg("ε-ball at the pointer"), default=True, planar=True)
COUNTED = Switch("counted ball", msg("ε-ball being counted"), default=True)
LINKS = Switch("links", msg("Who reached whom"))

_MOST_SPOKES = 150
_MOST_RINGED = 2000
_MOST_LINKS = 5000
_MOST_CHAIN_BALLS = 25
_LONGEST_BOLD_CHAIN = 300


class DBSCANOverlay(Overlay):
    detail = Expansion
    switches = (POINTER_BALL, COUNTED, LINKS)

    def restyle(self, shot: Shot, points: Cloud) -> None:
        points.shapes = points.shapes + shot.detail.border * np.uint8(shapes.HOLLOW)
        frontier = shot.detail.frontier
        if _ringed(shot):  # pale, since it is not yet known whether they are core
            points.colours[frontier] = points.colours[frontier] & 0x73FFFFFF
        else:
            points.colours[frontier] = QColor(theme().ink).rgba()

    def under(self, sketch: Sketch, shot: Shot) -> None:
        detail: Expansion = shot.detail
        if shot.shows(LINKS):
            sweep, places = detail.replay.sweep, shot.projection.positions
            turns = slice(max(0, detail.joined - _MOST_LINKS), detail.joined)
            sources = sweep.queue[sweep.reached_by[turns]]
            sketch.lines(places[sources], places[sweep.queue[turns]], faded(theme().muted, 0.7))
        if detail.point is not None and detail.neighbours is not None and shot.shows(COUNTED):
            _draw_neighbourhood(sketch, shot, detail.point, detail.neighbours)

    def over(self, sketch: Sketch, shot: Shot) -> None:
        detail: Expansion = shot.detail
        places, picked = shot.projection.positions, shot.picked
        if _ringed(shot):
            ink = faded(theme().ink, 0.75)
            sketch.marks(places[detail.frontier], ink, shapes.RING, shot.point_size + 6)
        if picked is not None:
            _explain(sketch, shot, picked)
        if detail.point is not None and detail.neighbours is not None and shot.shows(COUNTED):
            _label_point(sketch, shot, detail.point, len(detail.neighbours))
        if shot.pointer and shot.shows(POINTER_BALL) and not len(shot.workspace.highlight.rows):
            _draw_pointer_ball(sketch, shot, shot.pointer.place)

    def legend(self, shot: Shot) -> list[Entry]:
        detail: Expansion = shot.detail
        ink, rest = theme().ink, len(shot.labels) - detail.joined
        core = int(np.count_nonzero(detail.core))
        roles = [
            Entry(msg("Core"), core, ink, shapes.CIRCLE),
            Entry(msg("Border"), detail.visited - core, ink, shapes.HOLLOW),
        ]
        if detail.finished:
            roles.append(Entry(cluster_name(NOISE), rest, theme().muted, shapes.CROSS))
        else:
            roles.append(Entry(msg("Frontier"), len(detail.frontier), ink, shapes.RING))
            roles.append(Entry(cluster_name(UNASSIGNED), rest, theme().faint, shapes.CIRCLE))
        named = {role.name for role in roles}
        return roles + [entry for entry in super().legend(shot) if entry.name not in named]


def _ringed(shot: Shot) -> bool:
    """Among many points, rings would blot out the frontier, so it is inked instead."""
    return len(shot.labels) <= _MOST_RINGED


def _tally(replay: Replay, count: int) -> Message:
    if count >= replay.min_samples:
        return msg("{count} ≥ {least}: core", count=count, least=replay.min_samples)
    return msg("{count} < {least}: not core", count=count, least=replay.min_samples)


def _ball_of(shot: Shot, point: int) -> list[Floats]:
    replay: Replay = shot.detail.replay
    return ball_around(shot, replay.space.prepared.points[point], replay.eps)


def _colour_of(shot: Shot, point: int) -> Colour:
    label = shot.labels[point]
    return shot.palette.colour(label) if label >= 0 else theme().muted


def _draw_neighbourhood(sketch: Sketch, shot: Shot, point: int, neighbours: Ints) -> None:
    """The spokes show who is counted, even where no ball can be drawn."""
    places, colour = shot.projection.positions, _colour_of(shot, point)
    draw_ball(sketch, _ball_of(shot, point), colour)
    shown = neighbours[sample_of(len(neighbours), _MOST_SPOKES)]
    sketch.lines(places[point], places[shown], faded(colour, 0.7))


def _label_point(sketch: Sketch, shot: Shot, point: int, count: int) -> None:
    place = shot.projection.positions[point]
    shape = shot.palette.shape(shot.labels[point]) + shapes.HOLLOW * shot.detail.border[point]
    size = max(shot.point_size + 4, 10)
    sketch.marks(place, _colour_of(shot, point), shape, size, rim=theme().surface)
    label_ball(sketch, place, _ball_of(shot, point), _tally(shot.detail.replay, count))


def _draw_pointer_ball(sketch: Sketch, shot: Shot, place: Floats) -> None:
    replay: Replay = shot.detail.replay
    centre = shot.projection.from_plane(place)
    if ball := ball_around(shot, centre, replay.eps):
        place = shot.projection.to_plane(centre)
        draw_ball(sketch, ball, theme().accent, dashed=True)
        label_ball(sketch, place, ball, msg("{count} within ε", count=replay.count_near(centre)))


def _explain(sketch: Sketch, shot: Shot, point: int) -> None:
    """What the run has not found out yet is not given away."""
    detail: Expansion = shot.detail
    replay, places = detail.replay, shot.projection.positions
    neighbours = replay.neighbours(point)
    _draw_neighbourhood(sketch, shot, point, neighbours)
    text = msg(
        "Point {name} is in no cluster yet. Its ball holds {count}, and minPts is {least}.",
        name=replay.space.prepared.point_name(point),
        count=len(neighbours),
        least=replay.min_samples,
    )
    if shot.labels[point] != UNASSIGNED:
        text, chain = replay.verdict(point), replay.chain(point)
        if len(chain) <= _MOST_CHAIN_BALLS:
            for outline in (line for link in chain[:-1] for line in _ball_of(shot, link)):
                sketch.curve(outline, faded(_colour_of(shot, point), 0.45), 1)
        sketch.curve(places[chain], theme().ink, 2 if len(chain) <= _LONGEST_BOLD_CHAIN else 1)
        sketch.marks(places[chain[:1]], theme().ink, shapes.STAR, 15, rim=theme().surface)
    draw_verdict(sketch, shot, text)


OVERLAYS = (DBSCANOverlay,)
