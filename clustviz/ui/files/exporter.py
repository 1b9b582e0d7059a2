"""Every export from the window is given its path and written here."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.playback.worker import Worker
from clustviz.ui.files.choosing import ask_save_path
from clustviz.ui.kit.text import Text
from clustviz.ui.state.workspace import Workspace


class Exporter(QObject):
    """Pages reach it through `Workspace.export`."""

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.writer = Worker(self)
        workspace.exportWanted.connect(self.export)

    def export(self, title: Text, name: str, filters: str, write: Callable[[Path], object]) -> None:
        """Ask where, and `write` there in the background."""
        if path := self.ask_path(title, name, filters):
            self.write(path, partial(write, path))

    def ask_path(self, title: Text, name: str, filters: str) -> Path | None:
        if self.writer.busy:  # starting another export would cancel it
            self._workspace.refused.emit(
                InputError(msg("Wait for the last export to finish, or cancel it."))
            )
            return None
        return ask_save_path(self._window, title, name, filters)

    def write(self, path: Path, work: Callable[[], object]) -> None:
        workspace, done = self._workspace, msg("Exported {name}.", name=path.name)
        self.writer.finish()
        self.writer.start(work, lambda _: workspace.told.emit(done), workspace.refused.emit)
