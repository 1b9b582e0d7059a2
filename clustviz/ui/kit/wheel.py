"""Scrolling a page must not change the settings that pass under the pointer."""

from collections.abc import Callable

from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QScrollArea, QWidget


def turn_or_scroll(
    control: QWidget, event: QWheelEvent, turn: Callable[[QWheelEvent], None]
) -> None:
    """The wheel turns a control only where there is nothing to scroll."""
    if (page := scroll_area_around(control)) and page.verticalScrollBar().maximum() > 0:
        event.ignore()
    else:
        turn(event)


def scroll_area_around(widget: QWidget) -> QScrollArea | None:
    parent = widget.parentWidget()
    while parent is not None and not isinstance(parent, QScrollArea):
        parent = parent.parentWidget()
    return parent
