"""The grid of the Table tab, which takes clicks and keys as a spreadsheet does."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QRect, QSize, Qt
from PySide6.QtGui import (
    QAction,
    QColor,
    QInputMethodEvent,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QApplication, QTableView

from clustviz.core.messages import msg
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.typed_text import KEEPS_KEYS
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.cell_editor import CellEditor
from clustviz.ui.tables.edits import Edits
from clustviz.ui.tables.grids import Index, set_up
from clustviz.ui.tables.rows import Rows

_Key, _Keys = Qt.Key, Qt.KeyboardModifier
_ERASING = _Key.Key_Delete, _Key.Key_Backspace
_ENTERING = _Key.Key_Return, _Key.Key_Enter
_OWN_KEYS = *_ERASING, *_ENTERING, _Key.Key_F2, _Key.Key_Left, _Key.Key_Right
_TABS = {_Key.Key_Tab: 1, _Key.Key_Backtab: -1}


class RowsView(QTableView):
    """Qt's own selection would take minutes over scattered rows, so the model paints ours."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.rows = Rows(self)
        self.edits, self.editor = Edits(self, workspace, self.rows), CellEditor(self)
        self.linked = True
        self.choosing = False  # while the selection comes from here
        self._anchor = 0
        self._first_typed: int | None = None  # the column that Enter goes back to
        set_up(self, self.rows, msg("Table"))
        self.setProperty(KEEPS_KEYS, True)
        self.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
        self.setMouseTracking(True)
        self.setIconSize(QSize(theme().pixels(15), theme().pixels(15)))
        self.pressed.connect(self._press)
        self.entered.connect(self._enter)
        self.doubleClicked.connect(self.edit_cell)
        self.verticalHeader().setSectionsClickable(True)
        self.verticalHeader().sectionPressed.connect(self._press_number)
        self.horizontalHeader().sectionDoubleClicked.connect(self.edit_heading)

    def go_to(self, line: int, column: int) -> None:
        line = min(line, self.rows.shape[0] - 1)
        self.setCurrentIndex(self.rows.index(line, column))
        self.scrollTo(self.currentIndex())

    def edit_cell(self) -> None:
        index = self.currentIndex()
        line, column = index.row(), index.column()
        if column > 0:
            self.scrollTo(index)
            self._first_typed = self._first_typed or column
            text, take = self.rows.text(line, column), self.edits.typing_into(line, column)
            self.editor.open(self.viewport(), self.visualRect(index), text, take)

    def edit_heading(self, column: int) -> None:
        if column > 0:
            header, columns = self.horizontalHeader(), self.rows.table.columns
            left, width = header.sectionViewportPosition(column), header.sectionSize(column)
            name = columns[column - 1].name if column <= len(columns) else ""
            area = QRect(left, 0, width, header.height())
            self.editor.open(header.viewport(), area, name, partial(self.edits.rename, column))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            if _is_typing(event) or event.key() in _OWN_KEYS or self._action_for(event):
                event.accept()
                return True
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            index = self.currentIndex()
            column = index.column() + _TABS.get(_Key(event.key()), 0)
            if column != index.column() and 0 < column < self.rows.shape[1]:  # or Tab leaves
                self.go_to(index.row(), column)
                return True
        return super().event(event)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        line, column = self.currentIndex().row(), self.currentIndex().column()
        if item := self._action_for(event):
            item.trigger()
        elif _is_typing(event) or event.key() == _Key.Key_F2:
            self._start_typing(event)
        elif event.key() in _ERASING and (column < 1 or self.rows.selected.sum() > 1):
            if self.rows.selected.any():
                self.edits.delete_rows()
        elif event.key() in _ERASING:
            self.edits.typing_into(line, column)("")
        elif event.key() in _ENTERING:
            self.go_to(line + 1, self._first_typed or column)
            self._first_typed = None
        else:
            self._first_typed = None
            super().keyPressEvent(event)
        if self.currentIndex().row() not in (line, -1) and event.key() not in _ERASING:
            self._choose(self.currentIndex().row(), event.modifiers() & _Keys.ShiftModifier)

    @guarded
    def inputMethodEvent(self, event: QInputMethodEvent) -> None:
        if event.preeditString() or event.commitString():
            self._start_typing(event)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.hasFocus() and self.currentIndex().column() > 0:
            with QPainter(self.viewport()) as painter:
                painter.setPen(QPen(QColor(theme().accent), 2))
                painter.drawRect(self.visualRect(self.currentIndex()).adjusted(1, 1, -1, -1))

    def _start_typing(self, event: QEvent) -> None:
        self.edit_cell()
        if self.editor.isVisible():
            self.editor.event(event)

    def _action_for(self, event: QKeyEvent) -> QAction | None:
        """Its own commands come before the window's, which may have the same keys."""
        keys = QKeySequence(event.keyCombination())
        return next((item for item in self.actions() if keys in item.shortcuts()), None)

    def _press_number(self, line: int) -> None:
        self.setCurrentIndex(self.rows.index(line, 0))
        self._press(self.currentIndex())

    @guarded
    def leaveEvent(self, event: QEvent) -> None:
        self._workspace.highlight.clear()

    def _press(self, index: Index) -> None:
        self._first_typed = None
        is_selected = self.rows.selected[self.rows.order[index.row() :][:1]].any()
        if not (is_selected and QApplication.mouseButtons() & Qt.MouseButton.RightButton):
            self._choose(index.row(), QApplication.keyboardModifiers())

    def _enter(self, index: Index) -> None:
        if not self.isVisible():  # Qt also reports a scroll under a pointer that is on another page
            return
        if not QApplication.mouseButtons():
            self._workspace.highlight.set_rows(self.rows.order[index.row() :][: self.linked])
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


def _is_typing(event: QKeyEvent) -> bool:
    """Space is not, so that it still plays the run."""
    is_command = event.modifiers() & (
        _Keys.ControlModifier | _Keys.AltModifier | _Keys.MetaModifier
    )
    return not is_command and event.text().isprintable() and bool(event.text().strip())
