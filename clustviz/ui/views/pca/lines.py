"""Lines through the mean, and the residuals between them and the points."""

import numpy as np

from clustviz.algorithms.pca.story import Principal
from clustviz.core.arrays import Floats
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.kit.theme import faded
from clustviz.ui.plot.sketch import Colour, Sketch

_REACH = 2  # standard deviations to either side of the mean
_MOST_RESIDUALS = 800


def centre_of(context: DrawContext) -> Floats:
    return context.projection.to_plane(context.detail_as(Principal).analysis.axes.mean)


def basis_of(context: DrawContext) -> Floats:
    assert context.projection.basis is not None
    return context.projection.basis


def half_axes(context: DrawContext) -> Floats:
    """From the mean to the end of each axis, in the plane."""
    analysis = context.detail_as(Principal).analysis
    lengths = _REACH * np.sqrt(analysis.variances)
    return np.asarray(analysis.axes.components @ basis_of(context) * lengths[:, None])


def thinned(places: Floats) -> Floats:
    """As many as can have a residual each and stay legible."""
    return places[:: 1 + len(places) // _MOST_RESIDUALS]


def draw_through(
    sketch: Sketch,
    centre: Floats,
    direction: Floats,
    colour: Colour,
    width: float = 1,
    dashed: bool = False,
) -> None:
    """A line right across the view."""
    view, unit = sketch.view, direction / np.hypot(*direction)
    middle = centre + unit * (unit @ (view.middle - centre))
    reach = unit * np.hypot(*(view.high - view.low)) / 2
    sketch.lines(middle - reach, middle + reach, colour, width, dashed)


def draw_residuals(sketch: Sketch, places: Floats, feet: Floats, colour: Colour) -> None:
    opacity = float(np.interp(len(places), [50, 400], [0.75, 0.35]))
    sketch.lines(places, feet, faded(colour, opacity))


def draw_perpendiculars(
    sketch: Sketch, context: DrawContext, direction: Floats, colour: Colour
) -> Floats:
    """From the points to a line through the mean. Returns their projections onto it."""
    centre, places = centre_of(context), thinned(context.projection.positions)
    feet = centre + np.outer((places - centre) @ direction, direction)
    draw_residuals(sketch, places, feet, colour)
    return np.asarray(feet)
