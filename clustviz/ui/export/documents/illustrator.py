"""Drawing a document's pictures while the window stays responsive."""

from collections.abc import Callable, Iterator, Sequence

from PySide6.QtCore import QObject, QTimer, Signal

from clustviz.core.errors import InputError
from clustviz.handouts.draft import Drawn, Picture
from clustviz.ui.export.figures import draw_pictures

_PAUSE_MS = 2


class Illustrator(QObject):
    """One picture for each turn of the event loop. Starting again drops the earlier work."""

    progressed = Signal(float)
    failed = Signal(object)  # an InputError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._turns: Iterator[None] = iter(())
        self._timer = QTimer(self, interval=_PAUSE_MS)
        self._timer.timeout.connect(self._take_turn)

    def start(self, pictures: Sequence[Picture], done: Callable[[Drawn], object]) -> None:
        self._turns = self._draw(pictures, done)
        self._timer.start()

    def cancel(self) -> None:
        self._timer.stop()
        self._turns = iter(())

    def _take_turn(self) -> None:
        try:
            next(self._turns, None)
        except InputError as error:
            self.cancel()
            self.failed.emit(error)

    def _draw(self, pictures: Sequence[Picture], done: Callable[[Drawn], object]) -> Iterator[None]:
        drawn: dict[Picture, bytes] = {}
        for _ in draw_pictures(pictures, drawn):
            self.progressed.emit(len(drawn) / len(pictures))
            yield
        self._timer.stop()
        done(drawn)
