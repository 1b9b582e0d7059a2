"""Background work for something that keeps changing, such as the frame on screen."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject

from clustviz.core.errors import InputError
from clustviz.playback.worker import Worker

T = TypeVar("T")


class LatestWorker(Worker):
    """It works on the latest subject that was requested, and drops the work for earlier ones.

    Work under way has `patience` seconds to finish first. During a drag, cancelling it at every
    request would leave nothing to draw.
    """

    def __init__(self, parent: QObject, patience: float = 0.0) -> None:
        super().__init__(parent)
        self._patience = patience
        self.subject: object = None
        self._waiting: Callable[[], None] | None = None
        self._started = 0.0
        self.progressed.connect(self._start_if_due)

    @property
    def is_slow(self) -> bool:
        return self.busy and time.monotonic() - self._started >= self._patience

    def request(
        self,
        subject: object,
        work: Callable[[], T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object],
    ) -> None:
        """Like `start`, but it does nothing if the subject equals the last one."""
        if subject != self.subject:
            self.subject = subject
            self._waiting = partial(
                self.start, work, partial(self._end, done), partial(self._end, failed)
            )
            self._start_if_due()

    def drop(self) -> None:
        """Cancel everything, so that even the last subject is worked on again."""
        self.subject = self._waiting = None
        self.cancel()

    def _end(self, callback: Callable[[T], object], outcome: T) -> None:
        callback(outcome)
        self._start_if_due()

    def _start_if_due(self) -> None:
        if self._waiting and (self.is_slow or not self.busy):
            start, self._waiting = self._waiting, None
            self._started = time.monotonic()
            start()
