"""What every grid of cells shares. Cells are fetched as they are drawn, so size costs nothing."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    QTimer,
)
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from clustviz.core.messages import msg, number
from clustviz.data.table import KINDS, ROLES, Column, Role, Table
from clustviz.data.typed_cells import about_bad_entry, is_bad_entry
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text, tooltip
from clustviz.ui.kit.theme import faded, theme

Index = QModelIndex | QPersistentModelIndex
Data = Qt.ItemDataRole

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter

_LONGEST_TEXT = 200
_LEAST_PADDING = 10  # pixels
_FITTED_COLUMNS, _FITTED_ROWS = 80, 25


class GridModel(QAbstractTableModel):
    """Subclasses set `shape` through `reshape`, and answer `cell` and `heading`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.shape = 0, 0

    def reshape(self, rows: int, columns: int) -> None:
        """Show new content. If the shape is the same, the view keeps its place."""
        if (rows, columns) != self.shape:
            self.beginResetModel()
            self.shape = rows, columns
            self.endResetModel()
        elif rows and columns:
            self.dataChanged.emit(self.index(0, 0), self.index(rows - 1, columns - 1))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, columns - 1)
            self.headerDataChanged.emit(Qt.Orientation.Vertical, 0, rows - 1)

    def cell(self, row: int, column: int, role: int) -> Any:
        raise NotImplementedError

    def heading(self, column: int, role: int) -> Any:
        raise NotImplementedError

    def row_title(self, row: int) -> str:
        return number(row + 1)

    def rowCount(self, parent: Index | None = None) -> int:
        return self.shape[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self.shape[1]

    @guarded
    def data(self, index: Index, role: int = Data.DisplayRole) -> Any:
        return self.cell(index.row(), index.column(), role)

    @guarded
    def headerData(self, section: int, side: Qt.Orientation, role: int = Data.DisplayRole) -> Any:
        across = side == Qt.Orientation.Horizontal
        if not 0 <= section < self.shape[across]:
            return None
        if across:
            return self.heading(section, role)
        return self.row_title(section) if role == Data.DisplayRole else None


class Cells(GridModel):
    """A table's columns. Those that are not features are dimmed, and bad cells are red."""

    table = Table(())

    def show(self, table: Table) -> None:
        self.table = table
        self.reshape(len(table), len(table.columns))

    def cell(self, row: int, column: int, role: int) -> Any:
        shown = self.table.columns[column]
        if role == Data.DisplayRole:
            return _short(shown, row)
        if role == Data.ToolTipRole:
            text = shown.text(row)[: 5 * _LONGEST_TEXT]
            return tooltip(about_bad_entry(shown, text) if is_bad_entry(shown, row) else text)
        if role == Data.BackgroundRole:
            return faded(theme().red, 0.15) if is_bad_entry(shown, row) else None
        if role == Data.TextAlignmentRole:
            return _alignment(shown)
        if role == Data.ForegroundRole:
            if math.isnan(shown.values[row]):
                return QColor(theme().red)
            return None if shown.role is Role.FEATURE else QColor(theme().muted)
        return None

    def heading(self, column: int, role: int) -> Any:
        shown = self.table.columns[column]
        if role == Data.DisplayRole:
            return shown.name[:_LONGEST_TEXT]
        if role == Data.ToolTipRole:
            about = msg("{kind}, {role}", kind=KINDS[shown.kind], role=ROLES[shown.role])
            return tooltip(f"{shown.name}\n{about}")
        return _alignment(shown) if role == Data.TextAlignmentRole else None


def _short(column: Column, row: int) -> str:
    """What was typed is short enough to show whole; what was computed is rounded."""
    text = column.text(row)
    computed = len(text) > 14 and column.holds_numbers and text == column.spell(column.values[row])
    return f"{column.values[row]:.6g}" if computed and "." in text else text[:_LONGEST_TEXT]


def _alignment(column: Column) -> Qt.AlignmentFlag:
    return RIGHT if column.holds_numbers else LEFT


class _WholeNumbers(QStyledItemDelegate):
    """Part of a number reads as another number, so it shows whole or as an ellipsis.

    A column that is too narrow for a number then widens.
    """

    def __init__(self, view: QTableView) -> None:
        super().__init__(view)
        self._view = view

    @guarded
    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if option.displayAlignment != RIGHT or not option.text or option.rect.isEmpty():
            return
        needed = option.fontMetrics.horizontalAdvance(option.text) + theme().pixels(_LEAST_PADDING)
        if needed > option.rect.width():
            QTimer.singleShot(0, self, partial(self._widen, index.column(), needed))
        if needed > option.rect.width() or option.rect.right() > self._view.viewport().width():
            option.text, option.displayAlignment = "…", LEFT

    def _widen(self, column: int, needed: int) -> None:
        self._view.setColumnWidth(column, max(self._view.columnWidth(column), needed + 2))


def set_up(view: QTableView, model: GridModel, name: Text) -> QTableView:
    view.setModel(model)
    view.setItemDelegate(_WholeNumbers(view))
    view.setAccessibleName(str(name))
    view.setWordWrap(False)
    view.setTabKeyNavigation(False)
    view.setCornerButtonEnabled(False)
    view.setSelectionMode(QTableView.SelectionMode.NoSelection)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerItem)  # never half a number
    view.horizontalScrollBar().valueChanged.connect(lambda: view.viewport().update())
    across, down = view.horizontalHeader(), view.verticalHeader()
    across.setTextElideMode(Qt.TextElideMode.ElideRight)
    across.setDefaultAlignment(LEFT)
    down.setDefaultAlignment(RIGHT)
    down.setMinimumSectionSize(1)
    down.setDefaultSectionSize(theme().pixels(22))
    down.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    for header in (across, down):
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
    return view


def fit_columns(view: QTableView, model: GridModel) -> None:
    """Widths from the first few cells: Qt's own way would read every column."""
    rows, columns = model.shape
    view.ensurePolished()
    for column in range(min(columns, _FITTED_COLUMNS)):
        texts = [model.cell(r, column, Data.DisplayRole) for r in range(min(rows, _FITTED_ROWS))]
        texts.append(model.heading(column, Data.DisplayRole))
        widest = max(view.fontMetrics().horizontalAdvance(text or "") for text in texts)
        width = max(widest + theme().pixels(22), theme().pixels(46))
        view.setColumnWidth(column, min(width, theme().pixels(190)))
