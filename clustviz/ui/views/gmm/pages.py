"""A mixture beside the canvas: the log-likelihood rising."""

import numpy as np

from clustviz.algorithms.gmm.story import M_STEP, START, Components
from clustviz.core.messages import msg
from clustviz.ui.pages.page import Page, Tab, with_detail
from clustviz.ui.pages.progress import ProgressChart, Series


class LikelihoodChart(ProgressChart):
    def series(self) -> Series:
        replay = self.state.detail_as(Components).replay
        iterations, timeline = replay.iterations, self.state.run.timeline
        scaled = replay.space.prepared.scale != "none"
        return Series(
            msg("Iteration"),
            msg("Log-likelihood (scaled columns)") if scaled else msg("Log-likelihood"),
            np.arange(len(iterations), dtype=float),
            np.array([each.log_likelihood for each in iterations]).round(8),  # hides rounding
            np.append(timeline.frames_of(START.name), timeline.frames_of(M_STEP.name)),
        )


PAGES = (
    Page("likelihood", Tab.STEPS, msg("Likelihood"), LikelihoodChart, with_detail(Components)),
)
