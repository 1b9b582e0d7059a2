"""Saving and opening scenes, and asking about unsaved work before it is left."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import Message, msg
from clustviz.data.table import Table
from clustviz.playback.worker import Worker
from clustviz.scene.document import Document, FileVersion, version_of
from clustviz.scene.scene import Scene
from clustviz.scene.snapshot import SCENE_SUFFIX, Snapshot
from clustviz.ui.files.choosing import ask_save_path
from clustviz.ui.files.recent import remember_file
from clustviz.ui.files.sources import Files
from clustviz.ui.kit.dialogs import Answer, ask_to_save
from clustviz.ui.kit.text import shortened
from clustviz.ui.kit.typed_text import apply_typed_text
from clustviz.ui.state.workspace import Workspace


class Documents(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, workspace: Workspace, files: Files) -> None:
        super().__init__(window)
        self._window, self._workspace, self._files = window, workspace, files
        self._writer = Worker(self)
        self._asking = False
        files.sceneOpened.connect(self.open)
        workspace.may_leave = self.may_leave
        workspace.sceneChanged.connect(self.changed)

    @property
    def path(self) -> Path | None:
        return self._workspace.document.path

    @property
    def name(self) -> str:
        return self.path.name if self.path else str(self._workspace.scene.table.name)

    @property
    def has_unsaved_work(self) -> bool:
        return self._workspace.document.is_unsaved(self._workspace.scene)

    def open(self, path: Path) -> None:
        from clustviz.scene.storage import read_scene

        def show(snapshot: Snapshot) -> None:
            if not self._workspace.restore(snapshot, Document(snapshot.scene, path, version)):
                return
            remember_file(path)
            if version_of(path) != version:  # the work that was left has just been saved there
                self.open(path)

        self.finish()
        path = path.absolute()
        version = version_of(path)
        self._files.reader.start(lambda: read_scene(path), show, self._workspace.refused.emit)

    def save(self) -> None:
        self.finish()
        document = self._workspace.document
        if document.path is None:
            self.save_as()
        elif version_of(document.path) in (document.version, None):
            self._write(document.path)
        else:
            self._ask_where(msg("The file was changed elsewhere. Save the scene as"))

    def save_as(self) -> None:
        self._ask_where(msg("Save the scene"))

    def finish(self) -> None:
        """Wait for a save that is under way."""
        self._writer.finish()

    def may_leave(self, next_table: Table | None = None) -> bool:
        """Every way of leaving the document asks here. Without `next_table`, the window closes.

        A save that fails or is cancelled counts as a refusal.
        """
        if self._asking:  # a file has finished loading behind the question
            return False
        apply_typed_text(self._window)
        self.finish()
        document, scene = self._workspace.document, self._workspace.scene
        if next_table is None:
            return not document.is_unsaved(scene) or self._ask()
        return not document.would_lose_work(scene, next_table) or self._ask()

    def _ask(self) -> bool:
        self._workspace.pause()
        text = msg("“{name}” has unsaved work. Save it as a scene?", name=shortened(self.name, 60))
        self._asking = True
        try:
            answer = ask_to_save(self._window, text)
            if answer is Answer.KEEP:
                self.save()
                self.finish()
        finally:
            self._asking = False
        return answer is Answer.DISCARD or not self.has_unsaved_work

    def _ask_where(self, title: Message) -> None:
        name = (Path(self.name).stem or "scene") + SCENE_SUFFIX
        if path := ask_save_path(self._window, title, name, f"{msg('Scenes')} (*{SCENE_SUFFIX})"):
            self._write(path.absolute())

    def _write(self, path: Path) -> None:
        from clustviz.scene.storage import write_scene

        def write() -> FileVersion:
            write_scene(path, snapshot)
            return version_of(path)

        self.finish()  # starting another save would cancel it
        document, snapshot = self._workspace.document, self._workspace.snapshot()
        self._writer.start(
            write,
            lambda version: self._mark_saved(document, snapshot.scene, path, version),
            self._workspace.refused.emit,
        )

    def _mark_saved(
        self, document: Document, scene: Scene, path: Path, version: FileVersion
    ) -> None:
        for other in self._workspace.history.documents:
            if other.path and other.path.resolve() == path.resolve():  # its file has been replaced
                other.kept = other.path = None
        document.kept, document.path, document.version = scene, path, version
        remember_file(path)
        self.changed.emit()
