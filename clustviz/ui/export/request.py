"""What the user asks of an exported picture."""

from dataclasses import dataclass
from enum import StrEnum

from PySide6.QtCore import QSize

from clustviz.ui.kit.theme import Theme

NARROW, WIDE = 1.2, 1.75  # the usual width for a height of 1: of one canvas, and of more


class Content(StrEnum):
    POINTS = "points"
    CHART = "chart"
    BOTH = "both"


@dataclass(frozen=True)
class PictureRequest:
    size: QSize
    content: Content = Content.POINTS
    style: Theme | None = None  # None is the window's
    may_grow: bool = False  # taller than `size`, for a long page; or else its type gets smaller
