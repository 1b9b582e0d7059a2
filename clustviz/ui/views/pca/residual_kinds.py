"""PC1 against the least-squares line: each is the best under its own kind of residual."""

import numpy as np

from clustviz.algorithms.pca.story import Principal
from clustviz.core.messages import msg
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.views.pca.lines import basis_of, draw_perpendiculars

VERTICAL = Switch("vertical", msg("Vertical residuals"))


def draw_pc1_residuals(sketch: Sketch, context: DrawContext) -> None:
    first = context.detail_as(Principal).analysis.axes.components[0] @ basis_of(context)
    draw_perpendiculars(sketch, context, first, theme().red)


def errors_entries(context: DrawContext) -> list[Entry]:
    """Both lines' squared residuals of the kind on show, summed and divided by n − 1."""
    analysis, basis = context.detail_as(Principal).analysis, basis_of(context)
    slope, first = analysis.least_squares_slope(basis), analysis.axes.components[0] @ basis
    if slope is None or not first[0]:
        return []
    lines = np.array([first, np.array([1, slope]) / np.hypot(1, slope)])
    errors = np.array([analysis.variance_along(basis @ [-y, x]) for x, y in lines])
    errors[errors < analysis.errors[0] * 1e-12] = 0
    if context.shows(VERTICAL):
        own, other = errors / lines[:, 0] ** 2
        text = msg("Vertical error: PC1 {own}, least squares {other}", own=own, other=other)
    else:
        own, other = errors
        text = msg("Perpendicular error: PC1 {own}, least squares {other}", own=own, other=other)
    return [Entry(text, None, theme().ink, shapes.HIDDEN)]
