"""The line in which one cell or heading is typed."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QRect, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.typed_text import KEEPS_KEYS

_Key = Qt.Key
_MOVES = {
    _Key.Key_Return,
    _Key.Key_Enter,
    _Key.Key_Tab,
    _Key.Key_Backtab,
    _Key.Key_Up,
    _Key.Key_Down,
}
_LEAST_WIDTH = 76


class CellEditor(QLineEdit):
    """Unlike Qt's own editor, it outlives every rerun, and is done before the next key arrives."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self._take: Callable[[str], object] | None = None
        self.setProperty(KEEPS_KEYS, True)
        self.setStyleSheet(f"border: 2px solid {theme().accent}; border-radius: 0; padding: 0 1px")
        self.editingFinished.connect(self.finish)
        self.hide()

    def open(self, over: QWidget, area: QRect, text: str, take: Callable[[str], object]) -> None:
        """`take` is given the new text, unless the user leaves it as it is or presses Escape."""
        self.finish()
        self._take = take
        area.setWidth(max(area.width(), theme().pixels(_LEAST_WIDTH)))
        area.moveRight(min(area.right(), over.width() - 1))
        self.setParent(over)
        self.setGeometry(area)
        self.setText(text)
        self.selectAll()
        self.show()
        self.setFocus()

    def finish(self) -> None:
        take, self._take = self._take, None
        if self.hasFocus():
            QApplication.inputMethod().commit()  # the Korean syllable that is being composed
            self._view.setFocus()
        self.hide()
        if take and self.isModified():
            take(self.text())

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut and self.window().isActiveWindow():
            handled = super().event(event)
            if self._take and not QApplication.activePopupWidget():
                self.finish()
            return handled
        if not isinstance(event, QKeyEvent) or event.key() not in (*_MOVES, _Key.Key_Escape):
            return super().event(event)
        if event.type() == QEvent.Type.KeyPress:
            if event.key() == _Key.Key_Escape:
                self._take = None
            self.finish()
            if event.key() in _MOVES:
                QApplication.sendEvent(self._view, event)
        event.accept()
        return True
