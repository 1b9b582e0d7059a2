"""The marks and names along the foot of a dendrogram."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF

from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.core.arrays import Ints
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.sketch import Sketch

_SMALLEST_TYPE, _LARGEST_TYPE = 8, 12  # pixels
_LONGEST_NAME = 84
_LEAST_ROOM_FOR_A_MARK = 5


class Names(NamedTuple):
    texts: dict[int, str]  # by place
    font: QFont
    upright: bool
    height: float  # in pixels


def places_between(tree: Hierarchy, low: float, high: float) -> range:
    return range(max(0, math.ceil(low)), min(len(tree), math.floor(high) + 1))


def fit_names(tree: Hierarchy, places: range, per_leaf: float) -> Names:
    """Side by side if they fit, or else turned, or else left out."""
    font = QFont()
    if per_leaf < theme().pixels(_SMALLEST_TYPE):
        return Names({}, font, True, 0)
    size = max(int(per_leaf) - 2, theme().pixels(_SMALLEST_TYPE))  # Hangul fills its whole line
    font.setPixelSize(min(size, theme().pixels(_LARGEST_TYPE)))
    metrics, name = QFontMetricsF(font), tree.space.prepared.point_name
    texts = {
        place: metrics.elidedText(
            " ".join(name(tree.layout.order[place]).split()),
            Qt.TextElideMode.ElideRight,
            theme().pixels(_LONGEST_NAME),
        )
        for place in places
    }
    longest = max(map(metrics.horizontalAdvance, texts.values()), default=0)
    upright = longest + 5 <= per_leaf
    return Names(texts, font, upright, metrics.height() if upright else longest)


def draw_names(sketch: Sketch, names: Names) -> None:
    """Below the view, in the room of the axis."""
    painter, view = sketch.painter, sketch.view
    along = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
    across = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
    for place, text in names.texts.items():
        painter.save()
        painter.setClipping(False)
        painter.setFont(names.font)
        painter.setPen(QColor(theme().ink))
        painter.translate(view.to_pixels([place, 0])[0], view.box.bottom() + 2)
        painter.rotate(0 if names.upright else -90)
        flags = (across if names.upright else along) | Qt.TextFlag.TextDontClip
        painter.drawText(QRectF(), flags, text)
        painter.restore()


def draw_marks(sketch: Sketch, tree: Hierarchy, labels: Ints, palette: Palette) -> None:
    """Each leaf as its point looks on the canvas, or a strip of their colours."""
    view = sketch.view
    places = places_between(tree, view.low[0], view.high[0])
    room = view.scale[0] / theme().zoom
    if room >= _LEAST_ROOM_FOR_A_MARK:
        shown = labels[tree.layout.order[places]]
        feet = np.column_stack([places, np.zeros(len(places))])
        sketch.marks(feet, palette.colours(shown), palette.shapes(shown), min(room - 1, 8))
    elif places:
        sampled = np.linspace(places[0], places[-1], min(len(places), int(view.box.width())))
        colours = palette.colours(labels[tree.layout.order[sampled.round().astype(int)]])
        sketch.image(colours[None], [places[0] - 0.5, 0], [places[-1] + 0.5, 0.75 * view.low[1]])
