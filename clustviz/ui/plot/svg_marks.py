"""Many marks in an SVG. Qt would spell out each one's outline, slowly and on the GUI thread."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath

from clustviz.core.arrays import Floats
from clustviz.ui.plot import shapes

# A square far outside any picture. No text can pass for it, as Qt escapes every "<".
_FAR = -987654
_PLACEHOLDER = re.compile(rf'<path [^<>]*d="M{_FAR},(\d+) [^<>]*/>'.encode())
_COMMANDS = {
    QPainterPath.ElementType.MoveToElement: "M",
    QPainterPath.ElementType.LineToElement: "L",
    QPainterPath.ElementType.CurveToElement: "C",
    QPainterPath.ElementType.CurveToDataElement: "",
}


class Marks(NamedTuple):
    pixels: Floats
    colours: np.ndarray  # packed ARGB
    shapes: np.ndarray

    def each(self) -> Iterator[tuple[list[float], int, int]]:
        return zip(self.pixels.tolist(), self.colours.tolist(), self.shapes.tolist(), strict=True)


class SvgMarks:
    """Painting leaves a placeholder for each group of marks. Any thread can then `fill_in`."""

    def __init__(self, most_marks: int) -> None:
        self.most_marks = most_marks  # a larger group is drawn as a bitmap
        self._groups: list[tuple[Marks, dict[int, str]]] = []  # with each shape's outline

    def add(self, painter: QPainter, marks: Marks, size: float) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.black)
        painter.drawRect(QRectF(_FAR, len(self._groups), 1, 1))
        used = set(marks.shapes.tolist())
        self._groups.append((marks, {s: _attributes(shapes.sized(s, size)) for s in used}))

    def fill_in(self, drawing: bytes) -> bytes:
        return _PLACEHOLDER.sub(lambda found: self._elements(int(found[1])).encode(), drawing)

    def _elements(self, number: int) -> str:
        marks, outlines = self._groups[number]
        name = f"mark{number}-"
        paths = (f'<path id="{name}{shape}" {outline}/>' for shape, outline in outlines.items())
        uses = (
            f'<use xlink:href="#{name}{shape}" x="{x:.2f}" y="{y:.2f}" {_fill(colour)}/>'
            for (x, y), colour, shape in marks.each()
        )
        return "\n".join(["<defs>", *paths, "</defs>", *uses])


def _attributes(path: QPainterPath) -> str:
    corners = map(path.elementAt, range(path.elementCount()))
    data = " ".join(f"{_COMMANDS[c.type]}{c.x:.3f},{c.y:.3f}" for c in corners)
    rule = "evenodd" if path.fillRule() is Qt.FillRule.OddEvenFill else "nonzero"
    return f'fill-rule="{rule}" d="{data}"'


def _fill(colour: int) -> str:
    solid, opacity = f'fill="#{colour & 0xFFFFFF:06x}"', (colour >> 24) / 255
    return solid if opacity == 1 else f'{solid} fill-opacity="{opacity:.3f}"'
