"""The three far walls of the box around points in 3D, with the numbers and names of the axes."""

from itertools import product

import numpy as np
from PySide6.QtGui import QFontMetricsF, QTransform

from clustviz.core.arrays import Floats
from clustviz.scene.box import Angles, Box
from clustviz.ui.kit.text import shortened, without_remark
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.plot.ticks import in_units, round_ticks, tick_texts

_SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]])
_TICK_ROOM, _SHORTEST_AXIS, _GAP = 48, 24, 6  # pixels
_LEAST_SPACING = 16  # pixels between two numbers
_LONGEST_TITLE = 30


def draw_walls(sketch: Sketch, box: Box, angles: Angles) -> None:
    rotation = angles.rotation
    screen, far = rotation[:, :2], np.where(rotation[:, 2] > 0, -1, 1) * box.half_sides
    for axis in range(3):
        corners = np.tile(far, (4, 1))
        corners[:, _others(axis)] = _SQUARE * box.half_sides[_others(axis)]
        sketch.area(corners @ screen, faded(theme().faint, 0.09 if axis == 1 else 0.045))
        sketch.lines(corners @ screen, np.roll(corners, 1, axis=0) @ screen, theme().line)
    for axis in range(3):
        length = 2 * box.half_sides[axis] * np.hypot(*screen[axis]) * sketch.view.scale[0]
        count = max(length / theme().pixels(_TICK_ROOM), 2.5)
        low, high = box.middle[axis] + box.half_sides[axis] * np.array([-1, 1])
        units = box.ticks.of_columns([axis])
        step, ticks = round_ticks(units, low, high, count)
        offsets = np.array(ticks) - box.middle[axis]
        starts = np.tile(far, (len(ticks), 1))
        starts[:, axis] = offsets
        for other in _others(axis):
            ends = starts * np.where(np.arange(3) == other, -1, 1)
            sketch.lines(starts @ screen, ends @ screen, theme().line)
        if length >= theme().pixels(_SHORTEST_AXIS):  # a shorter one points at the viewer
            texts = tick_texts(in_units(units, ticks), step)
            _label(sketch, box, screen, axis, dict(zip(offsets.tolist(), texts, strict=True)))


def _others(axis: int) -> list[int]:
    return [other for other in range(3) if other != axis]


def _label(sketch: Sketch, box: Box, screen: Floats, axis: int, ticks: dict[float, str]) -> None:
    """Along an edge on the outline of the box, so that no number lies over the points."""
    along = screen[axis] / np.hypot(*screen[axis])
    outward = np.array([along[1], -along[0]])
    outward *= -np.sign(outward[0] if axis == 1 else outward[1] + outward[0] / 1000) or 1
    middles = np.zeros((4, 3))
    middles[:, _others(axis)] = list(product((-1, 1), repeat=2)) * box.half_sides[_others(axis)]
    edge = max(middles @ screen, key=lambda place: float(place @ outward))
    away = outward * [1, -1]  # in pixels, which count downwards
    anchor = tuple(0.5 - np.clip(away * 2, -1, 1) / 2)
    half = box.half_sides[axis] * screen[axis]
    sketch.lines(edge - half, edge + half, theme().muted)
    unit = np.hypot(*screen[axis]) * sketch.view.scale[0]
    would_overlap = (np.diff(list(ticks)) * unit < theme().pixels(_LEAST_SPACING)).any()
    for offset, text in list(ticks.items())[:: 2 if would_overlap else 1]:
        place = edge + offset * screen[axis]
        sketch.text(place, text, theme().muted, anchor=anchor, offset=tuple(away * _GAP), size=11)
    metrics = QFontMetricsF(sketch.font(11))
    size = max(map(metrics.horizontalAdvance, ticks.values()), default=0), metrics.height()
    beyond = away * (2 * _GAP + np.abs(away) @ size)
    title = shortened(str(box.titles[axis]), _LONGEST_TITLE)
    length = 2 * box.half_sides[axis] * unit
    if sketch.text_width(title, 12, bold=True) > length:
        title = without_remark(title)  # or it would run into the next one
    pixel = sketch.view.to_pixels(edge) + beyond
    if axis == 1 and pixel[0] - metrics.height() < sketch.view.box.left():
        # Above the upright axis, because on its left the title would be pushed onto the numbers.
        top, shift = edge + half, (-_GAP, -_GAP)
        sketch.text(top, title, theme().muted, anchor=(0, 1), offset=shift, bold=True)
    else:
        _write_along(sketch, pixel, along, away, title)


def _write_along(sketch: Sketch, pixel: Floats, along: Floats, away: Floats, text: str) -> None:
    """Parallel to the edge, in view and never upside down. A single letter stays upright."""
    painter, metrics = sketch.painter, QFontMetricsF(sketch.font(12, bold=True))
    degrees = (90 - np.degrees(np.arctan2(along[1], along[0]))) % 180 - 90
    degrees = 0 if len(text) == 1 else -90 if abs(degrees) > 89 else degrees
    turned = QTransform().rotate(degrees).mapRect(metrics.boundingRect(text))
    half, edges = np.array(turned.size().toTuple()) / 2, np.array(sketch.view.edges(0))
    middle = pixel + away * metrics.height() / 2
    painter.save()
    painter.translate(*middle.clip(edges[:2] + half, edges[2:] - half))
    painter.rotate(degrees)
    painter.setPen(theme().muted)
    painter.drawText(
        round(-metrics.horizontalAdvance(text) / 2), round(metrics.xHeight() / 2), text
    )
    painter.restore()
