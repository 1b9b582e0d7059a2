"""The words of the current stop, and the buttons that lead to the others."""

from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy

from clustviz.core.messages import msg
from clustviz.lessons.lesson import formula_blocks, localised
from clustviz.ui.documents.view import FormulaLabel
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, button_for, column, framed, label, row, scrolling
from clustviz.ui.lessons.clicker import Clicker
from clustviz.ui.lessons.course import Course
from clustviz.ui.state.workspace import Workspace

_MOST_HEIGHT = 0.42  # of the window; a longer text scrolls
_NARROW = 380  # pixels: in less width, the text is smaller
_SHORT = 640  # pixels: in a lower window, only the first stop shows the lesson's title
_ROOM_FOR_A_NAME = 265  # pixels: in less width, the Next button has only its icon


class LessonBar(QFrame):
    def __init__(self, course: Course, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("card")
        self._course = course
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
        self.next_lesson = action(
            self,
            msg("Next lesson"),
            partial(course.move_on, 1),
            name="next_lesson",
            picture="chevron-double-right",
        )
        self.menu_actions = [self.previous, self.next, self.next_lesson, self.again, self.leave]
        clicker = Clicker(self, course, workspace)
        self._clicker_keys = [
            action(self, msg("Continue the lesson"), clicker.forwards, "PgDown", name="continue"),
            action(self, msg("Go back in the lesson"), clicker.backwards, "PgUp", name="go_back"),
        ]
        self.title, self.counter = label(style="title"), label(style="note", wrap=False)
        self._words, self._task = label(style="words"), label(style="task")
        self.formula = FormulaLabel()
        self._text = framed(
            column(self.title, self._words, self.formula, self._task, None, spacing=3)
        )
        self._text.installEventFilter(self)
        self._scroller = scrolling(self._text)
        self._onward = [button_for(item, "quiet") for item in (self.next, self.next_lesson)]
        for onward in self._onward:
            onward.setLayoutDirection(Qt.LayoutDirection.RightToLeft)
        back, again, leave = (
            button_for(item, "quiet", text=False)
            for item in (self.previous, self.again, self.leave)
        )
        top = row(back, self.counter, *self._onward, None, again, leave, spacing=4)
        layout = column(top, self._scroller, spacing=0)
        layout.setContentsMargins(10, 2, 4, 6)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Maximum)
        course.changed.connect(self._refresh)
        self._refresh()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        size = theme().pixels(13 if self.width() < theme().pixels(_NARROW) else 14)
        rules = (
            f"#title, #words, #task {{ font-size: {size}px; }}"
            f"#title {{ font-weight: 600; }} #task {{ color: {theme().accent}; }}"
        )
        if rules != self.styleSheet():
            self.setStyleSheet(rules)
        has_room, styles = self.width() >= theme().pixels(_ROOM_FOR_A_NAME), Qt.ToolButtonStyle
        style = styles.ToolButtonTextBesideIcon if has_room else styles.ToolButtonIconOnly
        for onward in self._onward:
            onward.setToolButtonStyle(style)
        self._fit_text()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._fit_text()
        return False

    def _fit_text(self) -> None:
        is_short = self.window().height() < theme().pixels(_SHORT)
        self.title.setHidden(is_short and self._course.index > 0)
        needed = self._text.heightForWidth(self._scroller.width())
        most, bars = round(_MOST_HEIGHT * self.window().height()), Qt.ScrollBarPolicy
        self._scroller.setFixedHeight(max(0, min(needed, most)))
        # Qt could keep a scroll bar that is needed only because it narrows the text.
        self._scroller.setVerticalScrollBarPolicy(
            bars.ScrollBarAlwaysOn if needed > most else bars.ScrollBarAlwaysOff
        )

    def _refresh(self) -> None:
        lesson, index = self._course.lesson, self._course.index
        for item in self._clicker_keys:
            item.setVisible(lesson is not None)
        for item in self.actions():
            item.setEnabled(lesson is not None)
        if lesson is None:
            self.hide()
            return
        stop, is_last = lesson.stops[index], index + 1 == len(lesson.stops)
        goes_on = is_last and self._course.neighbours[1] is not None
        self.previous.setEnabled(index > 0)
        self.next.setEnabled(not is_last)
        self.next_lesson.setEnabled(goes_on)
        for onward, is_shown in zip(self._onward, (not goes_on, goes_on), strict=True):
            onward.setVisible(is_shown)
        self.title.setText(localised(lesson.title))
        self.counter.setText(f"{index + 1} / {len(lesson.stops)}")
        self._words.setText(localised(stop.text))
        self._task.setText(str(msg("Try: {task}", task=localised(stop.task))))
        self._task.setVisible(bool(localised(stop.task)))
        self.formula.setVisible(bool(stop.formula))
        self.formula.present(partial(formula_blocks, stop.formula))
        if self.parent():  # or else it would open as a window of its own
            self.show()
            self._fit_text()
