"""A mixture beside the canvas: the log-likelihood rising."""

import numpy as np

from clustviz.algorithms.gmm.story import Components
from clustviz.core.messages import msg
from clustviz.ui.pages.page import Page, Tab, with_detail
from clustviz.ui.pages.progress import ProgressChart, Series


class LikelihoodChart(ProgressChart):
    def series(self) -> Series:
        rounds, timeline = self.state.detail_as(Components).ascent.rounds, self.state.run.timeline
        scaled = self.state.detail_as(Components).ascent.space.prepared.scale != "none"
        return Series(
            msg("Iteration"),
            msg("Log-likelihood (scaled columns)") if scaled else msg("Log-likelihood"),
            np.arange(len(rounds), dtype=float),
            np.array([each.log_likelihood for each in rounds]).round(8),  # noise is no rise
            np.append(timeline.frames_of("start"), timeline.frames_of("maximise")),
        )


PAGES = (
    Page("likelihood", Tab.STEPS, msg("Likelihood"), LikelihoodChart, with_detail(Components)),
)
