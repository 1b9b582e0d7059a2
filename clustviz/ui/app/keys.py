"""Deciding whether a key goes to a shortcut or to the control that has the focus."""

from PySide6.QtCore import QEvent, QKeyCombination, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QLineEdit,
    QSlider,
    QSpinBox,
    QTabBar,
    QWidget,
)

from clustviz.ui.kit.typed_text import KEEPS_KEYS
from clustviz.ui.kit.widgets import actions_of

_Key, _Standard = Qt.Key, QKeySequence.StandardKey
_ARROWS = {_Key.Key_Left, _Key.Key_Right}
_OWN_KEYS: dict[type, set[Qt.Key]] = {
    QAbstractButton: {_Key.Key_Space},
    QAbstractItemView: {_Key.Key_Space},
    QSlider: _ARROWS,
    QTabBar: _ARROWS,
}
_NEVER_TYPED = {_Key.Key_Space, _Key.Key_PageUp, _Key.Key_PageDown}
_ERASING = {_Key.Key_Delete, _Key.Key_Backspace}
_EDITING = _Standard.SelectAll, _Standard.Paste
_EDITING_WHILE_TYPING = _Standard.Copy, _Standard.Undo, _Standard.Redo
# The standard Korean keyboard (KS X 5002): its letters, and the Latin ones on the same keys.
_LATIN_KEY_FOR = {
    ord(korean): _Key(ord(latin))
    for korean, latin in zip(
        "ㅂㅈㄷㄱㅅㅛㅕㅑㅐㅔㅁㄴㅇㄹㅎㅗㅓㅏㅣㅋㅌㅊㅍㅠㅜㅡㅃㅉㄸㄲㅆㅒㅖ",
        "QWERTYUIOPASDFGHJKLZXCVBNMQWERTOP",
        strict=True,
    )
}


class KeyArbiter(QObject):
    """A control reached with Tab keeps its keys. After a click or Enter, they are shortcuts."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self._window = window
        self._control: QWidget | None = None
        self._in_use = False  # the control was reached with Tab, or clicked to type in it
        self._tabbing = False
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._watch)

    def _watch(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if new and new.window() is self._window and not new.property(KEEPS_KEYS):
            if new is not self._control:  # or else the focus is only coming back from a dialog
                self._control, self._in_use = new, self._tabbing
            self._tabbing = False
            new.installEventFilter(self)

    def eventFilter(self, control: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress and isinstance(control, QLineEdit):
            self._in_use = True
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._tabbing = event.key() in (_Key.Key_Tab, _Key.Key_Backtab)
            if event.key() in _LATIN_KEY_FOR and not isinstance(control, QLineEdit):
                return self._trigger(
                    QKeyCombination(event.modifiers(), _LATIN_KEY_FOR[event.key()])
                )
        is_text = isinstance(control, QSpinBox | QLineEdit)
        if event.type() == QEvent.Type.ShortcutOverride:
            if self._keeps(control, event):
                event.setAccepted(not is_text)  # a text field chooses its keys itself
                return not is_text
            return is_text
        if event.type() == QEvent.Type.KeyPress and (is_text or isinstance(control, QComboBox)):
            self._in_use &= event.key() not in (_Key.Key_Return, _Key.Key_Enter)
            # A disabled shortcut falls through: one step too many must not change a setting.
            return not self._keeps(control, event) and bool(
                self._actions_for(event.keyCombination())
            )
        return False

    def _keeps(self, control: QObject, event: QKeyEvent) -> bool:
        line = control.lineEdit() if isinstance(control, QSpinBox) else control
        if isinstance(line, QLineEdit):
            if event.key() in _ERASING or any(map(event.matches, _EDITING)):
                return True
            if line is control and event.text() == "-" and not self._is_command(event):
                return True  # it may begin a number, as a digit does
            typing = self._in_use or line.isModified()
            return typing and event.key() not in _NEVER_TYPED and not self._is_command(event)
        return self._in_use and any(
            isinstance(control, kind) and event.key() in keys for kind, keys in _OWN_KEYS.items()
        )

    def _is_command(self, event: QKeyEvent) -> bool:
        """Such as Ctrl+E, which a text field on Linux would take to mean the end of the line."""
        return (
            Qt.KeyboardModifier.ControlModifier in event.modifiers()
            and not any(map(event.matches, _EDITING_WHILE_TYPING))
            and bool(self._actions_for(event.keyCombination()))
        )

    def _trigger(self, keys: QKeyCombination) -> bool:
        """Run the shortcut that these keys stand for, if there is one."""
        for item in self._actions_for(keys):
            if (
                item.isEnabled()
                and isinstance(owner := item.parent(), QWidget)
                and owner.isVisible()
            ):
                item.trigger()
                return True
        return False

    def _actions_for(self, keys: QKeyCombination) -> list[QAction]:
        return [
            item
            for item in actions_of(self._window)
            if QKeySequence(keys) in item.shortcuts()
            and item.shortcutContext() is Qt.ShortcutContext.WindowShortcut
        ]
