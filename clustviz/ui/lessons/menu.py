"""The items of the Lessons menu."""

from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from clustviz.core.messages import msg
from clustviz.lessons.lesson import localised
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.widgets import action
from clustviz.ui.lessons.bar import LessonBar
from clustviz.ui.lessons.building import Building
from clustviz.ui.lessons.course import Course


class LessonsMenu(QMenu):
    def __init__(self, owner: QWidget, course: Course, building: Building, bar: LessonBar) -> None:
        """Its actions belong to `owner`, so that their keys work while the menu is hidden."""
        super().__init__(caption(msg("Lessons")), owner)
        self._course = course
        self.addAction(
            action(owner, msg("Open a lesson…"), course.ask_to_open, "Ctrl+L", name="open_lesson")
        )
        self._open_lesson = self.addMenu(caption(msg("This lesson")))
        self._open_lesson.addActions(bar.menu_actions)
        self.addSeparator()
        add = action(
            owner,
            msg("Add this view as a stop…"),
            building.add_view,
            "Ctrl+Shift+L",
            name="add_stop",
        )
        self._edit = action(
            owner, msg("Edit this lesson…"), building.edit_open_lesson, name="edit_lesson"
        )
        builder = action(owner, msg("Lesson builder…"), building.show_builder, name="builder")
        self._open_lesson.addAction(self._edit)
        self.addActions([add, builder])
        self.aboutToShow.connect(self._list_shipped)
        course.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        for item in (self._edit, self._open_lesson.menuAction()):
            item.setEnabled(self._course.lesson is not None)

    def _list_shipped(self) -> None:
        """Not before they are wanted, so that the window appears sooner."""
        from clustviz.lessons.reader import shipped

        self.aboutToShow.disconnect(self._list_shipped)
        end = self.insertSeparator(self.actions()[0])
        for number, (path, title) in enumerate(shipped().items(), 1):
            text, begin = f"{number}. {localised(title)}", partial(self._course.open, path)
            self.insertAction(end, action(self, text, begin, name=path.stem))
