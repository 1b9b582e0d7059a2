"""The small window in which a lecturer builds a lesson from views of the main one."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QAction, QKeySequence, QTextCursor
from PySide6.QtWidgets import QLineEdit, QListWidget, QPlainTextEdit, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.lessons.lesson import MOST_CHARACTERS, formula_blocks, localised, with_translation
from clustviz.ui.documents.view import FormulaLabel
from clustviz.ui.kit.dialogs import Dialog, Problem, push_button
from clustviz.ui.kit.text import shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, button_for, column, framed, label, named, row
from clustviz.ui.lessons.course import Course
from clustviz.ui.lessons.draft import Draft


class Builder(Dialog):
    """The main window stays live beside it. Closing it loses nothing."""

    def __init__(self, window: QWidget, draft: Draft, course: Course) -> None:
        super().__init__(window, f"{msg('Lesson builder')}[*]", 440, 500)
        self._draft, self._course = draft, course
        self._plays_when_saved = False
        self.title = _line(msg("Title of the lesson"), self._rename)
        self.stops = QListWidget()
        self.stops.setAccessibleName(str(msg("Stops")))
        self.stops.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.stops.currentRowChanged.connect(draft.select)
        self.stops.itemDoubleClicked.connect(self._show_stop)
        self.text = named(QPlainTextEdit(tabChangesFocus=True), "card")
        self.text.setPlaceholderText(str(msg("What to say at this stop")))
        self.text.setAccessibleName(self.text.placeholderText())
        self.text.textChanged.connect(self._take_text)
        self.task = _line(msg("Something for students to try (optional)"), self._take_task)
        self.formula = _line(
            msg("A formula in LaTeX (optional)"), lambda latex: draft.edit(formula=latex)
        )
        self.preview, self.problem = FormulaLabel(), Problem()
        self._editors = framed(column(self.text, self.task, self.formula, self.preview))
        self._hint = label(
            msg("Arrange the main window as students should see it, then add that view as a stop."),
            "note",
        )
        self.add = push_button(msg("Add the current view"), self.add_view, primary=True)
        self._make_actions()
        tools = (button_for(item, "quiet", text=False) for item in self._stop_actions)
        new = push_button(msg("New lesson"), draft.begin)
        self.save = push_button(msg("Save"), draft.save)
        self.play = push_button(msg("Save and play"), self._play)
        self._save_as = push_button(msg("Save as…"), partial(draft.save, ask=True))
        top = row(self.add, None, *tools, spacing=2)
        bottom = row(new, None, self._save_as, self.save, self.play)
        parts = self.title, top, self._hint, self.stops, self._editors, self.problem, bottom
        layout = column(*parts, margin=10)
        layout.setStretchFactor(self.stops, 1)
        layout.setStretchFactor(self._editors, 2)
        self.setLayout(layout)
        for widget in (self.stops, self.text):
            widget.setMinimumHeight(theme().pixels(50))
        draft.changed.connect(self._refresh)
        draft.saved.connect(self._play_if_wanted)
        draft.refused.connect(self._report)
        corner = window.geometry().topRight()
        self.move(corner.x() - self.width() - theme().pixels(8), corner.y())
        self._refresh()

    def add_view(self) -> None:
        self._draft.add_view()
        self.text.setFocus()

    def _make_actions(self) -> None:
        def item(text: Message, act: Callable[[], object], name: str, picture: str) -> QAction:
            return action(self, text, act, name=name, picture=picture)

        draft = self._draft
        self._stop_actions = [
            item(msg("Show this stop"), self._show_stop, "show_stop", "eye-outline"),
            item(
                msg("Use the current view for this stop"),
                draft.replace_view,
                "replace_view",
                "camera-outline",
            ),
            item(msg("Move this stop up"), partial(draft.move, -1), "stop_up", "arrow-up"),
            item(msg("Move this stop down"), partial(draft.move, 1), "stop_down", "arrow-down"),
            item(msg("Remove this stop"), draft.remove, "remove_stop", "delete-outline"),
            item(
                msg("Bring back the last stop that was removed or replaced"),
                draft.bring_back,
                "bring_back_stop",
                "undo",
            ),
        ]
        action(
            self, msg("Save the lesson"), lambda: self.save.click(), QKeySequence.StandardKey.Save
        )

    def _refresh(self) -> None:
        draft = self._draft
        index, count = draft.index, len(draft.stops)
        self.problem.hide()
        self.setWindowModified(draft.is_unsaved)
        self._hint.setVisible(not count)
        for widget in (self._editors, self.save, self._save_as, self.play):
            widget.setEnabled(count > 0)
        possible = count, count, index > 0, index + 1 < count, count, draft.removed
        for item, is_possible in zip(self._stop_actions, possible, strict=True):
            item.setEnabled(bool(is_possible))
        self._list_stops()
        stop = draft.stops[index] if count else None
        texts = {
            self.title: localised(draft.title),
            self.task: localised(stop.task) if stop else "",
            self.formula: stop.formula if stop else "",
        }
        for line, text in texts.items():
            if line.text().split() != text.split():  # a space that was just typed stays
                line.setText(text)
        text = localised(stop.text) if stop else ""
        if self.text.toPlainText().split() != text.split():
            with QSignalBlocker(self.text):
                self.text.setPlainText(text)
        self.preview.setVisible(bool(self.formula.text()))
        self.preview.present(partial(formula_blocks, self.formula.text()))

    def _list_stops(self) -> None:
        stops = self._draft.stops
        with QSignalBlocker(self.stops):
            if self.stops.count() != len(stops):
                self.stops.clear()
                self.stops.addItems([""] * len(stops))
            for index, stop in enumerate(stops):
                words = localised(stop.text) or str(stop.place.scene.setup.algorithm.label)
                self.stops.item(index).setText(f"{index + 1}. {shortened(words, 80)}")
            self.stops.setCurrentRow(self._draft.index)

    def _rename(self, title: str) -> None:
        self._draft.rename(with_translation(self._draft.title, title))

    def _take_text(self) -> None:
        draft, text = self._draft, self.text.toPlainText()
        if (excess := len(text) - MOST_CHARACTERS) > 0:
            cursor = self.text.textCursor()  # at the end of what was just typed or pasted
            cursor.setPosition(max(0, cursor.position() - excess), QTextCursor.MoveMode.KeepAnchor)
            cursor.removeSelectedText()
            too_long = msg("The text of a stop can have at most {n} characters.", n=MOST_CHARACTERS)
            self._report(InputError(too_long))
        else:
            draft.edit(text=with_translation(draft.stops[draft.index].text, text))

    def _take_task(self, task: str) -> None:
        self._draft.edit(task=with_translation(self._draft.stops[self._draft.index].task, task))

    def _show_stop(self) -> None:
        self._course.preview(self._draft.stops[self._draft.index])

    def _play(self) -> None:
        self._plays_when_saved = self._draft.save()

    def _play_if_wanted(self, path: Path) -> None:
        if self._plays_when_saved:
            self._course.open(path)
            self.close()

    def _report(self, error: InputError) -> None:
        self._plays_when_saved = False
        self.problem.report(error)


def _line(purpose: Message, take: Callable[[str], object]) -> QLineEdit:
    line = QLineEdit(placeholderText=str(purpose), maxLength=MOST_CHARACTERS)
    line.setAccessibleName(str(purpose))
    line.textEdited.connect(take)
    return line
