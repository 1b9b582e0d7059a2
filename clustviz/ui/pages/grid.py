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
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Colour, Sketch

_SIZES = (20, 18, 16, 14, 13, 12, 11, 10, 9, 8)  # of numbers: the first that fits is used
_SMALLEST_NAME, _NAME_SIZE, _LARGEST_NAME, _GAP = 8, 11, 16, 5
_NAMES_SHARE = 0.28  # the most of the width, or the height, that names may take
_SMALLEST_SPELT, _LARGEST_CELL = 11, 110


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


def signed_colours(values: Floats, largest: float | None = None) -> np.ndarray:
    """The accent above 0 and red below, as strong as the value is large."""
    sizes = np.abs(values) / (largest or np.abs(values).max() or 1)
    return np.where(
        values < 0, *(blend(theme().window, hue, sizes) for hue in (theme().red, theme().accent))
    )


def fill(sketch: Sketch, colours: np.ndarray, area: QRectF, smooth: bool = False) -> None:
    """Stretch rows of packed colours over an area in pixels."""
    one, other = sketch.view.to_places([area.topLeft().toTuple(), area.bottomRight().toTuple()])
    sketch.image(colours, one, other, smooth)


def draw_key(
    sketch: Sketch, ramp: np.ndarray, low: Text, high: Text, middle: tuple[float, float]
) -> None:
    """A bar of colours around a pixel, with what its two ends mean."""
    (x, y), half, thickness = middle, theme().pixels(45), theme().pixels(7)
    fill(sketch, ramp[None], QRectF(x - half, y - thickness / 2, 2 * half, thickness))
    left, right = sketch.view.to_places([[x - half - 6, y], [x + half + 6, y]])
    sketch.text(left, low, theme().muted, anchor=(1, 0.5), size=11)
    sketch.text(right, high, theme().muted, anchor=(0, 0.5), size=11)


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
    names_after: bool = False,
    magnified: float = 1,
) -> Grid:
    """Fill `area`, in pixels, or else the whole view: hide the plot's axes.

    `colours` is packed ARGB in the shape of `values`, as from `blend`. Row 0 is at the top.
    With `names_after`, names are on the right and below, and the cells take all the other room.
    A chart that is `magnified` can use smaller type for names, and so shows more of them.
    """
    rows, columns = values.shape
    room = (area or sketch.view.box).adjusted(2, 2, -2, -2)
    spacing = 0.85 * np.array([room.height() / rows, room.width() / columns]) / theme().zoom
    named = (spacing >= _SMALLEST_NAME / magnified) & [len(row_names) > 0, len(column_names) > 0]
    largest_name = np.clip(spacing.min() / 6, _NAME_SIZE, _LARGEST_NAME)
    size = int(spacing[named].min(initial=largest_name))
    metrics, gap = QFontMetricsF(sketch.font(size)), theme().pixels(_GAP)
    side = _elided(row_names, metrics, _NAMES_SHARE * room.width()) if named[0] else []
    left = _widest(side, metrics) + gap if side else 0
    across = (room.width() - left) / columns * (1 - square * 0.15) - gap
    longest = max(across, _NAMES_SHARE * room.height())  # whichever way leaves more of a name
    top = _elided(column_names, metrics, longest) if named[1] else []
    upright = longest > across and _widest(top, metrics) > across
    above = (_widest(top, metrics) if upright else metrics.height()) + gap if top else 0

    margins = (0, 0, left, above) if names_after else (left, above, 0, 0)
    free = room.marginsRemoved(QMarginsF(*margins))
    largest = np.inf if names_after else theme().pixels(_LARGEST_CELL) * np.array([1.5, 1])
    cell = np.clip([free.width() / columns, free.height() / rows], 1e-3, largest)
    cell = np.full(2, cell.min()) if square else cell
    width, height = cell * (columns, rows)
    grid = Grid(QRectF(free.center().x() - width / 2, free.top(), width, height), rows, columns)

    fill(sketch, colours, grid.box, smooth=bool(cell.min() < 0.7))
    wide, tall = cell >= 0.85 * theme().pixels(size)
    _draw_names(sketch, grid, side if tall else [], top if wide else [], upright, names_after)
    if cell.min() >= theme().pixels(_SMALLEST_SPELT):
        _draw_numbers(sketch, grid, values, colours, spell)
    return grid


def _elided(names: Sequence[Text], metrics: QFontMetricsF, longest: float) -> list[str]:
    mode = Qt.TextElideMode.ElideRight
    return [metrics.elidedText(" ".join(str(name).split()), mode, longest) for name in names]


def _widest(texts: Sequence[str], metrics: QFontMetricsF) -> float:
    return max(map(metrics.horizontalAdvance, texts), default=0)


def _draw_names(
    sketch: Sketch, grid: Grid, side: list[str], top: list[str], upright: bool, after: bool
) -> None:
    painter, gap, box = sketch.painter, theme().pixels(_GAP), grid.box
    metrics = QFontMetricsF(painter.font())
    drop = metrics.capHeight() / 2
    painter.setPen(QColor(theme().muted))
    for row, name in enumerate(side):
        x = box.right() + gap if after else box.left() - gap - metrics.horizontalAdvance(name)
        painter.drawText(QPointF(x, grid.cell(row, 0).center().y() + drop), name)
    edge = box.bottom() + gap if after else box.top() - gap
    for column, name in enumerate(top):
        length = metrics.horizontalAdvance(name)
        painter.save()
        painter.translate(grid.cell(0, column).center().x(), edge)
        if upright:
            painter.rotate(-90)
            painter.drawText(QPointF(-length * after, drop), name)
        else:
            painter.drawText(QPointF(-length / 2, 2 * drop * after), name)
        painter.restore()


def _draw_numbers(
    sketch: Sketch, grid: Grid, values: Floats, colours: np.ndarray, spell: Callable[[float], str]
) -> None:
    texts, cell = [spell(value) for value in values.ravel().tolist()], grid.cell(0, 0)
    longest = max(texts, key=len)
    for size in _SIZES:
        metrics = QFontMetricsF(sketch.font(size))
        gap = 1 + 2 * (size - _SIZES[-1])  # smaller type is better than numbers that run together
        if (
            metrics.horizontalAdvance(longest) + gap <= cell.width()
            and metrics.height() + 2 * max(size - 12, 0) <= cell.height() + 2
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
