"""The table itself: editable and sortable, with each row's cluster and the canvas's selection."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QTableView, QWidget

from clustviz.core.arrays import Ints
from clustviz.core.messages import msg, plural
from clustviz.core.timeline import UNASSIGNED
from clustviz.data.column_edits import with_order
from clustviz.data.table import Column, Table, in_natural_order
from clustviz.data.table_edits import is_blank, is_named_matrix
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.ui.kit.dialogs import Progress
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import (
    button,
    check_box,
    column,
    framed,
    label,
    menu_button,
    row,
    show_lines,
)
from clustviz.ui.pages.page import Page, Tab, is_on_screen
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.grids import fit_columns
from clustviz.ui.tables.row_commands import RowCommands
from clustviz.ui.tables.rows_view import RowsView

_UNSORTED = -1
_FEW_ROWS = 3  # with more, the user has found out how to type
_HOW_TO_TYPE_POINTS = msg(
    "Type each point's values, with Tab between them and Enter after the last. "
    "You can also paste cells, or a list such as A(2, 10), B(2, 5)."
)
_HOW_TO_TYPE_A_MATRIX = msg(
    "Type the values below the diagonal, with Tab between them and Enter after each row. "
    "You can also paste the whole matrix, or one triangle."
)


class TablePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._worker = workspace, Worker(self)
        self.view = RowsView(workspace)
        self.rows, self.commands = self.view.rows, RowCommands(self.view, workspace)
        self._sorted: Ints = np.empty(0, np.intp)
        self.hint, self._count = label(style="note"), label(style="note", wrap=False)
        self.only_selected = check_box(msg("Selected rows only"), lambda _: self._list())
        self.leave_out = button("", self._toggle_left_out)
        menu = menu_button(msg("Edit"), self.commands)
        header = self._header = self.view.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicator(_UNSORTED, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self._for_selection = framed(row(self.only_selected, None, self.leave_out))
        self._footer = framed(column(self._for_selection, row(self._count, None, menu), spacing=2))
        busy = Progress(self.view.edits.worker, msg("Working…"))
        self.setLayout(column(self.view, self.hint, busy, self._footer, spacing=4))
        workspace.selection.changed.connect(self._follow_selection)
        workspace.highlight.changed.connect(self._mark)
        workspace.sceneChanged.connect(self._follow_scene)

    def refresh(self, state: PlayerState) -> None:
        """It shows the scene's table, so that an edit appears before its run has ended."""
        rows, table, setup = self.rows, self._workspace.scene.table, state.run.setup
        self.view.linked = setup.values["cluster"] == "rows"
        labelled = self.view.linked and setup.algorithm.finds_clusters
        lines_up = labelled and len(state.run.table) == len(table)
        rows.labels = state.labels if lines_up else np.full(len(table), UNASSIGNED)
        rows.palette = self._workspace.palette(state)
        if table is not rows.table:
            self._show_table(table)
        elif self._header.sortIndicatorSection() == 0:
            self._sort()
        for name in rows.palette.names.values():  # the column grows to fit them
            needed = self.view.fontMetrics().horizontalAdvance(name) + theme().pixels(44)
            self.view.setColumnWidth(0, max(self.view.columnWidth(0), needed))
        self.view.setColumnHidden(0, not labelled)
        self._footer.setVisible(is_on_screen(self))
        # A step changes only the clusters, and asking for every cell again is slow.
        left, width = self.view.columnViewportPosition(0), self.view.columnWidth(0)
        self.view.viewport().update(left, 0, width, self.view.height())

    def _follow_scene(self) -> None:
        if self.isVisible():
            self.refresh(self._workspace.state)

    def _show_table(self, table: Table) -> None:
        rows, before = self.rows, self.rows.table
        rows.table, rows.left_out = table, np.isin(np.arange(len(table)), table.excluded)
        rows.is_matrix = is_named_matrix(table)
        renamed = [c.name for c in table.columns] != [c.name for c in before.columns]
        if renamed or len(table) != len(before):
            self._worker.cancel()
            self._sorted = np.arange(len(table))
        self._list()
        if renamed or len(table) > len(before):  # a new row stays where it was typed
            self._header.setSortIndicator(_UNSORTED, Qt.SortOrder.AscendingOrder)
        if renamed or table.identity is not before.identity:
            fit_columns(self.view, rows)
            self.view.setColumnWidth(0, theme().pixels(72))
        self._sort()
        self._invite_typing(table, before)

    def _invite_typing(self, table: Table, before: Table) -> None:
        is_matrix = self.rows.is_matrix
        is_begun = table.same_units and table.source is None and len(table) <= _FEW_ROWS
        how = _HOW_TO_TYPE_A_MATRIX if is_matrix else _HOW_TO_TYPE_POINTS
        show_lines(self.hint, [how] if is_begun and is_on_screen(self) else [])
        if is_blank(table) and table.identity is not before.identity:
            self.view.go_to(is_matrix, 2)
            QTimer.singleShot(0, self.view, self.view.setFocus)  # once the page is on show

    def _toggle_left_out(self) -> None:
        commands = self.commands
        (commands.leave_out if commands.leave_out.isEnabled() else commands.bring_back).trigger()

    def _sort(self) -> None:
        section, rows = self._header.sortIndicatorSection(), self.rows
        if not 0 <= section <= len(rows.table.columns):
            self._worker.cancel()
            self._arrange(np.arange(len(rows.table)))
            return
        key = rows.table.columns[section - 1] if section else Column("", rows.labels.astype(float))
        falling = self._header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        self._worker.start(
            partial(_order, key, falling), self._arrange, self._workspace.refused.emit
        )

    def _arrange(self, order: Ints) -> None:
        self._sorted = order
        self._list()

    def _list(self) -> None:
        self._mark()
        rows, order = self.rows, self._sorted
        narrowed = self.only_selected.isChecked() and rows.selected.any()
        rows.order = order[rows.selected[order]] if narrowed else order
        spare = is_on_screen(self)
        rows.reshape(
            len(rows.order) + (spare and not narrowed), len(rows.table.columns) + 1 + spare
        )

    def _mark(self) -> None:
        count, workspace = len(self.rows.table), self._workspace
        self.rows.selected, self.rows.highlighted = marks = np.zeros((2, count), bool)
        for mark, focus in zip(marks, (workspace.selection, workspace.highlight), strict=True):
            mark[focus.rows[focus.rows < count]] = self.view.linked
        text = plural("{n} row", "{n} rows", n=count)
        if selected := np.count_nonzero(self.rows.selected):
            text = msg("{n} of {all} selected", n=selected, all=count)
        self._count.setText(str(text))
        self.commands.refresh()
        leaves = self.commands.leave_out.isEnabled()
        self.leave_out.setText(caption(msg("Leave out") if leaves else msg("Bring back")))
        self._for_selection.setVisible(bool(selected))
        self.view.viewport().update()

    def _follow_selection(self) -> None:
        if self.view.choosing:  # the rows must not move under the pointer
            self._mark()
            return
        self._list()
        if self.rows.selected.any():
            first = int(self.rows.selected[self.rows.order].argmax())
            across = self.view.columnAt(0)
            self.view.scrollTo(self.rows.index(first, across), QTableView.ScrollHint.PositionAtTop)


def _order(key: Column, falling: bool) -> Ints:
    """Missing values come last, and equal rows keep their order."""
    values = key.values
    if key.levels and not key.is_quantity:
        values = with_order(key, in_natural_order(key.levels)).values
    return np.argsort(-values if falling else values, kind="stable")


PAGES = (Page("table", Tab.TABLE, msg("Rows"), TablePage, lambda state: True),)
