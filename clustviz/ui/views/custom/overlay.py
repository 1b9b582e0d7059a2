"""A user's own algorithm on the canvas: its centres, its links, and its names for the clusters."""

from dataclasses import replace

import numpy as np

from clustviz.algorithms.custom.story import CustomDetail
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.core.timeline import cluster_name
from clustviz.data.preparation import sample_of
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.marks import draw_stars
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch

CENTRES = Switch("own centres", msg("Centres"), default=True)
LINKS = Switch("own links", msg("Links"), default=True)

_MOST_LINKS = 20_000
_FEW_LINKS = 300  # so few are drawn darker


class CustomOverlay(Overlay):
    detail = CustomDetail
    switches = (CENTRES, LINKS)
    glides = True

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        links = context.detail_as(CustomDetail).links
        if context.shows(LINKS) and len(links):
            ends = context.projection.positions[links[sample_of(len(links), _MOST_LINKS)]]
            colour = faded(theme().ink, 0.7 if len(links) <= _FEW_LINKS else 0.3)
            sketch.lines(ends[:, 0], ends[:, 1], colour)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        details = context.before_as(CustomDetail), context.detail_as(CustomDetail)
        places = context.between(*(_places(context, detail.centres) for detail in details))
        drawn = np.flatnonzero(np.isfinite(places).all(axis=1))
        if context.shows(CENTRES) and len(drawn):
            clusters = _clusters_of_centres(context, len(places))[drawn]
            draw_stars(sketch, places[drawn], context.palette.colours(clusters))

    def legend(self, context: DrawContext) -> list[Entry]:
        words = context.detail_as(CustomDetail).words
        renamed = {str(cluster_name(k)): word for k, word in enumerate(words)}
        return [
            replace(entry, name=renamed.get(str(entry.name), entry.name))
            for entry in super().legend(context)
        ]

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        words, label = context.detail_as(CustomDetail).words, context.labels[point]
        return [words[label]] if 0 <= label < len(words) else super().describe(context, point)


def _places(context: DrawContext, centres: Floats) -> Floats:
    """Empty if the picture cannot show coordinates, as when it is made from distances."""
    basis, width = context.projection.basis, centres.shape[1]
    if basis is not None and width == len(basis):
        return context.projection.to_plane(centres)
    return centres if context.plane and width == 2 else np.empty((0, 2))


def _clusters_of_centres(context: DrawContext, count: int) -> np.ndarray:
    """Centre j is cluster j's, unless the labels start at 1 or skip numbers."""
    present = np.unique(context.labels[context.labels >= 0])
    return present if len(present) == count else np.arange(count)


OVERLAYS = (CustomOverlay,)
