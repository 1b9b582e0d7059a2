"""Larger text for a page that has more room than it has beside the canvas.

The page area enlarges the font of everything in it. Labels follow by themselves. A `Plot` scales
all that it draws by `magnification`, so a chart needs no code for it. Any other widget that paints
its own text reads `magnification`, and again on a `FontChange` event.
"""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QWidget

from clustviz.ui.kit.theme import theme

_USUAL_WIDTH, _USUAL_HEIGHT = 440, 420  # of a page beside the canvas
_GROWTH = 0.6  # below 1, so that some of the room goes to more rows and labels
_FONT_SIZE, _LARGEST_FONT_SIZE = 13, 20  # pixels


def magnification(widget: QWidget) -> float:
    """How much larger than usual its text is."""
    return max(1.0, widget.font().pixelSize() / theme().pixels(_FONT_SIZE))


def magnify_to_fit(area: QWidget, size: QSize) -> None:
    """Choose the font size of everything in `area` for this much room. Controls keep theirs."""
    room = min(size.width() / _USUAL_WIDTH, size.height() / _USUAL_HEIGHT) / theme().zoom
    font_size = min(int(_FONT_SIZE * room**_GROWTH), _LARGEST_FONT_SIZE)
    rules = (
        f"QLabel, QGraphicsView, QTextEdit, Sheet {{ font-size: {theme().pixels(font_size)}px; }}"
        f"#note, #heading {{ font-size: {theme().pixels(font_size - 2)}px; }}"
        if font_size > _FONT_SIZE + 1
        else ""
    )
    if rules != area.styleSheet():
        area.setStyleSheet(rules)
