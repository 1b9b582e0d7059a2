"""Keeps the axes and the view of a canvas on its points, as the data and the frames change."""

import numpy as np
from PySide6.QtCore import QObject

from clustviz.core.arrays import Floats
from clustviz.ui.canvas import framing
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.new_rows import new_row_places
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.plot import Plot
from clustviz.ui.state.workspace import Workspace

_AXIS_TITLES = 18  # pixels below a box in 3D


class Camera(QObject):
    """A view of the data is shared through the workspace. One of an algorithm's plane is not."""

    def __init__(self, plot: Plot, workspace: Workspace, pane: int) -> None:
        super().__init__(plot)
        self._plot, self._workspace, self._pane = plot, workspace, pane
        self._context: DrawContext | None = None
        self._expecting = False  # newly opened data, which gets a view of its own
        self._sharing = False
        self._held = False  # an edit keeps even a fitted view where it is
        self._own_view: Floats | None = None  # the corners set by hand in an algorithm's plane
        plot.box.sigResized.connect(self._follow_size)
        plot.box.sigRangeChangedManually.connect(self._share_view)
        workspace.opened.connect(self._expect_new_data)
        workspace.viewChanged.connect(self._follow_workspace)
        workspace.new_rows.changed.connect(self._follow_size)

    def follow(self, context: DrawContext | None) -> None:
        earlier, self._context = self._context, context
        if context is None:
            self._plot.set_titles("", "")
            return
        if earlier and earlier.projection is context.projection and not self._expecting:
            return
        self._label_axes(context)
        if earlier is None or self._expecting or _is_other_plane(earlier, context):
            self._own_view = None
        new = context.unmoved
        if earlier is None or self._expecting:
            self._take_view()
        elif not framing.is_same_picture(old := earlier.unmoved, new) or framing.uses_other_rows(
            old, new
        ):
            self._workspace.fit()
        elif context.plane or context.projection.box or _is_other_plane(earlier, context):
            self._take_view()
        elif self._held or old.space.prepared.table is not new.space.prepared.table:
            self._held = True
            corners = framing.carried_over(self._corners, earlier.projection, context.projection)
            self._look_at_or_fit(corners, context)
        elif old is new:  # the frame has moved the points
            self._take_view()
        self._expecting &= new.space.prepared.table is not self._workspace.scene.table

    def imitate(self, other: "Camera") -> None:
        self._own_view = other._own_view
        self._take_view()

    @property
    def _corners(self) -> Floats:
        view = self._plot.view
        return np.array([view.low, view.high])

    def _label_axes(self, context: DrawContext) -> None:
        plot, titles, ticks = self._plot, context.projection.titles, context.projection.shown_ticks
        for axis in (plot.x_axis, plot.y_axis):
            axis.setVisible(context.projection.box is None)
        plot.set_titles(*titles)
        plot.x_axis.set_units(ticks.of_columns([0]))
        plot.y_axis.set_units(ticks.of_columns([1]))
        plot.y_axis.setStyle(showValues=bool(titles[1]))

    def _take_view(self) -> None:
        """The view that was set by hand, where it is in this canvas's units; or all the points."""
        context = self._context
        if context is None or self._sharing:
            return
        mine, theirs = context.projection, self._workspace.state.projection
        view, self._held = self._workspace.view, False
        if self._own_view is not None:
            self._look_at(self._own_view)
        elif context.plane or view is None or (theirs and theirs.axes != mine.axes):
            self._fit(context)
        else:
            self._look_at_or_fit(mine.from_units(np.array(view)), context)

    def _fit(self, context: DrawContext) -> None:
        places, below = context.projection.positions, 0
        if box := context.projection.box:
            places, below = framing.while_turning(box, self._workspace.angles), _AXIS_TITLES
        elif context.projection.came_from is not None:
            places = np.vstack([places, context.projection.came_from])
        places = np.vstack([places, new]) if len(new := new_row_places(context)) else places
        margins = context.headroom, theme().pixels(below)
        self._look_at(framing.around(places, self._plot.view.box, *margins))

    def _share_view(self) -> None:
        if self._context and not self._context.is_on_data_axes:
            self._own_view = self._corners
        elif self._context:
            low, high = self._context.projection.to_units(self._corners).tolist()
            self._sharing = True
            self._workspace.activate(self._pane)
            self._workspace.look_at(((low[0], low[1]), (high[0], high[1])))
            self._sharing = False

    def _look_at_or_fit(self, corners: Floats, context: DrawContext) -> None:
        """A view that reaches below zero has no place under a logarithm or a square root."""
        if np.isfinite(corners).all():
            self._look_at(corners)
        else:
            self._fit(context)

    def _look_at(self, corners: Floats) -> None:
        self._plot.set_view(corners[0], corners[1], padding=0)

    def _follow_workspace(self) -> None:
        if self._workspace.view is None:
            self._own_view = None
        self._take_view()

    def _follow_size(self) -> None:
        if not self._held:
            self._take_view()

    def _expect_new_data(self) -> None:
        self._expecting = True


def _is_other_plane(one: DrawContext, other: DrawContext) -> bool:
    return (one.plane, one.projection.axes) != (other.plane, other.projection.axes)
