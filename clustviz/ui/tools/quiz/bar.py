"""The question and its verdict, above the canvas so that they hide no point."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QPushButton, QWidget

from clustviz.core.messages import Message, msg
from clustviz.ui.kit.dialogs import push_button
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, column, label, row
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tools.quiz.quiz import Quiz

_HEIGHT = 56  # pixels: enough for any of its states, so that the canvas stays put


class QuizBar(QWidget):
    def __init__(self, workspace: Workspace, area: QWidget) -> None:
        super().__init__(area)
        quiz = self._quiz = Quiz.of(workspace)
        self._keys = [
            action(area, msg("Quiz: previous answer"), partial(quiz.mark, -1), "Up"),
            action(area, msg("Quiz: next answer"), partial(quiz.mark, 1), "Down"),
            action(area, msg("Quiz: confirm"), quiz.confirm, "Return", "Enter"),
        ]
        for item in self._keys:  # the settings need these keys too
            item.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
            item.setEnabled(False)
        self.words, self.note = label(style="sentence"), label(style="note", wrap=False)
        self.note.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.onward = push_button(msg("Next question"), quiz.move_on, primary=True)
        self.choices: list[QPushButton] = []
        self.onward.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._buttons = row(None, self.onward)
        layout = row(self.words, column(None, self._buttons, self.note, None, spacing=2))
        layout.setStretch(0, 1)
        layout.setContentsMargins(8, 0, 4, 0)
        self.setLayout(layout)
        self.setMinimumHeight(theme().pixels(_HEIGHT))
        for signal in (workspace.frameChanged, workspace.playerChanged, workspace.toolChanged):
            signal.connect(self._refresh)

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        for item in self._keys:
            item.setEnabled(self.isVisible())
        quiz = self._quiz
        quiz.follow_with_view(self.isVisible())
        if not self.isVisible():
            return
        asking = quiz.open_question
        self.words.setText(str(asking.prompt if asking else _outcome(quiz)))
        wrong = quiz.verdict and not quiz.verdict.right
        self.words.setStyleSheet(f"color: {theme().red};" if wrong else "")
        score = msg("Score: {right} of {n}", right=quiz.right, n=quiz.asked)
        self.note.setText(
            str(msg("Or use ↑, ↓ and Enter") if asking else score if quiz.asked else "")
        )
        self.onward.setVisible(not asking)
        self.onward.setEnabled(quiz.has_more)
        self._offer(asking.choices if asking else (), asking.marked if asking else None)

    def _offer(self, choices: tuple[Message, ...], marked: int | None) -> None:
        for index in range(len(self.choices), len(choices)):
            self.choices.append(push_button("", partial(self._quiz.answer, index)))
            self.choices[index].setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._buttons.addWidget(self.choices[index])
        ringed = f"border-color: {theme().accent}; background: {theme().tint};"
        for index, button in enumerate(self.choices):
            button.setVisible(index < len(choices))
            button.setText(caption(choices[index]) if index < len(choices) else "")
            button.setStyleSheet(ringed if index == marked else "")


def _outcome(quiz: Quiz) -> Message:
    if quiz.verdict and quiz.verdict.right:
        return msg("✓ Right. {reason}", reason=quiz.verdict.reason)
    if quiz.verdict:
        return msg("✗ Not right. {reason}", reason=quiz.verdict.reason)
    if quiz.has_more:
        return msg("There is nothing to guess at this step.")
    return msg("This run has no more questions. Reset it, or change its settings.")
