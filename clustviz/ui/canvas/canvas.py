"""The points of one pane, with its algorithm's overlay and the chosen tool."""

from copy import copy
from dataclasses import replace
from typing import Self

import numpy as np
from PySide6.QtCore import Qt, QVariantAnimation
from PySide6.QtGui import QMouseEvent, QResizeEvent, QShowEvent

from clustviz.core.blas import one_thread
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.scene.projection import Projection
from clustviz.ui.canvas import motion, panes
from clustviz.ui.canvas.camera import Camera
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers import annotations, colouring
from clustviz.ui.canvas.layers.biplot import Biplot
from clustviz.ui.canvas.layers.captions import draw_captions
from clustviz.ui.canvas.layers.depth import in_depth, turning
from clustviz.ui.canvas.layers.grid import GRID, draw_grid
from clustviz.ui.canvas.layers.names import draw_names
from clustviz.ui.canvas.layers.new_rows import draw_new_rows
from clustviz.ui.canvas.layers.walls import draw_walls
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.legend.footer import Footer
from clustviz.ui.canvas.legend.layout import Item, draw_legend
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.canvas.registry import TOOLS, overlay_for
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.plot import Plot
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.state.workspace import Workspace


class Canvas(Plot):
    def __init__(self, workspace: Workspace, pane: int = 0) -> None:
        super().__init__(zoom_x=True, zoom_y=True)
        self.workspace, self.pane = workspace, pane
        self.context: DrawContext | None = None
        self.overlay = Overlay()
        self._tools = {tool.name: tool() for tool in TOOLS}
        self._styled: tuple[Cloud, list[Entry]] | None = None
        self._layers: tuple[Cloud, list[Cloud]] | None = None  # the points, sorted by depth
        self._looks: object = None
        self._camera = Camera(self, workspace, pane)
        self._journey: motion.Journey | None = None
        self._fade_from: np.ndarray | None = None  # the colours that the points had
        self.glide_ms = 0  # how long the way to this frame takes at normal speed; 0 if none
        self._glide = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._glide.setEasingCurve(motion.EASING)
        self._glide.valueChanged.connect(self._glide_on)
        self._footer = Footer()
        self._legend: list[Entry] = []  # as last drawn
        self.box.setAspectLocked(True)
        self.setAccessibleName(str(msg("Canvas")))

        player = workspace.players[pane]
        player.frameChanged.connect(self._show)
        workspace.comparison.changed.connect(self.restyle)
        workspace.new_rows.changed.connect(self.redraw)
        workspace.sceneChanged.connect(self.end_drag)
        workspace.sceneChanged.connect(self._follow_scene)
        workspace.turned.connect(self._follow_angles)
        workspace.toolChanged.connect(self._fit_legend)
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

    @property
    def points_as_drawn(self) -> Cloud:
        """Their colours may still be changing."""
        if self._fade_from is None or self.context is None:
            return self.points
        return motion.fading(self._fade_from, self.points, self.context.glide)

    @property
    def is_outdated(self) -> bool:
        return self.context is None or self.workspace.is_outdated(self.context.state, self.pane)

    def imitate(self, live: Self) -> None:
        """For an export: copy what was set by hand and is not in the scene, such as an axis."""
        if type(live.overlay) is type(self.overlay):  # it may still show an earlier method
            self.overlay = copy(live.overlay)
        self._camera.imitate(live._camera)
        if live.tool.in_pictures:
            self._tools[live.tool.name] = live.tool
            self.workspace.set_tool(live.tool.name)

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
            self.context = self._with_palette(self.context)
        self._fit_legend()
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        if self.context is None:
            return
        context = replace(
            self.context, pointer=self.pointer, concealed=self.tool.conceals(self.context)
        )
        points, entries = self._style()
        if box := context.projection.box:
            draw_walls(sketch, box, context.projection.angles)
        elif context.shows(GRID):
            draw_grid(sketch, context.projection)
        self.overlay.under(sketch, context)
        for layer in self._in_depth(context):
            sketch.cloud(layer)
        biplot = Biplot.of_clusters(context)
        biplot.draw_arrows(sketch)
        self.overlay.over(sketch, context)
        biplot.draw_names(sketch)
        new_rows = draw_new_rows(sketch, context)
        annotations.draw_selection(sketch, context, points)
        self.tool.draw(sketch, context)
        draw_captions(sketch, context, self.pane)
        names = draw_names(sketch, context, points)
        self._legend = [*entries, *new_rows, *names, *self.tool.legend(sketch, context)]

    @property
    def legend_items(self) -> list[Item]:
        return self._footer.arrange(self._legend if self.context else [], self)

    def draw_footer(self, sketch: Sketch) -> None:
        draw_legend(sketch, self.legend_items)

    @guarded
    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:
            self._fit_legend()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_legend()

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.workspace.activate(self.pane)
        super().mousePressEvent(event)

    def grab_at(self, pointer: Pointer) -> Drag | None:
        if self._journey:  # a drag must take points from their real places
            self.hold_glide(1.0)
        context = self.context
        assert context is not None
        drag = self.overlay.grab_at(context, pointer) or self.tool.grab_at(context, pointer)
        return drag or (turning(self.workspace, pointer) if context.projection.box else None)

    def click(self, pointer: Pointer) -> None:
        if self.context and not self.is_outdated:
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

    def _show(self, state: PlayerState) -> None:
        self.hold_glide(1.0)
        earlier, view, styled = self.context, self.view, self._styled
        self.context, self._styled, self.hint = None, None, None
        self._journey, self._fade_from, self.glide_ms = None, None, 0
        if state.projection:
            if type(self.overlay) is not (kind := overlay_for(state)):
                self.overlay = kind()
            self.context = self._context_of(state)
        self._camera.follow(self.context)
        self._fit_legend()
        self.redraw()
        has_room = view.has_room and self.view.has_room
        if earlier and self.isVisible() and has_room and motion.is_motion_on():
            self._begin_glide(earlier, view, styled[0] if styled else None)

    def _context_of(self, state: PlayerState) -> DrawContext:
        context = self._with_palette(DrawContext.of(self.workspace, state, Palette()))
        return replace(context, projection=self.overlay.picture(context))

    def _follow_angles(self) -> None:
        if self.context and self.context.projection.box:
            self.hold_glide(1.0)
            with one_thread():  # on a busy machine, waiting for the others costs a whole frame
                self.context, self._journey = self._context_of(self.context.state), None
            self._move_points(self.context.projection)

    def _in_depth(self, context: DrawContext) -> list[Cloud]:
        """Cached, since each cloud caches its own bitmap."""
        points = self.points_as_drawn
        if self._layers is None or self._layers[0] is not points:
            self._layers = points, in_depth(points, context.projection)
        return self._layers[1]

    def _begin_glide(self, earlier: DrawContext, view: Viewport, points: Cloud | None) -> None:
        """From the frame that was shown last, with those points in that view."""
        context = self.context
        if context is None or not motion.are_same_points(earlier.projection, context.projection):
            return
        old, new = earlier.projection, context.projection
        if old is not new and not np.array_equal(old.positions, new.positions):
            self._journey = motion.Journey(old, new, view, self.view)
        if earlier.state.run is context.state.run:  # a new run answers a setting at once
            if self.overlay.glides and type(earlier.state.detail) is type(context.state.detail):
                self.context = context = replace(context, before=earlier.state.detail)
            if points and motion.can_fade(points, self.points):
                self._fade_from = points.colours
        if self._journey or context.before is not None or self._fade_from is not None:
            same_axes = earlier.plane == context.plane and old.axes == new.axes
            self.glide_ms = motion.STEP_MS if same_axes else motion.CHANGE_OF_AXES_MS
            self._glide_on(0.0)
            self._glide.setDuration(round(self.glide_ms / max(1, self.workspace.player.speed)))
            self._glide.start()

    def _with_palette(self, context: DrawContext) -> DrawContext:
        """While a column colours the points, nothing else may use those colours for clusters."""
        plain = colouring.coloured_by(context, self.overlay) is not None
        return replace(context, palette=replace(self.workspace.palette(context.state), plain=plain))

    def _fit_legend(self) -> None:
        if not self.isVisible():
            return
        if self.context:
            entries = self._style()[1] + self.tool.widest_legend(self.context)
            self._footer.make_room(entries, self.context, self)
        parent = self.parentWidget()
        both = parent.findChildren(Canvas) if parent else [self]
        panes.align([(c, c.context, c._footer.height) for c in both if c.isVisible()])

    def _style(self) -> tuple[Cloud, list[Entry]]:
        context = self.context
        assert context is not None
        if self._styled is None:
            points, entries = colouring.style_points(context, self.overlay)
            self._styled = points, entries + Biplot.of_clusters(context).legend()
        return self._styled

    def _glide_on(self, glide: float) -> None:
        if self.context is None:
            return
        self.context = replace(self.context, glide=glide)
        if self._journey:
            projection = self._journey.at(glide)
            self.context = replace(self.context, projection=projection)
        self._move_points(self.context.projection)

    def _move_points(self, projection: Projection) -> None:
        """They keep their colours and shapes, which take long to work out."""
        if self.overlay.moves_points:
            self._styled = None
        elif self._styled and self._styled[0].places is not projection.positions:
            points, entries = self._styled
            self._styled = replace(points, places=projection.positions), entries
        self.redraw()

    def _follow_scene(self) -> None:
        """Other changes come with a new frame; painting the old one first would only delay it."""
        scene = self.workspace.scene
        looks = scene.switches, scene.active, len(scene.panes), scene.names, scene.colour_by
        if self._looks != looks:
            self._looks = looks
            context = self.context
            if (
                context
                and self._context_of(context.state).is_on_data_axes != context.is_on_data_axes
            ):
                self._show(context.state)
            self.restyle()
