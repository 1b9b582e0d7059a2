"""Unsaved work is copied as it changes, so that it can be restored after a crash."""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, Qt, QTimer
from PySide6.QtWidgets import QMessageBox, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.playback.worker import Worker
from clustviz.scene.document import Document
from clustviz.scene.snapshot import SCENE_SUFFIX, Snapshot
from clustviz.ui.app.services import Services
from clustviz.ui.kit.crash_copies import (
    CANNOT_COPY,
    ask_to_restore,
    claim_abandoned,
    lock_for,
    make_private_folder,
    new_copy_path,
)

_DELAY_MS = 2000
_FAILED = "The crash copy was not written. %s"

_log = logging.getLogger(__name__)


class Recovery(QObject):
    def __init__(self, window: QWidget, services: Services) -> None:
        super().__init__(window)
        workspace, documents = services.workspace, services.documents
        self._closing = services.closing
        self._window, self._workspace, self._documents = window, workspace, documents
        self._path = new_copy_path(SCENE_SUFFIX)
        make_private_folder(self._path)
        self._lock = lock_for(self._path)
        self._lock.tryLock(0)
        self._worker, self._reader = Worker(self), Worker(self)
        # An edit is copied promptly. A step or a view waits for a pause, so Auto writes nothing.
        self._edited = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._paused = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._copied: Snapshot | None = None
        self._has_warned = False
        for timer in (self._edited, self._paused):
            timer.timeout.connect(self._copy_in_background)
        documents.changed.connect(self._schedule)
        self._closing.loggingOut.connect(self.copy_now)
        for moved in (workspace.frameChanged, workspace.viewChanged):
            moved.connect(self._await_pause)

    def offer(self) -> None:
        """Ask about the latest work that a crash left, if there is any."""
        if abandoned := claim_abandoned(self._path.parent, SCENE_SUFFIX):
            self._ask(*abandoned)

    def copy_now(self) -> None:
        self._worker.finish()
        self._copy_in_background()
        self._worker.finish()

    def end(self) -> None:
        """The window has closed. The copy stays unless the user saved or discarded the work."""
        from clustviz.scene.storage import write_scene

        self._edited.stop()
        self._paused.stop()
        self._worker.close()
        if self._closing.agreed or not self._documents.has_unsaved_work:
            _discard(self._path, self._lock)
            return
        try:
            write_scene(self._path, self._workspace.snapshot())
        except InputError as error:
            _log.warning(_FAILED, error)
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._edited.isActive():
            self._edited.start()

    def _await_pause(self) -> None:
        self._paused.start()

    def _copy_in_background(self) -> None:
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
            self._worker.start(lambda: write_scene(path, snapshot), lambda _: None, self._warn)

    def _warn(self, error: InputError) -> None:
        """Warn once, in a box of its own, because the next edit would dismiss a banner."""
        self._copied = None
        if self._has_warned:
            return
        self._has_warned = True
        _log.warning(_FAILED, error)
        box = QMessageBox(
            QMessageBox.Icon.Warning,
            "clustviz",
            f"{CANNOT_COPY}\n\n{error.message}",
            parent=self._window,
        )
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setPalette(self._window.palette())
        box.setModal(False)
        box.show()

    def _ask(self, copy: Path, lock: QLockFile) -> None:
        from clustviz.scene.storage import read_scene

        def restore(snapshot: Snapshot) -> None:
            if not self._workspace.restore(snapshot, Document(kept=None)):
                lock.unlock()
                return
            self._worker.finish()
            _discard(self._path, self._lock)
            self._path, self._lock = copy, lock

        text = msg("clustviz did not close properly last time, and there was unsaved work.")
        read = partial(
            self._reader.start, partial(read_scene, copy), restore, self._workspace.refused.emit
        )
        ask_to_restore(self._window, text, lock, read, partial(_discard, copy, lock))


def _discard(copy: Path, lock: QLockFile) -> None:
    with suppress(OSError):
        copy.unlink()
    lock.unlock()
