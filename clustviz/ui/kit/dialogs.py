"""The parts that the dialogs are made of."""

from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QFrame,
    QHBoxLayout,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QWidget,
)

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.playback.worker import Worker, close_workers
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text, caption
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, label, named, row, run_command

WINDOW_FRAME = QSize(8, 40)  # room for a title bar and borders, whose size is not yet known

_NOTICEABLE_MS = 200


class Dialog(QDialog):
    """It blocks the window but not the caller, and is deleted with its workers when closed."""

    def __init__(self, window: QWidget, title: Text, width: int = 0, height: int = 0) -> None:
        super().__init__(window)
        self.setWindowTitle(str(title))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setPalette(window.palette())
        self._fits_content = bool(width) and not height  # with neither, it sizes itself
        wanted = QSize(theme().pixels(width), theme().pixels(height))
        self.resize(wanted.boundedTo(self.screen().availableSize() - WINDOW_FRAME))

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        """Qt's minimum height ignores text that wraps, which would then squeeze the fields."""
        if self._fits_content:
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        super().showEvent(event)

    def cancel_or(self, go: QPushButton) -> QHBoxLayout:
        """The last row of a dialog. Enter presses `go`."""
        go.setDefault(True)
        return row(None, push_button(msg("Cancel"), self.reject), go)

    def done(self, result: int) -> None:
        close_workers(self)
        super().done(result)


class Answer(Enum):
    KEEP = auto()
    DISCARD = auto()
    WAIT = auto()


class KeepOrDiscard(QMessageBox):
    """The answers are in our own words: Qt's Korean for Discard means "ignore"."""

    def __init__(self, window: QWidget, text: Text, keep: Text, discard: Text, wait: Text) -> None:
        super().__init__(QMessageBox.Icon.Question, "clustviz", str(text), parent=window)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setPalette(window.palette())
        roles = QMessageBox.ButtonRole
        self.keep = self.addButton(caption(keep), roles.AcceptRole)
        self.discard = self.addButton(caption(discard), roles.DestructiveRole)
        self.wait = self.addButton(caption(wait), roles.RejectRole)
        self.setDefaultButton(self.keep)

    def ask(self) -> Answer:
        """Block until the user answers."""
        self.exec()
        self.deleteLater()
        answers = {self.keep: Answer.KEEP, self.discard: Answer.DISCARD}
        return next((a for b, a in answers.items() if b is self.clickedButton()), Answer.WAIT)


def ask_to_save(window: QWidget, text: Text) -> Answer:
    return KeepOrDiscard(window, text, msg("Save"), msg("Don't save"), msg("Cancel")).ask()


def push_button(text: Text, act: Callable[[], object], *, primary: bool = False) -> QPushButton:
    widget = named(QPushButton(caption(text), autoDefault=False), "primary" if primary else "")
    widget.clicked.connect(lambda: run_command(widget, act))
    return widget


class Problem(QFrame):
    """Why a change was refused, hidden until one is."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = label()
        self.setLayout(row(self.message, margin=8))
        self.hide()

    def report(self, error: InputError) -> None:
        self.message.setText(str(error.message))
        self.show()


class Progress(QWidget):
    """A bar and a way to cancel, shown while a worker is busy for long enough to notice."""

    def __init__(self, worker: Worker, text: Text) -> None:
        super().__init__()
        self._worker = worker
        self.bar = QProgressBar(textVisible=False)
        self.bar.setAccessibleName(str(text))
        self.cancel = button(msg("Cancel"), self._cancel)
        self.setLayout(row(label(text, "note", wrap=False), self.bar, self.cancel))
        self._timer = QTimer(self, interval=_NOTICEABLE_MS, singleShot=True)
        self._timer.timeout.connect(self._check)
        worker.progressed.connect(self._advance)
        self.hide()

    def _advance(self, share: float) -> None:
        self.bar.setValue(round(100 * share))
        if not self._timer.isActive():
            self._timer.start()

    def _check(self) -> None:
        self.setVisible(self._worker.busy)
        if self._worker.busy:  # it may end without reporting progress again
            self._timer.start()

    def _cancel(self) -> None:
        self._worker.cancel()
        self.hide()
