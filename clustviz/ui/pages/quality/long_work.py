"""Background work that takes long enough to need a progress bar and a way to cancel it."""

from collections.abc import Callable
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtWidgets import QProgressBar, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.playback.worker import Worker
from clustviz.ui.kit.widgets import button, column, label, row

T = TypeVar("T")


class LongWork(QWidget, Generic[T]):
    """It shows only while it works, or while it waits to be started.

    It goes on while another page is on show, so that the user need not watch it.
    """

    def __init__(self, title: Message, cancelled: Message, done: Callable[[T], object]) -> None:
        super().__init__()
        self._title, self._done = title, done
        self._work: Callable[[], T] | None = None
        self._worker = Worker(self)
        self._worker.progressed.connect(self._show_progress)
        self.status, self.bar = label(style="note"), QProgressBar(textVisible=False)
        self.cancel = button(msg("Cancel"), partial(self._stop, cancelled))
        self.start = button(msg("Calculate"), self._begin)
        line = row(self.status, self.cancel)
        line.setStretch(0, 1)
        self.setLayout(column(line, self.bar, row(self.start, None), spacing=0))
        self.hide()

    def run(self, work: Callable[[], T]) -> None:
        self._work = work
        self._begin()

    def offer(self, work: Callable[[], T], invitation: Message) -> None:
        """Wait for the user to start it."""
        self._work = work
        self._stop(invitation)

    def drop(self) -> None:
        self._work = None
        self._worker.cancel()
        self.hide()

    def _begin(self) -> None:
        assert self._work is not None
        self._worker.start(self._work, self._finish, self._refuse)
        self._show_progress(0)

    def _finish(self, result: T) -> None:
        self.drop()
        self._done(result)

    def _refuse(self, error: InputError) -> None:
        self._stop(error.message)
        self.start.hide()

    def _stop(self, reason: Message) -> None:
        self._worker.cancel()
        self._say(reason)

    def _show_progress(self, share: float) -> None:
        self.bar.setValue(round(100 * share))
        self._say(self._title)

    def _say(self, text: Message) -> None:
        self.status.setText(str(text))
        for widget in (self.bar, self.cancel):
            widget.setVisible(self._worker.busy)
        self.start.setVisible(not self._worker.busy)
        self.show()
