"""Placing names near the things that they name, where they cover nothing."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPen

from clustviz.core.arrays import Flags, Floats
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.sketch import Colour, Sketch

_TURNS = np.radians([0, 180, -90, 90, -45, 45, -135, 135, -22, 22, -158, 158, -68, 68, -112, 112])
_DIRECTIONS = np.column_stack([np.cos(_TURNS), np.sin(_TURNS)])
_EXTRA_GAPS = np.array([0, 12, 26, 44, 66])  # pixels; all but the first need a leader line
_CLEARLY_NEAREST = 1.6  # how much further every other anchor is, for a name without a line
_MOST_AVOIDED = 2000  # points; a sample of a larger cloud shows well enough where it is
_ALONG_LEADER = np.linspace(0.1, 1, 8)[:, None, None]


def keep_clear_of_line(sketch: Sketch, start: Floats, end: Floats) -> None:
    """Names will avoid the line between these two pixels."""
    count = int(np.clip(np.hypot(*(end - start)) / 7, 2, 80))
    sketch.taken += [QRectF(x - 1, y - 1, 2, 2) for x, y in np.linspace(start, end, count).tolist()]


def keep_clear_of_marks(sketch: Sketch, pixels: Floats, size: float) -> None:
    sketch.taken += [QRectF(x - size / 2, y - size / 2, size, size) for x, y in pixels.tolist()]


def draw_labels(
    sketch: Sketch,
    anchors: Floats,
    names: Sequence[str],
    colour: Colour,
    size: float = 12,
    radius: float = 4,
    outward: Floats | None = None,
    bold: bool = False,
) -> int:
    """Write each name near its anchor, a pixel with a mark of this radius on it.

    A name that is not plainly nearest to its own anchor gets a leader line. `outward` is the
    direction that each prefers. Returns how many anchors in view found no room for their name.
    """
    painter, metrics = sketch.painter, QFontMetricsF(sketch.font(size, bold))
    extents = [(metrics.horizontalAdvance(name) + 2, metrics.height() - 2) for name in names]
    taken = [area.getCoords() for area in sketch.taken]
    rows = (np.array(each, float).tobytes() for each in (anchors, extents, taken, _points(sketch)))
    preferred = None if outward is None else np.array(outward, float).tobytes()
    labels, hidden = _placed(*rows, preferred, sketch.view.edges(0), radius, theme().zoom)
    for index, area, leader in labels:
        sketch.taken.append(area)
        if leader:
            painter.setPen(QPen(faded(colour, 0.75), 1))
            painter.drawLine(leader)
        painter.fillRect(area, faded(theme().surface, 0.6))
        painter.setPen(QColor(colour))
        painter.drawText(
            area, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextDontClip, names[index]
        )
    return hidden


def _points(sketch: Sketch) -> Floats:
    """The boxes of the points that have been drawn."""
    every = 1 + sum(len(cloud.places) for cloud in sketch.clouds) // _MOST_AVOIDED
    boxes = [np.empty((0, 4))]
    for cloud in sketch.clouds:
        pixels = sketch.view.to_pixels(cloud.places[::every])
        radius = theme().pixels(cloud.size) / 2
        boxes.append(np.hstack([pixels - radius, pixels + radius]))
    return np.vstack(boxes)


@lru_cache(8)  # the arrays come as bytes, so that repainting the same picture needs no search
def _placed(
    packed_anchors: bytes,
    packed_extents: bytes,
    packed_taken: bytes,
    packed_points: bytes,
    packed_outward: bytes | None,
    edges: tuple[float, ...],
    radius: float,
    zoom: float,
) -> tuple[list[tuple[int, QRectF, QLineF | None]], int]:
    """For each name that finds room, its index, box and leader line; and how many find none."""
    anchors, extents = (np.frombuffer(p).reshape(-1, 2) for p in (packed_anchors, packed_extents))
    words, points = (np.frombuffer(p).reshape(-1, 4) for p in (packed_taken, packed_points))
    view = np.array(edges)
    marks, labels = np.hstack([anchors - radius, anchors + radius]), []
    in_view = np.flatnonzero(_are_inside(np.hstack([anchors, anchors]), view)).tolist()
    for index in in_view:
        anchor, others = anchors[index], np.delete(anchors, index, axis=0)
        outward = np.frombuffer(packed_outward).reshape(-1, 2)[index] if packed_outward else None
        boxes = _candidates(anchor, extents[index], radius + 2 + _EXTRA_GAPS * zoom, outward)
        boxes = boxes[_are_inside(boxes, view) & ~_overlap(boxes, np.vstack([words, marks]))]
        if not len(boxes):
            continue
        boxes = _clear_of(points, boxes)
        gaps = _distances(boxes, anchor[None])[:, 0]
        nearest_other = _distances(boxes, others).min(axis=1, initial=np.inf)
        plain = (gaps < radius + 8) & (nearest_other > _CLEARLY_NEAREST * gaps)
        best, leader = int(plain.argmax()), None
        if not plain.any():
            ends = anchor.clip(boxes[:, :2], boxes[:, 2:])
            obstacles = np.vstack([words, marks])
            obstacles = obstacles[_distances(obstacles, anchor[None])[:, 0] > 0]  # not its own mark
            best = int(_leader_costs(anchor, ends, obstacles, nearest_other < radius + 6).argmin())
            start = anchor + (ends[best] - anchor) * radius / gaps[best]
            leader, dots = QLineF(*start, *ends[best]), np.linspace(start, ends[best], 6)
            words = np.vstack([words, np.hstack([dots, dots])])
        words = np.vstack([words, boxes[best]])
        labels.append((index, QRectF(*boxes[best, :2], *extents[index]), leader))
    return labels, len(in_view) - len(labels)


def _candidates(anchor: Floats, extent: Floats, gaps: Floats, outward: Floats | None) -> Floats:
    """Boxes in rings around the anchor, the nearest first: left, top, right and bottom."""
    directions = _DIRECTIONS
    if outward is not None:
        directions = directions[np.argsort(-directions @ outward, kind="stable")]
    to_middle = directions / np.abs(directions).max(axis=1, keepdims=True) * extent / 2
    middles = (anchor + gaps[:, None, None] * directions + to_middle).reshape(-1, 2)
    return np.hstack([middles - extent / 2, middles + extent / 2])


def _clear_of(points: Floats, boxes: Floats) -> Floats:
    """The boxes that cover no point; or all of them, if each covers some."""
    around = np.append(boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0))
    is_clear = ~_overlap(boxes, points[_overlap(points, around[None])])
    return boxes[is_clear] if is_clear.any() else boxes


def _leader_costs(anchor: Floats, ends: Floats, obstacles: Floats, near_another: Flags) -> Floats:
    """A leader should be long enough to see, cross nothing, and end away from other anchors."""
    dots = (anchor + _ALONG_LEADER * (ends - anchor)).reshape(-1, 2)
    crossings = _overlap(np.hstack([dots, dots]), obstacles).reshape(len(_ALONG_LEADER), -1)
    lengths = np.hypot(*(ends - anchor).T)
    return np.asarray(
        lengths + 30 * crossings.sum(axis=0) + 40 * near_another + 100 * (lengths < 15)
    )


def _are_inside(boxes: Floats, outer: Floats) -> Flags:
    return np.asarray(((boxes[:, :2] >= outer[:2]) & (boxes[:, 2:] <= outer[2:])).all(axis=1))


def _overlap(boxes: Floats, others: Floats) -> Flags:
    """For each box, whether it meets any of the others."""
    left, top, right, bottom = boxes.T[:, :, None]
    across = (left < others[:, 2]) & (right > others[:, 0])
    return np.asarray((across & (top < others[:, 3]) & (bottom > others[:, 1])).any(axis=1))


def _distances(boxes: Floats, pixels: Floats) -> Floats:
    """From each box to each pixel."""
    left, top, right, bottom = boxes.T[:, :, None]
    x, y = pixels.T
    return np.asarray(np.hypot(x - x.clip(left, right), y - y.clip(top, bottom)))
