"""Unsaved work is copied aside as it changes, and offered back after a crash."""

import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from clustviz.core import folders
from clustviz.core.messages import msg
from clustviz.playback.worker import Worker
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.files.choosing import SCENE_SUFFIX
from clustviz.ui.files.document import Documents
from clustviz.ui.kit.dialogs import KeepOrDiscard
from clustviz.ui.state.workspace import Workspace

_DELAY_MS = 2000


class Recovery(QObject):
    """Each window locks its own copy; a copy whose lock can be taken was left by a crash."""

    def __init__(self, window: QWidget, workspace: Workspace, documents: Documents) -> None:
        super().__init__(window)
        self._window, self._workspace, self._documents = window, workspace, documents
        self._folder = folders.settings() / "recovery"
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        self._path = self._folder / f"{uuid.uuid4().hex}{SCENE_SUFFIX}"
        self._lock = _lock_for(self._path)
        self._lock.tryLock(0)
        self._worker, self._reader = Worker(self), Worker(self)
        # An edit is copied promptly; a step or a view once it rests, so that Auto writes nothing.
        self._edited = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._rested = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._copied: Snapshot | None = None
        for timer in (self._edited, self._rested):
            timer.timeout.connect(self._copy)
        documents.changed.connect(self._schedule)
        for moved in (workspace.frameChanged, workspace.viewChanged):
            moved.connect(self._await_rest)

    def offer(self) -> None:
        """Ask about the latest work that a crash left, if there is any."""
        with suppress(OSError):
            copies = self._folder.glob(f"*{SCENE_SUFFIX}")
            for copy in sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True):
                lock = _lock_for(copy)
                lock.removeStaleLockFile()  # a power cut leaves one empty; a living owner's stays
                if lock.tryLock(0):
                    self._ask(copy, lock)
                    return

    def end(self) -> None:
        """The window is closing in good order."""
        self._edited.stop()
        self._rested.stop()
        self._worker.close()
        _discard(self._path, self._lock)

    def _schedule(self) -> None:
        if not self._edited.isActive():
            self._edited.start()

    def _await_rest(self) -> None:
        self._rested.start()

    def _copy(self) -> None:
        from clustviz.scene.storage import write_scene

        path, snapshot = self._path, self._workspace.snapshot()
        if self._worker.busy:
            self._edited.start()
        elif not self._documents.has_unsaved_work:
            self._copied = None
            with suppress(OSError):
                path.unlink()
        elif snapshot != self._copied:
            self._copied = snapshot
            # Where nothing can be written, Save says so; a banner at every edit would not help.
            self._worker.start(lambda: write_scene(path, snapshot), _ignore, _ignore)

    def _ask(self, copy: Path, lock: QLockFile) -> None:
        from clustviz.scene.storage import read_scene

        def restore(snapshot: Snapshot) -> None:
            _discard(self._path, self._lock)
            self._path, self._lock = copy, lock
            self._documents.adopt_unsaved(snapshot)

        text = msg("clustviz did not close properly last time, and there was unsaved work.")
        box = KeepOrDiscard(
            self._window, text, msg("Restore it"), msg("Discard it"), msg("Ask next time")
        )
        read, refuse = partial(read_scene, copy), self._workspace.refused.emit
        box.keep.clicked.connect(lambda: self._reader.start(read, restore, refuse))
        box.discard.clicked.connect(lambda: _discard(copy, lock))
        box.wait.clicked.connect(lock.unlock)
        box.open()


def _lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone
    return lock


def _discard(copy: Path, lock: QLockFile) -> None:
    with suppress(OSError):
        copy.unlink()
    lock.unlock()


def _ignore(outcome: object) -> None:
    pass
