"""The rows in order of their outlier score, sharing the canvas's selection."""

from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QModelIndex
from PySide6.QtWidgets import QTableView, QWidget

from clustviz.algorithms.outliers import Outliers
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.quality.criteria import score_texts
from clustviz.scene.run import Run
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.kit.widgets import button, column, label, row
from clustviz.ui.pages.page import Page, Tab, is_on_screen
from clustviz.ui.plot.palette import Palette
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.edits import set_left_out
from clustviz.ui.tables.grids import LEFT, RIGHT, Data, GridModel, fit_columns, set_up
from clustviz.ui.tables.rows import mark_icon

_MOST_LISTED = 1000
_HEADINGS = msg("Row"), msg("Score"), msg("Cluster")
_Flag = QItemSelectionModel.SelectionFlag


class _Ranking(GridModel):
    points: Ints = np.empty(0, np.intp)  # the most unusual first
    palette = Palette()  # of the clusters at the end of the run

    def show(self, run: Run, points: Ints, scores: Floats) -> None:
        self.points, self._labels = points, run.compute().labels
        self._name = run.prepare().prepared.point_name
        self._scores = score_texts(scores.tolist())
        self.reshape(len(points), len(_HEADINGS) - (self._labels is None))

    def cell(self, row: int, column: int, role: int) -> Any:
        point = int(self.points[row])
        if role == Data.TextAlignmentRole:
            return self.heading(column, role)
        if column == 2 and self._labels is not None:
            k, palette = int(self._labels[point]), self.palette
            if role == Data.DecorationRole:
                return mark_icon(palette, k)
            return str(palette.name(k)) if role == Data.DisplayRole else None
        if role != Data.DisplayRole:
            return None
        return self._scores[row] if column else self._name(point)

    def heading(self, column: int, role: int) -> Any:
        if role == Data.TextAlignmentRole:
            return RIGHT if column == 1 else LEFT
        return str(_HEADINGS[column]) if role == Data.DisplayRole else None


def _ranked(outliers: Outliers) -> tuple[Ints, Floats]:
    points = np.argsort(-outliers.scores, kind="stable")[:_MOST_LISTED]
    return points, outliers.scores[points]


class OutliersPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._worker = workspace, LatestWorker(self)
        self.meaning = label(style="note")
        self.ranking = _Ranking(self)
        self.view = set_up(QTableView(), self.ranking, msg("Outliers"))
        self.view.setSelectionMode(QTableView.SelectionMode.ExtendedSelection)
        self.view.setMouseTracking(True)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.entered.connect(self._point_at)
        self.view.selectionModel().selectionChanged.connect(self._select)
        self.leave_out = button(msg("Leave the selected rows out"), self._leave_out, "link")
        self.setLayout(column(self.meaning, self.view, row(self.leave_out, None), spacing=4))
        self._following = False
        workspace.selection.changed.connect(self._follow_selection)

    def refresh(self, state: PlayerState) -> None:
        run = state.run
        outliers = run.compute().outliers
        assert outliers is not None
        names = self._workspace.scene.names.in_result(run)
        self.ranking.palette = replace(self._workspace.palette(state), names=names)
        self.view.viewport().update()

        def show(ranked: tuple[Ints, Floats]) -> None:
            self.ranking.show(run, *ranked)
            self.meaning.setText(str(outliers.meaning))
            fit_columns(self.view, self.ranking)
            self._follow_selection()

        if run is not self._worker.subject:
            self.meaning.setText(str(msg("Working…")))
            self.ranking.show(run, np.empty(0, np.intp), np.empty(0))
        self._worker.request(run, lambda: _ranked(outliers), show, self._workspace.refused.emit)
        self.leave_out.setVisible(is_on_screen(self) and not run.prepare().prepared.by_columns)

    def _point_at(self, index: QModelIndex) -> None:
        self._workspace.highlight.set_points(
            self._workspace.state, self.ranking.points[index.row()]
        )

    def _select(self) -> None:
        if not self._following:
            lines = [index.row() for index in self.view.selectionModel().selectedRows()]
            self._workspace.selection.set_points(self._workspace.state, self.ranking.points[lines])

    def _follow_selection(self) -> None:
        workspace, chosen = self._workspace, QItemSelection()
        selected = np.isin(self.ranking.points, workspace.selection.points(workspace.state))
        for line in np.flatnonzero(selected).tolist():
            chosen.select(self.ranking.index(line, 0), self.ranking.index(line, 0))
        self._following = True
        self.view.selectionModel().select(chosen, _Flag.ClearAndSelect | _Flag.Rows)
        self._following = False
        self.leave_out.setEnabled(len(workspace.selection.rows) > 0)

    def _leave_out(self) -> None:
        set_left_out(self._workspace, self._workspace.selection.rows, True)


def _has_scores(state: PlayerState) -> bool:
    return state.run.outcome is not None and state.run.outcome.outliers is not None


PAGES = (Page("outliers", Tab.QUALITY, msg("Outliers"), OutliersPage, _has_scores, rank=60),)
