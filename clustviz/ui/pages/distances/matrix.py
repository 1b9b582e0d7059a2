"""The distance matrix as a heat map."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QWidget

from clustviz.core.arrays import Floats, Ints
from clustviz.core.document import Table
from clustviz.core.messages import msg, number
from clustviz.core.timeline import unassigned
from clustviz.data.preparation import sample_of
from clustviz.export.distance_matrix import write_matrix
from clustviz.playback.state import PlayerState
from clustviz.space import Space
from clustviz.ui.kit.text import Text, caption
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, check_box, column, label, row
from clustviz.ui.pages.cells import matrix_cells, offer_cells
from clustviz.ui.pages.grid import Grid, draw_grid, draw_key, fill
from clustviz.ui.pages.page import Chart, is_on_screen
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import Workspace

BY_CLUSTER = Switch("cluster order", msg("In cluster order"), default=True)

_MOST_POINTS, _MOST_EXPORTED = 500, 3000
_MOST_NAMED, _MOST_SPELT = 120, 16
_MOST_OUTLINES = 2
_STRIP, _KEY = 7, 22  # pixels: the clusters' colours, and the key below


@dataclass(frozen=True, eq=False)
class Heat:
    space: Space
    points: Ints
    distances: Floats
    colours: np.ndarray
    farthest: float


def _heat(space: Space, near: str, far: str) -> Heat:
    points = sample_of(len(space), _MOST_POINTS)
    distances = space.matrix(points)
    farthest = float(distances.max())
    return Heat(space, points, distances, blend(near, far, distances / (farthest or 1)), farthest)


class MatrixChart(Chart):
    """The view's range is the block of the matrix on show, so the wheel zooms and a drag pans."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, zoom_x=True, zoom_y=True)
        self.hide_axes()
        self.heat: Heat | None = None
        self.grid: Grid | None = None
        self._order = self._labels = unassigned(0)
        self._values, self._colours = np.empty((0, 0)), np.empty((0, 0), np.uint32)  # in order
        self.box.sigRangeChanged.connect(self._forget_grid)
        offer_cells(self, self.cells)

    @property
    def points_in_order(self) -> Ints:
        return self.heat.points[self._order] if self.heat else self._order

    def cells(self) -> Table | None:
        if self.heat is None:
            return None
        names = list(map(self.heat.space.prepared.point_name, self.points_in_order))
        return matrix_cells(self._values, names, names)

    def arrange(self) -> None:
        assert self.state.projection is not None
        space = self.state.projection.space
        self.fetch(space, partial(_heat, space, theme().accent, theme().surface), self._receive)
        if self.heat and self.heat.space is space:
            self._sort(self.heat)

    def draw(self, sketch: Sketch) -> None:
        if (heat := self.heat) is None:
            return
        rows, columns = self._block()
        names = [
            [heat.space.prepared.point_name(point) for point in self.points_in_order[part]]
            for part in (rows, columns)
            if part.stop - part.start <= _MOST_NAMED
        ]
        strip = theme().pixels(_STRIP)
        area = sketch.view.box.adjusted(0, 0, -strip - 2, -strip - 2 - theme().pixels(_KEY))
        values, colours = self._values[rows, columns], self._colours[rows, columns]
        square = len(values) > _MOST_SPELT  # numbers need the width
        grid = self.grid = draw_grid(sketch, values, colours, *names, square=square, area=area)

        box, clusters = grid.box, self.looks.colours(self._labels)
        beside = QRectF(box.right() + 2, box.top(), strip, box.height())
        below = QRectF(box.left(), box.bottom() + 2, box.width(), strip)
        fill(sketch, clusters[rows, None], beside)
        fill(sketch, clusters[None, columns], below)
        ramp = blend(theme().accent, theme().surface, np.linspace(0, 1, 64))
        ends = msg("0 (near)"), msg("{distance} (far)", distance=number(heat.farthest, 3))
        draw_key(sketch, ramp, *ends, (box.center().x(), below.bottom() + theme().pixels(12)))
        self._draw_selection(sketch, grid)

    def hover(self, pointer: Pointer | None) -> Text | None:
        cell = self._cell_at(pointer) if pointer else None
        if cell is None or self.heat is None:
            self.workspace.highlight.clear()
            return None
        points = self.heat.points[cell]
        self.workspace.highlight.set_points(self.state, points)
        x, y = map(self.heat.space.prepared.point_name, points)
        return msg("{x} to {y}: {distance}", x=x, y=y, distance=self.heat.distances[*cell])

    def click(self, pointer: Pointer) -> None:
        if self.heat and (cell := self._cell_at(pointer)):
            self.workspace.selection.set_points(
                self.state, self.heat.points[list(dict.fromkeys(cell))]
            )

    def _forget_grid(self) -> None:
        """Until the next paint, the cells on screen are not those of the view."""
        self.grid = None

    def _receive(self, heat: Heat) -> None:
        size = len(heat.points)
        if self.heat is None or len(self.heat.points) != size:
            least = min(size, 4)
            self.box.setLimits(
                xMin=0, xMax=size, yMin=0, yMax=size, minXRange=least, minYRange=least
            )
            self.set_view([0, 0], [size, size], padding=0)
        self.heat, self._order, self.grid = heat, unassigned(0), None
        self._sort(heat)
        self.redraw()

    def labels_and_order(self, space: Space, points: Ints) -> tuple[Ints, Ints]:
        """Noise and unassigned points come last."""
        frame = self.state.frame if self.state.run.space is space else None
        labels = frame.labels[points] if frame else unassigned(len(points))
        if self.workspace.is_on(BY_CLUSTER):
            return labels, np.lexsort((labels, labels < 0))
        return labels, np.arange(len(points))

    def _sort(self, heat: Heat) -> None:
        labels, order = self.labels_and_order(heat.space, heat.points)
        if not np.array_equal(order, self._order):
            self._order = order
            self._values = heat.distances[order].take(order, axis=1)
            self._colours = heat.colours[order].take(order, axis=1)
        self._labels = labels[order]

    def _block(self) -> tuple[slice, slice]:
        view, size = self.view, len(self._order)
        side = int(np.clip(round(view.high[0] - view.low[0]), 1, size))
        corner = np.round([size - view.high[1], view.low[0]]).astype(int)
        top, left = corner.clip(0, size - side)
        return slice(top, top + side), slice(left, left + side)

    def _cell_at(self, pointer: Pointer) -> list[int] | None:
        """The row and the column of the unsorted matrix."""
        projection = self.state.projection
        current = projection and self.heat and self.heat.space is projection.space
        cell = self.grid.cell_at(pointer) if self.grid and current else None
        if cell is None:
            return None
        return [
            int(self._order[part.start + i]) for part, i in zip(self._block(), cell, strict=True)
        ]

    def _draw_selection(self, sketch: Sketch, grid: Grid) -> None:
        """One point's whole row, or a pair's own cell."""
        rows, columns = self._block()
        places = {point: place for place, point in enumerate(self.points_in_order.tolist())}
        for focus, colour in (
            (self.workspace.selection, theme().red),
            (self.workspace.highlight, theme().ink),
        ):
            if not 0 < len(focus.rows) <= _MOST_OUTLINES:
                continue
            found = [places[p] for p in focus.points(self.state).tolist() if p in places]
            if len(found) < len(focus.rows) or not rows.start <= found[0] < rows.stop:
                continue
            row, last = found[0] - rows.start, found[-1] - columns.start
            if len(found) == 1:
                grid.outline(sketch, (row, 0), (row, grid.columns - 1), colour)
            elif 0 <= last < grid.columns:
                grid.outline(sketch, (row, last), (row, last), colour)


class MatrixPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.map = MatrixChart(workspace)
        self.note = label(style="note")
        self.by_cluster = check_box(BY_CLUSTER.label, partial(workspace.set_switch, BY_CLUSTER))
        self.export = button("", self._export)
        controls = row(self.by_cluster, None, self.export, margin=2)
        self.setLayout(column(controls, self.map, self.note, spacing=0))
        workspace.sceneChanged.connect(self._follow_scene)

    def refresh(self, state: PlayerState) -> None:
        assert state.projection is not None
        space = state.projection.space
        values = {"metric": space.measure.label, "n": _MOST_POINTS, "all": len(space)}
        note = space.measure.label
        if len(space) > _MOST_POINTS:
            note = msg("{metric}, on a random sample of {n} of {all} points.", **values)
        elif is_on_screen(self):
            note = msg("{metric}. Scroll to zoom; click a cell to pick its pair.", **values)
        self.note.setText(str(note))
        sampled = msg("Export a sample of {n}…", n=_MOST_EXPORTED)
        self.export.setText(caption(sampled if len(space) > _MOST_EXPORTED else msg("Export…")))
        self.by_cluster.setChecked(self._workspace.is_on(BY_CLUSTER))
        self.map.refresh(state)

    def _follow_scene(self) -> None:
        if self.isVisible() and self._workspace.state.projection:
            self.refresh(self._workspace.state)

    def _export(self) -> None:
        projection = self.map.state.projection
        assert projection is not None
        space = projection.space
        points = sample_of(len(space), _MOST_EXPORTED)
        points = points[self.map.labels_and_order(space, points)[1]]
        name = "distances-sample.csv" if len(points) < len(space) else "distances.csv"
        filters = "CSV (*.csv);;Excel (*.xlsx)"
        title = msg("Export the distances")
        self._workspace.export(title, name, filters, lambda path: write_matrix(path, space, points))
