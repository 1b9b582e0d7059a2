"""Figures and documents for Python and the command line, where there may be no screen."""

import os
import sys
import threading
from collections.abc import Callable, Sequence

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.handouts.draft import Chart, Drawn, Handout, Picture, Subject
from clustviz.scene.projection import project
from clustviz.ui.app.launch import NO_SCREEN, application, running_application

_PLATFORM = "QT_QPA_PLATFORM"


def charts(subject: Subject) -> list[Chart]:
    _start_qt()
    from clustviz.playback.state import PlayerState
    from clustviz.ui.export.figures import charts_of

    return charts_of(PlayerState(subject.run, project(subject.run.prepare(), subject.scene.axes)))


def draw(pictures: Sequence[Picture], count: Callable[[int], object] = int) -> Drawn:
    """`count` is told from time to time how many are done."""
    _start_qt()
    from clustviz.ui.export.figures import draw_pictures
    from clustviz.ui.export.illustrator import at_once

    return at_once(draw_pictures(pictures), lambda share: count(round(share * len(pictures))))


def write(handout: Handout, drawn: Drawn) -> None:
    """Call it after `draw`, on any thread."""
    from clustviz.ui.export.documents.writing import write_handout

    write_handout(handout, drawn)


def _start_qt() -> None:
    """On the screen if one answers, so that `clustviz.show` can still open a window later."""
    if threading.current_thread() is not threading.main_thread():
        raise InputError(msg("Figures can only be drawn on the program's main thread."))
    if running_application() or sys.platform != "linux" or os.environ.get(_PLATFORM):
        application()
        return
    screens = {"xcb": "DISPLAY", "wayland": "WAYLAND_DISPLAY"}
    platforms = [name for name, variable in screens.items() if os.environ.get(variable)]
    os.environ[_PLATFORM] = ";".join([*platforms, "offscreen"])  # Qt takes the first that works
    try:
        app = application()
        app.setProperty(NO_SCREEN, app.platformName() == "offscreen")
    finally:
        del os.environ[_PLATFORM]  # or other programs started from here would show no windows
