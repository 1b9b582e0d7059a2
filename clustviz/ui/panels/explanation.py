"""What just happened: the sentence, its formula and its line of pseudocode."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QSizePolicy

from clustviz.core.messages import Message, msg
from clustviz.playback.state import PlayerState
from clustviz.scene.run import Run
from clustviz.ui.documents.view import FormulaLabel
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import ANY_SIZE, clear, column, framed, label, scrolling
from clustviz.ui.state.workspace import Workspace

_LINE, _PADDING = 21, 16  # pixels: of the sentence, and around it
_MOST_LINES = 6  # of a brief explanation; a longer sentence scrolls
_SIDES = 26  # pixels beside the sentence
_INDENT = 4  # pixels for each leading space


class Explanation(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("card")
        self._pseudocode: tuple[Message, ...] = ()
        self._is_brief, self._least_lines = False, 0
        self._tallest = 0  # pixels: the tallest sentence of this run so far
        self._run: Run | None = None
        self.lines: list[QLabel] = []
        self.sentence = label(style="sentence")
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.formula = FormulaLabel()
        self._summary = label(style="note")
        self._code = column(spacing=0)
        self._current: QLabel | None = None
        self._listing = framed(column(None, self._summary, self._code))
        self.code_view = scrolling(self._listing)  # by itself, so that the sentence stays in view
        self.code_view.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.code_view.setMinimumHeight(theme().pixels(_LINE))
        for part in (self._listing, self.code_view.viewport()):
            part.installEventFilter(self)
        # In a layout of its own, its one line is asked for, and is not taken from the formula.
        code = column(self.code_view)
        details = column(self.formula, code)
        details.setStretchFactor(code, 1)
        self._details = framed(details)
        content = column(self.sentence, self._details)
        content.setStretchFactor(self._details, 1)
        content.setContentsMargins(8, 4, 8, 4)
        self.setLayout(column(scrolling(framed(content)), margin=3))
        workspace.frameChanged.connect(self._refresh)
        self._refresh(workspace.state)

    def set_brief(self, brief: bool, lines: int) -> None:
        """When brief, it has room for at least so many lines of the sentence, and nothing else."""
        if (brief, lines) != (self._is_brief, self._least_lines):
            self._is_brief, self._least_lines, self._tallest = brief, lines, 0
            self._details.setHidden(brief)
            self._fit()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._tallest = 0
            self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            QTimer.singleShot(0, self, self._show_current_line)  # once the lines have their places
        return False

    def _show_current_line(self) -> None:
        if self._current:
            self.code_view.ensureWidgetVisible(self._current, 0, 0)
        else:
            self.code_view.verticalScrollBar().setValue(0)

    def _fit(self) -> None:
        """It only grows during a run, so that the picture beside it does not jump at each step."""
        line = theme().pixels(_LINE)
        height = line * self._least_lines
        if self._is_brief:
            self._tallest = max(
                self._tallest, self.sentence.heightForWidth(self.width() - theme().pixels(_SIDES))
            )
            height = max(height, min(self._tallest, line * _MOST_LINES))
        self.setMinimumHeight(height + _PADDING)
        self.setMaximumHeight(height + _PADDING if self._is_brief else ANY_SIZE)

    def _refresh(self, state: PlayerState) -> None:
        setup, phase = state.run.setup, state.phase
        if state.frame:
            self.sentence.setText(str(state.frame.message))
        else:
            self.sentence.setText("" if state.error else str(msg("Working…")))
        if state.run is not self._run:
            self._run, self._tallest = state.run, 0
        self._fit()
        self.formula.set_latex(phase.formula)
        self._summary.setText(str(setup.algorithm.summary))
        self._summary.setVisible(not phase.formula)
        self._show_pseudocode(setup.algorithm.pseudocode(setup.measure, setup.values))
        self._current = next((line for n, line in enumerate(self.lines) if n == phase.line), None)
        self._show_current_line()
        for number, line in enumerate(self.lines):
            if line.property("current") != (number == phase.line):
                line.setProperty("current", number == phase.line)
                line.style().polish(line)

    def _show_pseudocode(self, pseudocode: tuple[Message, ...]) -> None:
        if pseudocode == self._pseudocode:
            return
        self._pseudocode, self.lines = pseudocode, []
        clear(self._code)
        for text in map(str, pseudocode):
            line = label(text.lstrip(), "code")
            line.setIndent(theme().pixels(_INDENT * (len(text) - len(text.lstrip()))))
            self._code.addWidget(line)
            self.lines.append(line)
