"""How large the window and its text are on a screen of a given size."""

from PySide6.QtCore import QSize

from clustviz.ui.kit.dialogs import WINDOW_FRAME

ZOOM_STEP = 1.1

_WINDOW = QSize(1366, 768)
_SMALLEST_ZOOM = 0.8
# The zoom is chosen so that the screen is this large, measured in unzoomed pixels.
_AT_A_DESK, _WHEN_PRESENTING, _LEAST_ROOM = QSize(1600, 900), QSize(1060, 600), QSize(860, 480)


def usual_zoom(screen: QSize, presenting: bool) -> float:
    if presenting:
        return max(1.1, _zoom_for(screen, _WHEN_PRESENTING))
    return min(max(1.0, _zoom_for(screen, _AT_A_DESK)), 1.5)


def zoom_limits(screen: QSize) -> tuple[float, float]:
    """At the largest zoom, every control still fits on the screen."""
    return _SMALLEST_ZOOM, max(1.2, _zoom_for(screen, _LEAST_ROOM))


def first_size(available: QSize, zoom: float) -> QSize:
    return (_WINDOW * zoom).boundedTo(available - WINDOW_FRAME)


def _zoom_for(screen: QSize, room: QSize) -> float:
    return min(screen.width() / room.width(), screen.height() / room.height())
