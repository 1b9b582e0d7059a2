"""Quiet axes, whose ticks can read in other units than the plane's."""

import math
from collections.abc import Sequence
from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QFont, QFontMetricsF

from clustviz.ui.kit.text import Text, rich, shortened
from clustviz.ui.kit.theme import theme

_LONGEST_TITLE = 60
_USUAL_WIDTH, _BESIDE_TICKS = 58, 28  # pixels


class Axis(pg.AxisItem):  # type: ignore[misc]  # pyqtgraph has no type hints
    def __init__(self, side: str) -> None:
        self._offset, self._spread = 0.0, 1.0
        self.whole_numbers = False
        self._title = ""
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
        text = str(title)
        if text != self._title:
            self._title = text
            style = {"color": theme().muted, "font-size": f"{theme().pixels(12)}px"}
            self.setLabel(rich(shortened(text, _LONGEST_TITLE)), **style)

    def set_units(self, offset: float, spread: float) -> None:
        """Ticks read `offset + spread * coordinate`."""
        self._offset, self._spread, self.picture = offset, spread, None
        self.update()

    def tickValues(self, low: float, high: float, pixels: float) -> list[Any]:
        low, high = sorted(self._offset + self._spread * end for end in (low, high))
        room = theme().pixels(48 if self.orientation == "left" else 64)
        rough = (high - low) / max(pixels / room, 2)
        if not 0 < rough < math.inf:
            return []
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.9)
        step = max(step, 1) if self.whole_numbers else step
        ticks = range(math.ceil(low / step), math.floor(high / step) + 1)
        return [(step, [(tick * step - self._offset) / self._spread for tick in ticks])]

    def tickStrings(self, values: Sequence[float], scale: float, step: float) -> list[str]:
        ticks = [round((self._offset + self._spread * value) / step) * step for value in values]
        largest = max([step, *map(abs, ticks)])
        digits = math.floor(math.log10(largest)) - math.floor(math.log10(step)) + 1
        if step >= 1e-4 and largest < 1e5:
            return [f"{tick:.{max(0, -math.floor(math.log10(step)))}f}" for tick in ticks]
        return [f"{tick:.{digits}g}".replace("e+0", "e").replace("e-0", "e-") for tick in ticks]
