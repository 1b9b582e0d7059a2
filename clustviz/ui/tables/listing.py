"""The scene's columns, one to a line, each with a tick that makes it a feature."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from clustviz.core.messages import msg, number
from clustviz.data.column_edits import with_role
from clustviz.data.table import KINDS, ROLES, Column, Role
from clustviz.distance.points import usable
from clustviz.ui.kit.text import Text, tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.grids import LEFT, RIGHT, Data, GridModel, Index, set_up


class Part(IntEnum):
    NAME, KIND, ROLE, MISSING, EXAMPLES, REMARK = range(6)


_HEADINGS = msg("Column"), msg("Kind"), msg("Role"), msg("Missing"), msg("Some values"), ""
_EXAMPLES = 5


class Listing(GridModel):
    def __init__(self, parent: QObject, workspace: Workspace) -> None:
        super().__init__(parent)
        self._workspace, self._wanted = workspace, ""
        workspace.sceneChanged.connect(self._refresh)
        self._refresh()

    def search(self, text: str) -> None:
        """List only the columns whose names hold this text."""
        self._wanted = text.strip().casefold()
        self._refresh()

    def set_features(self, columns: Iterable[Column], on: bool) -> None:
        scene, role = self._workspace.scene, Role.FEATURE if on else Role.IGNORED
        table = with_role(scene.table, [column.name for column in columns], role)
        self._workspace.propose(scene.with_table(table))

    def _refresh(self) -> None:
        columns = self._workspace.scene.table.columns
        self.columns = [column for column in columns if self._wanted in column.name.casefold()]
        self.reshape(len(self.columns), len(Part))

    def is_used(self, column: Column) -> bool:
        return column.role is Role.FEATURE and usable(column, self._workspace.scene.setup.measure)

    def cell(self, row: int, column: int, role: int) -> Any:
        shown, part = self.columns[row], Part(column)
        if role == Data.DisplayRole:
            return str(self._text(shown, part))
        if role == Data.CheckStateRole and part is Part.NAME:
            return Qt.CheckState.Checked if shown.role is Role.FEATURE else Qt.CheckState.Unchecked
        if role == Data.ForegroundRole and (part >= Part.MISSING or not self.is_used(shown)):
            return QColor(theme().muted)
        if role == Data.ToolTipRole:
            return tooltip(f"{shown.name}\n{self._text(shown, Part.EXAMPLES)}")
        return _alignment(part) if role == Data.TextAlignmentRole else None

    def heading(self, column: int, role: int) -> Any:
        if role == Data.DisplayRole:
            return str(_HEADINGS[column])
        return _alignment(Part(column)) if role == Data.TextAlignmentRole else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.column() == Part.NAME else flags

    def setData(self, index: Index, value: Any, role: int = Data.EditRole) -> bool:
        self.set_features(
            [self.columns[index.row()]], Qt.CheckState(value) == Qt.CheckState.Checked
        )
        return True

    def _text(self, column: Column, part: Part) -> Text:
        match part:
            case Part.NAME:
                return column.name
            case Part.KIND:
                return KINDS[column.kind]
            case Part.ROLE:
                return ROLES[column.role]
            case Part.MISSING:
                return number(column.missing) if column.missing else ""
            case Part.EXAMPLES:
                spread = range(0, len(column.values), 1 + len(column.values) // 20)
                texts = column.levels[:_EXAMPLES] or dict.fromkeys(map(column.text, spread))
                return ", ".join([text[:30] for text in texts if text][:_EXAMPLES])
        if column.role in (Role.LABEL, Role.IDENTIFIER):
            return msg("label") if column.role is Role.LABEL else msg("ID")
        return "" if column.is_quantity else msg("text")


def _alignment(part: Part) -> Qt.AlignmentFlag:
    return RIGHT if part is Part.REMARK else LEFT


def listing_view(listing: Listing, parts: dict[Part, int]) -> QTableView:
    """Shows these parts at these widths. The one of width 0 takes the room that is left."""
    view = set_up(QTableView(), listing, msg("Columns to cluster"))
    view.setShowGrid(False)
    view.verticalHeader().hide()
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    for part in Part:
        view.setColumnHidden(part, part not in parts)
        if parts.get(part):
            view.setColumnWidth(part, theme().pixels(parts[part]))
        elif part in parts:
            view.horizontalHeader().setSectionResizeMode(part, QHeaderView.ResizeMode.Stretch)
    return view
