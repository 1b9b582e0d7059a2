"""Every export from the window is given its path and written here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QProgressDialog, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.overwriting import require_distinct_files
from clustviz.playback.worker import Worker
from clustviz.scene.document import origin_of
from clustviz.ui.files.choosing import ask_save_path
from clustviz.ui.kit.dialogs import Answer, KeepOrDiscard
from clustviz.ui.kit.text import Text
from clustviz.ui.state.workspace import Workspace

_POLL_MS = 50


class Exporter(QObject):
    """Pages reach it through `Workspace.export`."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.writer = Worker(self)
        self._succeeded = False
        workspace.exportWanted.connect(self.export)

    def export(self, title: Text, name: str, filters: str, write: Callable[[Path], object]) -> None:
        """Ask where, and `write` there in the background."""
        if path := self.ask_path(title, name, filters):
            self.write(path, partial(write, path))

    def ask_path(self, title: Text, name: str, filters: str) -> Path | None:
        """None if the user cancels, or chooses a file that the open work came from."""
        workspace = self._workspace
        inputs = origin_of(workspace.scene.table), workspace.document.path
        try:
            if self.writer.busy:  # starting another export would cancel it
                raise InputError(msg("Wait for the last export to finish, or cancel it."))
            if path := ask_save_path(self._window, title, name, filters):
                require_distinct_files([each for each in inputs if isinstance(each, Path)], [path])
        except InputError as error:
            workspace.refused.emit(error)
            return None
        return path

    def write(self, path: Path, work: Callable[[], object]) -> None:
        self.writer.finish()
        self._succeeded = False
        self.writer.start(work, lambda _: self._announce(path), self._workspace.refused.emit)

    def may_close(self) -> bool:
        """Asks about an export that is under way. One that fails keeps the window open."""
        if not self.writer.busy:
            return True
        text = msg("An export is still being written. Finish it before closing?")
        answer = KeepOrDiscard(
            self._window, text, msg("Finish the export"), msg("Stop the export"), msg("Cancel")
        ).ask()
        if answer is Answer.DISCARD:
            self.writer.cancel()
            return True
        return answer is Answer.KEEP and self._wait()

    def _wait(self) -> bool:
        """Show the progress until the export ends, and say whether it succeeded."""
        dialog = QProgressDialog(str(msg("Writing…")), str(msg("Cancel")), 0, 100, self._window)
        dialog.setWindowTitle("clustviz")
        timer = QTimer(dialog, interval=_POLL_MS)
        timer.timeout.connect(lambda: None if self.writer.busy else dialog.accept())
        timer.start()
        shown = self.writer.progressed.connect(lambda share: dialog.setValue(round(99 * share)))
        dialog.exec()
        QObject.disconnect(shown)
        dialog.deleteLater()
        return self._succeeded

    def _announce(self, path: Path) -> None:
        self._succeeded = True
        self._workspace.told.emit(msg("Exported {name}.", name=path.name))
