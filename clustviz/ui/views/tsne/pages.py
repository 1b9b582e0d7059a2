"""t-SNE beside the canvas: the KL divergence, and one point's neighbour probabilities."""

import numpy as np

from clustviz.algorithms.tsne.story import EXAMPLE, LEAD_IN, Embedding
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.pages.page import Chart, Page, Tab, with_detail
from clustviz.ui.pages.progress import ProgressChart, Series
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch


class DivergenceChart(ProgressChart):
    def series(self) -> Series:
        layouts = list(self.state.detail_as(Embedding).replay.layouts)  # the run may be adding more
        return Series(
            msg("Iteration (shaded: early exaggeration)"),
            msg("KL divergence"),
            np.array([layout.iteration for layout in layouts], float),
            np.array([layout.divergence for layout in layouts]),
            LEAD_IN + np.arange(len(layouts)),
        )

    def arrange(self) -> None:
        super().arrange()
        iterations = self.state.detail_as(Embedding).replay.schedule.iterations
        self.set_view(
            [0, 0], [iterations, 1.1 * self.places[:, 1].max(initial=0) or 1], padding=0.03
        )

    def draw(self, sketch: Sketch) -> None:
        view, schedule = sketch.view, self.state.detail_as(Embedding).replay.schedule
        shade = faded(theme().faint, 0.15)
        sketch.rectangle([0, view.low[1]], [schedule.exaggerated, view.high[1]], shade)
        super().draw(sketch)


class ProbabilityChart(Chart):
    """Of the picked point, or else of the example. Every point is drawn to the same scale."""

    @property
    def _point(self) -> int:
        picked = self.workspace.picked(self.state)
        return EXAMPLE if picked is None else picked

    def arrange(self) -> None:
        conditional = self.state.detail_as(Embedding).replay.probabilities.conditional
        self.set_titles(msg("Neighbours, nearest first"), msg("Probability"))
        self.x_axis.whole_numbers = True
        self.set_view([0, 0], [conditional.shape[1] + 1, 1.2 * conditional[:, 0].max()], 0.02)

    def draw(self, sketch: Sketch) -> None:
        replay, point = self.state.detail_as(Embedding).replay, self._point
        p = replay.probabilities
        for rank, probability in enumerate(p.conditional[point], 1):
            sketch.rectangle([rank - 0.45, 0], [rank + 0.45, probability], theme().accent)
        name = shortened(replay.space.prepared.point_name(point))
        title = msg("Point {name}: σ = {sigma}", name=name, sigma=p.sigmas[point])
        sketch.text(sketch.view.high, title, anchor=(1, 0), boxed=True)

    def hover(self, pointer: Pointer | None) -> Text | None:
        if pointer is None:
            return None
        replay, point = self.state.detail_as(Embedding).replay, self._point
        p = replay.probabilities
        rank = pointer.whole_x(1, p.neighbours.shape[1]) - 1
        name = shortened(replay.space.prepared.point_name(int(p.neighbours[point, rank])))
        return msg("Point {name}: probability {p}", name=name, p=p.conditional[point, rank])


def _is_laid_out(state: PlayerState) -> bool:
    return isinstance(state.detail, Embedding) and state.detail.layout is not None


PAGES = (
    Page("divergence", Tab.STEPS, msg("KL divergence"), DivergenceChart, _is_laid_out),
    Page(
        "probabilities",
        Tab.STEPS,
        msg("Probabilities"),
        ProbabilityChart,
        with_detail(Embedding),
        1,
    ),
)
