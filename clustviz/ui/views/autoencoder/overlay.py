"""The autoencoder on the canvas: the reconstructions, and the curve that they lie on."""

import numpy as np
from PySide6.QtGui import QColor

from clustviz.algorithms.autoencoder.model import Model
from clustviz.algorithms.autoencoder.story import Training
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.data.preparation import sample_of
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.views.pca.axes import RESIDUALS

_MOST_RECONSTRUCTED = 600
_CURVE_POINTS = 200


class AutoencoderOverlay(Overlay):
    detail = Training
    switches = (RESIDUALS,)
    glides = True
    shows_classes = True

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        points.colours = np.full_like(points.colours, QColor(theme().muted).rgba())

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        if (models := _models(context)) and context.shows(RESIDUALS):
            points = context.projection.positions[_shown(context)]
            sketch.lines(points, _reconstructed(context, models), faded(theme().accent, 0.3))

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        if not (models := _models(context)):
            return
        if models[-1].network.code_size == 1:
            to_plane = context.projection.to_plane
            sketch.curve(to_plane(_first_component(models[-1])), theme().red, 2, dashed=True)
            curve = context.between(*(to_plane(_curve(model)) for model in models))
            sketch.curve(curve, theme().accent, 3)
        sketch.marks(_reconstructed(context, models), theme().accent, size=4)

    def legend(self, context: DrawContext) -> list[Entry]:
        if not (models := _models(context)):
            return []
        entries = [Entry(msg("Reconstruction"), None, theme().accent, shapes.CIRCLE)]
        if models[-1].network.code_size == 1:
            entries.append(Entry(msg("PCA (dashed)"), None, theme().red, shapes.CIRCLE))
        return entries


def _models(context: DrawContext) -> tuple[Model, Model] | None:
    """The model to glide from and the present one, unless the canvas shows the codes."""
    model = context.detail_as(Training).model
    if model is None or context.plane:
        return None
    return context.before_as(Training).model or model, model


def _shown(context: DrawContext) -> Ints:
    return sample_of(len(context.projection.positions), _MOST_RECONSTRUCTED)


def _reconstructed(context: DrawContext, models: tuple[Model, Model]) -> Floats:
    points, to_plane = models[0].data.prepared.points[_shown(context)], context.projection.to_plane
    return context.between(*(to_plane(model.reconstruct(points)) for model in models))


def _curve(model: Model) -> Floats:
    """What the decoder makes of every code from the least to the greatest."""
    points = model.data.prepared.points
    codes = model.encode(points[sample_of(len(points), _MOST_RECONSTRUCTED)])
    return model.decode(np.linspace(codes.min(), codes.max(), _CURVE_POINTS)[:, None])


def _first_component(model: Model) -> Floats:
    axes = model.data.axes
    return axes.reconstruct(np.array([[-2.5], [2.5]]) * np.sqrt(axes.variances[0]))


OVERLAYS = (AutoencoderOverlay,)
