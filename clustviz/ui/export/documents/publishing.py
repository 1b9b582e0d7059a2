"""The progress of a handout that the window is making."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QProgressBar, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.handouts.draft import Drawn, Handout
from clustviz.playback.worker import Worker
from clustviz.ui.export.documents.writing import write_handout
from clustviz.ui.export.figures import draw_pictures
from clustviz.ui.export.illustrator import Illustrator
from clustviz.ui.kit.dialogs import Dialog, push_button
from clustviz.ui.kit.widgets import column, label, row
from clustviz.ui.state.workspace import Workspace

_STAGES = msg("Working…"), msg("Drawing…"), msg("Writing…")
_DRAFTING, _DRAWING, _WRITING = range(len(_STAGES))


class Publishing(Dialog):
    """It starts at once and closes itself. Closing it sooner cancels the work."""

    def __init__(
        self, window: QWidget, workspace: Workspace, make: Callable[[], Handout], success: Message
    ) -> None:
        super().__init__(window, "clustviz", 340)
        self._workspace, self._success = workspace, success
        self._worker, self._illustrator = Worker(self), Illustrator(self)
        self._text = label()
        self.bar = QProgressBar(textVisible=False, maximum=100 * len(_STAGES))
        self.cancel = push_button(msg("Cancel"), self.reject)
        self.setLayout(column(self._text, self.bar, row(None, self.cancel), spacing=12, margin=16))
        self._worker.progressed.connect(self._advance)
        self._illustrator.progressed.connect(self._advance)
        self._begin(_DRAFTING)
        self._worker.start(make, self._draw, self._fail)

    def done(self, result: int) -> None:
        self._illustrator.cancel()
        super().done(result)

    def _begin(self, stage: int) -> None:
        self._stage = stage
        self._text.setText(str(_STAGES[stage]))
        self._advance(0)

    def _advance(self, share: float) -> None:
        self.bar.setValue(round(100 * (self._stage + share)))

    def _draw(self, handout: Handout) -> None:
        self._begin(_DRAWING)
        drawing = draw_pictures(handout.pictures)
        self._illustrator.start(drawing, partial(self._write, handout), self._fail)

    def _write(self, handout: Handout, drawn: Drawn) -> None:
        self._begin(_WRITING)
        self._worker.start(partial(write_handout, handout, drawn), self._succeed, self._fail)

    def _succeed(self, _: None) -> None:
        self.accept()
        self._workspace.told.emit(self._success)

    def _fail(self, error: InputError) -> None:
        self.reject()
        self._workspace.refused.emit(error)
