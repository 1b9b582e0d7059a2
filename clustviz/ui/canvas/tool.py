"""What a tool of the canvas is."""

from typing import ClassVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import Message
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import Workspace


class Tool:
    name: ClassVar[str]
    label: ClassVar[Message]
    help: ClassVar[Message]
    picture: ClassVar[str]
    key: ClassVar[str]
    rank: ClassVar[int]
    cursor: ClassVar[Qt.CursorShape] = Qt.CursorShape.CrossCursor
    hovers: ClassVar[bool] = True  # the point under the pointer is described
    in_pictures: ClassVar[bool] = False  # what it draws is exported too

    def check_compatible(self, context: DrawContext) -> Message | None:
        """Why it cannot be used here, with the way out."""
        return None

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        """What a press here would drag; None pans. It must change nothing itself."""
        return None

    def click(self, context: DrawContext, pointer: Pointer) -> None:
        """A press and release in about the same place."""

    def conceals(self, context: DrawContext) -> tuple[Switch, ...]:
        """What must not be drawn just now."""
        return ()

    def draw(self, sketch: Sketch, context: DrawContext) -> None:
        """Above everything else, while the tool is chosen."""

    def legend(self, sketch: Sketch, context: DrawContext) -> list[Entry]:
        return []

    def widest_legend(self, context: DrawContext) -> list[Entry]:
        """Room is kept for it from the start, so that the points never move under the pointer."""
        return []

    @staticmethod
    def bar(workspace: Workspace, area: QWidget) -> QWidget | None:
        """A widget to show above the canvas while the tool is chosen."""
        return None
