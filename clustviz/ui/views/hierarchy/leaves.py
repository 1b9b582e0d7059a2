"""The marks and names at the leaves of a dendrogram."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF

from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.core.arrays import Ints
from clustviz.data.preparation import sample_of
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.views.hierarchy.sideways import SidewaysView

_LARGEST_TYPE = 13  # pixels
_MOST_MEASURED = 200
_LEAST_ROOM_FOR_A_MARK = 5
_GAP = 4


class Names(NamedTuple):
    texts: dict[int, str]  # by place
    font: QFont
    in_a_row: bool  # side by side, and not each in line with its branch
    depth: float  # the pixels that they need beyond the leaves
    in_full: bool


def places_between(tree: Hierarchy, low: float, high: float) -> range:
    return range(max(0, math.ceil(low)), min(len(tree), math.floor(high) + 1))


def fit_names(
    tree: Hierarchy, places: range, per_leaf: float, room: float, smallest: int, sideways: bool
) -> Names:
    """In a row if they fit, or else in line with the branches and up to `room` pixels long."""
    font = QFont()
    if per_leaf < smallest:
        return Names({}, font, False, 0, False)
    size = max(int(per_leaf) - 2, smallest)  # Hangul fills its whole line
    font.setPixelSize(min(size, theme().pixels(_LARGEST_TYPE)))
    metrics, name = QFontMetricsF(font), tree.space.prepared.point_name
    # Names out of view are measured too, so that the tree holds still while it scrolls.
    measured = {*places, *sample_of(len(tree), _MOST_MEASURED).tolist()}
    full = {place: " ".join(name(tree.layout.order[place]).split()) for place in measured}
    longest = max(map(metrics.horizontalAdvance, full.values()))
    if not sideways and longest + _GAP <= per_leaf:
        return Names({place: full[place] for place in places}, font, True, metrics.height(), True)
    texts = {p: metrics.elidedText(full[p], Qt.TextElideMode.ElideRight, room + 1) for p in places}
    return Names(texts, font, False, min(longest, room) + _GAP, longest <= room)


def draw_names(sketch: Sketch, names: Names) -> None:
    """Just outside the view, in the margin that was kept for them."""
    painter, view, align = sketch.painter, sketch.view, Qt.AlignmentFlag
    for place, text in names.texts.items():
        painter.save()
        painter.setClipping(False)
        painter.setFont(names.font)
        painter.setPen(QColor(theme().ink))
        painter.translate(*view.to_pixels([place, view.low[1]]))
        if isinstance(view, SidewaysView):
            painter.translate(_GAP, 0)
            flags = align.AlignLeft | align.AlignVCenter
        elif names.in_a_row:
            flags = align.AlignHCenter | align.AlignTop
        else:
            painter.translate(0, _GAP)
            painter.rotate(-90)
            flags = align.AlignRight | align.AlignVCenter
        painter.drawText(QRectF(), flags | Qt.TextFlag.TextDontClip, text)
        painter.restore()


def draw_marks(sketch: Sketch, tree: Hierarchy, labels: Ints, palette: Palette) -> None:
    """Each leaf as its point looks on the canvas, or a strip of their colours."""
    view = sketch.view
    places = places_between(tree, view.low[0], view.high[0])
    room = view.scale[0] / theme().zoom
    if room >= _LEAST_ROOM_FOR_A_MARK:
        shown = labels[tree.layout.order[places]]
        feet = np.column_stack([places, np.zeros(len(places))])
        looks = palette.colours(shown), palette.shapes(shown)
        sketch.marks(feet, *looks, min(room - 1, 8), rim=theme().surface)
    elif places:
        count = min(len(places), math.ceil(len(places) * view.scale[0]))
        sampled = np.linspace(places[0], places[-1], count).round().astype(int)
        colours = palette.colours(labels[tree.layout.order[sampled]])
        strip = colours[:, None] if isinstance(view, SidewaysView) else colours[None]
        sketch.image(strip, [places[0] - 0.5, 0], [places[-1] + 0.5, 0.75 * view.low[1]])
