"""Drawing in a plot's own coordinates, with sizes in pixels. The same calls paint and export."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from pyqtgraph.Qt.internals import PrimitiveArray
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QFont, QFontMetricsF, QImage, QPainter, QPen

from clustviz.core.arrays import Floats
from clustviz.data.preparation import sample_of
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import rasteriser, shapes
from clustviz.ui.plot.pdf_bitmaps import PdfBitmaps
from clustviz.ui.plot.svg_marks import Marks, SvgMarks
from clustviz.ui.plot.viewport import Viewport

Colour = str | QColor

MOST_PDF_MARKS = 5000

_FEW_MARKS = 1000  # drawn one by one, as paths
_FEW_PLAIN_MARKS = 120
_PDF_RESOLUTION = 4  # dots to a pixel, for marks that are too many to be paths


@dataclass(frozen=True)
class Medium:
    exporting: bool = False
    svg_marks: SvgMarks | None = None  # only for an SVG
    pdf_bitmaps: PdfBitmaps | None = None  # only for a PDF


@dataclass(eq=False)
class Cloud:
    """Many marks. It keeps its picture, so that drawing it again in the same view is free."""

    places: Floats
    colours: np.ndarray  # packed ARGB, one for each place
    shapes: np.ndarray
    size: float
    rim: Colour | None = None  # around each mark, while they are few
    _picture: tuple[Any, QImage] | None = field(default=None, init=False)


class Sketch:
    def __init__(self, painter: QPainter, view: Viewport, medium: Medium) -> None:
        self.painter, self.view = painter, view
        self.exporting = medium.exporting
        self._svg, self._pdf = medium.svg_marks, medium.pdf_bitmaps
        self.incomplete = False  # marks were left out, as their kernel is not compiled yet
        self.taken: list[QRectF] = []  # pixels with words on them, which names keep clear of
        self.clouds: list[Cloud] = []  # those drawn so far, which names avoid where they can
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def lines(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        colour: Colour,
        width: float = 1,
        dashed: bool = False,
    ) -> None:
        """Separate segments. Thousands are quick only at a width of 1."""
        pairs = np.broadcast_arrays(self.view.to_pixels(starts), self.view.to_pixels(ends))
        coordinates = np.concatenate(pairs, axis=-1).reshape(-1, 4)
        if len(coordinates):
            segments = PrimitiveArray(QLineF, 4)
            segments.resize(len(coordinates))
            segments.ndarray()[:] = coordinates
            self.painter.setPen(_pen(colour, width, dashed))
            self.painter.drawLines(*segments.drawargs())

    def curve(
        self,
        places: ArrayLike,
        colour: Colour | None,
        width: float = 1.5,
        dashed: bool = False,
        fill: Colour | None = None,
    ) -> None:
        """A line through the places; with `fill`, a closed shape."""
        pixels = self.view.to_pixels(np.reshape(places, (-1, 2)))
        if len(pixels) < 2:
            return
        polygon = create_qpolygonf(len(pixels))
        ndarray_from_qpolygonf(polygon)[:] = pixels
        self.painter.setPen(_pen(colour, width, dashed))
        if fill is None:
            self.painter.drawPolyline(polygon)
        else:
            self.painter.setBrush(QColor(fill))
            self.painter.drawPolygon(polygon)

    def area(self, places: ArrayLike, fill: Colour) -> None:
        """A large polygon with no outline. Its edge is not smoothed, which is far quicker."""
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        self.curve(places, None, fill=fill)
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def rectangle(
        self, one: ArrayLike, other: ArrayLike, fill: Colour, edge: Colour | None = None
    ) -> None:
        """Between two opposite corners."""
        self.painter.setPen(_pen(edge, 1))
        self.painter.setBrush(QColor(fill))
        self.painter.drawRect(self._between(one, other))

    def horizontal(
        self, y: float, colour: Colour, width: float = 1.5, dashed: bool = False
    ) -> None:
        """A line across the whole view."""
        self.lines([self.view.low[0], y], [self.view.high[0], y], colour, width, dashed)

    def vertical(self, x: float, colour: Colour, width: float = 1.5, dashed: bool = False) -> None:
        self.lines([x, self.view.low[1]], [x, self.view.high[1]], colour, width, dashed)

    def image(
        self, colours: np.ndarray, one: ArrayLike, other: ArrayLike, smooth: bool = False
    ) -> None:
        """Rows of packed ARGB, the first at the top, between two opposite corners."""
        pixels = np.ascontiguousarray(colours, np.uint32)
        picture = QImage(pixels.data, pixels.shape[1], len(pixels), QImage.Format.Format_ARGB32)
        area = self._between(one, other)
        if (self._svg or self._pdf) and not smooth:  # or a viewer would blur the cells
            shown = area.size().boundedTo(self.view.box.size()).toSize() * 2
            picture = picture.scaled(shown.expandedTo(picture.size()))
        self.painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self._use_opaque_brush()
        self.painter.drawImage(area, picture)

    def text(
        self,
        place: ArrayLike,
        text: Text,
        colour: Colour | None = None,
        *,
        anchor: tuple[float, float] = (0.5, 0.5),
        offset: tuple[float, float] = (0, 0),
        size: float = 12,
        bold: bool = False,
        boxed: bool = False,
    ) -> QRectF:
        """Plain text. `anchor` is the spot on it, from its top left, that sits at `place`.

        Boxed text wraps and stays inside the view. Returns the pixels that it covers.
        """
        box, painter, words = self.view.box, self.painter, str(text)
        flags = Qt.TextFlag.TextWordWrap if boxed else Qt.TextFlag.TextDontClip
        room = QRectF(0, 0, min(box.width() - 24, theme().pixels(520)), 1e4)
        area = QFontMetricsF(self.font(size, bold)).boundingRect(room, flags, words)
        x, y = self.view.to_pixels(place) + offset - np.multiply(anchor, area.size().toTuple())
        if boxed:
            x = max(box.left() + 9, min(x, box.right() - area.width() - 9))
            y = max(box.top() + 6, min(y, box.bottom() - area.height() - 6))
        area.moveTo(x, y)
        if boxed:
            self.plate(area.adjusted(-7, -4, 7, 4))
        painter.setPen(QColor(colour or theme().ink))
        painter.drawText(area.adjusted(0, 0, 1, 1), flags, words)
        return area

    def notice(self, text: Text) -> None:
        """In the middle of the view, to say why there is nothing to draw."""
        self.text(self.view.middle, text, theme().muted, boxed=True)

    def text_width(self, text: Text, size: float = 12, bold: bool = False) -> float:
        return QFontMetricsF(self.font(size, bold)).horizontalAdvance(str(text))

    def plate(self, area: QRectF) -> None:
        """A backing, in pixels, that keeps text legible over points."""
        self.painter.setPen(_pen(theme().line, 1))
        self.painter.setBrush(faded(theme().surface, 0.93))
        self.painter.drawRoundedRect(area, 5, 5)
        self.taken.append(area)

    def font(self, size: float = 12, bold: bool = False) -> QFont:
        """Sets the painter's font, and returns it."""
        font = self.painter.font()
        font.setPixelSize(theme().pixels(size))
        font.setBold(bold)
        self.painter.setFont(font)
        return font

    def marks(
        self,
        places: ArrayLike,
        colour: Colour | np.ndarray,
        shape: int | np.ndarray = shapes.CIRCLE,
        size: float = 8,
        rim: Colour | None = None,
    ) -> None:
        """One colour and shape for all, or an array of packed colours and one of shapes."""
        spots = np.reshape(places, (-1, 2))
        packed = colour if isinstance(colour, np.ndarray) else QColor(colour).rgba()
        count = len(spots)
        cloud = Cloud(spots, np.full(count, packed, np.uint32), np.full(count, shape), size, rim)
        if self._is_drawn_in_bulk(cloud):
            self.cloud(cloud)
        else:
            self._draw_as_paths(self.painter, cloud)

    def cloud(self, cloud: Cloud) -> None:
        count, view, painter = len(cloud.places), self.view, self.painter
        self.clouds.append(cloud)
        if (self._svg or self._pdf) and not self._is_drawn_in_bulk(cloud):
            self._draw_as_paths(painter, cloud)
        elif self._svg and count <= self._svg.most_marks:
            self._svg.add(painter, self._in_view(cloud), cloud.size * theme().zoom)
        elif self._pdf:
            self._use_opaque_brush()
            self._pdf.add(painter, view.box, self._stamping(cloud, _PDF_RESOLUTION))
        elif count > _FEW_MARKS and not (rasteriser.is_compiled() or self.exporting):
            self.incomplete = True
            self._draw_as_paths(painter, cloud, sample_of(count, _FEW_MARKS))
        else:
            ratio = painter.deviceTransform().m11()
            key = (*view.low, *view.high, view.box, ratio)
            if cloud._picture is None or cloud._picture[0] != key:
                cloud._picture = key, self._as_image(cloud, ratio)
            painter.drawImage(view.box.topLeft(), cloud._picture[1])

    def _use_opaque_brush(self) -> None:
        """In a PDF, Qt would give the next bitmap the opacity of the last brush."""
        self.painter.setBrush(Qt.GlobalColor.black)

    def _is_drawn_in_bulk(self, cloud: Cloud) -> bool:
        """Marks drawn all at once, as a bitmap or in an SVG, have no rims but are much quicker."""
        if self._pdf:
            return len(cloud.places) > MOST_PDF_MARKS
        quick = bool(self._svg) if self.exporting else rasteriser.is_compiled()
        plain = quick and cloud.rim is None
        return len(cloud.places) > (_FEW_PLAIN_MARKS if plain else _FEW_MARKS)

    def _as_image(self, cloud: Cloud, ratio: float) -> QImage:
        if self._is_drawn_in_bulk(cloud):
            image = self._stamping(cloud, ratio)()
        else:
            image = QImage(*self._dots(ratio), rasteriser.FORMAT)
            image.fill(0)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(ratio, ratio)
                painter.translate(-self.view.box.topLeft())
                self._draw_as_paths(painter, cloud)
        image.setDevicePixelRatio(ratio)
        return image

    def _stamping(self, cloud: Cloud, ratio: float) -> Callable[[], QImage]:
        """The work of making the cloud's bitmap, which any thread can do."""
        return partial(
            rasteriser.stamp,
            np.require(cloud.places, float, ["C", "W"]),
            np.require(cloud.colours, np.uint32, ["C", "W"]),
            np.require(cloud.shapes, np.uint8, ["C", "W"]),
            cloud.size * theme().zoom * ratio,
            np.concatenate([self.view.corner, self.view.scale * ratio]),
            *self._dots(ratio),
        )

    def _dots(self, ratio: float) -> tuple[int, int]:
        """The size of a bitmap of the view, with so many dots to a pixel."""
        box = self.view.box
        return max(1, round(box.width() * ratio)), max(1, round(box.height() * ratio))

    def _in_view(self, cloud: Cloud, chosen: Any = slice(None)) -> Marks:
        pixels = self.view.to_pixels(cloud.places[chosen])
        left, top, right, bottom = self.view.edges(cloud.size * theme().zoom)
        visible = ((pixels >= (left, top)) & (pixels <= (right, bottom))).all(axis=1)
        return Marks(pixels[visible], cloud.colours[chosen][visible], cloud.shapes[chosen][visible])

    def _draw_as_paths(self, painter: QPainter, cloud: Cloud, chosen: Any = slice(None)) -> None:
        marks, size = self._in_view(cloud, chosen), cloud.size * theme().zoom
        brushes = {
            colour: QBrush(QColor.fromRgba(colour)) for colour in set(marks.colours.tolist())
        }
        paths = {shape: shapes.sized(shape, size) for shape in set(marks.shapes.tolist())}
        rim = _pen(cloud.rim, 1 + size / 20)
        for (x, y), colour, shape in marks.each():
            path = paths[shape].translated(x, y)
            if cloud.rim is not None:
                painter.strokePath(path, rim)
            painter.fillPath(path, brushes[colour])

    def _between(self, one: ArrayLike, other: ArrayLike) -> QRectF:
        corners = (QPointF(*self.view.to_pixels(place)) for place in (one, other))
        return QRectF(*corners).normalized()


def _pen(colour: Colour | None, width: float, dashed: bool = False) -> QPen:
    if colour is None:
        return QPen(Qt.PenStyle.NoPen)
    # Qt has a much faster path for lines of exactly one pixel.
    return _shared_pen(QColor(colour).rgba(), width if width == 1 else width * theme().zoom, dashed)


@lru_cache(512)
def _shared_pen(rgba: int, width: float, dashed: bool) -> QPen:
    style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
    return QPen(
        QColor.fromRgba(rgba), width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin
    )
