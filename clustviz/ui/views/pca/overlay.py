"""PCA on the canvas: with two columns, other lines to compare; with more, a biplot."""

from clustviz.algorithms.pca.story import Principal, PrincipalInPlane
from clustviz.core.messages import msg
from clustviz.scene.projection import Projection
from clustviz.ui.canvas.overlay import DrawContext, Entry, Overlay
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Switch
from clustviz.ui.views.pca.axes import RESIDUALS, AxesOverlay
from clustviz.ui.views.pca.biplot import biplot_entry, draw_biplot
from clustviz.ui.views.pca.trial_lines import TrialAxis, draw_least_squares, least_squares_entry
from clustviz.ui.views.pca.variables import VariablesOverlay
from clustviz.ui.views.pca.viewpoint import TURN, picture_of_step

BIPLOT = Switch("biplot", msg("Biplot arrows"), default=True)
TRIAL = Switch("trial", msg("Trial axis"))
LEAST_SQUARES = Switch("least_squares", msg("Least-squares line"))


class ManyColumnsOverlay(AxesOverlay):
    switches = (RESIDUALS, BIPLOT, TURN)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        super().over(sketch, context)
        if _has_biplot(context):
            draw_biplot(sketch, context)

    def legend(self, context: DrawContext) -> list[Entry]:
        return super().legend(context) + [biplot_entry(context)] * _has_biplot(context)


def _has_biplot(context: DrawContext) -> bool:
    """It needs both axes found, and the canvas on them."""
    return (
        context.shows(BIPLOT)
        and context.detail_as(Principal).found > 1
        and not (context.unmoved.columns or context.unmoved.box)
    )


class TwoColumnsOverlay(AxesOverlay):
    detail = PrincipalInPlane
    switches = (RESIDUALS, TRIAL, LEAST_SQUARES, TURN)

    def __init__(self) -> None:
        super().__init__()
        self.trial = TrialAxis()

    def take_over(self, earlier: Overlay) -> None:
        if isinstance(earlier, TwoColumnsOverlay):
            self.trial = earlier.trial

    def picture(self, context: DrawContext) -> Projection:
        """The other lines belong to the data's own axes."""
        return picture_of_step(context, not (context.shows(TRIAL) or context.shows(LEAST_SQUARES)))

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        super().under(sketch, context)
        if context.shows(TRIAL) and context.shows(RESIDUALS):
            self.trial.draw_residuals(sketch, context)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        if context.shows(LEAST_SQUARES):
            draw_least_squares(
                sketch, context, context.shows(RESIDUALS) and not context.shows(TRIAL)
            )
        super().over(sketch, context)
        if context.shows(TRIAL):
            self.trial.draw(sketch, context)

    def legend(self, context: DrawContext) -> list[Entry]:
        return super().legend(context) + [least_squares_entry(context)] * context.shows(
            LEAST_SQUARES
        )

    def grab_at(self, context: DrawContext, pointer: Pointer) -> Drag | None:
        return self.trial.grab_at(context, pointer) if context.shows(TRIAL) else None


OVERLAYS = (ManyColumnsOverlay, TwoColumnsOverlay, VariablesOverlay)
