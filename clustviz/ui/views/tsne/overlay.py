"""t-SNE on the canvas: a point's neighbours, wherever they have been laid out."""

import numpy as np
from PySide6.QtGui import QColor

from clustviz.algorithms.tsne.story import Embedding
from clustviz.core.messages import msg
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Cloud, Sketch

_WIDEST_LINE = 4  # pixels


class TsneOverlay(Overlay):
    detail = Embedding
    shows_classes = True

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        points.colours = np.full_like(points.colours, QColor(theme().muted).rgba())

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        if (point := _explained(context)) is None:
            return
        p, places = context.detail_as(Embedding).replay.probabilities, context.projection.positions
        if context.detail_as(Embedding).example is not None:  # fade the other points
            sketch.rectangle(sketch.view.low, sketch.view.high, faded(theme().surface, 0.65))
        shares = (p.conditional[point] / p.conditional[point, 0]).round(2)
        for neighbour, share in zip(p.neighbours[point], shares.tolist(), strict=True):
            colour = faded(theme().accent, 0.12 + 0.7 * share)
            sketch.lines(places[point], places[neighbour], colour, max(1, _WIDEST_LINE * share))
        sketch.marks(places[p.neighbours[point]], theme().accent, size=context.point_size / 2)
        sketch.marks(places[point], theme().ink, shapes.RING, context.point_size + 8)

    def legend(self, context: DrawContext) -> list[Entry]:
        if context.detail_as(Embedding).example is None:
            return []
        name = msg("A thicker line means a higher probability")
        return [Entry(name, None, theme().accent, shapes.CIRCLE)]

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        sigma = context.detail_as(Embedding).replay.probabilities.sigmas[point]
        return [msg("σ = {sigma}", sigma=sigma)]


def _explained(context: DrawContext) -> int | None:
    picked = context.picked
    return context.detail_as(Embedding).example if picked is None else picked


OVERLAYS = (TsneOverlay,)
