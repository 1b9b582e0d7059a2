"""The window's commands for taking work away. Their machinery is imported on first use."""

from collections.abc import Callable, Generator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QProgressDialog

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.export import script
from clustviz.playback.worker import Worker
from clustviz.ui.files.sources import ask_save_path, name_for
from clustviz.ui.state.workspace import Workspace

if TYPE_CHECKING:
    from clustviz.ui.app.window import Window
    from clustviz.ui.export.offscreen import OffscreenRenderer

Shots = Generator[float, None, Callable[[], None]]

_BREATH_MS = 5  # between pictures, so that the window's own painting gets a turn to itself


class ExportCommands(QObject):
    def __init__(self, window: "Window", workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self.writer = Worker(self)

    def ask(self) -> None:
        from clustviz.ui.export.dialog import PictureDialog

        if self._has_result():
            PictureDialog(self._window, len(self._workspace.players), self._ask_where).open()

    def export(self, path: Path, size: QSize, chart: bool) -> None:
        from clustviz.ui.export.pictures import check_target, shoot

        try:
            check_target(path, size)
        except InputError as error:
            self._workspace.refused.emit(error)
            return
        if not self._has_result():
            return
        renderer = self._renderer(size, chart)
        progress = QProgressDialog(str(msg("Drawing…")), str(msg("Cancel")), 0, 100, self._window)
        progress.setWindowModality(Qt.WindowModality.WindowModal)
        progress.setMinimumDuration(400)
        progress.destroyed.connect(renderer.dispose)
        self._continue_soon(shoot(renderer, path), progress, path)

    def copy_picture(self) -> None:
        from clustviz.ui.export.pictures import picture_size

        if self._has_result():
            renderer = self._renderer(
                picture_size(".png", len(self._workspace.players) > 1), chart=False
            )
            QGuiApplication.clipboard().setImage(renderer.picture())
            renderer.dispose()
            self._workspace.told.emit(msg("The picture is on the clipboard."))

    def copy_script(self) -> None:
        if not self._has_result():
            return
        run, data = self._workspace.state.run, None
        if script.needs_a_file(run):
            title = msg("The data is too large to paste: save it for the script")
            if not (data := ask_save_path(self._window, title, "data.csv", "CSV (*.csv)")):
                return
        self.writer.finish()
        self.writer.start(
            lambda: script.script_for(run, data), self._offer, self._workspace.refused.emit
        )

    def _ask_where(self, suffix: str, size: QSize, chart: bool) -> None:
        name = name_for(self._workspace.state.run, suffix)
        if path := ask_save_path(self._window, msg("Export a picture"), name, f"*{suffix}"):
            self.export(path, size, chart)

    def _offer(self, code: str) -> None:
        QGuiApplication.clipboard().setText(code)
        self._workspace.told.emit(msg("The Python script is on the clipboard."))

    def _has_result(self) -> bool:
        ready = all(player.state.frame and not player.busy for player in self._workspace.players)
        if not ready:
            self._workspace.refused.emit(InputError(msg("There is no result to export yet.")))
        return ready

    def _renderer(self, size: QSize, chart: bool) -> "OffscreenRenderer":
        from clustviz.ui.export.offscreen import OffscreenRenderer

        return OffscreenRenderer(
            self._workspace.snapshot(), size, chart, self._window.canvas_area.canvases
        )

    def _continue_soon(self, shots: Shots, progress: QProgressDialog, path: Path) -> None:
        QTimer.singleShot(_BREATH_MS, progress, partial(self._continue, shots, progress, path))

    def _continue(self, shots: Shots, progress: QProgressDialog, path: Path) -> None:
        """One picture for each turn of the event loop, so that Cancel can be pressed."""
        workspace = self._workspace
        try:
            if not progress.wasCanceled():
                progress.setValue(round(99 * next(shots)))
                self._continue_soon(shots, progress, path)
                return
        except StopIteration as end:
            self.writer.finish()
            saved = msg("Saved {name}.", name=path.name)
            self.writer.start(
                end.value, lambda _: workspace.told.emit(saved), workspace.refused.emit
            )
        progress.reset()
        progress.deleteLater()
