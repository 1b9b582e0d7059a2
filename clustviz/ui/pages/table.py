"""The table itself: sortable, with each row's cluster, and sharing the canvas's selection."""

from functools import cache, partial
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter, QPixmap
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from clustviz.core.arrays import Ints
from clustviz.core.messages import msg, plural
from clustviz.core.timeline import LEFT_OUT, UNASSIGNED
from clustviz.data.reading.column_edits import with_order
from clustviz.data.table import Column, in_natural_order
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.kit.widgets import check_box, column, label, row
from clustviz.ui.pages.page import Page, Tab
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.shapes import outline
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.views import Cells, Data, Index, fit_columns, set_up

_UNSORTED = -1
_Keys = Qt.KeyboardModifier


@cache
def _mark_icon(colour: int, shape: int) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(32, 32)
        painter.scale(40, 40)
        painter.fillPath(outline(shape), QColor.fromRgba(colour))
    return QIcon(picture)


class _Rows(Cells):
    """The cluster, then the table's columns, for the rows in `order`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.order: Ints = np.empty(0, np.intp)
        self.labels: Ints = np.empty(0, np.intp)
        self.palette = Palette()
        self.selected = self.highlighted = np.empty(0, bool)

    def row_number(self, row: int) -> int:
        return int(self.order[row]) + 1

    def cell(self, row: int, column: int, role: int) -> Any:
        row = self.order[row]
        if role == Data.BackgroundRole:
            if self.selected[row]:
                return QColor(theme().tint)
            return faded(theme().faint, 0.2) if self.highlighted[row] else None
        if column:
            return super().cell(row, column - 1, role)
        label = int(self.labels[row])
        if role == Data.DisplayRole:
            return "" if label == UNASSIGNED else self.palette.short_name(label)
        if role == Data.DecorationRole and label != LEFT_OUT:
            return _mark_icon(self.palette.colour(label).rgba(), self.palette.shape(label))
        return None

    def heading(self, column: int, role: int) -> Any:
        if column:
            return super().heading(column - 1, role)
        return str(msg("Cluster")) if role == Data.DisplayRole else None


class _View(QTableView):
    """Qt's own selection would take minutes over scattered rows, so the model paints ours."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.rows = _Rows(self)
        self.linked = True
        self.choosing = False  # while the selection comes from here
        self._anchor = 0
        set_up(self, self.rows, msg("Table"))
        self.setMouseTracking(True)
        self.setIconSize(QSize(theme().pixels(15), theme().pixels(15)))
        self.pressed.connect(self._press)
        self.entered.connect(self._enter)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self._choose(self.currentIndex().row(), event.modifiers() & _Keys.ShiftModifier)

    @guarded
    def leaveEvent(self, event: QEvent) -> None:
        self._workspace.highlight.clear()

    def _press(self, index: Index) -> None:
        self._choose(index.row(), QApplication.keyboardModifiers())

    def _enter(self, index: Index) -> None:
        if not QApplication.mouseButtons():
            self._workspace.highlight.set_rows(self.rows.order[index.row()] if self.linked else [])
        elif index.row() != self._anchor or not QApplication.keyboardModifiers():
            self._choose(index.row(), QApplication.keyboardModifiers() | _Keys.ShiftModifier)

    def _choose(self, place: int, keys: Qt.KeyboardModifier) -> None:
        if not self.linked:
            return
        selection, extend = self._workspace.selection, keys & _Keys.ShiftModifier
        self._anchor = self._anchor if extend else place
        rows = self.rows.order[min(place, self._anchor) : max(place, self._anchor) + 1]
        if keys & _Keys.ControlModifier:
            rows = (np.union1d if extend else np.setxor1d)(selection.rows, rows)
        self.choosing = True
        selection.set_rows(rows)
        self.choosing = False


class TablePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._worker = workspace, Worker(self)
        self.view = _View(workspace)
        self.rows = self.view.rows
        self._sorted: Ints = np.empty(0, np.intp)
        self._count = label(style="note", wrap=False)
        self.only_selected = check_box(msg("Only the selection"), lambda _: self._list())
        header = self._header = self.view.horizontalHeader()
        header.setSectionsClickable(True)
        header.setSortIndicator(_UNSORTED, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.sortIndicatorChanged.connect(self._sort)
        self.setLayout(column(self.view, row(self._count, None, self.only_selected), spacing=4))
        workspace.selection.changed.connect(self._follow_selection)
        workspace.highlight.changed.connect(self._mark)

    def refresh(self, state: PlayerState) -> None:
        rows, table, before = self.rows, state.run.table, self.rows.table
        self.view.linked = state.run.setup.values["cluster"] == "rows"
        labelled = self.view.linked and state.run.setup.algorithm.finds_clusters
        rows.table, rows.palette = table, self._workspace.palette(state)
        rows.labels = state.labels if labelled else np.full(len(table), UNASSIGNED)
        renamed = [c.name for c in table.columns] != [c.name for c in before.columns]
        if renamed or len(table) != len(before):
            self._worker.cancel()
            self._sorted = np.arange(len(table))
        if renamed:
            self._header.setSortIndicator(_UNSORTED, Qt.SortOrder.AscendingOrder)
        if table is not before:
            self._list()
        if renamed or table.identity is not before.identity:
            fit_columns(self.view, rows)
            self.view.setColumnWidth(0, theme().pixels(72))
        for name in rows.palette.names.values():  # the column grows to fit them
            needed = self.view.fontMetrics().horizontalAdvance(name) + theme().pixels(44)
            self.view.setColumnWidth(0, max(self.view.columnWidth(0), needed))
        self.view.setColumnHidden(0, not labelled)
        if table is not before or self._header.sortIndicatorSection() == 0:
            self._sort()
        # A step changes only the clusters, and asking for every cell again is slow.
        left, width = self.view.columnViewportPosition(0), self.view.columnWidth(0)
        self.view.viewport().update(left, 0, width, self.view.height())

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
        rows.reshape(len(rows.order), len(rows.table.columns) + 1)

    def _mark(self) -> None:
        count, workspace = len(self.rows.table), self._workspace
        self.rows.selected, self.rows.highlighted = marks = np.zeros((2, count), bool)
        for mark, focus in zip(marks, (workspace.selection, workspace.highlight), strict=True):
            mark[focus.rows[focus.rows < count]] = self.view.linked
        text = plural("{n} row", "{n} rows", n=count)
        if selected := np.count_nonzero(self.rows.selected):
            text = msg("{n} of {all} selected", n=selected, all=count)
        self._count.setText(str(text))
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
    """Gaps come last, and equal rows keep their order."""
    values = key.values
    if key.levels and not key.is_quantity:
        values = with_order(key, in_natural_order(key.levels)).values
    return np.argsort(-values if falling else values, kind="stable")


PAGES = (Page("table", Tab.TABLE, msg("Rows"), TablePage, lambda state: True),)
