"""The neighbourhood of a given radius, in the shape that the metric gives it."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.distance.explain.contours import contour
from clustviz.distance.formulas import MINKOWSKI
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.ellipses import UNIT_CIRCLE
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.sketch import Colour, Sketch


def neighbourhood_of(context: DrawContext, centre: Floats, radius: float) -> list[Floats]:
    """Outlines in the plane, of a centre in prepared coordinates; none where they would mislead."""
    projection = context.projection
    if not (projection.is_whole and np.isfinite(radius)):
        return []
    space = projection.space
    if len(centre) == 1 and space.rule.formula <= MINKOWSKI:
        # The points lie on a line, which a circle cuts in just the right interval.
        reach = abs(space.transform.backward(space.embed(centre[None]) + radius) - centre)
        return [projection.to_plane(centre) + reach * UNIT_CIRCLE]
    return [projection.to_plane(line) for line in contour(space, centre, radius)]


def draw_neighbourhood(
    sketch: Sketch, outlines: list[Floats], colour: Colour, dashed: bool = False
) -> None:
    for outline in outlines:
        sketch.curve(outline, colour, 1.5, dashed, fill=faded(colour, 0.1))


def label_neighbourhood(sketch: Sketch, place: Floats, outlines: list[Floats], text: Text) -> None:
    """Just above it, or above its centre where it is tiny, huge or not drawn."""
    top = max((outline[:, 1].max() for outline in outlines), default=place[1])
    rise = np.clip((place[1] - top) * sketch.view.scale[1], theme().pixels(10), theme().pixels(90))
    sketch.text(place, text, anchor=(0.5, 1), offset=(0, -rise - 8), bold=True, boxed=True)
