"""The distance matrix of a few points, shrinking merge by merge, with the new row worked out."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFontMetricsF

from clustviz.algorithms.agglomerative.story import Merging
from clustviz.algorithms.agglomerative.worked_matrix import Entry, WorkedMatrix
from clustviz.core.messages import msg, number
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.grid import Grid, brief, draw_grid
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace

_LINE, _ROW, _HEADING = 17, 19, 40  # pixels: of working, of the matrix, and of its column names
_MOST_SPELT = 13  # clusters; with more, only the lines that matter have numbers, and short ones


class MatrixPage(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid: Grid | None = None
        self.hide_axes()

    @property
    def matrix(self) -> WorkedMatrix:
        matrix = self.state.detail_as(Merging).matrix
        assert matrix is not None  # the page is offered only then
        return matrix

    def arrange(self) -> None:
        """Each row of the matrix is a node. A last row is the new cluster, if there is one."""
        detail = self.state.detail_as(Merging)
        tree = detail.tree
        nodes = self.matrix.nodes + ([] if detail.row is None else [len(tree) + detail.row])
        self._members = [np.sort(tree.layout.members(node)) for node in nodes]
        self._names = [
            "+".join(map(tree.space.prepared.point_name, members)) for members in self._members
        ]
        if detail.row is not None:
            self._names[-1] = str(msg("new"))
        self.grid = None

    def draw(self, sketch: Sketch) -> None:
        matrix, box, line = self.matrix, sketch.view.box, theme().pixels(_LINE)
        values, colours = self._cells()
        spare = box.height() - theme().pixels(_ROW * len(values) + _HEADING)
        entries = matrix.new_row[: max(1, int(spare // line))]
        area = box.adjusted(0, 0, 0, -line * len(entries) - 4)
        count = len(matrix.nodes)
        names = [shortened(name, 9) for name in self._names]
        spell = brief if count <= _MOST_SPELT else _two_digits
        grid = self.grid = draw_grid(
            sketch, values, colours, names, names[:count], spell=spell, area=area
        )
        if matrix.new_row:
            grid.outline(sketch, (count, 0), (count, count - 1), theme().warning)
        workings = [self._working(entry) for entry in entries]
        widest = max(map(QFontMetricsF(sketch.font(12)).horizontalAdvance, workings), default=1)
        size = int(np.clip(12 * box.width() / widest, 10, 12))
        metrics = QFontMetricsF(sketch.font(size))
        for index, working in enumerate(workings):
            text = metrics.elidedText(working, Qt.TextElideMode.ElideMiddle, box.width())
            place = sketch.view.to_places([box.left(), grid.box.bottom() + 6 + line * index])
            sketch.text(place, text, anchor=(0, 0), size=size)

    def _cells(self) -> tuple[np.ndarray, np.ndarray]:
        matrix = self.matrix
        count = len(matrix.nodes)
        values = np.full((count + bool(matrix.new_row), count), np.nan)
        values[:count] = matrix.distances
        colours = np.full(values.shape, QColor(theme().surface).rgba(), np.uint32)
        colours[1::2] = QColor(theme().window).rgba()
        if count > _MOST_SPELT:
            shares = matrix.distances / (matrix.distances.max() or 1)
            colours[:count] = blend(theme().surface, theme().faint, shares)
            values[[line for line in range(count) if line not in (matrix.pair or ())]] = np.nan
        if matrix.pair:
            a, b = matrix.pair
            colours[[a, b]] = QColor(theme().tint).rgba()
            colours[[a, b], [b, a]] = QColor(theme().fill).rgba()
        colours[count:] = QColor(theme().caution).rgba()
        for entry in matrix.new_row:
            values[count, entry.other] = entry.distance
        return values, colours

    def _working(self, entry: Entry) -> str:
        union, other = self._names[-1], shortened(self._names[entry.other], 12)
        return f"d({union}, {other}) = {entry.working} = {number(entry.distance)}"

    def hover(self, pointer: Pointer | None) -> Text | None:
        cell = self.grid.cell_at(pointer) if pointer and self.grid else None
        if cell is None:
            self.workspace.highlight.clear()
            return None
        row, column = cell
        points = np.union1d(self._members[row], self._members[column])
        self.workspace.highlight.set_points(self.state, points)
        if row == len(self.matrix.nodes):
            return next((self._working(e) for e in self.matrix.new_row if e.other == column), None)
        distance = number(self.matrix.distances[cell])
        return f"d({self._names[row]}, {self._names[column]}) = {distance}"


def _two_digits(value: float) -> str:
    if 0.005 <= value < 0.995:
        return f"{value:.2f}".removeprefix("0")
    return number(value, 2) if 0 < value < 99 else brief(value)


def has_matrix(state: PlayerState) -> bool:
    return isinstance(state.detail, Merging) and state.detail.matrix is not None
