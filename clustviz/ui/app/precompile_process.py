"""The warm-up, run behind the window. Compiling holds the GIL, so it gets a process of its own."""

import os
import subprocess
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt

from clustviz.core.processes import start_module
from clustviz.playback.worker import Worker

if TYPE_CHECKING:
    from clustviz.ui.app.window import Window

_LOWEST_PRIORITY = 19


class PrecompileProcess(QObject):
    """Begins once the first frame is on screen, and ends with the window."""

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self.process: subprocess.Popen[bytes] | None = None
        self._worker = Worker(self)
        window.frameChanged.connect(self._consider, Qt.ConnectionType.SingleShotConnection)
        window.closed.connect(self._end)

    def _consider(self) -> None:
        self._worker.start(_is_due, self._begin, lambda error: None)

    def _begin(self, due: bool) -> None:
        if due:
            with suppress(OSError):  # then each kernel is compiled when it is first needed
                self.process = _start()

    def _end(self) -> None:
        if self.process:
            self.process.kill()  # what it has compiled is kept for the next launch
            self.process.wait()


def _is_due() -> bool:
    from clustviz.ui.app.precompile import is_due

    return is_due()


def _start() -> subprocess.Popen[bytes]:
    process = start_module("clustviz", "warm-up", idle=True)
    if sys.platform != "win32":
        os.setpriority(os.PRIO_PROCESS, process.pid, _LOWEST_PRIORITY)
    return process
