"""Garbage collection on the GUI thread only: a Qt object that a worker collects can crash Qt.

A discarded run is a cycle of a few objects that may hold hundreds of megabytes, so it cannot wait
for Python's rare full collections. Here every collection is a full one, and stays quick because
`gc.freeze` leaves out the long-lived objects, which are mostly imported modules.
"""

import gc
import sys
from itertools import starmap

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 400
_FEW_OBJECTS = 20  # with fewer new ones, nothing has happened
_MANY_OBJECTS = 20_000  # so many take a few milliseconds to look through
_UNFREEZE_EVERY = 100  # collections
_IDLE_TICKS = 25  # the time between two steps of a lecture is often shorter


class GcTimer(QObject):
    _running = 0

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._since_unfreeze = self._quiet_ticks = 0
        self._modules = len(sys.modules)
        self._timer = QTimer(self, interval=_INTERVAL_MS)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        GcTimer._running += 1
        gc.disable()
        gc.freeze()

    def stop(self) -> None:
        if self._timer.isActive():
            self._timer.stop()
            GcTimer._running -= 1
            if not GcTimer._running:
                gc.unfreeze()
                gc.enable()

    def _tick(self) -> None:
        new_objects, modules = gc.get_count()[0], len(sys.modules)
        has_imported, self._modules = modules > self._modules, modules
        self._quiet_ticks = 0 if new_objects >= _FEW_OBJECTS else self._quiet_ticks + 1
        if new_objects > _MANY_OBJECTS and has_imported:  # a library, which holds no garbage
            gc.freeze()
        elif new_objects >= _FEW_OBJECTS:
            self._since_unfreeze += 1
            _collect()
        elif self._since_unfreeze >= _UNFREEZE_EVERY and self._quiet_ticks >= _IDLE_TICKS:
            self._since_unfreeze = 0
            gc.unfreeze()  # a look through everything is slow, so it waits until the user is idle
            _collect()


def _collect() -> None:
    gc.collect()
    if _count_objects() > _MANY_OBJECTS:
        gc.freeze()


def _count_objects() -> int:
    """The list is made and dropped in one call, during which no other thread can run.

    Otherwise it might hold a tuple that a worker is still building, which is a SystemError there.
    """
    return next(map(len, starmap(gc.get_objects, [()])))
