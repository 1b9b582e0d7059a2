"""The words of the current stop, above the canvas."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedLayout

from clustviz.core.messages import msg
from clustviz.lessons.lesson import Lesson, spoken
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, button_for, clear, column, framed, label, row
from clustviz.ui.lessons.course import Course


class LessonBar(QFrame):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setStyleSheet(
            f"#title, #words, #task {{ font-size: {theme().pixels(14)}px; }}"
            f"#title {{ font-weight: 600; }} #task {{ color: {theme().accent}; }}"
        )
        self._course = course
        self._filled_with: Lesson | None = None
        self.previous = action(
            self,
            msg("Previous stop"),
            partial(course.move, -1),
            "Alt+Left",
            name="previous_stop",
            picture="chevron-left",
        )
        self.next = action(
            self,
            msg("Next stop"),
            partial(course.move, 1),
            "Alt+Right",
            name="next_stop",
            picture="chevron-right",
        )
        self.again = action(
            self, msg("Reload this stop"), course.reload, "Ctrl+R", name="reload", picture="restore"
        )
        self.leave = action(
            self, msg("Close the lesson"), course.close, name="close_lesson", picture="close"
        )
        self.title, self.counter = label(style="title"), label(style="note", wrap=False)
        self._stops = QStackedLayout()  # as high as the longest, so that the canvas stays put
        onward = button_for(self.next)
        onward.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        back, again, leave = (
            button_for(item, text=False) for item in (self.previous, self.again, self.leave)
        )
        top = row(self.title, self.counter, back, onward, again, leave)
        top.setStretch(0, 1)
        layout = column(top, self._stops, spacing=2)
        layout.setContentsMargins(12, 3, 6, 7)
        self.setLayout(layout)
        course.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        lesson, index = self._course.lesson, self._course.index
        self.previous.setEnabled(lesson is not None and index > 0)
        self.next.setEnabled(lesson is not None and index + 1 < len(lesson.stops))
        for item in (self.again, self.leave):
            item.setEnabled(lesson is not None)
        if lesson is None:
            self.hide()
            return
        if lesson is not self._filled_with:
            self._fill(lesson)
        self._stops.setCurrentIndex(index)
        self.counter.setText(f"{index + 1} / {len(lesson.stops)}")
        if self.parent():  # or else it would open as a window of its own
            self.show()

    def _fill(self, lesson: Lesson) -> None:
        self._filled_with = lesson
        self.title.setText(spoken(lesson.title))
        clear(self._stops)
        for stop in lesson.stops:
            lines = [label(spoken(stop.text), "words")]
            if task := spoken(stop.task):
                lines.append(label(msg("Try: {task}", task=task), "task"))
            self._stops.addWidget(framed(column(*lines, None, spacing=2)))
