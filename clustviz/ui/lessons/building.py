"""The commands that lead into the lesson builder."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from clustviz.ui.lessons.builder import Builder
from clustviz.ui.lessons.course import Course
from clustviz.ui.lessons.draft import Draft
from clustviz.ui.lessons.draft_recovery import DraftRecovery
from clustviz.ui.state.workspace import Workspace


class Building(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, course: Course) -> None:
        super().__init__(window)
        self._window, self._course = window, course
        self._builder: Builder | None = None
        self.draft = Draft(window, workspace)
        self.recovery = DraftRecovery(window, self.draft)
        self.recovery.restored.connect(self.show_builder)

    def show_builder(self) -> Builder:
        builder = self._builder
        if not (builder and isValid(builder) and builder.isVisible()):
            builder = self._builder = Builder(self._window, self.draft, self._course)
        builder.show()
        builder.activateWindow()
        return builder

    def add_view(self) -> None:
        self.show_builder().add_view()

    def edit_open_lesson(self) -> None:
        if self.draft.begin(self._course.lesson):
            self.draft.select(self._course.index)
            self._course.close()
            self.show_builder()
