"""What a page beside the canvas is."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from clustviz.core.messages import Message, msg
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.plot import Plot
from clustviz.ui.state.workspace import Workspace

T = TypeVar("T")


class Tab(Enum):
    STEPS = msg("Steps")
    QUALITY = msg("Quality")
    DISTANCES = msg("Distances")
    TABLE = msg("Table")


@dataclass(frozen=True)
class Page:
    """`make` gives a widget with `refresh(state)`, which is called only while it is on show."""

    name: str
    tab: Tab
    title: Message
    make: Callable[[Workspace], Any]
    applies: Callable[[PlayerState], bool]
    rank: int = 0
    needs_height: bool = False  # so much that the pseudocode gives way to it


def with_detail(kind: type) -> Callable[[PlayerState], bool]:
    return lambda state: isinstance(state.detail, kind)


def is_on_screen(page: QWidget) -> bool:
    """In an exported picture it is not, and should ask for no click."""
    return not page.window().testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)


class Chart(Plot):
    """A page that is one plot. It draws `self.state`, and follows the selection."""

    def __init__(self, workspace: Workspace, *, zoom_x: bool = False, zoom_y: bool = False) -> None:
        super().__init__(zoom_x=zoom_x, zoom_y=zoom_y)
        self.workspace = workspace
        self.state = workspace.state
        self._worker = LatestWorker(self)
        workspace.selection.changed.connect(self.redraw)
        workspace.highlight.changed.connect(self.redraw)
        workspace.sceneChanged.connect(self.redraw)  # the clusters may have new names
        workspace.sceneChanged.connect(self.end_drag)

    @property
    def looks(self) -> Palette:
        """Of the clusters, as on the canvas."""
        return self.workspace.palette(self.state)

    @property
    def is_outdated(self) -> bool:
        return self.workspace.is_outdated(self.state, self.workspace.scene.active)

    @property
    def missing_height(self) -> int:
        """The further pixels that it needs to show everything. An export then grows by them."""
        return 0

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """The right button opens a menu, which takes the release that would end a drag."""
        if event.button() != Qt.MouseButton.RightButton:
            super().mousePressEvent(event)

    def refresh(self, state: PlayerState) -> None:
        self.state = state
        self.arrange()
        self.redraw()

    def arrange(self) -> None:
        """Set the titles and the view for `self.state`."""

    def fetch(self, subject: object, work: Callable[[], T], take: Callable[[T], object]) -> None:
        """Work something out in the background, unless the subject is the same as last time."""
        self._worker.request(subject, work, take, self.workspace.refused.emit)
