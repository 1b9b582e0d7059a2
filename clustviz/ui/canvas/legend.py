"""The legend, along the bottom of the canvas, so that exported pictures have it too."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from clustviz.core.messages import number
from clustviz.ui.canvas.overlay import Entry
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.sketch import Sketch

_MOST_LINES = 2


def draw_legend(sketch: Sketch, entries: list[Entry]) -> None:
    box, metrics = sketch.view.box, QFontMetricsF(sketch.font())
    indent, gap, height = theme().pixels(16), theme().pixels(14), theme().pixels(20)
    room = box.width() - 40

    placed: list[tuple[Entry, str, float, int]] = []
    x, line, widest, cut = 0.0, 0, 0.0, False
    for entry in entries:
        name = metrics.elidedText(str(entry.name), Qt.TextElideMode.ElideRight, theme().pixels(240))
        text = name if entry.count is None else f"{name} ({number(entry.count)})"
        width = indent + metrics.horizontalAdvance(text)
        if x and x + width > room:
            if cut := line + 1 == _MOST_LINES:
                break
            x, line = 0.0, line + 1
        placed.append((entry, text, x, line))
        x += width + gap
        widest = max(widest, x - gap)
    if not placed:
        return

    left, top = box.left() + 16, box.bottom() - 9 - height * (line + 1)
    sketch.plate(QRectF(left - 8, top - 2, max(widest, x * cut) + 16, height * (line + 1) + 4))
    middles = [
        (left + offset + indent * 0.3, top + height * (row + 0.5)) for *_, offset, row in placed
    ]
    colours = np.array([QColor(entry.colour).rgba() for entry, *_ in placed], np.uint32)
    sketch.marks(
        sketch.view.to_places(middles), colours, np.array([e.shape for e, *_ in placed]), 9
    )
    sketch.painter.setPen(theme().ink)
    for (_, text, *_), (x_middle, y_middle) in zip(placed, middles, strict=True):
        baseline = y_middle + (metrics.ascent() - metrics.descent()) / 2
        sketch.painter.drawText(QPointF(x_middle + indent * 0.65, baseline), text)
    if cut:
        sketch.text(sketch.view.to_places([left + x - 3, top + height * (line + 0.5)]), "…")
