"""What stands beside the cells of a heat map: a tree, or the names of the clusters."""

from itertools import pairwise

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPen

from clustviz.algorithms.tree.hierarchy import Hierarchy, TreeDetail
from clustviz.core.arrays import Ints
from clustviz.data.preparation import sample_of
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.grid import Grid
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.sketch import Medium, Sketch
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.views.hierarchy.branches import Branches, grown
from clustviz.ui.views.hierarchy.sideways import SidewaysView

_TYPE, _GAP = 11, 8  # pixels
_NAMES_SHARE = 0.25  # the most of the width
_MOST_MEASURED = 500  # points, whose clusters' names decide the width


def draw_tree(
    sketch: Sketch,
    tree: Hierarchy | None,
    leaves: range,
    area: QRectF,
    sideways: bool,
    run: TreeDetail | None,
) -> None:
    """A tree that a run is building shows only the merges that it has made."""
    if tree is None or area.isEmpty():
        return
    merges = len(tree) - 1 if run is None or run.done or run.downwards else len(tree) - run.count
    low = np.array([leaves.start - 0.5, 0])
    high = np.array([leaves.stop - 0.5, 1.03 * tree.levels[merges] or 1])
    view = (SidewaysView if sideways else Viewport)(area, low, high)
    branches = Branches(tree, view)
    shown = grown(run, branches.parents) if run else np.ones(len(branches.nodes), bool)
    sketch.painter.save()
    sketch.painter.setClipRect(area, Qt.ClipOperation.IntersectClip)
    branches.draw(Sketch(sketch.painter, view, Medium()), shown, theme().muted, 1)
    sketch.painter.restore()


def names_width(sketch: Sketch, labels: Ints, palette: Palette) -> float:
    present = np.unique(labels[sample_of(len(labels), _MOST_MEASURED)]).tolist()
    metrics = QFontMetricsF(sketch.font(_TYPE))
    widest = max(metrics.horizontalAdvance(str(palette.name(k))) for k in present)
    return min(widest + _GAP, _NAMES_SHARE * sketch.view.box.width())


def draw_clusters(sketch: Sketch, grid: Grid, labels: Ints, palette: Palette, area: QRectF) -> None:
    """A line between the clusters, and the name of each that is tall enough."""
    painter, metrics = sketch.painter, QFontMetricsF(sketch.font(_TYPE))
    flags = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip
    for first, after in pairwise([0, *(np.flatnonzero(np.diff(labels)) + 1).tolist(), len(labels)]):
        top, bottom = grid.cell(first, 0).top(), grid.cell(after, 0).top()
        if bottom - top < 0.8 * metrics.height():
            continue
        painter.setPen(QPen(QColor(theme().ink), 1))
        for y in [top] * (first > 0) + [bottom] * (after < len(labels)):
            painter.drawLine(QLineF(grid.box.left(), y, grid.box.right(), y))
        name = str(palette.name(int(labels[first])))
        text = metrics.elidedText(name, Qt.TextElideMode.ElideRight, area.width())
        painter.drawText(QRectF(area.left(), top, area.width() - 2, bottom - top), flags, text)
