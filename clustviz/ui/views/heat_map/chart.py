"""The table as coloured cells, in the order of the clusters or of a tree on either side."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF, Signal

from clustviz.algorithms.tree.hierarchy import TreeDetail
from clustviz.analysis.heat_map import Cells, Trees, leaves_of
from clustviz.core.arrays import Floats, Ints
from clustviz.core.document import Table
from clustviz.core.errors import InputError
from clustviz.core.messages import msg, number
from clustviz.core.timeline import UNASSIGNED, unassigned
from clustviz.ui.kit.magnify import magnification
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.pages.cells import offer_cells
from clustviz.ui.pages.grid import Grid, draw_grid, draw_key, fill, signed_colours
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.views.heat_map import margins

IN_CLUSTER_ORDER = Switch("heat map by cluster", msg("In cluster order"))  # or the chart chooses

_DEEPEST = 2.5  # standard deviations, for the strongest colour
_STRIP, _KEY = 8, 20  # pixels: the clusters' colours, and the key below
_TREE_SHARE = np.array([0.17, 0.11])  # of the width and the height
_MOST_NAMED, _MOST_UNZOOMED = 200, 25  # with more columns than the second, they zoom too
_MOST_EXPORTED, _LINE = 100, 12  # rows that an export grows to name, and pixels for each
_CELLS_SHARE = 0.7  # of the height, at the least
_MOST_COPIED = 200_000  # cells


class HeatMap(Chart):
    """The view's range is the block of cells on show, so the wheel zooms and a drag pans."""

    rearranged = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, zoom_y=True)
        self.hide_axes()
        self.box.invertY()
        self.table: Cells | None = None
        self.trees: Trees | None = None
        self.grid: Grid | None = None
        self.down = self.across = self._drawn_down = self._drawn_across = unassigned(0)
        self._sorted: Ints | None = None  # the labels that `down` is in the order of
        offer_cells(self, self.cells)

    @property
    def own_tree(self) -> TreeDetail | None:
        return self.state.detail if isinstance(self.state.detail, TreeDetail) else None

    @property
    def by_cluster(self) -> bool:
        return self.workspace.scene.switches.get(IN_CLUSTER_ORDER.name, self.own_tree is None)

    @property
    def labels(self) -> Ints:
        assert self.state.frame is not None
        return self.state.frame.labels

    @property
    def is_zoomed(self) -> bool:
        rows, columns = self._block()
        return len(rows) < len(self.down) or len(columns) < len(self.across)

    @property
    def missing_height(self) -> int:
        """Enough to name each row, unless there are very many."""
        needed = len(self.down) * theme().pixels(_LINE) - _CELLS_SHARE * self.box.height()
        return max(0, round(needed / (1 - _TREE_SHARE[1]))) * (len(self.down) <= _MOST_EXPORTED)

    def fit(self) -> None:
        self.set_view([0, 0], [len(self.across), len(self.down)], padding=0)

    def arrange(self) -> None:
        space, by_cluster = self.state.run.prepare(), self.by_cluster
        own = self.own_tree.tree if self.own_tree and not by_cluster else None

        def work() -> tuple[Cells, Trees | None]:
            table = space.memo("heat map", None, partial(Cells.of, space.prepared))
            return table, None if by_cluster else Trees.of(table, own)

        self.fetch((space, by_cluster, own), work, self._receive)
        if self._worker.busy:
            self.table = self.grid = None
        self._sort()

    def _receive(self, found: tuple[Cells, Trees | None]) -> None:
        (self.table, self.trees), self._sorted = found, None
        self._sort()
        self.redraw()

    def _sort(self) -> None:
        table, trees, labels = self.table, self.trees, self.labels
        if table is None or self._sorted is labels:
            return
        before, self._sorted = (len(self.across), len(self.down)), labels
        if trees:
            self.down = leaves_of(trees.down, trees.points)
            self.across = leaves_of(trees.across, table.across)
        else:  # noise and unassigned points come last
            self.down = np.argsort(labels.astype(np.uint32), kind="stable")
            self.across = table.across
        width, height = len(self.across), len(self.down)
        if (width, height) != before:
            self.box.setMouseEnabled(width > _MOST_UNZOOMED, True)
            self.box.setLimits(xMin=0, xMax=width, minXRange=min(width, 8))
            self.box.setLimits(yMin=0, yMax=height, minYRange=min(height, 8))
            self.fit()
        self.rearranged.emit()

    def _block(self) -> tuple[range, range]:
        """The places in `down` and in `across` that are in view."""
        sizes = len(self.across), len(self.down)
        spans = np.minimum(np.round(self.view.high - self.view.low), sizes).astype(int)
        firsts = np.round(self.view.low).clip(0, sizes - spans).astype(int)
        return range(firsts[1], firsts[1] + spans[1]), range(firsts[0], firsts[0] + spans[0])

    def draw(self, sketch: Sketch) -> None:
        if (table := self.table) is None:
            sketch.notice(msg("Working…"))
            return
        (rows, columns), box, strip = self._block(), sketch.view.box, theme().pixels(_STRIP)
        left = top = names = 0.0
        if self.trees:
            left, top = _TREE_SHARE * box.size().toTuple() * [1, self.trees.across is not None]
        if not self.trees or (self.own_tree and self.looks.names):
            names = margins.names_width(sketch, self.labels, self.looks)
        area = box.adjusted(left + names + strip + 2, top, 0, -theme().pixels(_KEY))
        points = self._drawn_down = self.down[_one_for_each_pixel(rows, area.height())]
        across = self._drawn_across = self.across[_one_for_each_pixel(columns, area.width())]
        grid = self.grid = draw_grid(
            sketch,
            table.values(points, across),
            _colours(table, points, across),
            _names(table.prepared.point_name, points),
            _names(table.name_across, across),
            area=area,
            names_after=True,
            magnified=magnification(self),
        )
        cells = grid.box
        beside = QRectF(cells.left() - strip - 2, cells.top(), strip, cells.height())
        margin = QRectF(box.left(), cells.top(), beside.left() - box.left() - 2, cells.height())
        fill(sketch, self.looks.colours(self.labels[points])[:, None], beside)
        if self.trees:
            above = QRectF(cells.left(), box.top(), cells.width(), cells.top() - box.top() - 2)
            branches = margin.adjusted(0, 0, -names, 0)
            margins.draw_tree(sketch, self.trees.down, rows, branches, True, self.own_tree)
            margins.draw_tree(sketch, self.trees.across, columns, above, False, None)
            margin.setLeft(branches.right())
        if names:
            margins.draw_clusters(sketch, grid, self.labels[points], self.looks, margin)
        ramp = _shades(np.linspace(-1, 1, 65))
        ends = msg("z = {z}", z=-_DEEPEST), msg("z = {z}", z=_DEEPEST)
        draw_key(sketch, ramp, *ends, (box.center().x(), box.bottom() - strip))
        self._draw_selection(sketch, grid)

    def _draw_selection(self, sketch: Sketch, grid: Grid) -> None:
        """An outline for each run of chosen rows."""
        for points, colour in self.workspace.marked_points(self.state):
            chosen = np.isin(self._drawn_down, points)
            for first, after in np.flatnonzero(np.diff(chosen, prepend=0, append=0)).reshape(-1, 2):
                grid.outline(sketch, (first, 0), (after - 1, grid.columns - 1), colour)

    def hover(self, pointer: Pointer | None) -> Text | None:
        cell = self._cell_at(pointer) if pointer else None
        if cell is None or self.table is None:
            self.workspace.highlight.clear()
            return None
        point, (column, row) = cell[0], self.table.source(*cell)
        self.workspace.highlight.set_points(self.state, np.array([point]))
        value = msg("missing") if np.isnan(column.values[row]) else column.text(row)
        lines = [f"{self.table.prepared.table.row_name(row)}, {column.name}: {value}"]
        one = np.array(cell)[:, None]
        if np.isfinite(z := self.table.scores(*one).item()) and column.is_quantity:
            lines.append(str(msg("{z:+.2f} standard deviations from the column's mean", z=z)))
        if self.labels[point] != UNASSIGNED:
            lines.append(str(self.looks.name(int(self.labels[point]))))
        return "\n".join(lines)

    def click(self, pointer: Pointer) -> None:
        cell = self._cell_at(pointer) or ()
        self.workspace.selection.set_points(self.state, np.array(cell[:1], int))

    def _cell_at(self, pointer: Pointer) -> tuple[int, int] | None:
        """Its point and its coordinate."""
        if self.grid is None or (cell := self.grid.cell_at(pointer)) is None:
            return None
        return int(self._drawn_down[cell[0]]), int(self._drawn_across[cell[1]])

    def cells(self) -> Table | None:
        """Every row in view, in the order shown and as the table has it."""
        (rows, columns), table = self._block(), self.table
        if table is None:
            return None
        if len(rows) * len(columns) > _MOST_COPIED:
            reason = msg("At most {n} cells can be copied. Zoom in first.", n=number(_MOST_COPIED))
            self.workspace.refused.emit(InputError(reason))
            return None
        across, looks = self.across[columns].tolist(), self.looks
        lines = [
            [
                table.prepared.point_name(point),
                looks.short_name(int(self.labels[point])),
                *(c.spell(c.values[row]) for c, row in map(partial(table.source, point), across)),
            ]
            for point in self.down[rows].tolist()
        ]
        return Table(["", msg("Cluster"), *map(table.name_across, across)], lines)


def _one_for_each_pixel(places: range, pixels: float) -> Ints:
    """All of them if there is room, and otherwise evenly spaced ones."""
    count = min(len(places), max(int(pixels), 1))
    return np.asarray(places.start + (np.arange(count) + 0.5) * len(places) / count, int)


def _names(name: Callable[[int], str], items: Ints) -> list[str]:
    return list(map(name, items.tolist())) if len(items) <= _MOST_NAMED else []


def _shades(shares: Floats) -> np.ndarray:
    """From blue at -1 to red at 1. In black and white, darker must always mean higher."""
    if theme().is_grey:
        return blend(theme().surface, theme().muted, (shares + 1) / 2)
    return signed_colours(-shares, 1)


def _colours(table: Cells, points: Ints, across: Ints) -> np.ndarray:
    """Categories are grey, and missing values yellow."""
    scores = table.scores(points, across)
    shares = (np.nan_to_num(scores) / _DEEPEST).clip(-1, 1)
    greys = blend(theme().line, theme().muted, 0.5 + shares * 0.8)
    colours = np.where(table.are_categories(points, across), greys, _shades(shares))
    return np.where(np.isnan(scores), np.uint32(faded(theme().warning, 0.45).rgba()), colours)
