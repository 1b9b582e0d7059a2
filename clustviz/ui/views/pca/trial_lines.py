"""Two lines to compare with PC1: one turned by hand, and the least-squares line."""

import numpy as np

from clustviz.algorithms.pca.story import Principal
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.marks import HANDLE, draw_handles
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.views.pca.lines import (
    basis_of,
    centre_of,
    draw_perpendiculars,
    draw_residuals,
    draw_through,
    thinned,
)

_HANDLE_REACH = 0.36  # of the view's shorter side
_GAUGE = np.array([400, 70])  # pixels


class TrialAxis:
    """A line through the mean. The variance that it keeps and its error add up to the total."""

    def __init__(self) -> None:
        self.direction = np.array([np.cos(-0.4), np.sin(-0.4)])

    def handles(self, context: DrawContext, view: Viewport) -> Floats:
        reach = self.direction * (view.high - view.low).min() * _HANDLE_REACH
        return np.asarray(centre_of(context) + np.array([reach, -reach]))

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        def turn(now: Pointer) -> None:
            if (offset := now.place - centre_of(context)).any():
                self.direction = offset / np.hypot(*offset)

        held = pointer.nearest(self.handles(context, pointer.view), HANDLE)
        return None if held is None else Drag(turn)

    def variance_kept(self, context: DrawContext) -> float:
        return context.detail_as(Principal).analysis.variance_along(
            basis_of(context) @ self.direction
        )

    def draw_residuals(self, sketch: Sketch, context: DrawContext) -> None:
        feet = draw_perpendiculars(sketch, context, self.direction, context.palette.colour(1))
        sketch.marks(feet, theme().ink, size=4)

    def draw(self, sketch: Sketch, context: DrawContext) -> None:
        draw_through(sketch, centre_of(context), self.direction, theme().ink, 1.5)
        draw_handles(sketch, self.handles(context, sketch.view))
        self._draw_gauge(sketch, context)

    def _draw_gauge(self, sketch: Sketch, context: DrawContext) -> None:
        analysis, view = context.detail_as(Principal).analysis, sketch.view
        total, kept = analysis.errors[0], self.variance_kept(context)
        share, best = kept / total, analysis.axes.shares[0]
        width, height = np.minimum(_GAUGE * theme().zoom, view.box.width() - 16)
        area = view.box.adjusted(8, 4 + context.headroom, 0, 0)
        area.setWidth(width)
        area.setHeight(height)
        sketch.plate(area)

        def at(across: float, down: float) -> Floats:
            x = area.left() + 10 + across * (width - 20)
            return view.to_places([x, area.top() + down * height])

        gain = msg("Variance kept {value} ({share:.1%})", value=kept, share=share)
        loss = msg("Error {value}", value=round(1 - share, 12) * total)
        sketch.text(at(0, 0.21), gain, anchor=(0, 0.5), bold=True)
        sketch.text(at(1, 0.21), loss, anchor=(1, 0.5), bold=True)
        sketch.rectangle(at(0, 0.42), at(share, 0.58), theme().ink)
        sketch.rectangle(at(share, 0.42), at(1, 0.58), context.palette.colour(1))
        sketch.lines(at(best, 0.37), at(best, 0.63), theme().red, 2.5)
        advice = msg("Drag a handle. The red mark is the largest possible variance.")
        sketch.text(at(0, 0.8), advice, theme().muted, anchor=(0, 0.5), size=11)


def draw_least_squares(sketch: Sketch, context: DrawContext, residuals: bool) -> None:
    """It predicts the vertical column from the horizontal one, so its residuals are vertical."""
    slope = context.detail_as(Principal).analysis.least_squares_slope(basis_of(context))
    if slope is None:
        return
    centre, colour = centre_of(context), context.palette.colour(2)
    if residuals:
        places = thinned(context.projection.positions)
        feet = centre + np.outer(places[:, 0] - centre[0], [1, slope])
        draw_residuals(sketch, places, feet, colour)
    draw_through(sketch, centre, np.array([1, slope]), colour, 2, dashed=True)


def least_squares_entry(context: DrawContext) -> Entry:
    slope = context.detail_as(Principal).analysis.least_squares_slope(basis_of(context))
    if slope is None:
        name = msg("No least-squares line: x is constant")
    else:
        across, up = context.projection.ticks.spread
        name = msg("Least squares: slope {slope}", slope=slope * up / across)
    return Entry(name, None, context.palette.colour(2), shapes.SQUARE)
