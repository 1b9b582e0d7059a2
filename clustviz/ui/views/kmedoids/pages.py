"""K-medoids beside the canvas: J falling through BUILD and SWAP."""

import numpy as np

from clustviz.algorithms.kmedoids.story import BUILD, FIRST, GIVEN, SWAP, Medoids, Search
from clustviz.core.messages import msg
from clustviz.ui.pages.page import Page, Tab, with_detail
from clustviz.ui.pages.progress import ProgressChart, Series
from clustviz.ui.plot import shapes


class MedoidCostChart(ProgressChart):
    def series(self) -> Series:
        search: Search = self.state.detail_as(Medoids).search
        timeline = self.state.run.timeline
        steps = np.arange(len(search.costs)) + 1
        return Series(
            msg("Step (○ build, ● swap)"),
            msg("J: sum of distances"),
            steps.astype(float),
            search.costs,
            np.concatenate(
                [timeline.frames_of(phase.name) for phase in (GIVEN, FIRST, BUILD, SWAP)]
            ),
            shapes.HOLLOW * (steps <= search.first_swap),
        )


PAGES = (Page("medoid-cost", Tab.STEPS, msg("Cost"), MedoidCostChart, with_detail(Medoids)),)
