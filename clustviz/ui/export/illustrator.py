"""Widgets can only be drawn on the GUI thread, so a long drawing is done in short turns."""

from collections.abc import Callable, Generator
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from clustviz.core.errors import InputError

T = TypeVar("T")
Drawing = Generator[float, None, T]  # yields the share that is done, and returns what it drew

_PAUSE_MS = 2


class Illustrator(QObject):
    """Takes a drawing's first turn at once, and one more for each pass of the event loop.

    Like a `Worker`, it has one piece of work at a time. A drawing that is cancelled is closed,
    so that its `with` blocks dispose of their renderers.
    """

    progressed = Signal(float)
    ended = Signal()  # whether the drawing was finished, refused or cancelled

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._drawing: Drawing[Any] | None = None
        self._timer = QTimer(self, interval=_PAUSE_MS, singleShot=True)
        self._timer.timeout.connect(self._take_turn)

    def start(
        self,
        drawing: Drawing[T],
        done: Callable[[T], object],
        failed: Callable[[InputError], object],
    ) -> None:
        self.cancel()
        self._drawing, self._done, self._failed = drawing, done, failed
        self._take_turn()

    def cancel(self) -> None:
        self._timer.stop()
        drawing, self._drawing = self._drawing, None
        if drawing:
            drawing.close()
            self.ended.emit()

    def _take_turn(self) -> None:
        assert self._drawing is not None
        try:
            share = next(self._drawing)
        except StopIteration as end:
            self.cancel()
            self._done(end.value)
        except InputError as error:
            self.cancel()
            self._failed(error)
        except BaseException:
            self.cancel()
            raise
        else:
            self.progressed.emit(share)  # a progress dialog handles events here, such as Cancel
            if self._drawing:
                self._timer.start()


def at_once(drawing: Drawing[T], after_turn: Callable[[float], object] = float) -> T:
    """Take every turn without returning to the event loop."""
    while True:
        try:
            share = next(drawing)
        except StopIteration as end:
            result: T = end.value
            return result
        after_turn(share)
