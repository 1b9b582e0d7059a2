"""A short message that something is done, which goes away by itself."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from clustviz.core.messages import Message
from clustviz.ui.state.workspace import Workspace

_SHOWN_MS = 3000


class Toast(QLabel):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent, textFormat=Qt.TextFormat.PlainText)
        self.setObjectName("toast")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._timer = QTimer(self, singleShot=True, interval=_SHOWN_MS)
        self._timer.timeout.connect(self.hide)
        self.hide()
        workspace.told.connect(self._show)

    def _show(self, message: Message) -> None:
        parent = self.parentWidget()
        assert parent is not None
        self.setText(str(message))
        self.adjustSize()
        self.move((parent.width() - self.width()) // 2, 12)
        self.show()
        self.raise_()
        self._timer.start()
