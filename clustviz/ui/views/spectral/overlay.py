"""Spectral clustering on the canvas: the graph, an eigenvector as colour, and the centres."""

import numpy as np

from clustviz.algorithms.spectral.story import Spectral
from clustviz.core.messages import msg
from clustviz.data.preparation import sample_of
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.marks import draw_stars, ring_changed
from clustviz.ui.canvas.legend.entries import Entry, scale_entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.switch import Switch

LINKS = Switch("graph", msg("Links to neighbours"), default=True)

_MOST_LINKS = 4000


class SpectralOverlay(Overlay):
    detail = Spectral
    switches = (LINKS,)
    glides = True

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        if (shades := context.detail_as(Spectral).shades) is not None:
            shares = (shades - shades.min()) / (np.ptp(shades) or 1)
            points.colours = blend(theme().faint, theme().accent, shares)

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        detail, places = context.detail_as(Spectral), context.projection.positions
        if not detail.is_linked:
            return
        graph = detail.replay.graph
        if context.shows(LINKS):
            one, other = (ends[sample_of(len(ends), _MOST_LINKS)] for ends in graph.links)
            cut = context.labels[one] != context.labels[other]
            for chosen, colour in (
                (~cut, faded(theme().muted, 0.5)),
                (cut, faded(theme().ink, 0.8)),
            ):
                sketch.lines(places[one[chosen]], places[other[chosen]], colour)
        if (point := context.picked) is not None:
            sketch.lines(places[point], places[graph.linked_to(point)], theme().accent, 2)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        detail, before = context.detail_as(Spectral), context.before_as(Spectral).centres
        if detail.centres is not None:
            stars = detail.centres if before is None else context.between(before, detail.centres)
            ring_changed(sketch, context, detail.changed)
            draw_stars(sketch, stars, context.palette.colours(np.arange(len(stars))))

    def legend(self, context: DrawContext) -> list[Entry]:
        detail = context.detail_as(Spectral)
        entries = super().legend(context)
        if detail.shades is not None:
            colours = theme().faint, theme().accent
            entries = [scale_entry(msg("Eigenvector 2"), colours, msg("low"), msg("high"))]
        count = detail.replay.graph.link_count
        if detail.is_linked and context.shows(LINKS) and count > _MOST_LINKS:
            name = msg("{shown} of {n} links are drawn", shown=_MOST_LINKS, n=count)
            entries.append(Entry(name, None, theme().ink, shapes.HIDDEN))
        return entries

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        detail, lines = context.detail_as(Spectral), super().describe(context, point)
        graph = detail.replay.graph
        if detail.is_linked:
            links, degree = len(graph.linked_to(point)), graph.degrees[point]
            lines.append(msg("Links: {n}, with a total weight of {degree}", n=links, degree=degree))
        if detail.is_solved:
            row = detail.replay.embedding[point].round(12).tolist()
            lines.append(msg("Eigenvector coordinates: {values}", values=row))
        return lines


OVERLAYS = (SpectralOverlay,)
