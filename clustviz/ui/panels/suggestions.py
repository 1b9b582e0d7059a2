"""What may be wrong with the table, with its fix."""

from functools import partial

from PySide6.QtWidgets import QFrame, QWidget

from clustviz.core.messages import msg
from clustviz.data.preparation import Prepared
from clustviz.data.suggestions import Fix, Suggestion, suggestions
from clustviz.playback.worker import Worker
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.widgets import button, clear, column, framed, label, row
from clustviz.ui.state.workspace import Workspace

_LONGEST_MESSAGE = 220  # characters, since a message may list hundreds of columns


class Suggestions(QWidget):
    """One suggestion at a time. Fixing or dismissing it brings the next."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.worker = Worker(self)
        self._prepared: Prepared | None = None
        self._found: list[Suggestion] = []
        self._dismissed: set[str] = set()
        self._cards = column()
        self.setLayout(self._cards)
        workspace.frameChanged.connect(self._examine)
        workspace.opened.connect(self._forget)
        self._examine()
        self._show([])

    def _examine(self) -> None:
        space = self._workspace.state.run.space
        prepared = None if space is None else space.prepared
        if prepared is self._prepared:
            return
        self._prepared = prepared
        if prepared is None:
            self.worker.cancel()
            self._show([])
        else:
            self.worker.start(partial(suggestions, prepared), self._show, lambda _: self._show([]))

    def _show(self, found: list[Suggestion]) -> None:
        self._found = [each for each in found if str(each.message) not in self._dismissed]
        clear(self._cards)
        if self._found:
            self._cards.addWidget(self._card(self._found[0]))
        self.setVisible(bool(self._found))

    def _card(self, suggestion: Suggestion) -> QFrame:
        text = str(suggestion.message)
        message = label(text if len(text) <= _LONGEST_MESSAGE else f"{text[:_LONGEST_MESSAGE]}…")
        message.setToolTip(tooltip(text))
        *firsts, last = (button(fix.label, partial(self._apply, fix)) for fix in suggestion.fixes)
        dismiss = button(msg("Dismiss"), partial(self._dismiss, text))
        lines = (*(row(first, None) for first in firsts), row(last, None, dismiss))
        return framed(column(message, *lines, spacing=2, margin=7), "banner")

    def _apply(self, fix: Fix) -> None:
        scene = self._workspace.scene
        if self._prepared and self._prepared.table is scene.table and not self.worker.busy:
            self._workspace.propose(scene.with_table(fix.edit(scene.table)).changed(**fix.settings))

    def _dismiss(self, text: str) -> None:
        self._dismissed.add(text)
        self._show(self._found)

    def _forget(self) -> None:
        self._dismissed.clear()
