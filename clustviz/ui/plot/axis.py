"""An axis whose ticks can show other units than the plot's own, such as those before scaling."""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetricsF

from clustviz.data.scaling import Scaling
from clustviz.ui.kit.text import Text, rich, shortened, without_remark
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.ticks import in_units, round_ticks, tick_texts

_LONGEST_TITLE = 60
_USUAL_WIDTH, _BESIDE_TICKS = 58, 28  # pixels
_OVERHANG = 12  # pixels by which a title may be longer than its axis


class Axis(pg.AxisItem):  # type: ignore[misc]  # pyqtgraph has no type hints
    def __init__(self, side: str) -> None:
        self._units = Scaling.times(1)
        self.whole_numbers = False
        self._title = self.shown_title = ""
        super().__init__(side, pen=theme().line, textPen=theme().muted, maxTickLength=4)
        font = QFont()
        font.setPixelSize(theme().pixels(11))
        self.setTickFont(font)
        self.enableAutoSIPrefix(False)
        self.setStyle(maxTickLevel=0)
        self._metrics = QFontMetricsF(font)
        if side == "left":
            self.setWidth(theme().pixels(_USUAL_WIDTH))

    def linkedViewChanged(self, *arguments: Any) -> None:
        """Widen for long ticks, but never narrow again: that would shift the view while zooming."""
        super().linkedViewChanged(*arguments)
        if self.orientation == "left":
            for step, values in self.tickValues(self.range[0], self.range[1], self.height()):
                widths = map(self._metrics.horizontalAdvance, self.tickStrings(values, 1, step))
                needed = math.ceil(max(widths, default=0)) + theme().pixels(_BESIDE_TICKS)
                if needed > self.fixedWidth:
                    self.setWidth(needed)

    def set_title(self, title: Text) -> None:
        if (text := str(title)) != self._title:
            self._title = text
            self.resizeEvent()  # which also centres it

    def resizeEvent(self, event: Any = None) -> None:
        self._fit_title()
        super().resizeEvent(event)

    def _fit_title(self) -> None:
        """A title that is too long loses its remark in brackets first, and then its end."""
        font, text = QFont(), shortened(self._title, _LONGEST_TITLE)
        font.setPixelSize(theme().pixels(12))
        metrics = QFontMetricsF(font)
        room = (self.height() if self.orientation == "left" else self.width()) + _OVERHANG
        if metrics.horizontalAdvance(text) > room:
            text = metrics.elidedText(without_remark(text), Qt.TextElideMode.ElideRight, room)
        if (text := text or "…" * bool(self._title)) != self.shown_title:
            self.shown_title = text
            style = {"color": theme().muted, "font-size": f"{font.pixelSize()}px"}
            self.setLabel(rich(text), **style)

    def set_units(self, units: Scaling) -> None:
        """Ticks read in the units of the one column that this scaling came from."""
        self._units, self.picture = units, None
        self.update()

    def tickValues(self, low: float, high: float, pixels: float) -> list[Any]:
        low, high = sorted((low, high))
        room = theme().pixels(48 if self.orientation == "left" else 64)
        count = max(pixels / room, 2 if pixels >= room else 1)
        step, places = round_ticks(self._units, low, high, count, self.whole_numbers)
        return [(step, places)] if places else []

    def tickStrings(self, values: Sequence[float], scale: float, step: float) -> list[str]:
        return tick_texts(in_units(self._units, values), step)
