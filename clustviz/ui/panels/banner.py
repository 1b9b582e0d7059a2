"""A problem and its remedy, floating over the canvas so that nothing shifts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from clustviz.algorithms.custom.loading import CodeNotChosen
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.data.table_edits import is_blank
from clustviz.playback.player import STOPPED
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, button_for, label, row
from clustviz.ui.state.workspace import Workspace

_WIDEST = 620


class Banner(QFrame):
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("banner")
        self._workspace = workspace
        self._error: InputError | None = None
        self._run_error: InputError | None = None
        self.message = label()
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.remedy = QPushButton()
        self.remedy.clicked.connect(self._apply_remedy)
        close = button_for(action(self, msg("Dismiss"), self.hide, picture="close"), text=False)
        layout = row(self.message, self.remedy, close, spacing=10, margin=9)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        workspace.refused.connect(self._show)
        workspace.sceneChanged.connect(self._forget)
        workspace.frameChanged.connect(self._follow)
        self._follow(workspace.state)

    def place(self) -> None:
        parent = self.parentWidget()
        assert parent is not None
        width = min(theme().pixels(_WIDEST), parent.width() - 24)
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        self.setGeometry((parent.width() - width) // 2, 8, width, height)
        self.raise_()

    def _show(self, error: InputError) -> None:
        self._error = error
        self.message.setText(str(error.message))
        offer = self._offered_remedy()
        self.remedy.setVisible(offer is not None)
        self.remedy.setText(caption(offer[0] if offer else ""))
        self.show()
        self.place()

    def _follow(self, state: PlayerState) -> None:
        """A run's error is shown once, so stepping does not bring it back after Dismiss."""
        is_empty = not len(state.run.table) or is_blank(state.run.table)
        error = None if is_empty else state.error  # an empty canvas is not an error
        if error and error is not self._run_error:
            self._show(error)
        elif not error and self._error is self._run_error:
            self.hide()
        self._run_error = error

    def _forget(self) -> None:
        if self._error is not self._run_error:
            self.hide()

    def _offered_remedy(self) -> tuple[Message, Callable[[], object]] | None:
        workspace, error = self._workspace, self._error
        if isinstance(error, CodeNotChosen):
            return msg("Choose the file…"), workspace.algorithmFileWanted.emit
        if error and error.message is STOPPED:
            return msg("Run again"), self._run_again
        if error and error.remedy:
            return error.remedy.label, partial(workspace.change, **error.remedy.settings)
        return None

    def _apply_remedy(self) -> None:
        if offer := self._offered_remedy():
            offer[1]()

    def _run_again(self) -> None:
        for player in self._workspace.players:
            player.run_again()
