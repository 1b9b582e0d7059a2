"""The distance matrix of a few points, shrinking merge by merge, with the new row worked out."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF

from clustviz.algorithms.agglomerative.story import Merging
from clustviz.algorithms.agglomerative.worked_matrix import Entry, WorkedMatrix
from clustviz.core.arrays import Floats
from clustviz.core.document import Table
from clustviz.core.messages import msg, number, plural
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.cells import matrix_cells, offer_cells
from clustviz.ui.pages.grid import Grid, brief, draw_grid, rounded
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace

_LINE, _ROW, _HEADING = 17, 19, 40  # pixels: of working, of the matrix, and of its column names
_CELL = 28  # pixels of width that a whole number needs
_WIDE, _MATRIX_SHARE = 1.8, 0.56  # on a page this much wider than high, the working is beside
_LONGEST_NAME = 14  # characters
_TYPE, _LARGEST_TYPE = 11, 14


class MatrixPage(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.grid: Grid | None = None
        self.hide_axes()
        offer_cells(self, self.cells)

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

    def cells(self) -> Table:
        values = self._values()
        return matrix_cells(values, self._names[: len(values)], self._names[: values.shape[1]])

    def draw(self, sketch: Sketch) -> None:
        matrix, area, values = self.matrix, QRectF(sketch.view.box), self._values()
        count, lines = len(matrix.nodes), [self._working(entry) for entry in matrix.new_row]
        rest = QRectF(area)
        if area.width() > _WIDE * area.height():
            area.setWidth(area.width() * _MATRIX_SHARE)
            rest.setLeft(area.right() + theme().pixels(_LINE))
        elif lines:
            needed = sum(_extent(sketch, line, rest.width()) for line in lines)
            spare = area.height() - theme().pixels(_ROW * len(values) + _HEADING)
            least = _extent(sketch, lines[0], rest.width()) + theme().pixels(_LINE)
            area.setHeight(area.height() - min(needed, max(spare, least)) - 6)
        is_narrow = area.width() < theme().pixels(_CELL) * (count + 1)
        if is_narrow:  # only the lines that matter have numbers, and short ones
            values[[line for line in range(count) if line not in (matrix.pair or ())]] = np.nan
        names = [shortened(name, _LONGEST_NAME) for name in self._names[: len(values)]]
        spell = _two_digits if is_narrow else brief
        grid = self.grid = draw_grid(
            sketch, values, self._colours(is_narrow), names, names[:count], spell=spell, area=area
        )
        if matrix.new_row:
            grid.outline(sketch, (count, 0), (count, count - 1), theme().warning)
        rest.setTop(grid.box.top() if rest.left() > area.left() else grid.box.bottom() + 6)
        _draw_lines(sketch, lines, rest)

    def _values(self) -> Floats:
        matrix = self.matrix
        values = np.full((len(matrix.nodes) + bool(matrix.new_row), len(matrix.nodes)), np.nan)
        values[: len(matrix.nodes)] = matrix.distances
        for entry in matrix.new_row:
            values[-1, entry.other] = entry.distance
        return values

    def _colours(self, shaded: bool) -> np.ndarray:
        matrix, count = self.matrix, len(self.matrix.nodes)
        colours = np.full(self._values().shape, QColor(theme().surface).rgba(), np.uint32)
        colours[1::2] = QColor(theme().window).rgba()
        if shaded:
            shares = matrix.distances / (matrix.distances.max() or 1)
            colours[:count] = blend(theme().surface, theme().faint, shares)
        if matrix.pair:
            a, b = matrix.pair
            colours[[a, b]] = QColor(theme().tint).rgba()
            colours[[a, b], [b, a]] = QColor(theme().fill).rgba()
        colours[count:] = QColor(theme().caution).rgba()
        return colours

    def _working(self, entry: Entry) -> str:
        union, other = self._names[-1], shortened(self._names[entry.other], _LONGEST_NAME)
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


def _extent(sketch: Sketch, line: str, width: float, size: int = _TYPE) -> float:
    """The height of a line, which wraps if it must."""
    metrics, room = QFontMetricsF(sketch.font(size)), QRectF(0, 0, width, 1e4)
    return metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, line).height() + 3


def _draw_lines(sketch: Sketch, lines: list[str], area: QRectF) -> None:
    """No line is cut off. If some do not fit, the last one says so."""
    for size in range(_LARGEST_TYPE, _TYPE - 1, -1):
        bottoms = np.cumsum([_extent(sketch, line, area.width(), size) for line in lines])
        if bottoms.max(initial=0) <= area.height():
            break
    if lines and bottoms[-1] > area.height() + 2:
        count = int(np.searchsorted(bottoms, area.height() + 2 - theme().pixels(_LINE), "right"))
        more = plural(
            "{n} more line: point at its cell in the new row.",
            "{n} more lines: point at their cells in the new row.",
            n=len(lines) - count,
        )
        lines = [*lines[:count], str(more)]
    else:
        count = len(lines)
    for index, (line, top) in enumerate(zip(lines, [0, *bottoms], strict=False)):
        sketch.painter.setPen(QColor(theme().ink if index < count else theme().muted))
        sketch.painter.drawText(area.translated(0, top), Qt.TextFlag.TextWordWrap, line)


def _two_digits(value: float) -> str:
    if 0.005 <= value < 0.995:
        return rounded(value, 2).removeprefix("0")
    return rounded(value, int(value < 9.95)) if 0.995 <= value < 99 else brief(value)


def has_matrix(state: PlayerState) -> bool:
    return isinstance(state.detail, Merging) and state.detail.matrix is not None
