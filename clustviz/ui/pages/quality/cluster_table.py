"""A table with a column for each cluster, whose cells are linked to the canvas."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QLayout, QSizePolicy, QWidget

from clustviz.core.arrays import Floats, Ints
from clustviz.core.document import Table
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import NOISE
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.magnify import magnification
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import column, framed, row, scrolling
from clustviz.ui.pages.cells import offer_cells
from clustviz.ui.pages.grid import Grid, draw_grid
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace

MOST_CLUSTERS, MOST_ROWS = 20, 70

_MARKS, _NAMES, _ROW = 14, 26, 22  # heights in pixels
_SMALLEST_TYPE, _WIDEST_NAME = 10, 76
_DEEPEST = 0.7  # of a cell's colour, so that the canvas stays more prominent
_BELOW = "#858585"  # the themes' own greys lean towards the blue of cluster 0


@dataclass(frozen=True, eq=False)
class ClusterTable:
    """After the clusters' columns comes one for all of them together."""

    labels: Ints
    names: Sequence[Text]  # of the rows
    texts: list[list[str]]
    shades: Floats  # from -1 to 1
    describe: Callable[[int, int, Message], Text]  # a cell, given the name of its cluster
    points: Callable[[int, int], Ints]  # that a cell in a cluster's column stands for
    notes: list[Message]
    in_full: list[list[str]] | None = None  # for copying, where `texts` are shortened


def largest(sizes: np.ndarray, most: int) -> Ints:
    """The indices of the largest few, in their own order."""
    return np.sort(np.argsort(-sizes, kind="stable")[:most])


def clusters_omitted(count: int, most: int = MOST_CLUSTERS) -> list[Message]:
    note = msg("Showing the {n} largest of {all} clusters.", n=most, all=count)
    return [note] if count > most else []


def scrolled(*parts: QWidget) -> QLayout:
    """Sideways too, since a sheet keeps the width that its numbers need."""
    area = scrolling(framed(column(*parts, None, spacing=4, margin=2)))
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
    return row(area)


class PageChart(Chart):
    """A chart on a page that scrolls, which is as tall as its content needs."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def needed_height(self, width: float) -> float:
        """In pixels, at the usual size of type."""
        raise NotImplementedError

    @guarded
    def heightForWidth(self, width: int) -> int:
        scale = magnification(self)
        return theme().pixels(self.needed_height(width / scale) * scale)

    def refresh(self, state: PlayerState) -> None:
        self.updateGeometry()
        super().refresh(state)

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


class ClusterTableChart(PageChart):
    sheet: ClusterTable | None = None
    grid: Grid | None = None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.hide_axes()
        self.frame.setContentsMargins(0, 0, 0, 0)
        offer_cells(self, self._cells)

    def needed_height(self, width: float) -> float:
        return _MARKS + _NAMES + _ROW * len(self.sheet.names if self.sheet else ())

    def show_sheet(self, state: PlayerState, sheet: ClusterTable) -> None:
        self.sheet, self.grid, self.hint = sheet, None, None
        width = partial(self.text_width, size=_SMALLEST_TYPE)
        names = min(max(map(width, sheet.names)), theme().pixels(_WIDEST_NAME))
        cell = width(max(chain(*sheet.texts), key=len)) + 2
        self.setMinimumWidth(round(1.1 * names + cell * len(sheet.texts[0]) + _MARKS))
        self.refresh(state)

    def draw(self, sketch: Sketch) -> None:
        sheet, colours = self.sheet, theme()
        if sheet is None:
            return
        cells = list(chain(*sheet.texts))
        area = sketch.view.box.adjusted(0, colours.pixels(_MARKS), 0, 0)
        grid = self.grid = draw_grid(
            sketch,
            np.arange(len(cells), dtype=float).reshape(sheet.shades.shape),
            self._shading(sheet),
            sheet.names,
            [*(self.looks.short_name(k) for k in sheet.labels.tolist()), msg("All")],
            spell=lambda index: cells[int(index)],
            area=area,
        )
        y = area.top() - colours.pixels(_MARKS) / 3
        pixels = [(grid.cell(0, index).center().x(), y) for index in range(len(sheet.labels))]
        palette, places = self.looks, sketch.view.to_places(pixels)
        sketch.marks(places, palette.colours(sheet.labels), palette.shapes(sheet.labels), 9)
        if not sketch.exporting and (cell := self._cell_at(self.pointer)):
            grid.outline(sketch, cell, cell, colours.ink)

    def hover(self, pointer: Pointer | None) -> Text | None:
        cell = self._cell_at(pointer)
        self.workspace.highlight.set_points(self.state, self._points(cell))
        if not (self.sheet and cell):
            return None
        return self.sheet.describe(*cell, self.looks.name(int(self.sheet.labels[cell[1]])))

    def click(self, pointer: Pointer) -> None:
        self.workspace.selection.set_points(self.state, self._points(self._cell_at(pointer)))

    def _cells(self) -> Table | None:
        if self.sheet is None:
            return None
        header: list[Text] = ["", *map(self.looks.name, self.sheet.labels.tolist()), msg("All")]
        lines = zip(self.sheet.names, self.sheet.in_full or self.sheet.texts, strict=True)
        return Table(header, [[name, *texts] for name, texts in lines])

    def _shading(self, sheet: ClusterTable) -> np.ndarray:
        """A column takes its own cluster's colour: any other would suggest another cluster."""
        look, depths = theme(), np.abs(sheet.shades) * _DEEPEST
        cells = blend(look.window, look.window if look.is_grey else _BELOW, depths)
        for index, k in enumerate(sheet.labels.tolist()):
            is_grey = k == NOISE or look.is_grey  # which would read as below average
            hue = look.fill if is_grey else self.looks.colour(k).name()
            above = sheet.shades[:, index] > 0
            cells[above, index] = blend(look.window, hue, depths[above, index])
        return cells

    def _cell_at(self, pointer: Pointer | None) -> tuple[int, int] | None:
        cell = self.grid.cell_at(pointer) if self.grid and pointer else None
        return cell if cell and self.sheet and cell[1] < len(self.sheet.labels) else None

    def _points(self, cell: tuple[int, int] | None) -> Ints:
        return self.sheet.points(*cell) if self.sheet and cell else np.empty(0, np.intp)
