"""Garbage collection on the GUI thread only: a Qt object that a worker collects can crash Qt.

A discarded run is a cycle of a few objects that may hold hundreds of megabytes, so it cannot wait
for Python's rare full collections. Here every collection is a full one, and stays quick because
the crowd of long-lived objects, mostly imported modules, is frozen out of it.
"""

import gc
import sys
from itertools import starmap

from PySide6.QtCore import QObject, QTimer

_INTERVAL_MS = 400
_STIRRING = 20  # new objects; with fewer, nothing has happened
_CROWD = 20_000  # objects, which take a few milliseconds to look through
_THAW_EVERY = 100  # collections
_LULL = 25  # ticks; the time between two steps of a lecture is often shorter


class GcTimer(QObject):
    _running = 0

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._since_thaw = self._quiet_ticks = 0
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
        self._quiet_ticks = 0 if new_objects >= _STIRRING else self._quiet_ticks + 1
        if new_objects > _CROWD and has_imported:  # a large library, which holds no garbage
            gc.freeze()
        elif new_objects >= _STIRRING:
            self._since_thaw += 1
            _collect()
        elif self._since_thaw >= _THAW_EVERY and self._quiet_ticks >= _LULL:
            self._since_thaw = 0
            gc.unfreeze()  # looking through everything is slow, so it waits for a lull
            _collect()


def _collect() -> None:
    gc.collect()
    if _count_objects() > _CROWD:
        gc.freeze()


def _count_objects() -> int:
    """The list is made and dropped in one call, during which no other thread can run.

    Otherwise it might hold a tuple that a worker is still building, which is a SystemError there.
    """
    return next(map(len, starmap(gc.get_objects, [()])))
