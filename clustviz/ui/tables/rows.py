"""The cells of the Table tab: the cluster, the table's columns, and room to type more."""

from functools import cache
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QObject, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap

from clustviz.core.arrays import Ints
from clustviz.core.messages import msg
from clustviz.core.timeline import LEFT_OUT, UNASSIGNED
from clustviz.ui.kit.text import shortened, tooltip
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.shapes import outline
from clustviz.ui.tables.grids import Cells, Data, Index

_SPARE = "+"


def mark_icon(palette: Palette, label: int) -> QIcon | None:
    """The cluster's mark, as on the canvas."""
    return None if label == LEFT_OUT else _icon(palette.colour(label).rgba(), palette.shape(label))


@cache
def _icon(colour: int, shape: int) -> QIcon:
    picture = QPixmap(64, 64)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.translate(32, 32)
        painter.scale(40, 40)
        painter.fillPath(outline(shape), QColor.fromRgba(colour))
    return QIcon(picture)


class Rows(Cells):
    """One line for each row in `order`, its cluster first. The last line and column are spare."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.order: Ints = np.empty(0, np.intp)
        self.labels: Ints = np.empty(0, np.intp)
        self.palette = Palette()
        self.is_matrix = False  # its rows are headed by their names, like its columns
        self.selected = self.highlighted = self.left_out = np.empty(0, bool)

    def text(self, line: int, column: int) -> str:
        if self._is_spare(line, column):
            return ""
        return self.table.columns[column - 1].text(self.order[line])

    def reshape(self, rows: int, columns: int) -> None:
        """Without a reset, which would lose the current cell while the user types."""
        root, (old_rows, old_columns) = QModelIndex(), self.shape
        if rows != old_rows:
            grows = rows > old_rows
            begin = self.beginInsertRows if grows else self.beginRemoveRows
            begin(root, min(rows, old_rows), max(rows, old_rows) - 1)
            self.shape = rows, old_columns
            (self.endInsertRows if grows else self.endRemoveRows)()
        if columns != old_columns:
            grows = columns > old_columns
            begin = self.beginInsertColumns if grows else self.beginRemoveColumns
            begin(root, min(columns, old_columns), max(columns, old_columns) - 1)
            self.shape = rows, columns
            (self.endInsertColumns if grows else self.endRemoveColumns)()
        super().reshape(rows, columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        """Qt starts an input method, such as Korean, only on an editable cell."""
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if index.column() else flags

    def row_title(self, row: int) -> str:
        if row >= len(self.order):
            return _SPARE
        row = int(self.order[row])
        return shortened(self.table.row_name(row), 12) if self.is_matrix else super().row_title(row)

    def cell(self, row: int, column: int, role: int) -> Any:
        if self._is_spare(row, column):
            return None
        row = self.order[row]
        own = super().cell(row, column - 1, role) if column else self._cluster(row, role)
        if role == Data.BackgroundRole and own is None:
            if self.selected[row]:
                return QColor(theme().tint)
            return faded(theme().faint, 0.2) if self.highlighted[row] else None
        return QColor(theme().faint) if role == Data.ForegroundRole and self.left_out[row] else own

    def heading(self, column: int, role: int) -> Any:
        if column > len(self.table.columns):
            help_text = tooltip(msg("Type in this column to add it to the table."))
            return {Data.DisplayRole: _SPARE, Data.ToolTipRole: help_text}.get(Data(role))
        if column:
            return super().heading(column - 1, role)
        return str(msg("Cluster")) if role == Data.DisplayRole else None

    def _is_spare(self, line: int, column: int) -> bool:
        return line >= len(self.order) or column > len(self.table.columns)

    def _cluster(self, row: int, role: int) -> Any:
        label = int(self.labels[row])
        if role == Data.DisplayRole:
            return "" if label == UNASSIGNED else self.palette.short_name(label)
        return mark_icon(self.palette, label) if role == Data.DecorationRole else None
