"""The crash copy of an unsaved scene."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.scene.document import Document
from clustviz.scene.snapshot import SCENE_SUFFIX, Snapshot
from clustviz.ui.app.services import Services
from clustviz.ui.kit.crash_copies import CANNOT_COPY, DELAY_MS, CrashCopy


class Recovery(CrashCopy[Snapshot]):
    def __init__(self, window: QWidget, services: Services) -> None:
        question = msg("clustviz did not close properly last time, and there was unsaved work.")
        super().__init__(window, SCENE_SUFFIX, question)
        self._workspace, self._documents = services.workspace, services.documents
        self._closing = services.closing
        self._closing.loggingOut.connect(self.copy_now)
        # An edit is copied promptly. A step or a view waits for a pause, so Auto writes nothing.
        self._documents.changed.connect(self.schedule)
        self._paused = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._paused.timeout.connect(self.copy_in_background)
        for moved in (self._workspace.frameChanged, self._workspace.viewChanged):
            moved.connect(self._await_pause)

    def end(self) -> None:
        """The window has closed. The copy stays unless the user saved or discarded the work."""
        self._paused.stop()
        self.close(keep=not self._closing.agreed)

    def unsaved(self) -> Snapshot | None:
        return self._workspace.snapshot() if self._documents.has_unsaved_work else None

    def write(self, path: Path, work: Snapshot) -> None:
        from clustviz.scene.storage import write_scene

        write_scene(path, work)

    def read(self, path: Path) -> Snapshot:
        from clustviz.scene.storage import read_scene

        return read_scene(path)

    def restore(self, work: Snapshot) -> bool:
        return self._workspace.restore(work, Document(kept=None))

    def report(self, error: InputError) -> None:
        self._workspace.refused.emit(error)

    def warn(self, error: InputError) -> None:
        """In a box of its own, because the next edit would dismiss a banner."""
        text = f"{CANNOT_COPY}\n\n{error.message}"
        box = QMessageBox(QMessageBox.Icon.Warning, "clustviz", text, parent=self._window)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setPalette(self._window.palette())
        box.setModal(False)
        box.show()

    def _await_pause(self) -> None:
        self._paused.start()
