"""A figure's SVG as a box. Qt writes clips into SVG but cannot read them, so we apply them."""

import re
import xml.etree.ElementTree as ET
from itertools import groupby

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPolygonF
from PySide6.QtSvg import QSvgRenderer

from clustviz.ui.documents.boxes import Box

_SVG = "{http://www.w3.org/2000/svg}"
_CORNER = re.compile(r"([-\d.e]+),([-\d.e]+)")

ET.register_namespace("", _SVG[1:-1])  # Qt knows these by their usual prefixes only
ET.register_namespace("xlink", "http://www.w3.org/1999/xlink")


def picture(svg: bytes, width: float, height: float) -> Box:
    """As large as fits in this size."""
    root = ET.fromstring(svg)
    area = QRectF(*map(float, root.attrib["viewBox"].split()))
    layers = _layers(root)

    def draw(painter: QPainter) -> None:
        painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
        for outline, layer in layers:
            painter.save()
            if outline:
                painter.setClipPath(_polygons(outline), Qt.ClipOperation.IntersectClip)
            QSvgRenderer(layer).render(painter, area)
            painter.restore()

    scale = min(width / area.width(), height / area.height())
    whole = -area.left(), -area.top(), Box(area.width(), area.height(), draw=draw)
    return Box(area.width() * scale, area.height() * scale, children=[whole], scale=scale)


def _layers(root: ET.Element) -> list[tuple[str | None, bytes]]:
    """Each run of groups with the same clip: that clip's outline, and an SVG of the groups."""
    clips = {f"url(#{clip.get('id')})": clip[0].get("d") for clip in root.iter(f"{_SVG}clipPath")}
    for group in root.iter(f"{_SVG}g"):
        if group.get("fill") == group.get("stroke") == "none":  # a PDF would outline these in black
            group[:] = [part for part in group if part.tag != f"{_SVG}path"]
    body = root.find(f"{_SVG}g")
    if body is None or not clips:
        return [(None, ET.tostring(root))]
    layers = []
    for clip, groups in groupby(list(body), lambda group: group.get("clip-path", "")):
        body[:] = groups
        layers.append((clips.get(clip), ET.tostring(root)))
    return layers


def _polygons(outline: str) -> QPainterPath:
    path = QPainterPath()
    for polygon in outline.split("M")[1:]:
        path.addPolygon(
            QPolygonF([QPointF(float(x), float(y)) for x, y in _CORNER.findall(polygon)])
        )
    return path
