"""The window's export commands. The code that draws pictures is imported on first use."""

from collections.abc import Callable, Generator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSize, Qt, QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QProgressDialog, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.export import script
from clustviz.export.rows import export_rows
from clustviz.playback.player import Player
from clustviz.playback.worker import Worker
from clustviz.scene.run import Run
from clustviz.ui.canvas.canvas import Canvas
from clustviz.ui.files.choosing import name_for
from clustviz.ui.files.exporter import Exporter
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.exporting import ExportOptions

if TYPE_CHECKING:
    from clustviz.ui.export.offscreen import OffscreenRenderer

# Yields the share that is drawn, and returns the work of writing the file.
Drawing = Generator[float, None, Callable[[], None]]

_PAUSE_MS = 5  # between pictures, so that the window can repaint


class ExportCommands(QObject):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        exporter: Exporter,
        canvases: Callable[[], Sequence[Canvas]],
    ) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._exporter, self._canvases = exporter, canvases
        self._script_writer = Worker(self)
        self._postponed: Callable[[], None] | None = None
        self._progress: QProgressDialog | None = None
        workspace.playerChanged.connect(self._resume, Qt.ConnectionType.QueuedConnection)
        workspace.sceneChanged.connect(self._forget_postponed)

    def ask_for_rows(self) -> None:
        if not self._has_result(self.ask_for_rows, [self._workspace.player]):
            return
        run = self._workspace.state.run
        if run.setup.algorithm.finds_clusters:
            ExportOptions(self._window, run, partial(self._export_rows, run)).open()
        else:
            self._export_rows(run, False, 0)

    def ask_for_picture(self) -> None:
        from clustviz.ui.export.dialog import PictureDialog

        if self._has_result(self.ask_for_picture):
            PictureDialog(self._window, len(self._workspace.players), self._ask_where).open()

    def export(self, path: Path, size: QSize, chart: bool) -> None:
        from clustviz.ui.export.pictures import check_target, shoot

        try:
            check_target(path, size)
        except InputError as error:
            self._workspace.refused.emit(error)
            return
        if not self._has_result(partial(self.export, path, size, chart)):
            return
        renderer = self._renderer(size, chart)
        progress = QProgressDialog(str(msg("Drawing…")), str(msg("Cancel")), 0, 100, self._window)
        progress.setWindowModality(Qt.WindowModality.WindowModal)
        progress.setMinimumDuration(400)
        progress.destroyed.connect(lambda: renderer.dispose())  # which keeps it alive until then
        self._progress = progress
        self._continue_soon(shoot(renderer, path), progress, path)

    def copy_picture(self) -> None:
        from clustviz.ui.export.pictures import picture_size

        if self._has_result(self.copy_picture):
            renderer = self._renderer(
                picture_size(".png", len(self._workspace.players) > 1), chart=False
            )
            QGuiApplication.clipboard().setImage(renderer.picture())
            renderer.dispose()
            self._workspace.told.emit(msg("The picture is on the clipboard."))

    def copy_script(self) -> None:
        if self._has_result(self.copy_script):
            self._write_script(self._workspace.state.run, None)

    def _write_script(self, run: Run, data: Path | None) -> None:
        def failed(error: InputError) -> None:
            if not isinstance(error, script.TooLargeToPaste):
                self._workspace.refused.emit(error)
            elif path := self._exporter.ask_path(error.message, "data.csv", "CSV (*.csv)"):
                self._write_script(run, path)

        write = partial(script.script_for, run, data, self._workspace.scene.names)
        self._script_writer.start(write, self._put_on_clipboard, failed)

    def stop(self) -> None:
        """Give up a picture that is being drawn, and a command that waits for its result."""
        self._forget_postponed()
        if self._progress:
            self._progress.cancel()

    def _export_rows(self, run: Run, silhouette: bool, components: int) -> None:
        write = partial(
            export_rows,
            run=run,
            silhouette=silhouette,
            components=components,
            names=self._workspace.scene.names,
        )
        filters = "CSV (*.csv);;Excel (*.xlsx);;TSV (*.tsv)"
        self._exporter.export(msg("Export rows"), name_for(run, ".csv"), filters, write)

    def _ask_where(self, suffix: str, size: QSize, chart: bool) -> None:
        name = name_for(self._workspace.state.run, suffix)
        if path := self._exporter.ask_path(msg("Export a picture"), name, f"*{suffix}"):
            self.export(path, size, chart)

    def _put_on_clipboard(self, code: str) -> None:
        QGuiApplication.clipboard().setText(code)
        self._workspace.told.emit(msg("The Python script is on the clipboard."))

    def _has_result(self, command: Callable[[], None], players: Sequence[Player] = ()) -> bool:
        """If a run has only just begun, as after typing a setting, `command` waits for it."""
        players = players or self._workspace.players
        if all(player.state.frame and not player.busy for player in players):
            return True
        if any(player.busy for player in players) and not any(p.is_slow for p in players):
            self._postponed = command
        else:
            self._workspace.refused.emit(InputError(msg("There is no result to export yet.")))
        return False

    def _resume(self) -> None:
        if (command := self._postponed) and not any(p.busy for p in self._workspace.players):
            self._postponed = None
            command()

    def _forget_postponed(self) -> None:
        self._postponed = None

    def _renderer(self, size: QSize, chart: bool) -> "OffscreenRenderer":
        from clustviz.ui.export.offscreen import OffscreenRenderer

        return OffscreenRenderer(self._workspace.snapshot(), size, chart, self._canvases())

    def _continue_soon(self, drawing: Drawing, progress: QProgressDialog, path: Path) -> None:
        QTimer.singleShot(_PAUSE_MS, progress, partial(self._continue, drawing, progress, path))

    def _continue(self, drawing: Drawing, progress: QProgressDialog, path: Path) -> None:
        """One picture for each turn of the event loop, so that Cancel can be pressed."""
        try:
            if not progress.wasCanceled():
                progress.setValue(round(99 * next(drawing)))
                self._continue_soon(drawing, progress, path)
                return
        except StopIteration as end:
            self._exporter.write(path, end.value)
        self._progress = None
        progress.reset()
        progress.deleteLater()
