"""Nested rectangles that can paint themselves: what a document is laid out into."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter


@dataclass(frozen=True, eq=False)
class Box:
    width: float
    height: float
    baseline: float = 0  # below the top
    draw: Callable[[QPainter], object] | None = None
    children: Sequence[tuple[float, float, "Box"]] = field(default_factory=tuple)
    scale: float = 1  # of the children
    points: tuple[int, ...] = ()

    def paint(self, painter: QPainter, x: float, y: float) -> None:
        painter.save()
        painter.translate(x, y)
        if self.draw:
            self.draw(painter)
        painter.scale(self.scale, self.scale)
        for left, top, child in self.children:
            child.paint(painter, left, top)
        painter.restore()

    def under(self, place: QPointF) -> Iterator[tuple["Box", QRectF]]:
        """The boxes at this place, innermost first, each with its area in this box."""
        area, scale = QRectF(0, 0, self.width, self.height), self.scale
        if area.contains(place):
            for left, top, child in self.children:
                for box, inner in child.under(place / scale - QPointF(left, top)):
                    corner = (inner.topLeft() + QPointF(left, top)) * scale
                    yield box, QRectF(corner, inner.size() * scale)
            yield self, area

    def fitted(self, width: float) -> "Box":
        """Made smaller, if it is wider than this."""
        if self.width <= width:
            return self
        scale = width / self.width
        return Box(width, self.height * scale, self.baseline * scale, None, [(0, 0, self)], scale)


def stacked(boxes: Sequence[Box]) -> Box:
    children, top = [], 0.0
    for box in boxes:
        children.append((0.0, top, box))
        top += box.height
    width = max((box.width for box in boxes), default=0)
    return Box(width, top, boxes[0].baseline if boxes else 0, children=children)


def filled(width: float, height: float, colour: str) -> Box:
    area = QRectF(0, 0, width, height)
    return Box(width, height, draw=lambda painter: painter.fillRect(area, QColor(colour)))
