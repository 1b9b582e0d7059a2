"""An unsaved lesson is copied as it changes, so that it can be restored after a crash."""

import shutil
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal
from PySide6.QtWidgets import QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.lessons.lesson import Lesson
from clustviz.playback.worker import Worker
from clustviz.ui.kit.crash_copies import (
    CANNOT_COPY,
    ask_to_restore,
    claim_abandoned,
    lock_for,
    make_private_folder,
    new_copy_path,
)
from clustviz.ui.lessons.course import vocabulary
from clustviz.ui.lessons.draft import Draft

if TYPE_CHECKING:  # slow to import, and this module is loaded before the window appears
    from clustviz.lessons.writer import LessonWriter

_DELAY_MS = 1500


class DraftRecovery(QObject):
    restored = Signal()

    def __init__(self, window: QWidget, draft: Draft) -> None:
        super().__init__(window)
        self._window, self._draft = window, draft
        self._path = new_copy_path(".toml")
        self._lock = lock_for(self._path)
        self._worker, self._reader = Worker(self), Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MS)
        self._timer.timeout.connect(self._copy_in_background)
        draft.changed.connect(self._schedule)

    @cached_property
    def _writer(self) -> "LessonWriter":
        from clustviz.lessons.writer import LessonWriter

        return LessonWriter()

    def offer(self) -> None:
        if abandoned := claim_abandoned(self._path.parent, self._path.suffix):
            self._ask(*abandoned)

    def copy_now(self) -> None:
        self._worker.finish()
        self._copy_in_background()
        self._worker.finish()

    def end(self, *, keep: bool) -> None:
        """The window is closing. With `keep`, unsaved work is offered at the next launch."""
        self._timer.stop()
        if keep:
            self.copy_now()
        else:
            self._worker.finish()
            _discard(self._path, self._lock)
        self._lock.unlock()

    def _schedule(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _copy_in_background(self) -> None:
        if self._worker.busy:
            self._timer.start()
        elif not self._draft.is_unsaved:
            _discard(self._path, self._lock)
        else:
            make_private_folder(self._path)
            self._lock.tryLock(0)
            lesson = Lesson(self._path, self._draft.title, tuple(self._draft.stops))
            self._worker.start(partial(self._writer.write, lesson), lambda _: None, self._warn)

    def _warn(self, error: InputError) -> None:
        self._draft.refused.emit(InputError(CANNOT_COPY))

    def _ask(self, copy: Path, lock: QLockFile) -> None:
        from clustviz.lessons.reader import read_lesson

        def restore(lesson: Lesson) -> None:
            if not self._draft.begin(lesson, is_saved=False):
                lock.unlock()
                return
            self._worker.finish()
            _discard(self._path, self._lock)
            self._path, self._lock = copy, lock
            self.restored.emit()

        def read() -> None:
            self._reader.start(
                partial(read_lesson, copy, vocabulary()), restore, self._draft.refused.emit
            )

        text = msg("clustviz closed last time before the lesson that you were building was saved.")
        ask_to_restore(self._window, text, lock, read, partial(_discard, copy, lock))


def _discard(copy: Path, lock: QLockFile) -> None:
    if lock.isLocked():  # or else nothing was ever copied
        from clustviz.lessons.writer import scenes_folder

        with suppress(OSError):
            copy.unlink()
        shutil.rmtree(scenes_folder(copy), ignore_errors=True)
        lock.unlock()
