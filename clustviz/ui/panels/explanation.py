"""What just happened: the sentence, its formula and its line of pseudocode."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel

from clustviz.core.messages import Message, msg
from clustviz.playback.state import PlayerState
from clustviz.ui.documents.view import FormulaLabel
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import clear, column, framed, label, scrolling
from clustviz.ui.state.workspace import Workspace

_LINE, _PADDING = 21, 16  # pixels: of the sentence, and around it
_ANY_HEIGHT = 2**24 - 1  # Qt's own limit
_INDENT = 4  # pixels for each leading space


class Explanation(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("card")
        self._pseudocode: tuple[Message, ...] = ()
        self.lines: list[QLabel] = []
        self.sentence = label(style="sentence")
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.formula = FormulaLabel()
        self._summary = label(style="note")
        self._code = column(spacing=0)
        self._details = framed(column(self._summary, self.formula, self._code))
        content = column(self.sentence, None, self._details)
        content.setContentsMargins(8, 4, 8, 4)
        self.setLayout(column(scrolling(framed(content)), margin=3))
        workspace.frameChanged.connect(self._refresh)
        self._refresh(workspace.state)

    def set_brief(self, brief: bool, lines: int) -> None:
        """When brief, it has room for so many lines of the sentence, and for nothing else."""
        self._details.setHidden(brief)
        height = theme().pixels(_LINE * lines) + _PADDING
        self.setMinimumHeight(height)
        self.setMaximumHeight(height if brief else _ANY_HEIGHT)

    def _refresh(self, state: PlayerState) -> None:
        setup, phase = state.run.setup, state.phase
        if state.frame:
            self.sentence.setText(str(state.frame.message))
        else:
            self.sentence.setText("" if state.error else str(msg("Working…")))
        self.formula.set_latex(phase.formula)
        self._summary.setText(str(setup.algorithm.summary))
        self._summary.setVisible(not phase.formula)
        self._write(setup.algorithm.pseudocode(setup.measure, setup.values))
        for number, line in enumerate(self.lines):
            if line.property("current") != (number == phase.line):
                line.setProperty("current", number == phase.line)
                line.style().polish(line)

    def _write(self, pseudocode: tuple[Message, ...]) -> None:
        if pseudocode == self._pseudocode:
            return
        self._pseudocode, self.lines = pseudocode, []
        clear(self._code)
        for text in map(str, pseudocode):
            line = label(text.lstrip(), "code")
            line.setIndent(theme().pixels(_INDENT * (len(text) - len(text.lstrip()))))
            self._code.addWidget(line)
            self.lines.append(line)
