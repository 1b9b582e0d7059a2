"""PCA on the canvas: with two columns, other lines to compare; with more, a biplot."""

from dataclasses import replace

from clustviz.algorithms.pca.story import Principal, PrincipalInPlane
from clustviz.core.messages import msg
from clustviz.scene.projection import Projection
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.biplot import BIPLOT_OF_PCA, Biplot
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.views.pca.axes import RESIDUALS, AxesOverlay
from clustviz.ui.views.pca.residual_kinds import VERTICAL, draw_pc1_residuals, errors_entries
from clustviz.ui.views.pca.trial_lines import TrialAxis, draw_least_squares, least_squares_entry
from clustviz.ui.views.pca.turning_ring import RING, draw_ring, grab_ring, ring_entry
from clustviz.ui.views.pca.variables import VariablesOverlay
from clustviz.ui.views.pca.viewpoint import TURN, picture_of_step

TRIAL = Switch("trial", msg("Trial axis"))
LEAST_SQUARES = Switch("least_squares", msg("Least-squares line"))


class ManyColumnsOverlay(AxesOverlay):
    switches = (RESIDUALS, BIPLOT_OF_PCA, TURN)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        biplot = _biplot(context)
        biplot.draw_arrows(sketch)
        super().over(sketch, context)
        biplot.draw_names(sketch)

    def legend(self, context: DrawContext) -> list[Entry]:
        return super().legend(context) + _biplot(context).legend()


def _biplot(context: DrawContext) -> Biplot:
    """It needs two components found."""
    return Biplot(context, context.shows(BIPLOT_OF_PCA) and context.detail_as(Principal).found > 1)


class TwoColumnsOverlay(AxesOverlay):
    detail = PrincipalInPlane
    switches = (RESIDUALS, VERTICAL, LEAST_SQUARES, TRIAL, RING, TURN)

    def __init__(self) -> None:
        super().__init__()
        self.trial = TrialAxis()

    def take_over(self, earlier: Overlay) -> None:
        if isinstance(earlier, TwoColumnsOverlay):
            self.trial = earlier.trial

    def picture(self, context: DrawContext) -> Projection:
        """The other lines, and the ring, belong to the data's own axes."""
        extras = TRIAL, LEAST_SQUARES, VERTICAL, RING
        return picture_of_step(context, not any(map(context.shows, extras)))

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        """Only one kind of residual is drawn at a time."""
        is_comparing = context.shows(TRIAL) or _has_least_squares(context)
        concealed = context.concealed + (RESIDUALS,) * is_comparing
        super().under(sketch, replace(context, concealed=concealed))
        if not is_comparing or context.shows(VERTICAL) or not context.shows(RESIDUALS):
            return
        if context.shows(TRIAL):
            self.trial.draw_residuals(sketch, context)
        elif context.detail_as(Principal).found:
            draw_pc1_residuals(sketch, context)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        if _has_least_squares(context):
            draw_least_squares(sketch, context, context.shows(VERTICAL))
        super().over(sketch, context)
        if context.shows(RING):
            draw_ring(sketch, context)
        if context.shows(TRIAL):
            self.trial.draw(sketch, context)

    def legend(self, context: DrawContext) -> list[Entry]:
        entries = super().legend(context)
        if _has_least_squares(context):
            entries.append(least_squares_entry(context))
            entries += errors_entries(context) if context.detail_as(Principal).found else []
        return entries + [ring_entry(context)] * context.shows(RING)

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        drag = self.trial.grab_at(context, pointer) if context.shows(TRIAL) else None
        return drag or (grab_ring(context, pointer) if context.shows(RING) else None)


def _has_least_squares(context: DrawContext) -> bool:
    return context.shows(LEAST_SQUARES) or context.shows(VERTICAL)


OVERLAYS = (ManyColumnsOverlay, TwoColumnsOverlay, VariablesOverlay)
