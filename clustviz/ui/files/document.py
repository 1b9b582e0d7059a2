"""Saving and opening scenes, and knowing whether there is unsaved work."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import msg
from clustviz.playback.worker import Worker
from clustviz.scene.scene import Scene
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.files.choosing import SCENE_SUFFIX, ask_save_path
from clustviz.ui.files.recent import remember_file
from clustviz.ui.files.sources import Files
from clustviz.ui.kit.dialogs import KeepOrDiscard
from clustviz.ui.state.workspace import Workspace


class Documents(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, files: Files) -> None:
        super().__init__(window)
        self._window, self._workspace, self._files = window, workspace, files
        self._writer = Worker(self)
        self._kept: Scene | None = workspace.scene  # as last opened or saved
        self._home: tuple[Path, object] | None = None  # a file, and the source of its table
        files.sceneOpened.connect(self.open)
        workspace.opened.connect(self._mark_kept)
        workspace.sceneChanged.connect(self.changed)

    @property
    def path(self) -> Path | None:
        """Other data has no file yet, so Save can never put it over an earlier scene."""
        if self._home and self._home[1] is self._workspace.scene.table.identity:
            return self._home[0]
        return None

    @property
    def has_unsaved_work(self) -> bool:
        scene, kept = self._workspace.scene, self._kept
        return kept is None or (scene.table, scene.panes) != (kept.table, kept.panes)

    def open(self, path: Path) -> None:
        from clustviz.scene.storage import read_scene

        def show(snapshot: Snapshot) -> None:
            self._workspace.restore(snapshot)
            self._settle(path, snapshot.scene)

        self._files.reader.start(lambda: read_scene(path), show, self._workspace.refused.emit)

    def adopt_unsaved(self, snapshot: Snapshot) -> None:
        self._workspace.restore(snapshot)
        self._kept = None
        self.changed.emit()

    def save(self) -> None:
        if path := self.path:
            self._write(path)
        else:
            self.save_as()

    def save_as(self) -> None:
        stem = (self.path or Path(str(self._workspace.scene.table.name))).stem or "scene"
        filters = f"{msg('Scenes')} (*{SCENE_SUFFIX})"
        if path := ask_save_path(self._window, msg("Save the scene"), stem + SCENE_SUFFIX, filters):
            self._write(path)

    def finish(self) -> None:
        self._writer.finish()

    def may_close(self) -> bool:
        """Asks about unsaved work. A save that fails or is cancelled keeps the window open."""
        self.finish()
        if not self.has_unsaved_work:
            return True
        text = msg("Save the points and settings as a scene before closing?")
        box = KeepOrDiscard(self._window, text, msg("Save"), msg("Don't save"), msg("Cancel"))
        box.exec()
        answer = box.clickedButton()
        if answer is box.keep:
            self.save()
            self.finish()
        box.deleteLater()
        return answer is box.discard or not self.has_unsaved_work

    def _write(self, path: Path) -> None:
        from clustviz.scene.storage import write_scene

        self.finish()  # starting another would cancel it
        snapshot = self._workspace.snapshot()
        self._writer.start(
            lambda: write_scene(path, snapshot),
            lambda _: self._settle(path, snapshot.scene),
            self._workspace.refused.emit,
        )

    def _settle(self, path: Path, scene: Scene) -> None:
        self._kept, self._home = scene, (path, scene.table.identity)
        remember_file(path)
        self.changed.emit()

    def _mark_kept(self) -> None:
        self._kept = self._workspace.scene
        self.changed.emit()
