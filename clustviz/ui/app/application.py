"""The Qt application, for when clustviz makes its own."""

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication


class Application(QApplication):
    fileOpened = Signal(str)

    def __init__(self) -> None:
        super().__init__(["clustviz"])
        self.setStyle("Fusion")

    def event(self, event: QEvent) -> bool:
        """On macOS, a file that is double-clicked comes as an event, and not as an argument."""
        if isinstance(event, QFileOpenEvent) and event.file():
            self.fileOpened.emit(event.file())
            return True
        return super().event(event)
