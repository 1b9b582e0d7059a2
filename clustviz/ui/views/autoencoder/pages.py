"""The autoencoder beside the canvas: its error, compared with PCA's."""

import numpy as np

from clustviz.algorithms.autoencoder.story import LEAD_IN, Training
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.page import Page, Tab
from clustviz.ui.pages.progress import ProgressChart, Series
from clustviz.ui.plot.sketch import Sketch


class LossChart(ProgressChart):
    def series(self) -> Series:
        models = list(self.state.detail_as(Training).replay.models)  # the run may be adding more
        return Series(
            msg("Epoch"),
            msg("Error E"),
            np.array([model.epoch for model in models], float),
            np.array([model.error for model in models]),
            LEAD_IN + np.arange(len(models)),
        )

    @property
    def pca_error(self) -> float:
        replay = self.state.detail_as(Training).replay
        return replay.data.error_at(replay.models[0].pca_share)

    def arrange(self) -> None:
        super().arrange()
        self.set_margins(theme().pixels(20))
        epochs = self.state.detail_as(Training).replay.epochs
        self.set_view([0, 0], [epochs, 1.1 * max(self._series.y.max(), self.pca_error)], 0.03)

    def draw(self, sketch: Sketch) -> None:
        sketch.horizontal(self.pca_error, theme().red, dashed=True)
        super().draw(sketch)

    def draw_footer(self, sketch: Sketch) -> None:
        key = msg("Dashed: PCA, with E = {error}", error=self.pca_error)
        sketch.text([0.5, 0.5], key, theme().red)


def _has_model(state: PlayerState) -> bool:
    return isinstance(state.detail, Training) and state.detail.model is not None


PAGES = (Page("loss", Tab.STEPS, msg("Loss"), LossChart, _has_model),)
