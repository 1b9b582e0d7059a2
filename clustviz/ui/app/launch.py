"""Opening the window, from the command line or from Python."""

import ctypes
import gc
import os
import platform
import signal
import sys
from typing import TYPE_CHECKING, Any

from clustviz.api.inputs import Columns, Method, parse_inputs
from clustviz.core.errors import InputError
from clustviz.core.messages import LANGUAGES, msg, set_language
from clustviz.data import reading
from clustviz.data.generators import generate
from clustviz.data.table import Table
from clustviz.scene.matrix_setup import suited_to
from clustviz.scene.scene import Scene
from clustviz.ui.app.system import check_system

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from clustviz.ui.app.window import Window

NO_SCREEN = "noScreen"  # marks an application that can only draw figures

_SWITCH_INTERVAL = 0.0005  # seconds; Python's 5 ms would starve the GUI while numba compiles
_M_ARENA_MAX = -8  # from glibc's malloc.h

_windows: list["Window"] = []  # Python would delete a window that nothing refers to


def show(
    data: Any = None,
    algorithm: Method | None = None,
    *,
    metric: str | None = None,
    columns: Columns = None,
    block: bool = True,
    **settings: Any,
) -> "Window":
    """Open the window on this data. With `block`, return only once it is closed."""
    source = _first_table() if data is None else data
    if isinstance(data, str | os.PathLike):
        source = reading.read_source(reading.for_window(data))
    table, setup = parse_inputs(source, algorithm or "kmeans", metric, columns, settings)
    if algorithm is None and metric is None:
        setup = suited_to(table, setup)
    is_first_window = running_application() is None  # a later one keeps the language in force
    if application().property(NO_SCREEN):
        raise InputError(msg("There is no screen to open the window on: DISPLAY is not set."))
    if is_first_window:
        _choose_language(None)
    window = _open(Scene(table, (setup,)))
    if block:
        _wait_for(window)
    return window


def open_window(path: str | None, options: dict[str, Any], language: str | None) -> None:
    gc.disable()  # this makes importing quicker; the window then collects on its own timer
    app = application()
    from clustviz.ui.app.application import Application
    from clustviz.ui.app.crash_log import report_faults
    from clustviz.ui.app.precompile_process import PrecompileProcess
    from clustviz.ui.app.recovery import Recovery

    _choose_language(language)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = _open(Scene(_first_table()))
    report_faults(window.workspace)
    PrecompileProcess(window)
    recovery = Recovery(window, window.services)
    window.closed.connect(recovery.end)
    recovery.offer()
    window.services.building.recovery.offer()
    if isinstance(app, Application):
        app.fileOpened.connect(window.files.open)
    if path:
        window.files.open(path, **options)
    _wait_for(window)


def application() -> "QApplication":
    """The running QApplication, or a new one."""
    if running := running_application():
        return running
    check_system()
    # This imports PySide6 before pyqtgraph does, which would prefer PyQt.
    from clustviz.ui.app.application import Application

    return Application()


def _first_table() -> Table:
    """Blobs that touch, on which the usual K-means needs several iterations."""
    return generate("blobs", noise=1.4, seed=1)


def running_application() -> "QApplication | None":
    widgets = sys.modules.get("PySide6.QtWidgets")
    return widgets.QApplication.instance() if widgets else None


def _choose_language(asked: str | None) -> None:
    """Use the language asked for, or else the one last chosen, or else the system's."""
    from PySide6.QtCore import QLocale

    from clustviz.ui.kit.preferences import preferences

    code = asked or str(preferences().value("language", QLocale.system().name()[:2]))
    set_language(code if code in LANGUAGES else "en")


def _open(scene: Scene) -> "Window":
    from shiboken6 import isValid

    from clustviz.ui.app.window import Window

    _prepare_for_threads()
    window = Window(scene)
    _windows[:] = [*(w for w in _windows if isValid(w) and w.isVisible()), window]
    window.show()
    return window


def _prepare_for_threads() -> None:
    sys.setswitchinterval(_SWITCH_INTERVAL)
    if sys.platform == "linux" and platform.libc_ver()[0] == "glibc":
        # Otherwise each thread gets its own heap, and none of them gives its memory back.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _wait_for(window: "Window") -> None:
    from PySide6.QtCore import QEventLoop

    loop = QEventLoop(window)
    window.closed.connect(loop.quit)
    loop.exec()
