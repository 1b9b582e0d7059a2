"""A problem and its way out, floating over the canvas so that nothing shifts."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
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
        self._about_the_run = False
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

    def _show(self, error: InputError, about_the_run: bool = False) -> None:
        self._error, self._about_the_run = error, about_the_run
        self.message.setText(str(error.message))
        offer = error.remedy.label if error.remedy else None
        if error.message is STOPPED:
            offer = msg("Run again")
        self.remedy.setVisible(offer is not None)
        self.remedy.setText(caption(offer or ""))
        self.show()
        self.place()

    def _follow(self, state: PlayerState) -> None:
        if state.error and len(state.run.table):  # an empty canvas is an invitation, not a fault
            if state.error is not self._error:  # stepping does not bring back a dismissed message
                self._show(state.error, about_the_run=True)
        elif self._about_the_run:
            self._error = None
            self.hide()

    def _forget(self) -> None:
        if not self._about_the_run:
            self.hide()

    def _apply_remedy(self) -> None:
        if self._error and self._error.remedy:
            self._workspace.change(**self._error.remedy.settings)
        else:
            for player in self._workspace.players:
                player.run_again()
