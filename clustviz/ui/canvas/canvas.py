"""The points of one pane, with its algorithm's overlay and the chosen tool."""

from copy import copy
from dataclasses import replace
from functools import cache

import numpy as np
from PySide6.QtCore import QEasingCurve, Qt, QVariantAnimation

from clustviz.core.arrays import Floats
from clustviz.core.discovery import declared_in
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.scene.projection import Projection
from clustviz.ui.canvas import annotations, framing
from clustviz.ui.canvas.captions import draw_captions
from clustviz.ui.canvas.legend import draw_legend
from clustviz.ui.canvas.names import draw_names
from clustviz.ui.canvas.overlay import TEXT_LINE, DrawContext, Entry, Overlay
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.plot import Plot
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.workspace import Workspace

TOOLS: list[type[Tool]] = sorted(
    (
        tool
        for place in ("clustviz.ui.tools.*", "clustviz.ui.views.*.tool")
        for tools in declared_in(place, "TOOLS")
        for tool in tools
    ),
    key=lambda tool: tool.rank,
)

_GLIDE_MS = 380


@cache
def all_overlays() -> dict[type, type[Overlay]]:
    """By the type of detail that each draws. Imported on first use, like the pages."""
    declared = declared_in("clustviz.ui.views.*.overlay", "OVERLAYS")
    return {overlay.detail: overlay for overlays in declared for overlay in overlays}


def overlay_for(state: PlayerState) -> type[Overlay]:
    return all_overlays().get(type(state.detail), Overlay) if state.frame else Overlay


