"""Running a whole lesson with the two keys of a presentation clicker."""

from PySide6.QtCore import QObject

from clustviz.lessons.lesson import Lesson
from clustviz.ui.lessons.course import Course
from clustviz.ui.pages.page import Tab
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.state.workspace import Workspace

_MOST_STEPS = 5  # at one stop, since a run may have hundreds


class Clicker(QObject):
    """Forwards takes a few steps of the run, and then goes to the next stop."""

    def __init__(self, parent: QObject, course: Course, workspace: Workspace) -> None:
        super().__init__(parent)
        self._course, self._workspace = course, workspace
        self._steps = 0  # taken at this stop
        course.changed.connect(self._start_again)

    def forwards(self) -> None:
        lesson = self._course.lesson
        if lesson and not self._course.is_moving and self._has_step_to_show(lesson):
            self._step(1)
        else:
            self._course.move_on(1)

    def backwards(self) -> None:
        if self._steps and not self._course.is_moving:
            self._step(-1)
        else:
            self._course.move_on(-1)

    def _has_step_to_show(self, lesson: Lesson) -> bool:
        """Not if the stop is about something other than the run, or the next stop is that step."""
        player, index = self._workspace.player, self._course.index
        tabs = {page.tab for page in all_pages() if page.name == lesson.stops[index].place.page}
        if player.is_at_end or self._steps >= _MOST_STEPS or tabs - {Tab.STEPS}:
            return False
        if player.busy:
            return True
        coming = player.step_ends[player.step_ends > player.state.index]
        following = lesson.stops[index + 1 : index + 2]
        return len(coming) > 0 and not any(
            stop.frame_in(player.state.run) in range(player.state.index, coming[0] + 1)
            for stop in following
        )

    def _step(self, count: int) -> None:
        self._steps += count
        self._workspace.step(count)

    def _start_again(self) -> None:
        self._steps = 0
