"""The columns as arrows among the scores on any principal components, whatever the algorithm."""

from dataclasses import replace

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.scene.projection import Projection
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.marks import draw_arrow
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.kit.text import shortened
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.labels import draw_labels
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch

BIPLOT = Switch("biplot", msg("Biplot arrows"))
BIPLOT_OF_PCA = replace(BIPLOT, default=True)

_MOST_ARROWS = 15
_SHORTEST = 10  # pixels; a shorter arrow would be only its head
_REACH = 0.92  # of the way to the outermost points
_ROUND_FACTORS = np.array([1, 1.5, 2, 3, 4, 5, 6, 8])


def can_have_biplot(projection: Projection) -> bool:
    """The axes must be components: chosen for the canvas, or as the data for the algorithm."""
    prepared = projection.space.prepared
    has_scores = not prepared.by_columns if prepared.axes else projection.is_on_components
    return has_scores and projection.basis is not None


def arrows(projection: Projection) -> Floats:
    """Each column's loadings on the axes times those components' σ, as in R's `biplot`."""
    assert projection.basis is not None
    basis, reduction = projection.basis, projection.space.prepared.axes
    if reduction:
        count = len(basis)
        return np.asarray(
            reduction.components[:count].T * np.sqrt(reduction.variances[:count]) @ basis
        )
    axes = projection.space.principal_axes()
    return np.asarray(axes.components.T * np.sqrt(axes.variances) @ (axes.components @ basis))


def stretch(projection: Projection) -> float:
    """The largest round factor that keeps every arrow among the points."""

    def find() -> float:
        offsets = projection.positions - projection.to_plane(projection.space.prepared.middle)
        tips = arrows(projection)
        room = np.where(tips > 0, offsets.max(axis=0), -offsets.min(axis=0))
        needed = np.divide(np.abs(tips), room, out=np.zeros_like(tips), where=room > 0).max()
        most = _REACH / (needed or _REACH)
        factors = _ROUND_FACTORS * 10 ** np.floor(np.log10(most))
        return float(factors[factors <= most].max(initial=factors[0]))

    return projection.space.memo("biplot stretch", projection.axes, find)


class Biplot:
    """The arrows go beneath the overlay's own words, and their names find room after those."""

    def __init__(self, context: DrawContext, wanted: bool) -> None:
        self._context = context
        self._is_shown = wanted and context.is_on_data_axes and can_have_biplot(context.unmoved)

    @staticmethod
    def of_clusters(context: DrawContext) -> "Biplot":
        finds_clusters = context.state.run.setup.algorithm.finds_clusters
        return Biplot(context, finds_clusters and context.shows(BIPLOT))

    def legend(self) -> list[Entry]:
        if not self._is_shown:
            return []
        count, factor = len(arrows(self._context.unmoved)), stretch(self._context.unmoved)
        name = msg("Columns: loading × σ × {factor}", factor=factor)
        if count > _MOST_ARROWS:
            name = msg("{arrows}, the {n} longest of {all}", arrows=name, n=_MOST_ARROWS, all=count)
        return [Entry(name, None, theme().ink, shapes.TRIANGLE)]

    def draw_arrows(self, sketch: Sketch) -> None:
        if self._is_shown:
            _, centre, tips = self._in_pixels(sketch)
            for tip in tips:
                draw_arrow(sketch, centre, tip, faded(theme().ink, 0.7), 1.3)

    def draw_names(self, sketch: Sketch) -> None:
        if self._is_shown:
            columns, centre, tips = self._in_pixels(sketch)
            prepared = self._context.projection.space.prepared
            every = [c.name for c in prepared.columns] if prepared.axes else prepared.names
            names = [shortened(every[column]) for column in columns.tolist()]
            draw_labels(sketch, tips, names, theme().ink, 12, radius=2, outward=tips - centre)

    def _in_pixels(self, sketch: Sketch) -> tuple[Ints, Floats, Floats]:
        """The columns that are drawn, the longest first; the common tail; and their tips."""
        projection = self._context.projection
        centre = sketch.view.to_pixels(projection.to_plane(projection.space.prepared.middle))
        offsets = arrows(projection) * stretch(self._context.unmoved) * sketch.view.scale
        lengths = np.hypot(*offsets.T)
        longest = np.argsort(-lengths, kind="stable")[:_MOST_ARROWS]
        columns = longest[lengths[longest] >= _SHORTEST]
        return columns, centre, centre + offsets[columns]
