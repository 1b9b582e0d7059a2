"""The commands of the Table tab, on a right click and in the menu below the table."""

from collections.abc import Callable

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QAction, QCursor, QKeySequence
from PySide6.QtWidgets import QMenu

from clustviz.core.messages import Message, msg
from clustviz.data.table import Role
from clustviz.ui.kit.widgets import Key, action
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.condition import ConditionDialog
from clustviz.ui.tables.edits import set_left_out
from clustviz.ui.tables.rows_view import RowsView

_Keys = QKeySequence.StandardKey


class RowCommands(QMenu):
    def __init__(self, view: RowsView, workspace: Workspace) -> None:
        super().__init__(view)
        self._view, self._workspace, edits = view, workspace, view.edits
        self._add("copy_cells", msg("Copy as cells"), edits.copy, _Keys.Copy)
        self._add("paste_here", msg("Paste here"), self._paste, _Keys.Paste)
        self.addSeparator()
        self.leave_out = self._add(
            "leave_out", msg("Leave the selected rows out"), lambda: self._set_left_out(True)
        )
        self.bring_back = self._add(
            "bring_back", msg("Bring the selected rows back"), lambda: self._set_left_out(False)
        )
        self._add("condition", msg("Leave rows out by a condition…"), self._ask_for_condition)
        self.addSeparator()
        self._name_rows = self._add("name_rows", msg("Add a column of names"), edits.name_rows)
        self._rename = self._add(
            "rename_column", msg("Rename the column"), lambda: view.edit_heading(self._column)
        )
        self._delete_column = self._add(
            "delete_column", msg("Delete the column"), lambda: edits.delete_column(self._column)
        )
        self._delete = self._add("delete_rows", msg("Delete the selected rows"), edits.delete_rows)
        view.selectionModel().currentChanged.connect(self.refresh)
        for widget in (view, view.horizontalHeader()):
            widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        view.customContextMenuRequested.connect(self._pop_up)
        view.horizontalHeader().customContextMenuRequested.connect(self._pop_up_on_heading)

    def refresh(self) -> None:
        rows = self._view.rows
        are_out = rows.left_out[rows.selected]
        self.leave_out.setEnabled(not are_out.all())
        self.bring_back.setEnabled(bool(are_out.any()))
        self._delete.setEnabled(len(are_out) > 0)
        self._name_rows.setEnabled(not rows.table.with_role(Role.IDENTIFIER))
        for item in (self._rename, self._delete_column):
            item.setEnabled(0 < self._column <= len(rows.table.columns))

    @property
    def _column(self) -> int:
        return self._view.currentIndex().column()

    def _add(self, name: str, text: Message, act: Callable[[], object], *keys: Key) -> QAction:
        item = action(self._view, text, act, *keys, name=name)
        item.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(item)
        return item

    def _pop_up(self) -> None:
        self.popup(QCursor.pos())

    def _pop_up_on_heading(self, place: QPoint) -> None:
        view = self._view
        view.go_to(max(view.rowAt(0), 0), view.horizontalHeader().logicalIndexAt(place))
        self._pop_up()

    def _paste(self) -> None:
        self._view.edits.paste(max(self._view.currentIndex().row(), 0), self._column)

    def _set_left_out(self, left_out: bool) -> None:
        set_left_out(self._workspace, np.flatnonzero(self._view.rows.selected), left_out)

    def _ask_for_condition(self) -> None:
        table = self._view.rows.table
        first = self._column - 1
        if not 0 <= first < len(table.columns):
            first = table.columns.index((*table.features, table.columns[0])[0])
        ConditionDialog(self._view.window(), self._workspace, first).open()
