"""New rows, each with the cluster or the coordinates that the finished run gives it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QTableView, QWidget

from clustviz.analysis.prediction import Prediction
from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import cluster_name
from clustviz.data.export import write_table
from clustviz.data.table import Column, Kind, Table
from clustviz.playback.state import PlayerState
from clustviz.scene.cluster_names import with_name_column
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, framed, label, row, show_lines
from clustviz.ui.pages.page import Page, Tab, is_on_screen
from clustviz.ui.plot.palette import Palette
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.grids import Cells, Data, fit_columns, set_up
from clustviz.ui.tables.rows import mark_icon

_MARK_WIDTH = 20  # pixels
_INVITATION = msg(
    "Open or paste new rows to see which clusters they would join. They need the same column "
    "names as the data, and they do not change the clusters."
)


class _Assigned(Cells):
    """The first column has each row's mark, if the method finds clusters."""

    labels: Ints | None = None
    palette = Palette()

    def cell(self, row: int, column: int, role: int) -> Any:
        if role == Data.DecorationRole and column == 0 and self.labels is not None:
            return mark_icon(self.palette, int(self.labels[row]))
        return super().cell(row, column, role)


class NewRowsPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, new_rows = workspace, workspace.new_rows
        self._shown: object = None
        self.rule = label(style="note")
        self.cells = _Assigned(self)
        self.view = set_up(QTableView(), self.cells, msg("New rows"))
        self.open = button(msg("Open…"), new_rows.fileWanted.emit, "link")
        self.paste = button(msg("Paste"), new_rows.clipboardWanted.emit, "link")
        self.clear = button(msg("Remove"), self._clear, "link")
        self.export = button(msg("Export…"), self._export, "link")
        self._buttons = framed(row(self.open, self.paste, self.clear, None, self.export))
        layout = column(self.rule, self._buttons, self.view, spacing=4, margin=2)
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)
        new_rows.changed.connect(self._follow)
        workspace.sceneChanged.connect(self._follow)

    def refresh(self, state: PlayerState) -> None:
        self._follow()

    def _follow(self) -> None:
        prediction = self._workspace.new_rows.prediction
        show_lines(self.rule, self._sentences())
        self._buttons.setVisible(is_on_screen(self))
        self.clear.setVisible(self._workspace.scene.new_rows is not None)
        self.export.setVisible(prediction is not None)
        names = self._names() if prediction else {}
        self.cells.palette = self._workspace.palette(self._workspace.state)
        if (prediction, names) != self._shown:
            self._shown = prediction, names
            self.cells.labels = prediction.labels if prediction else None
            self.cells.show(_with_results(prediction, names) if prediction else Table(()))
            fit_columns(self.view, self.cells)
            self.view.setColumnWidth(0, self.view.columnWidth(0) + theme().pixels(_MARK_WIDTH))

    def _names(self) -> dict[int, str]:
        run = self._workspace.state.run
        return self._workspace.scene.names.in_result(run) if run.outcome else {}

    def _sentences(self) -> list[Message]:
        outcome = self._workspace.new_rows.outcome
        if outcome is None:
            return [_INVITATION if self._workspace.scene.new_rows is None else msg("Working…")]
        return [outcome.message] if isinstance(outcome, InputError) else outcome.explanation

    def _clear(self) -> None:
        self._workspace.propose(replace(self._workspace.scene, new_rows=None))

    def _export(self) -> None:
        if found := self._workspace.new_rows.prediction:
            write = partial(
                write_table, table=found.table, extra=with_name_column(found.columns, self._names())
            )
            filters = "CSV (*.csv);;Excel (*.xlsx)"
            self._workspace.export(msg("Export new rows"), "new-rows.csv", filters, write)


def _with_results(prediction: Prediction, named: dict[int, str]) -> Table:
    """The results come first, where they are seen without scrolling."""
    if prediction.labels is None:
        results = [Column(name, values) for name, values in prediction.columns.items()]
    else:
        labels, positions = np.unique(prediction.labels, return_inverse=True)
        names = tuple(str(cluster_name(k, named)) for k in labels.tolist())
        results = [Column(str(msg("Cluster")), positions.astype(float), Kind.TEXT, levels=names)]
    return Table((*results, *prediction.table.columns))


def _takes_new_rows(state: PlayerState) -> bool:
    space = state.run.space
    return space is not None and bool(space.prepared.columns) and not space.prepared.by_columns


PAGES = (Page("new-rows", Tab.TABLE, msg("New rows"), NewRowsPage, _takes_new_rows, rank=50),)
