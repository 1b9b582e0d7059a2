"""The columns as arrows among the scores."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.ui.canvas.marks import draw_arrow
from clustviz.ui.canvas.overlay import DrawContext, Entry
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.views.pca.lines import basis_of, centre_of, half_axes

_MOST_ARROWS = 15
_SHORTEST = 0.05  # of the longest arrow: any less is all head
_REACH = 0.36  # of the view's shorter side, for the longest arrow
_WIDEST_NAME = 150  # pixels


def arrows(context: DrawContext) -> Floats:
    """Each column's two loadings times those axes' spreads, as in R's `biplot`."""
    return np.asarray(basis_of(context) * np.linalg.norm(half_axes(context), axis=0))


def biplot_entry(context: DrawContext) -> Entry:
    count = len(basis_of(context))
    name = msg("Columns: loading × σ")
    if count > _MOST_ARROWS:
        name = msg("Columns: the {n} longest of {all}", n=_MOST_ARROWS, all=count)
    return Entry(name, None, theme().ink, shapes.TRIANGLE)


def draw_biplot(sketch: Sketch, context: DrawContext) -> None:
    view, loadings, centre = sketch.view, arrows(context), centre_of(context)
    lengths, names = np.hypot(*loadings.T), context.projection.space.prepared.names
    stretch = (view.high - view.low).min() * _REACH / lengths.max()
    longest = np.argsort(-lengths, kind="stable")[:_MOST_ARROWS]
    visible = longest[lengths[longest] > lengths.max() * _SHORTEST]
    tips = {j: view.to_pixels(centre + loadings[j] * stretch) for j in visible.tolist()}
    for tip in tips.values():
        draw_arrow(sketch, view.to_pixels(centre), tip, faded(theme().ink, 0.7), 1.3)
    for j, tip in tips.items():
        _name(sketch, names[j], tip, loadings[j] / lengths[j] * [1, -1])


def _name(sketch: Sketch, name: str, tip: Floats, outward: Floats) -> None:
    """Just past the tip, or else a line or two above or below, wherever there is room."""
    metrics = QFontMetricsF(sketch.font(11))
    text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, theme().pixels(_WIDEST_NAME))
    size = np.array([metrics.horizontalAdvance(text) + 4, metrics.height()])
    box = sketch.view.box
    x, y = tip + outward * 3 + (outward / np.abs(outward).max() - 1) * size / 2
    x = max(box.left() + 1, min(x, box.right() - size[0] - 1))
    shifts = np.array([0, 0.5, -0.5, 1, -1, 1.5, 2]) * np.copysign(size[1], outward[1])
    if area := sketch.claim(QRectF(x, y + shift, *size) for shift in shifts):
        sketch.painter.fillRect(area, faded(theme().surface, 0.75))
        sketch.text(sketch.view.to_places(area.center().toTuple()), text, size=11)
