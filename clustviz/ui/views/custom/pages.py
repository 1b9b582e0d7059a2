"""A user's code beside the canvas, with the line of the current step marked."""

from PySide6.QtGui import QColor, QFontDatabase, QGuiApplication, QTextCursor, QTextFormat
from PySide6.QtWidgets import QPlainTextEdit, QTextEdit, QWidget

from clustviz.algorithms.custom.errors import CodeError
from clustviz.algorithms.custom.story import CustomDetail
from clustviz.core.messages import Message, msg
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, label, row
from clustviz.ui.pages.page import Page, Tab, is_on_screen
from clustviz.ui.state.workspace import Workspace


class CodePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.code, self.printed = _text_view(msg("Code")), _text_view(msg("Printed in this step"))
        self.printed.setMaximumHeight(theme().pixels(76))
        self._printed_title = label(msg("Printed in this step"), "note")
        self._hint = label(style="note")
        self._copy = button(msg("Copy the path"), self._copy_path)
        self._error: CodeError | None = None
        footer = row(self._hint, self._copy)
        footer.setStretch(0, 1)
        self._layout = column(self.code, self._printed_title, self.printed, footer, spacing=4)
        self.setLayout(self._layout)

    def refresh(self, state: PlayerState) -> None:
        algorithm = state.run.setup.custom
        assert algorithm is not None
        lines = algorithm.code.rstrip().split("\n")
        numbered = enumerate(lines, algorithm.first_line)
        text = "\n".join(f"{number:>3} {line.expandtabs(4)}" for number, line in numbered)
        if text != self.code.toPlainText():
            self.code.setPlainText(text)

        detail = state.detail if isinstance(state.detail, CustomDetail) else None
        self.printed.setPlainText(detail.printed.rstrip() if detail else "")
        for widget in (self._printed_title, self.printed):
            widget.setVisible(bool(detail and detail.printed))
        hint = msg(
            "Edit {name} in any editor. It runs again when you save it.", name=algorithm.name
        )
        self._hint.setText(str(hint))
        editable = algorithm.path is not None and is_on_screen(self)
        self._hint.setVisible(editable)
        self._copy.setVisible(editable)

        self._layout.activate()  # the code's height decides how far it must scroll
        error = state.error if isinstance(state.error, CodeError) else None
        marks = [(detail and detail.line, theme().tint), (error and error.line, theme().caution)]
        if error is self._error and not state.is_last:
            marks.reverse()  # the last mark is scrolled to, and the error has been seen
        self._error = error
        self._mark([(line - algorithm.first_line, colour) for line, colour in marks if line])

    def _mark(self, lines: list[tuple[int, str]]) -> None:
        selections = []
        for line, colour in lines:
            if (block := self.code.document().findBlockByNumber(line)).isValid():
                selection = QTextEdit.ExtraSelection()
                selection.cursor = QTextCursor(block)
                selection.format.setBackground(QColor(colour))
                selection.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
                selections.append(selection)
                self.code.setTextCursor(selection.cursor)
        self.code.setExtraSelections(selections)
        self.code.ensureCursorVisible()

    def _copy_path(self) -> None:
        if algorithm := self._workspace.state.run.setup.custom:
            QGuiApplication.clipboard().setText(str(algorithm.path))
            self._workspace.told.emit(msg("Copied {path}.", path=algorithm.path))


def _text_view(name: Message) -> QPlainTextEdit:
    view = QPlainTextEdit(readOnly=True, centerOnScroll=True)
    view.setAccessibleName(str(name))
    view.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
    family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
    view.setStyleSheet(
        f"QPlainTextEdit {{ font-family: '{family}'; font-size: {theme().pixels(12)}px;"
        f" border: none; background: {theme().surface}; color: {theme().ink}; }}"
    )
    return view


def _has_code(state: PlayerState) -> bool:
    custom = state.run.setup.custom
    return custom is not None and bool(custom.code)


PAGES = (Page("code", Tab.STEPS, msg("Code"), CodePage, _has_code),)
