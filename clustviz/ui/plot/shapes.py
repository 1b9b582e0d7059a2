"""The outlines of marks, one unit across."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath, QPainterPathStroker, QPolygonF, QTransform

CIRCLE, SQUARE, TRIANGLE, DIAMOND, WEDGE, PLUS, PENTAGON = range(7)
SOLIDS = 7
HOLLOW = SOLIDS  # add it to a solid shape
CROSS, RING, STAR, SWATCH, HIDDEN = range(2 * SOLIDS, 2 * SOLIDS + 5)


def _polygon(radii: list[float], corners: int, turn: float = 0.0) -> QPainterPath:
    angles = 2 * np.pi * (np.arange(corners) + turn) / corners
    lengths = np.resize(radii, corners)
    path = QPainterPath()
    path.addPolygon(
        QPolygonF(list(map(QPointF, lengths * np.sin(angles), -lengths * np.cos(angles))))
    )
    path.closeSubpath()
    return path


def _plus(thickness: float) -> QPainterPath:
    across, down = QPainterPath(), QPainterPath()
    across.addRect(QRectF(-0.56, -thickness / 2, 1.12, thickness))
    down.addRect(QRectF(-thickness / 2, -0.56, thickness, 1.12))
    return across.united(down)


def _edge(path: QPainterPath, width: float) -> QPainterPath:
    stroker = QPainterPathStroker()
    stroker.setWidth(width)
    stroker.setCurveThreshold(0.01)
    return stroker.createStroke(path)


@lru_cache(256)
def sized(shape: int, size: float) -> QPainterPath:
    return QTransform.fromScale(size, size).map(outline(shape))


@cache
def outline(shape: int) -> QPainterPath:
    """A path to fill."""
    if shape == CIRCLE:
        circle = QPainterPath()
        circle.addEllipse(QPointF(), 0.5, 0.5)
        return circle
    if HOLLOW <= shape < CROSS:
        return _edge(QTransform.fromScale(0.86, 0.86).map(outline(shape - HOLLOW)), 0.19)
    makers: dict[int, Callable[[], QPainterPath]] = {
        SQUARE: lambda: _polygon([0.62], 4, 0.5),
        TRIANGLE: lambda: _polygon([0.66], 3),
        DIAMOND: lambda: _polygon([0.62], 4),
        WEDGE: lambda: _polygon([0.66], 3, 0.5),
        PLUS: lambda: _plus(0.42),
        PENTAGON: lambda: _polygon([0.56], 5),
        CROSS: lambda: QTransform().rotate(45).map(_plus(0.2)),
        RING: lambda: _edge(outline(CIRCLE), 0.09),
        STAR: lambda: _polygon([0.62, 0.28], 10),
        SWATCH: lambda: QTransform.fromScale(1.35, 0.75).map(outline(SQUARE)),  # only a colour
        HIDDEN: QPainterPath,
    }
    return makers[shape]()
