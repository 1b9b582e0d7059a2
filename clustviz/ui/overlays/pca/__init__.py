"""PCA on the canvas: with two columns, rival lines to compare; with more, a biplot."""

from clustviz.algorithms.pca.story import PrincipalInPlane
from clustviz.core.messages import msg
from clustviz.ui.canvas.overlay import Entry, Overlay, Shot
from clustviz.ui.overlays.pca.axes import RESIDUALS, AxesOverlay
from clustviz.ui.overlays.pca.biplot import biplot_entry, draw_biplot
from clustviz.ui.overlays.pca.rivals import TrialAxis, draw_least_squares, least_squares_entry
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.workspace import Switch

BIPLOT = Switch("biplot", msg("Biplot arrows"), default=True)
TRIAL = Switch("trial", msg("Trial axis"))
LEAST_SQUARES = Switch("least_squares", msg("Least-squares line"))


class ManyColumnsOverlay(AxesOverlay):
    switches = (RESIDUALS, BIPLOT)

    def over(self, sketch: Sketch, shot: Shot) -> None:
        super().over(sketch, shot)
        if _has_biplot(shot):
            draw_biplot(sketch, shot)

    def legend(self, shot: Shot) -> list[Entry]:
        return super().legend(shot) + [biplot_entry(shot)] * _has_biplot(shot)


def _has_biplot(shot: Shot) -> bool:
    """It needs both axes found, and the canvas on them."""
    return shot.shows(BIPLOT) and shot.detail.found > 1 and not shot.projection.columns


class TwoColumnsOverlay(AxesOverlay):
    detail = PrincipalInPlane
    switches = (RESIDUALS, TRIAL, LEAST_SQUARES)

    def __init__(self) -> None:
        super().__init__()
        self.trial = TrialAxis()

    def take_over(self, earlier: Overlay) -> None:
        if isinstance(earlier, TwoColumnsOverlay):
            self.trial = earlier.trial

    def under(self, sketch: Sketch, shot: Shot) -> None:
        super().under(sketch, shot)
        if shot.shows(TRIAL) and shot.shows(RESIDUALS):
            self.trial.draw_residuals(sketch, shot)

    def over(self, sketch: Sketch, shot: Shot) -> None:
        if shot.shows(LEAST_SQUARES):
            draw_least_squares(sketch, shot, shot.shows(RESIDUALS) and not shot.shows(TRIAL))
        super().over(sketch, shot)
        if shot.shows(TRIAL):
            self.trial.draw(sketch, shot)

    def legend(self, shot: Shot) -> list[Entry]:
        return super().legend(shot) + [least_squares_entry(shot)] * shot.shows(LEAST_SQUARES)

    def grab_at(self, shot: Shot, pointer: Pointer) -> Drag | None:
        return self.trial.grab_at(shot, pointer) if shot.shows(TRIAL) else None


OVERLAYS = (ManyColumnsOverlay, TwoColumnsOverlay)
