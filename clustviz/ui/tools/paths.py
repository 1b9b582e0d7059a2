"""The ways from one point to another: the straight line, the taxi's path and the king's move."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.distance import formulas
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Sketch

_AXIS_BOUND = ("euclidean", "manhattan", "minkowski", "chebyshev")


def draw_paths(sketch: Sketch, context: DrawContext, pair: list[int], planar: bool) -> None:
    """In a plane whose axes are the measure's own, all three; elsewhere only a link."""
    space = context.projection.space
    start, end = ends = context.projection.positions[pair]
    if not (planar and space.measure.name in _AXIS_BOUND):
        if planar and space.measure.name == "cosine":
            sketch.lines(np.zeros(2), ends, theme().muted, 1.5)
        sketch.curve(ends, theme().ink, 1.5, dashed=True)
    else:
        for formula, (route, _) in _paths(start, end).items():
            chosen = formula == space.rule.formula
            sketch.curve(route, _colour(formula), 3 if chosen else 1.5, dashed=not chosen)
    for name, place, other in (("P", start, end), ("Q", end, start)):
        away = np.sign(place - other + 1e-300) * (1, -1) * theme().pixels(19)
        sketch.text(place, name, offset=tuple(away), bold=True, boxed=True)


def _paths(start: Floats, end: Floats) -> dict[int, tuple[Floats, Message]]:
    step = end - start
    gaps = np.abs(step)
    return {
        formulas.MANHATTAN: (
            np.array([start, [end[0], start[1]], end]),
            msg("Manhattan (taxi): {length}", length=gaps.sum()),
        ),
        formulas.EUCLIDEAN: (
            np.array([start, end]),
            msg("Euclidean (line): {length}", length=np.hypot(*gaps)),
        ),
        formulas.CHEBYSHEV: (
            # The bend lies on the other side of the straight line from the taxi's corner.
            np.array([start, _bend(start, end), end]),
            msg("Chebyshev (king): {length}", length=gaps.max()),
        ),
    }


def _bend(start: Floats, end: Floats) -> Floats:
    step = end - start
    diagonal = np.sign(step) * np.abs(step).min()
    return np.asarray(start + diagonal if abs(step[0]) >= abs(step[1]) else end - diagonal)


def _colour(formula: int) -> str:
    return {formulas.MANHATTAN: theme().accent, formulas.CHEBYSHEV: theme().red}.get(
        formula, theme().ink
    )


def lengths(context: DrawContext, step: Floats, distance: float, planar: bool) -> list[Entry]:
    """For the legend: the length of each path that is drawn, and the metric's own distance."""
    space, texts = context.projection.space, {}
    if planar and space.measure.name in _AXIS_BOUND:
        texts = {formula: text for formula, (_, text) in _paths(0 * step, step).items()}
    entries = [Entry(text, None, _colour(each), shapes.SWATCH) for each, text in texts.items()]
    if space.rule.formula not in texts:
        own = msg("{metric}: distance {distance}", metric=space.measure.label, distance=distance)
        entries.append(Entry(own, None, theme().ink, shapes.HIDDEN if texts else shapes.SWATCH))
    return entries
