"""A scene together with where the user is in it: what files and lessons hold."""

from dataclasses import dataclass, field
from enum import StrEnum

from clustviz.core.parameters import Values
from clustviz.scene.box import Angles
from clustviz.scene.scene import Scene

SCENE_SUFFIX = ".clustviz"

Corners = tuple[tuple[float, float], tuple[float, float]]  # low and high, in the axes' units


class Layout(StrEnum):
    """How the canvas and the page share the window."""

    USUAL = "usual"  # the canvas is the larger
    SWAPPED = "swapped"
    PAGE = "page"  # alone
    CANVAS = "canvas"

    @property
    def favours_page(self) -> bool:
        return self in (Layout.SWAPPED, Layout.PAGE)

    @property
    def is_filled(self) -> bool:
        return self in (Layout.PAGE, Layout.CANVAS)


@dataclass(frozen=True)
class Snapshot:
    scene: Scene
    steps: tuple[int, ...] = ()  # each pane's frame, from the end if negative; else the first
    view: Corners | None = None  # None fits the points
    page: str | None = None  # the chart beside the canvas
    automatic: tuple[Values, ...] = field(default=(), compare=False)  # as each pane's run found
    layout: Layout = Layout.USUAL
    angles: Angles = field(default_factory=Angles, kw_only=True)  # from which 3D is seen
