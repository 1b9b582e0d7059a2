"""The ways from one point to another: the straight line, the taxi's path and the king's move."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFontMetricsF

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.distance import formulas
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.sketch import Sketch

_CLEAR_OF_EDGE = 50  # pixels
_AXIS_BOUND = ("euclidean", "manhattan", "minkowski", "chebyshev")


def draw_paths(
    sketch: Sketch, context: DrawContext, pair: list[int], distance: float, planar: bool
) -> None:
    """In a plane whose axes are the measure's own, all three; elsewhere only a link."""
    space = context.projection.space
    start, end = ends = context.projection.positions[pair]
    own = msg("{metric}: distance {distance}", metric=space.measure.label, distance=distance)
    if not (planar and space.measure.name in _AXIS_BOUND):
        if planar and space.measure.name == "cosine":
            sketch.lines(np.zeros(2), ends, theme().muted, 1.5)
        sketch.curve(ends, theme().ink, 1.5, dashed=True)
        draw_in_corner(sketch, context, own, theme().ink)
    else:
        paths = _paths(start, end)
        for formula, (route, _) in paths.items():
            chosen = formula == space.rule.formula
            sketch.curve(route, _colour(formula), 3 if chosen else 1.5, dashed=not chosen)
        _draw_key(sketch, context, paths, own)
    for name, place, other in (("P", start, end), ("Q", end, start)):
        away = np.sign(place - other + 1e-300) * (1, -1) * theme().pixels(19)
        sketch.text(place, name, offset=tuple(away), bold=True, boxed=True)


def draw_in_corner(sketch: Sketch, context: DrawContext, text: Message, colour: str) -> None:
    """On the right, above the legend or below the caption: wherever it hides fewer points."""
    box, margin = sketch.view.box, theme().pixels(_CLEAR_OF_EDGE)
    places = context.projection.positions
    x, y = sketch.view.to_pixels(places[:: 1 + len(places) // 1000]).T
    beside = y[x > box.right() - sketch.text_width(text) - 60]
    heights = box.bottom() - margin, box.top() + margin + 16
    height = min(heights, key=lambda middle: np.count_nonzero(abs(beside - middle) < 20))
    place = sketch.view.to_places([box.right() - 16, height])
    sketch.text(place, text, colour, anchor=(1, 0.5), boxed=True)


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


def _draw_key(
    sketch: Sketch, context: DrawContext, paths: dict[int, tuple[Floats, Message]], own: Message
) -> None:
    """In a corner, where the lengths cannot hide a short path."""
    chosen = context.projection.space.rule.formula
    lines: dict[int, Message] = {formula: text for formula, (_, text) in paths.items()}
    lines.setdefault(chosen, own)
    view, height, sample = sketch.view, theme().pixels(20), theme().pixels(22)
    metrics = QFontMetricsF(sketch.font(bold=True))
    width = sample + 8 + max(metrics.horizontalAdvance(str(text)) for text in lines.values())
    left, top = view.box.left() + 16, view.box.top() + 8 + context.headroom
    sketch.plate(QRectF(left - 8, top - 3, width + 16, height * len(lines) + 6))
    for row, (formula, text) in enumerate(lines.items()):
        y = top + height * (row + 0.5)
        stroke = view.to_places([[left, y], [left + sample, y]])
        if formula in paths:
            sketch.curve(
                stroke, _colour(formula), 3 if formula == chosen else 1.5, formula != chosen
            )
        sketch.text(stroke[1], text, anchor=(0, 0.5), offset=(8, 0), bold=formula == chosen)
