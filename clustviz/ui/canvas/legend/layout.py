"""Fitting the entries into lines below the axes, where they cover no point, and drawing them."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QLinearGradient

from clustviz.core.messages import number
from clustviz.ui.canvas.legend.entries import Entry, more_entry
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Sketch

LINE = 20  # pixels, like all the sizes here

_TYPE, _MARK, _INDENT, _GAP, _BAR, _BESIDE_BAR = 12, 10, 16, 13, 84, 5
_WIDEST_GROUP = 200
_USUAL_LINES, _FEWEST_ALLOWED, _LARGEST_SHARE = 2, 3, 0.3  # the share is of the canvas's height


class Item(NamedTuple):
    """An entry as it is written."""

    entry: Entry
    text: str
    width: float
    x: float = 0
    line: int = 0


def lines_wanted(entries: Sequence[Entry], font: QFont, width: float, height: float) -> int:
    """For a canvas of this size. Rather than take many lines, clusters go by their numbers."""
    wordings = _wordings(entries, _sized(font), width)
    if (lines := _count_lines(next(wordings))) <= _USUAL_LINES:
        return lines
    most = max(_FEWEST_ALLOWED, int(height * _LARGEST_SHARE / theme().pixels(LINE)))
    return min(max(_count_lines(next(wordings)), _USUAL_LINES), most)


def arrange(entries: Sequence[Entry], font: QFont, width: float, lines: int) -> list[Item]:
    """The fullest wording that fits. If none does, it says how many groups it leaves out."""
    for items in _wordings(entries, _sized(font), width):
        if _count_lines(items) <= lines:
            break
    return items


def draw_legend(sketch: Sketch, items: Sequence[Item]) -> None:
    box, painter, height = sketch.view.box, sketch.painter, theme().pixels(LINE)
    metrics, indent = QFontMetricsF(font := sketch.font(_TYPE)), theme().pixels(_INDENT)
    starts = [(box.left() + item.x, box.top() + height * (item.line + 0.5)) for item in items]
    sketch.marks(
        sketch.view.to_places(np.reshape(starts, (-1, 2)) + np.array([indent * 0.4, 0])),
        np.array([QColor(item.entry.colour).rgba() for item in items], np.uint32),
        np.array([item.entry.shape for item in items]),
        _MARK,
    )
    painter.setPen(theme().ink)
    drop = (metrics.ascent() - metrics.descent()) / 2
    for item, (x, y) in zip(items, starts, strict=True):
        painter.drawText(QPointF(x + _indent_of(item.entry), y + drop), item.text)
        if scale := item.entry.scale:
            gap, length = theme().pixels(_BESIDE_BAR), theme().pixels(_BAR)
            bar = QRectF(x + _measure(item.text, font) + gap, y - height / 4, length, height / 2)
            gradient = QLinearGradient(bar.topLeft(), bar.topRight())
            for stop, colour in enumerate(scale.colours):
                gradient.setColorAt(stop / (len(scale.colours) - 1), QColor(colour))
            painter.fillRect(bar, gradient)
            painter.drawText(QPointF(bar.right() + gap, y + drop), str(scale.high))


def _wordings(entries: Sequence[Entry], font: QFont, width: float) -> Iterator[list[Item]]:
    """Ever shorter: in full, with clusters as numbers, without counts, and with fewer groups."""
    for short, counted in ((False, True), (True, True), (True, False)):
        items = [_worded(entry, font, width, short, counted) for entry in entries]
        yield _flowed(items, width)
    omitted = sum(entry.omitted for entry in entries)
    items = [item for item in items if not item.entry.omitted]
    groups = [index for index, item in enumerate(items) if item.entry.short_name is not None]
    for dropped, index in enumerate(reversed(groups), 1):
        del items[index]
        more = _worded(more_entry(omitted + dropped), font, width, False, False)
        yield _flowed([*items[:index], more, *items[index:]], width)


def _worded(entry: Entry, font: QFont, room: float, short: bool, counted: bool) -> Item:
    name = entry.short_name if short and entry.short_name is not None else str(entry.name)
    ending, extra = "", float(_indent_of(entry))
    if entry.short_name is not None:
        room = min(room, theme().pixels(_WIDEST_GROUP) / (1 if counted else 2))
    name = " ".join(name.split())
    if entry.count is not None and (counted or entry.short_name is None):
        ending = f" ({number(entry.count)})"
    if entry.scale:
        ending = f":  {entry.scale.low}"
        extra += theme().pixels(_BAR + 2 * _BESIDE_BAR) + _measure(str(entry.scale.high), font)
    if (width := _measure(name + ending, font)) > room - extra:
        left = room - extra - _measure(ending, font)
        name = QFontMetricsF(font).elidedText(name, Qt.TextElideMode.ElideRight, left)
        width = _measure(name + ending, font)
    return Item(entry, name + ending, extra + width)


def _flowed(items: Sequence[Item], width: float) -> list[Item]:
    placed, x, line, gap = [], 0.0, 0, theme().pixels(_GAP)
    for item in items:
        if x and x + item.width > width:
            x, line = 0.0, line + 1
        placed.append(Item(item.entry, item.text, item.width, x, line))
        x += item.width + gap
    return placed


def _count_lines(items: Sequence[Item]) -> int:
    return items[-1].line + 1 if items else 1


def _indent_of(entry: Entry) -> int:
    return 0 if entry.shape == shapes.HIDDEN else theme().pixels(_INDENT)


def _sized(font: QFont) -> QFont:
    font = QFont(font)
    font.setPixelSize(theme().pixels(_TYPE))
    return font


@lru_cache(1024)
def _measure(text: str, font: QFont) -> float:
    return QFontMetricsF(font).horizontalAdvance(text)
