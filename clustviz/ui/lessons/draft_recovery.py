"""The crash copy of an unsaved lesson."""

import shutil
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.lessons.lesson import Lesson
from clustviz.ui.kit.crash_copies import CrashCopy
from clustviz.ui.lessons.course import vocabulary
from clustviz.ui.lessons.draft import Draft

if TYPE_CHECKING:  # slow to import, and this module is loaded before the window appears
    from clustviz.lessons.writer import LessonWriter

_QUESTION = msg("clustviz closed last time before the lesson that you were building was saved.")


class DraftRecovery(CrashCopy[Lesson]):
    restored = Signal()

    def __init__(self, window: QWidget, draft: Draft) -> None:
        super().__init__(window, ".toml", _QUESTION)
        self._draft = draft
        draft.changed.connect(self.schedule)

    @cached_property
    def _lesson_writer(self) -> "LessonWriter":
        from clustviz.lessons.writer import LessonWriter

        return LessonWriter()

    def unsaved(self) -> Lesson | None:
        draft = self._draft
        return Lesson(self._path, draft.title, tuple(draft.stops)) if draft.is_unsaved else None

    def write(self, path: Path, work: Lesson) -> None:
        self._lesson_writer.write(work)

    def read(self, path: Path) -> Lesson:
        from clustviz.lessons.reader import read_lesson

        return read_lesson(path, vocabulary())

    def restore(self, work: Lesson) -> bool:
        if begun := self._draft.begin(work, is_saved=False):
            self.restored.emit()
        return begun

    def report(self, error: InputError) -> None:
        self._draft.refused.emit(error)

    def delete(self, path: Path) -> None:
        from clustviz.lessons.writer import scenes_folder

        super().delete(path)
        shutil.rmtree(scenes_folder(path), ignore_errors=True)
