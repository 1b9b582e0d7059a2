"""What overlays and tools are given."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import Plane, unassigned
from clustviz.playback.state import Detail, PlayerState
from clustviz.scene.positions import as_moved_by, moves_points, plane_of
from clustviz.scene.projection import Projection
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import Workspace

TEXT_LINE = 27  # pixels, for a line of caption


@dataclass(frozen=True, eq=False)
class DrawContext:
    """All that is needed to draw one frame on the canvas."""

    workspace: Workspace
    state: PlayerState
    projection: Projection  # with the points where they are drawn; the state's is the data's own
    palette: Palette
    before: object = None  # the detail to glide from: that of the frame shown last, in the same run
    glide: float = 1.0  # how far that has come, from 0 to 1
    pointer: Pointer | None = None
    concealed: tuple[Switch, ...] = ()  # not drawn, whatever the scene says

    @staticmethod
    def of(workspace: Workspace, state: PlayerState, palette: Palette) -> "DrawContext":
        assert state.projection is not None
        turned = state.projection.seen_from(workspace.angles)
        return DrawContext(workspace, state, as_moved_by(state.frame, turned), palette)

    @property
    def unmoved(self) -> Projection:
        """The picture of the data itself, wherever the frame has put the points."""
        assert self.state.projection is not None
        return self.state.projection

    @property
    def plane(self) -> Plane | None:
        """The algorithm's own plane, if the points are drawn in one."""
        return plane_of(self.state.frame, self.unmoved)

    @property
    def is_on_data_axes(self) -> bool:
        """Whether the axes are those that the user chose, and not the algorithm's own."""
        return self.plane is None and self.projection.axes == self.unmoved.axes

    @property
    def why_not_editable(self) -> Message | None:
        if self.is_on_data_axes and not moves_points(self.state.frame, self.unmoved):
            return None
        return msg("The algorithm has moved the points. Go back to the first step to edit them.")

    def detail_as(self, kind: type[Detail]) -> Detail:
        return self.state.detail_as(kind)

    def before_as(self, kind: type[Detail]) -> Detail:
        """The detail to glide from, which is the present one if there is nothing to glide from."""
        return self.before if isinstance(self.before, kind) else self.detail_as(kind)

    @property
    def labels(self) -> Ints:
        frame = self.state.frame
        return frame.labels if frame else unassigned(len(self.projection.positions))

    @property
    def picked(self) -> int | None:
        return self.workspace.picked(self.state)

    @property
    def point_size(self) -> float:
        """Marks shrink as they multiply."""
        count = max(len(self.projection.positions), 1) * len(self.workspace.players) ** 2
        return float(np.interp(np.log10(count), [1.3, 2.5, 3.3, 4, 5, 5.7], [12, 9, 6.5, 5, 2, 1]))

    @property
    def headroom(self) -> int:
        """The pixels at the top that the pane's name and the caption take."""
        lines = (len(self.workspace.players) > 1) + (self.caption is not None)
        return lines * theme().pixels(TEXT_LINE)

    @property
    def caption(self) -> Message | None:
        """What the picture leaves out. Three columns in 3D leave out nothing."""
        shown = self.projection
        has_three = len(shown.space.prepared.names) == shown.space.points.shape[1] == 3
        return None if shown.box and has_three else shown.caption

    def shows(self, switch: Switch) -> bool:
        possible = switch not in self.concealed and (self.projection.is_whole or not switch.planar)
        return possible and self.workspace.is_on(switch)

    def between(self, before: Floats, after: Floats) -> Floats:
        """Where something is on its glide. If their number has changed, things just appear."""
        return (
            before + (after - before) * self.glide if np.shape(before) == np.shape(after) else after
        )
