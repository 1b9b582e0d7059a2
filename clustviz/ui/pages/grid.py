"""A matrix as coloured cells, with its numbers and names wherever they fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPen

from clustviz.core.arrays import Floats
from clustviz.core.messages import number
from clustviz.core.number_style import NumberStyle
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import DARK, LIGHT, theme
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Colour, Sketch

_SIZES = (14, 13, 12, 11, 10, 9, 8)  # of numbers: the first that fits is used
_NAME_SIZE, _GAP = 11, 5
_NAMES_SHARE = 0.28  # the most of the width, or the height, that names may take
_SMALLEST_NAMED, _LARGEST_CELL = 11, 64


@dataclass(frozen=True)
class Grid:
    """Where a matrix was drawn, in pixels. Keep it, to answer the pointer and mark cells."""

    box: QRectF
    rows: int
    columns: int

    def cell(self, row: int, column: int) -> QRectF:
        width, height = self.box.width() / self.columns, self.box.height() / self.rows
        return QRectF(self.box.x() + column * width, self.box.y() + row * height, width, height)

    def cell_at(self, pointer: Pointer) -> tuple[int, int] | None:
        x, y = (pointer.pixel - self.box.topLeft().toTuple()) / self.box.size().toTuple()
        return (int(y * self.rows), int(x * self.columns)) if 0 <= x < 1 and 0 <= y < 1 else None

    def outline(
        self, sketch: Sketch, first: tuple[int, int], last: tuple[int, int], colour: Colour
    ) -> None:
        """Around the block between these two cells, each a row and a column."""
        sketch.painter.setPen(QPen(QColor(colour), 1.5 * theme().zoom))
        sketch.painter.setBrush(Qt.BrushStyle.NoBrush)
        sketch.painter.drawRect(self.cell(*first).united(self.cell(*last)))


def brief(value: float) -> str:
    """Short enough for a cell. NaN leaves it blank."""
    if np.isnan(value):
        return ""
    if not 0.01 <= abs(value) < 1000:
        return number(value, 3)
    return rounded(value, 2 if abs(value) < 10 else 1 if abs(value) < 100 else 0)


def rounded(value: float, decimals: int) -> str:
    """As by hand, with halves away from zero: 0.625 is 0.63."""
    return NumberStyle(decimals).decimal(value).digits or number(value, max(decimals, 1))


def draw_grid(
    sketch: Sketch,
    values: Floats,
    colours: np.ndarray,
    row_names: Sequence[Text] = (),
    column_names: Sequence[Text] = (),
    *,
    spell: Callable[[float], str] = brief,
    square: bool = False,
    area: QRectF | None = None,
) -> Grid:
    """Fill `area`, in pixels, or else the whole view: hide the plot's axes.

    `colours` is packed ARGB in the shape of `values`, as from `blend`. Row 0 is at the top.
    """
    rows, columns = values.shape
    room = (area or sketch.view.box).adjusted(2, 2, -2, -2)
    metrics, gap = QFontMetricsF(sketch.font(_NAME_SIZE)), theme().pixels(_GAP)
    least = theme().pixels(_SMALLEST_NAMED)
    side = _elided(row_names, metrics, room.width()) if room.height() > rows * least else []
    top = _elided(column_names, metrics, room.height()) if room.width() > columns * least else []
    left = _widest(side, metrics) + gap if side else 0
    upright = _widest(top, metrics) + gap > (room.width() - left) / columns * (1 - square * 0.15)
    above = (_widest(top, metrics) if upright else metrics.height()) + gap if top else 0

    free = room.marginsRemoved(QMarginsF(left, above, 0, 0))
    cell = np.array([free.width() / columns, free.height() / rows])
    cell = np.minimum(cell, theme().pixels(_LARGEST_CELL) * np.array([1.5, 1])).clip(min=1e-3)
    width, height = (np.full(2, cell.min()) if square else cell) * (columns, rows)
    grid = Grid(QRectF(free.center().x() - width / 2, free.top(), width, height), rows, columns)

    corners = sketch.view.to_places(
        [grid.box.topLeft().toTuple(), grid.box.bottomRight().toTuple()]
    )
    sketch.image(colours, corners[0], corners[1], smooth=bool(cell.min() < 1))
    if cell.min() >= least * 0.85:
        _draw_names(sketch, grid, side, top, upright)
    if cell.min() >= least:
        _draw_numbers(sketch, grid, values, colours, spell)
    return grid


def _elided(names: Sequence[Text], metrics: QFontMetricsF, room: float) -> list[str]:
    longest, mode = _NAMES_SHARE * room, Qt.TextElideMode.ElideRight
    return [metrics.elidedText(" ".join(str(name).split()), mode, longest) for name in names]


def _widest(texts: Sequence[str], metrics: QFontMetricsF) -> float:
    return max(map(metrics.horizontalAdvance, texts), default=0)


def _draw_names(sketch: Sketch, grid: Grid, side: list[str], top: list[str], upright: bool) -> None:
    painter, gap = sketch.painter, theme().pixels(_GAP)
    metrics = QFontMetricsF(painter.font())
    drop = metrics.capHeight() / 2
    painter.setPen(QColor(theme().muted))
    for row, name in enumerate(side):
        x = grid.box.left() - gap - metrics.horizontalAdvance(name)
        painter.drawText(QPointF(x, grid.cell(row, 0).center().y() + drop), name)
    for column, name in enumerate(top):
        painter.save()
        painter.translate(grid.cell(0, column).center().x(), grid.box.top() - gap)
        if upright:
            painter.rotate(-90)
        centred = QPointF(-metrics.horizontalAdvance(name) / 2, 0)
        painter.drawText(QPointF(0, drop) if upright else centred, name)
        painter.restore()


def _draw_numbers(
    sketch: Sketch, grid: Grid, values: Floats, colours: np.ndarray, spell: Callable[[float], str]
) -> None:
    texts, cell = [spell(value) for value in values.ravel().tolist()], grid.cell(0, 0)
    longest = max(texts, key=len)
    for size in _SIZES:
        metrics = QFontMetricsF(sketch.font(size))
        gap = 1 + size - _SIZES[-1]  # smaller type is better than numbers that run together
        if (
            metrics.horizontalAdvance(longest) + gap <= cell.width()
            and metrics.height() <= cell.height() + 2
        ):
            break
    else:
        return
    for index, (text, packed) in enumerate(zip(texts, colours.ravel().tolist(), strict=True)):
        sketch.painter.setPen(_ink_on(QColor.fromRgba(packed)))
        place = grid.cell(*divmod(index, grid.columns))
        sketch.painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)


def _ink_on(colour: QColor) -> QColor:
    if colour.alphaF() < 0.5:
        return QColor(theme().ink)
    brightness = 0.3 * colour.redF() + 0.59 * colour.greenF() + 0.11 * colour.blueF()
    return QColor(LIGHT.ink if brightness > 0.53 else DARK.ink)
