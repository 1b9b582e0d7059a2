"""Larger type for a page that has more room than it has beside the canvas.

The page area enlarges the font of everything in it. Labels follow by themselves. A `Plot` scales
all that it draws by `magnification`, so a chart needs no code for it. Any other widget that paints
its own text reads `magnification`, and again on a `FontChange` event.
"""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from clustviz.ui.kit.theme import theme

_USUAL_WIDTH, _USUAL_HEIGHT = 440, 420  # of a page beside the canvas
_GROWTH = 0.6  # below 1, so that some of the room goes to more rows and labels
_TYPE, _LARGEST_TYPE = 13, 20  # pixels


def magnification(widget: QWidget) -> float:
    """How much larger than usual its type is."""
    return max(1.0, widget.font().pixelSize() / theme().pixels(_TYPE))


def magnify_to_fit(area: QWidget, size: QSize) -> None:
    """Choose the type of everything in `area` for this size. Controls keep theirs."""
    room = min(size.width() / _USUAL_WIDTH, size.height() / _USUAL_HEIGHT) / theme().zoom
    type_size = min(int(_TYPE * room**_GROWTH), _LARGEST_TYPE)
    rules = (
        f"QLabel, QGraphicsView, QTextEdit, Sheet {{ font-size: {theme().pixels(type_size)}px; }}"
        f"#note, #heading {{ font-size: {theme().pixels(type_size - 2)}px; }}"
        if type_size > _TYPE + 1
        else ""
    )
    if rules != area.styleSheet():
        area.setStyleSheet(rules)
