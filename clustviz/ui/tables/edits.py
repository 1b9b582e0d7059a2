"""What the Table tab does to the scene. Each edit is one step to undo."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import msg, plural
from clustviz.core.timeline import UNASSIGNED
from clustviz.data import table_edits
from clustviz.data.entries import with_pasted, with_typed_cell
from clustviz.data.export import Cells, as_clipboard_text
from clustviz.data.table import Table
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.scene.column_settings import with_edited_table
from clustviz.scene.scene import Scene
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.rows import Rows


def set_left_out(workspace: Workspace, rows: Ints, left_out: bool) -> None:
    table = workspace.scene.table
    excluded = (np.union1d if left_out else np.setdiff1d)(np.array(table.excluded, np.intp), rows)
    workspace.selection.clear()
    workspace.propose(workspace.scene.with_table(table.with_excluded(excluded.tolist())))


class Edits(QObject):
    """Lines and columns are those of `Rows`."""

    def __init__(self, parent: QObject, workspace: Workspace, rows: Rows) -> None:
        super().__init__(parent)
        self._workspace, self._rows = workspace, rows
        self.worker = Worker(self)
        self._edited: Table | None = None  # until the canvas shows it
        workspace.frameChanged.connect(self._keep_in_view)

    def typing_into(self, line: int, column: int) -> Callable[[str], None]:
        """What takes the text for this cell, even if the lines are sorted again meanwhile."""
        order = self._rows.order
        row = int(order[line]) if line < len(order) else len(self._rows.table)
        return partial(self._enter, row, column - 1)

    def rename(self, column: int, name: str) -> None:
        self._apply(lambda table: table_edits.with_heading(table, column - 1, name))

    def delete_column(self, column: int) -> None:
        table = self._rows.table
        name = table.columns[column - 1].name
        if table_edits.is_named_matrix(table) and len(rows := table.rows_called(name)):
            self._apply(lambda table: table_edits.without_items(table, rows))
        else:
            self._apply(lambda table: table_edits.without_columns(table, [name]))

    def delete_rows(self) -> None:
        rows = np.flatnonzero(self._rows.selected)
        self._apply(lambda table: table_edits.without_items(table, rows))

    def name_rows(self) -> None:
        self._apply(table_edits.with_names_column)

    def paste(self, line: int, column: int) -> None:
        text, table, workspace = QApplication.clipboard().text(), self._rows.table, self._workspace
        if not text.strip():
            workspace.refused.emit(InputError(msg("There are no cells on the clipboard.")))
            return
        order = self._rows.order[line:]

        def take(pasted: Table) -> None:
            if workspace.scene.table is table and table_edits.is_blank(table):
                self._propose(workspace.scene.with_new_table(pasted))
            elif workspace.scene.table is table:
                self._apply(lambda _: pasted)

        work = partial(with_pasted, table, order, max(column - 1, 0), text)
        self.worker.start(work, take, workspace.refused.emit)

    def copy(self) -> None:
        """The selected rows, or else all, as they are sorted and with their headings."""
        model, workspace = self._rows, self._workspace
        rows = model.order[model.selected[model.order]] if model.selected.any() else model.order
        header = [column.name for column in model.table.columns]
        columns: list[Cells] = [column.taken(rows) for column in model.table.columns]
        if (model.labels != UNASSIGNED).any():
            labels, places = np.unique(model.labels[rows], return_inverse=True)
            header.append(str(msg("Cluster")))
            names = [
                "" if k == UNASSIGNED else model.palette.short_name(k) for k in labels.tolist()
            ]
            columns.append(np.array(names, object)[places])

        def take(text: str) -> None:
            QApplication.clipboard().setText(text)
            workspace.told.emit(plural("Copied {n} row", "Copied {n} rows", n=len(rows)))

        self.worker.start(partial(as_clipboard_text, header, columns), take, workspace.refused.emit)

    def _enter(self, row: int, column: int, text: str) -> None:
        self.worker.finish()  # a paste that is under way
        table = self._workspace.scene.table
        if text.strip() or (row < len(table) and column < len(table.columns)):
            self._apply(lambda table: with_typed_cell(table, row, column, text))

    def _apply(self, edit: Callable[[Table], Table]) -> None:
        workspace = self._workspace
        try:
            scene = with_edited_table(workspace.scene, edit(workspace.scene.table))
        except InputError as error:
            workspace.refused.emit(error)
        else:
            self._propose(scene)

    def _propose(self, scene: Scene) -> None:
        self._edited = scene.table
        self._workspace.propose(scene)

    def _keep_in_view(self, state: PlayerState) -> None:
        """A typed point can be anywhere, so a fitted view is fitted again once it is drawn."""
        if state.run.table is self._edited and self._workspace.view is None:
            self._edited = None
            QTimer.singleShot(0, self, self._workspace.fit)
