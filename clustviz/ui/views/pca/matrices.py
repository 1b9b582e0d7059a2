"""The covariance matrix and the loadings, as coloured cells with their numbers."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from clustviz.algorithms.pca.story import SHOWN_COLUMNS, Principal, Stage
from clustviz.core.arrays import Floats
from clustviz.core.document import Table
from clustviz.core.messages import Message, msg, number
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.cells import matrix_cells, offer_cells
from clustviz.ui.pages.grid import Grid, brief, draw_grid, signed_colours
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace

_CELL, _MARGINS = (44, 15), (80, 68)  # pixels: the least for a loading, and for names and note
_MOST_WITH_FOUR_DIGITS = 5  # columns
_MOST_WITH_NUMBERS = 8  # columns; with more, the numbers may not fit their cells


class Matrix(NamedTuple):
    values: Floats
    rows: list[str]
    columns: list[str]
    note: Message
    spell: Callable[[float], str]


class MatrixChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.hide_axes()
        self.grid: Grid | None = None
        offer_cells(self, self.cells)

    def refresh(self, state: PlayerState) -> None:
        self.grid = None  # it may have another shape now
        super().refresh(state)

    @property
    def _is_given(self) -> bool:
        return self.state.detail_as(Principal).analysis.given is not None

    def matrix(self) -> Matrix:
        raise NotImplementedError

    def arrange(self) -> None:
        self._matrix = self.matrix()

    def cells(self) -> Table:
        return matrix_cells(*self._matrix[:3])

    def draw(self, sketch: Sketch) -> None:
        values, rows, columns, note, spell = self._matrix
        if self.state.detail_as(Principal).stage < Stage.COVARIANCE and not self._is_given:
            sketch.notice(msg("Step forward to draw this chart."))
            return
        note_place = [sketch.view.middle[0], sketch.view.low[1]]
        below = sketch.text(note_place, note, theme().muted, size=11, boxed=True)
        area = sketch.view.box.adjusted(0, 0, 0, -below.height() - 14)
        self.grid = draw_grid(
            sketch, values, signed_colours(values), rows, columns, spell=spell, area=area
        )

    def hover(self, pointer: Pointer | None) -> Text | None:
        cell = self.grid.cell_at(pointer) if pointer and self.grid else None
        if cell is None:
            return None
        values, rows, columns, *_ = self._matrix
        return f"{rows[cell[0]]}, {columns[cell[1]]}: {number(values[cell], 6)}"


class CovarianceChart(MatrixChart):
    def matrix(self) -> Matrix:
        analysis = self.state.detail_as(Principal).analysis
        names = analysis.names
        if len(names) > SHOWN_COLUMNS:
            note = msg(
                "The covariances of the first {n} of {all} columns.",
                n=SHOWN_COLUMNS,
                all=len(names),
            )
        elif len(names) > _MOST_WITH_NUMBERS:
            note = msg("The covariance matrix S. Point at a cell for its value.")
        elif analysis.prepared.scale == "zscore" and analysis.prepared.keeps_columns:
            note = msg(
                "Covariances divide by n − 1 and z-scores by n, so the diagonal is n / (n − 1)."
            )
        else:
            note = msg("The covariance matrix S, with the variances on its diagonal.")
        shown, spell = (
            names[:SHOWN_COLUMNS],
            number if len(names) <= _MOST_WITH_FOUR_DIGITS else brief,
        )
        return Matrix(analysis.covariance(SHOWN_COLUMNS), shown, shown, note, spell)


class LoadingsChart(MatrixChart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.box.sigResized.connect(self._use_room)

    def cells(self) -> Table:
        """All of them, and not only those that have room."""
        detail = self.state.detail_as(Principal)
        loadings, names = detail.analysis.axes.components[: detail.found].T, detail.analysis.names
        return matrix_cells(loadings, names, [f"PC{k + 1}" for k in range(detail.found)])

    def _use_room(self) -> None:
        if isinstance(self.state.detail, Principal):
            self.refresh(self.state)

    def matrix(self) -> Matrix:
        detail = self.state.detail_as(Principal)
        names = detail.analysis.names
        room = np.subtract(self.box.size().toTuple(), np.multiply(_MARGINS, theme().zoom))
        across, down = (room // np.multiply(_CELL, theme().zoom)).clip(min=2).astype(int)
        loadings = detail.analysis.axes.components[: min(detail.found, across)].T
        weights = loadings**2 @ detail.analysis.variances[: loadings.shape[1]]
        shown = np.sort(np.argsort(-weights, kind="stable")[:down])
        if len(shown) < len(names):
            note = msg(
                "The {n} of {all} columns with the largest loadings.", n=len(shown), all=len(names)
            )
        elif loadings.shape[1] < detail.found:
            note = msg("The first {n} of {all} components.", n=across, all=detail.found)
        else:
            note = msg(
                "Each column is an eigenvector of length 1, with its largest loading positive."
            )
        titles = [f"PC{k + 1}" for k in range(loadings.shape[1])]
        return Matrix(loadings[shown], [names[j] for j in shown], titles, note, "{:z.3f}".format)
