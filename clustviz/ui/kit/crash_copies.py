"""Unsaved work is copied as it changes, so that it can be restored after a crash."""

import logging
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import QLockFile, QObject, QTimer
from PySide6.QtWidgets import QWidget

from clustviz.core import folders
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.playback.worker import Worker
from clustviz.ui.kit.dialogs import KeepOrDiscard

Work = TypeVar("Work")

CANNOT_COPY = msg("clustviz cannot keep a copy of your work in case of a crash, so save it often.")
DELAY_MS = 2000

_FAILED = "The crash copy was not written. %s"

_log = logging.getLogger(__name__)


class CrashCopy(QObject, Generic[Work]):
    """Each window locks its own copy, so an unlocked copy was left by a crash.

    A subclass calls `schedule` whenever its work changes.
    """

    def __init__(self, window: QWidget, suffix: str, question: Message) -> None:
        super().__init__(window)
        self._window, self._question = window, question
        self._path = folders.settings() / "recovery" / f"{uuid.uuid4().hex}{suffix}"
        self._lock = _lock_for(self._path)
        self._copied: Work | None = None
        self._has_warned = False
        self._writer, self._reader = Worker(self), Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self.copy_in_background)

    def unsaved(self) -> Work | None:
        raise NotImplementedError

    def write(self, path: Path, work: Work) -> None:
        """Like `read`, it runs on another thread."""
        raise NotImplementedError

    def read(self, path: Path) -> Work:
        raise NotImplementedError

    def restore(self, work: Work) -> bool:
        """False if the user stays with the open work instead."""
        raise NotImplementedError

    def report(self, error: InputError) -> None:
        """Say why a copy could not be read."""
        raise NotImplementedError

    def warn(self, error: InputError) -> None:
        """Say that no copy can be written. It is called only once."""
        self.report(InputError(CANNOT_COPY))

    def delete(self, path: Path) -> None:
        with suppress(OSError):
            path.unlink()

    def schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def copy_in_background(self) -> None:
        if self._writer.busy:
            self._timer.start()
        elif (work := self.unsaved()) is None:
            self._discard(self._path, self._lock)
        elif work != self._copied:
            self._claim()
            self._copied = work
            self._writer.start(partial(self.write, self._path, work), lambda _: None, self._fail)

    def copy_now(self) -> None:
        self._writer.finish()
        self.copy_in_background()
        self._writer.finish()

    def close(self, *, keep: bool) -> None:
        """With `keep`, unsaved work is offered at the next launch."""
        self._timer.stop()
        self._writer.finish()
        if not keep or (work := self.unsaved()) is None:
            self._discard(self._path, self._lock)
            return
        self._claim()
        try:
            self.write(self._path, work)
        except InputError as error:
            _log.warning(_FAILED, error)
        self._lock.unlock()

    def offer(self) -> None:
        """Ask, without blocking, about the latest work that a crash left, if there is any."""
        if not (abandoned := _claim_abandoned(self._path.parent, self._path.suffix)):
            return
        copy, lock = abandoned
        read, adopt = partial(self.read, copy), partial(self._adopt, copy, lock)
        answers = msg("Restore it"), msg("Discard it"), msg("Ask next time")
        box = KeepOrDiscard(self._window, self._question, *answers)
        box.keep.clicked.connect(lambda: self._reader.start(read, adopt, self.report))
        box.discard.clicked.connect(lambda: self._discard(copy, lock))
        box.wait.clicked.connect(lock.unlock)
        box.open()

    def _adopt(self, copy: Path, lock: QLockFile, work: Work) -> None:
        """The restored copy becomes this window's own."""
        if self.restore(work):
            self._writer.finish()
            self._discard(self._path, self._lock)
            self._path, self._lock = copy, lock
        else:
            lock.unlock()

    def _claim(self) -> None:
        """If this fails, writing the copy fails too, and that is reported."""
        with suppress(OSError):
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)

    def _discard(self, copy: Path, lock: QLockFile) -> None:
        self._copied = None
        if lock.isLocked():  # or else nothing was copied, or the copy was left for the next launch
            self.delete(copy)
            lock.unlock()

    def _fail(self, error: InputError) -> None:
        self._copied = None
        if not self._has_warned:
            self._has_warned = True
            _log.warning(_FAILED, error)
            self.warn(error)


def _lock_for(copy: Path) -> QLockFile:
    lock = QLockFile(str(copy.with_suffix(".lock")))
    lock.setStaleLockTime(0)  # stale only once its process is gone
    return lock


def _claim_abandoned(folder: Path, suffix: str) -> tuple[Path, QLockFile] | None:
    """The latest copy that no window is using, and its lock, which is now held."""
    with suppress(OSError):
        copies = folder.glob(f"*{suffix}")
        for copy in sorted(copies, key=lambda path: path.stat().st_mtime, reverse=True):
            lock = _lock_for(copy)
            lock.removeStaleLockFile()  # a power cut leaves an empty one; one in use stays
            if lock.tryLock(0):
                return copy, lock
    return None
