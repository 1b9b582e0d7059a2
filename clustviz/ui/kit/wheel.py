"""Scrolling a page must not change the settings that pass under the pointer."""

from collections.abc import Callable

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollArea, QWidget


def turn_or_scroll(
    control: QWidget, event: QWheelEvent, turn: Callable[[QWheelEvent], None]
) -> None:
    """The wheel turns a control only where there is nothing to scroll."""
    page = control.parentWidget()
    while page and not isinstance(page, QScrollArea):
        page = page.parentWidget()
    if isinstance(page, QScrollArea) and page.verticalScrollBar().maximum() > 0:
        event.ignore()
    else:
        turn(event)
