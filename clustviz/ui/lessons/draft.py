"""The lesson that is being built, and saving it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.lessons.lesson import (
    MOST_STOPS,
    Lesson,
    Stop,
    Words,
    at_stop,
    formula_blocks,
    localised,
)
from clustviz.playback.worker import Worker
from clustviz.scene.document import FileVersion, version_of
from clustviz.ui.files.choosing import ask_save_path
from clustviz.ui.kit.dialogs import Answer, ask_to_save
from clustviz.ui.state.workspace import END, Workspace

_MOST_SELECTED = 500  # rows; a larger selection is not kept with a stop


class Draft(QObject):
    """It lasts as long as the window, whether or not the builder is open."""

    changed = Signal()
    saved = Signal(object)  # the Path
    refused = Signal(object)  # an InputError

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._window, self._workspace, self._worker = window, workspace, Worker(self)
        self.title: Words = ""
        self.stops: list[Stop] = []
        self.index = -1  # of the stop that is being edited
        self.removed: list[tuple[int, Stop]] = []
        self._path: Path | None = None
        self._version: FileVersion = None
        self._last_saved: tuple[Words, list[Stop]] = "", []  # as last saved or opened
        self.refused.connect(workspace.refused)

    @property
    def is_unsaved(self) -> bool:
        return bool(self.stops) and (self.title, self.stops) != self._last_saved

    def as_lesson(self, path: Path) -> Lesson:
        return Lesson(path, self.title or path.stem, tuple(self.stops))

    def begin(self, lesson: Lesson | None = None, *, is_saved: bool = True) -> bool:
        """Start again, from nothing or from a copy of a lesson, unless the user chooses to stay."""
        if not self.may_leave():
            return False
        self.title, self.stops = (lesson.title, list(lesson.stops)) if lesson else ("", [])
        self._last_saved = self.title, list(self.stops) if is_saved else []
        self._path, self.removed = None, []
        self.select(0)
        return True

    def select(self, index: int) -> None:
        self.index = min(max(index, 0), len(self.stops) - 1)
        self.changed.emit()

    def rename(self, title: Words) -> None:
        self.title = title
        self.changed.emit()

    def edit(self, **changes: Any) -> None:
        self.stops[self.index] = replace(self.stops[self.index], **changes)
        self.changed.emit()

    def add_view(self) -> None:
        self._insert(self.index + 1, self._current_view())

    def replace_view(self) -> None:
        """The stop as it was counts as removed, so that it can be brought back."""
        old, view = self.stops[self.index], self._current_view()
        if self._check_limits([view if stop is old else stop for stop in self.stops]):
            self.removed.append((self.index, old))
            self.stops[self.index] = view
            self.edit(text=old.text, task=old.task, formula=old.formula)

    def move(self, count: int) -> None:
        self.stops.insert(self.index + count, self.stops.pop(self.index))
        self.select(self.index + count)

    def remove(self) -> None:
        self.removed.append((self.index, self.stops.pop(self.index)))
        self.select(self.index)

    def bring_back(self) -> None:
        if self._check_limits([*self.stops, self.removed[-1][1]]):
            self._insert(*self.removed.pop())

    def save(self, *, ask: bool = False) -> bool:
        """Says whether saving has begun. It asks where, unless it has an unchanged file already."""
        from clustviz.lessons.writer import LessonWriter

        def write() -> None:
            for number, stop in enumerate(lesson.stops, 1):
                try:
                    formula_blocks(stop.formula)
                except InputError as error:
                    raise at_stop(lesson.path, number, error) from error
            LessonWriter().write(lesson)

        def mark_saved(_: None) -> None:
            self._last_saved, self._path, self._version = kept, lesson.path, version_of(lesson.path)
            self.changed.emit()
            self.saved.emit(lesson.path)

        self._worker.finish()
        path = self._path
        if ask or path is None or version_of(path) not in (self._version, None):
            name, filters = localised(self.title)[:60] or "lesson", f"{msg('Lessons')} (*.toml)"
            path = ask_save_path(self._window, msg("Save the lesson"), f"{name}.toml", filters)
        if path is None:
            return False
        lesson, kept = self.as_lesson(path.absolute()), (self.title, list(self.stops))
        self._worker.start(write, mark_saved, self.refused.emit)
        return True

    def may_leave(self) -> bool:
        """A save that fails or is cancelled counts as a refusal."""
        self.finish()
        if not self.is_unsaved:
            return True
        text = msg("The lesson that you are building has unsaved work. Save it?")
        answer = ask_to_save(self._window, text)
        if answer is Answer.KEEP:
            self.save()
            self.finish()
        return answer is Answer.DISCARD or not self.is_unsaved

    def finish(self) -> None:
        """Wait for a save that is under way."""
        self._worker.finish()

    def _current_view(self) -> Stop:
        workspace = self._workspace
        players, rows = workspace.players, workspace.selection.rows
        steps = tuple(END if player.is_at_end else player.state.index for player in players)
        usual = all(p.fine == p.state.run.setup.algorithm.fine_by_default for p in players)
        return Stop(
            replace(workspace.snapshot(), steps=steps),
            fine=None if usual else workspace.player.fine,
            tool=workspace.tool,
            selected=tuple(rows.tolist()) if len(rows) <= _MOST_SELECTED else (),
        )

    def _insert(self, index: int, stop: Stop) -> None:
        if self._check_limits([*self.stops, stop]):
            self.stops.insert(index, stop)
            self.select(index)

    def _check_limits(self, stops: list[Stop]) -> bool:
        """Whether a lesson with these stops could be opened. If not, the user is told why."""
        from clustviz.lessons.reader import require_room

        try:
            if len(stops) > MOST_STOPS:
                raise InputError(msg("A lesson can have at most {n} stops.", n=MOST_STOPS))
            require_room(column for stop in stops for column in stop.place.scene.table.columns)
        except InputError as error:
            self.refused.emit(error)
            return False
        return True