class Canvas(Plot):
    def __init__(self, workspace: Workspace, pane: int = 0) -> None:
        super().__init__(zoom_x=True, zoom_y=True)
        self.workspace, self.pane = workspace, pane
        self.context: DrawContext | None = None
        self.overlay = Overlay()
        self._tools = {tool.name: tool() for tool in TOOLS}
        self._styled: tuple[Cloud, list[Entry]] | None = None
        self._expecting = False  # newly opened data, which gets a view of its own
        self._looks: object = None
        self._sharing = False
        self._held = False  # an edit keeps even a fitted view where it is
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(QEasingCurve.Type.InOutCubic)
        self._glide.valueChanged.connect(self._glide_on)
        self.box.setAspectLocked(True)
        self.box.sigResized.connect(self._follow_size)
        self.box.sigRangeChangedManually.connect(self._share_view)
        self.setAccessibleName(str(msg("Canvas")))

        player = workspace.players[pane]
        player.frameChanged.connect(self._show)
        workspace.opened.connect(self._expect_new_data)
        workspace.viewChanged.connect(self._take_view)
        workspace.comparison.changed.connect(self.restyle)
        workspace.sceneChanged.connect(self._follow_scene)
        workspace.toolChanged.connect(self._hover_again)
        for focus in (workspace.selection, workspace.highlight):
            focus.changed.connect(self.redraw)
        self._show(player.state)

    @property
    def tool(self) -> Tool:
        """The chosen tool where it can be used, and otherwise the one that always can."""
        tool = self._tools[self.workspace.tool]
        return (
            self._tools["select"] if self.context and tool.check_compatible(self.context) else tool
        )

    @property
    def points(self) -> Cloud:
        return self._style()[0]

    def imitate(self, other: "Canvas") -> None:
        """Take on what was set by hand there and is in no scene, such as a turned axis."""
        self.overlay = copy(other.overlay)
        if other.tool.in_pictures:
            self._tools[other.tool.name] = other.tool
            self.workspace.set_tool(other.tool.name)

    def hold_glide(self, glide: float) -> None:
        """Stop the motion between two frames at this share of the way."""
        self._glide.stop()
        self._glide_on(glide)

    def zoom(self, factor: float) -> None:
        self.box.scaleBy((1 / factor, 1 / factor))
        self.box.sigRangeChangedManually.emit(self.box.mouseEnabled())

    def restyle(self) -> None:
        self._styled = None
        if self.context:
            self.context = replace(self.context, palette=self.workspace.palette(self.context.state))
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        if self.context is None:
            return
        context = replace(
            self.context, pointer=self.pointer, concealed=self.tool.conceals(self.context)
        )
        points, legend = self._style()
        self.overlay.under(sketch, context)
        sketch.cloud(points)
        self.overlay.over(sketch, context)
        draw_names(sketch, context, points)
        annotations.draw_focus(sketch, context, points)
        self.tool.draw(sketch, context)
        draw_captions(sketch, context, self.pane)
        draw_legend(sketch, legend)

    def grab_at(self, pointer: Pointer) -> Drag | None:
        self.workspace.activate(self.pane)
        if self.context is None or self.context.is_outdated:
            return None
        return self.overlay.grab_at(self.context, pointer) or self.tool.grab_at(
            self.context, pointer
        )

    def click(self, pointer: Pointer) -> None:
        if self.context and not self.context.is_outdated:
            self.tool.click(self.context, pointer)

    def hover(self, pointer: Pointer | None) -> Text | None:
        context, point = self.context, None
        if context and pointer:
            handle = self.overlay.grab_at(context, pointer)
            self.viewport().setCursor(Qt.CursorShape.OpenHandCursor if handle else self.tool.cursor)
            if self.tool.hovers and not handle:
                point = pointer.nearest(self.points.places)
        if context is None or point is None:
            self.workspace.highlight.clear()
            return None
        self.workspace.highlight.set_points(context.state, [point])
        lines = [*annotations.describe_row(context, point), *self.overlay.describe(context, point)]
        return "\n".join(map(str, lines))

    def _hover_again(self) -> None:
        """A tool chosen with a key takes over under a pointer that has not moved."""
        self.hint = self.hover(self.pointer) if self.pointer else None
        self.redraw()

    def _follow_size(self) -> None:
        if not self._held:
            self._take_view()

    def _show(self, state: PlayerState) -> None:
        earlier, projection = self.context, state.projection
        self._glide.stop()
        self._styled, self.hint = None, None
        self.redraw()
        if projection is None:
            self.context = None
            return
        if type(self.overlay) is not (kind := overlay_for(state)):
            self.overlay = kind()
        self.context = DrawContext(self.workspace, state, projection, self.workspace.palette(state))
        if earlier is None or earlier.projection is not projection or self._expecting:
            self._frame(earlier.projection if earlier else None, projection)
        elif (
            self.overlay.glides
            and earlier.state.run is state.run
            and type(earlier.state.detail) is type(state.detail)
            and self.isVisible()
        ):
            self.context = replace(self.context, before=earlier.state.detail, glide=0.0)
            self._glide.setDuration(round(_GLIDE_MS / max(1, self.workspace.player.speed)))
            self._glide.start()

    def _frame(self, old: Projection | None, new: Projection) -> None:
        self.set_titles(*new.titles)
        for axis, offset, spread in zip(
            (self.x_axis, self.y_axis), new.ticks.offset, new.ticks.spread, strict=True
        ):
            axis.set_units(offset, spread)
        self.y_axis.setStyle(showValues=bool(new.titles[1]))
        if old is None or self._expecting:
            self._take_view()
        elif not framing.is_same_picture(old, new):
            self.workspace.fit()
        elif old.space.prepared.table is not new.space.prepared.table:
            view, self._held = self.view, True
            self._look_at(framing.carried_over(np.array([view.low, view.high]), old, new))
        self._expecting &= new.space.prepared.table is not self.workspace.scene.table

    def _take_view(self) -> None:
        """The workspace's view, where it is in this canvas's units; or else all the points."""
        if self.context and not self._sharing:
            mine, theirs = self.context.projection, self.workspace.state.projection
            view, self._held = self.workspace.view, False
            if view is None or (theirs and theirs.titles != mine.titles):
                legend = theme().pixels(TEXT_LINE) * len(self.workspace.players)  # two are narrow
                above = self.context.headroom
                self._look_at(framing.around(mine.positions, self.view.box, above, legend))
            else:
                self._look_at(mine.from_units(np.array(view)))

    def _share_view(self) -> None:
        if self.context:
            view = self.view
            low, high = self.context.projection.to_units(np.array([view.low, view.high])).tolist()
            self._sharing = True
            self.workspace.activate(self.pane)
            self.workspace.look_at(((low[0], low[1]), (high[0], high[1])))
            self._sharing = False

    def _look_at(self, corners: Floats) -> None:
        self.set_view(corners[0], corners[1], padding=0)

    def _style(self) -> tuple[Cloud, list[Entry]]:
        context = self.context
        assert context is not None
        if self._styled is None:
            self._styled = annotations.style_points(context, self.overlay)
        return self._styled

    def _glide_on(self, glide: float) -> None:
        if self.context:
            self.context = replace(self.context, glide=glide)
            if self.overlay.moves_points:
                self._styled = None
            self.redraw()

    def _follow_scene(self) -> None:
        """Other changes come with a new frame; painting the old one first would only delay it."""
        scene = self.workspace.scene
        if self._looks != (looks := (scene.switches, scene.active, len(scene.panes))):
            self._looks = looks
            self.restyle()

    def _expect_new_data(self) -> None:
        self._expecting = True
