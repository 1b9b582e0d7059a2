"""The shape of the data: where it came from, its covariance ellipse and its best-fitting plane."""

from itertools import combinations

import numpy as np

from clustviz.algorithms.pca.story import Principal
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.ellipses import ellipses
from clustviz.ui.canvas.layers.marks import draw_arrow
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.views.pca.lines import centre_of, half_axes, thinned

_LEAST_SHIFT = 40  # pixels; closer than this, the old places would only blur the points
_PLANE_REACH = 1.15  # of the drawn axes
_PLANE_LINES = np.linspace(-1, 1, 7)[:, None]


def draw_shift(sketch: Sketch, context: DrawContext) -> None:
    """The points before they were centred, and the way that their mean has come."""
    if context.projection.came_from is None:
        return
    old_mean = context.unmoved.to_plane(context.detail_as(Principal).analysis.axes.mean)
    tail, tip = sketch.view.to_pixels([old_mean, centre_of(context)])
    if np.hypot(*(tip - tail)) > _LEAST_SHIFT:
        old = thinned(context.projection.came_from)
        sketch.marks(old, theme().faint, shapes.HOLLOW, context.point_size * 0.8)
        draw_arrow(sketch, tail, tip, theme().ink, 1.5)


def draw_ellipse(sketch: Sketch, context: DrawContext) -> None:
    """In 3D it is the outline of an ellipsoid, which three rings make look solid."""
    centre, axes, colour = centre_of(context), half_axes(context), theme().accent
    outline = centre + ellipses(axes.T @ axes)
    sketch.area(outline, faded(colour, 0.06))
    sketch.curve(outline, colour, 1)
    if context.projection.box and len(axes) == 3:
        for pair in map(np.array, combinations(axes, 2)):
            sketch.curve(centre + ellipses(pair.T @ pair), faded(colour, 0.35), 1)


def draw_plane(sketch: Sketch, context: DrawContext, growth: float) -> None:
    """Through the mean, along the first two components."""
    centre, colour = centre_of(context), theme().accent
    one, other = half_axes(context)[:2] * _PLANE_REACH * [[1], [growth]]
    corners = centre + np.array([one + other, one - other, -one - other, other - one])
    sketch.curve(corners, faded(colour, 0.7), fill=faded(colour, 0.12))
    for along, across in ((one, other), (other, one)):
        middles = centre + _PLANE_LINES * across
        sketch.lines(middles - along, middles + along, faded(colour, 0.25))
