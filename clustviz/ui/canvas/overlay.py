"""What an algorithm may add to the canvas."""

from typing import ClassVar

from clustviz.core.timeline import UNASSIGNED
from clustviz.scene.projection import Projection
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry, cluster_entries
from clustviz.ui.kit.text import Text
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.switch import Switch


class Overlay:
    """Draws the frames whose detail is of type `detail`. Every method is optional."""

    detail: ClassVar[type] = type(None)
    switches: ClassVar[tuple[Switch, ...]] = ()
    glides: ClassVar[bool] = False  # be redrawn for a moment after each step, as `glide` rises
    moves_points: ClassVar[bool] = False  # `restyle` depends on `glide`
    shows_classes: ClassVar[bool] = False  # known classes colour the points unless switched off

    def take_over(self, earlier: "Overlay") -> None:
        """Keep what was set by hand, when the widgets are built afresh."""

    def picture(self, context: DrawContext) -> Projection:
        """Another view of the same data, where that suits the frame better."""
        return context.projection

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        """Replace the points' colours, shapes or places. Called once for each frame."""

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        """Draw beneath the points."""

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        """Draw above the points."""

    def legend(self, context: DrawContext) -> list[Entry]:
        return cluster_entries(context.labels, context.palette)

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        """Lines about a point, shown on hover."""
        label = int(context.labels[point])
        return [context.palette.name(label)] if label != UNASSIGNED else []

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        """A handle under the pointer, which any tool can drag. It must change nothing itself."""
        return None
