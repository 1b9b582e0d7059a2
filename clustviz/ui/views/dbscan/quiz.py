"""The quiz question about DBSCAN: is this point a core point?"""

import numpy as np

from clustviz.algorithms.dbscan.story import COUNT, SPREAD, START, Expansion
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.core.timeline import Timeline
from clustviz.distance.explain.contours import contour
from clustviz.scene.projection import Projection
from clustviz.scene.run import Run
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.neighbourhoods import draw_neighbourhood, neighbourhood_of
from clustviz.ui.canvas.question import Question, Verdict, draw_ring
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.views.dbscan.overlay import AT_POINTER, COUNTED

_SURROUNDINGS = 2  # how many times ε the close-up shows on each side


class WhetherCore(Question):
    detail, giveaways, distractions = Expansion, (COUNTED,), (AT_POINTER,)
    choices = (msg("Core"), msg("Not core"))
    _LOOK_AHEAD = 8

    def __init__(self, run: Run, index: int) -> None:
        super().__init__(run, index)
        detail: Expansion = self.outcome.detail
        assert detail.point is not None
        self.point, self.candidates = detail.point, [0, 1]
        self.prompt = msg(
            "Is the marked point a core point? "
            "It needs minPts = {least} points within ε, counting itself.",
            least=detail.replay.min_samples,
        )

    @staticmethod
    def frames(timeline: Timeline) -> Ints:
        """Those just before a visit to a point."""
        visits = [timeline.frames_of(phase.name) for phase in (COUNT, START, SPREAD)]
        return np.sort(np.concatenate(visits)) - 1

    @staticmethod
    def best_of(timeline: Timeline, frames: Ints) -> int:
        """Of the next few, the count nearest to minPts, as most points are plainly core."""

        def margin(index: int) -> float:
            detail: Expansion = timeline[index + 1].detail
            assert detail.neighbours is not None
            return float(abs(len(detail.neighbours) - detail.replay.min_samples + 0.5))

        return int(min(frames[: WhetherCore._LOOK_AHEAD].tolist(), key=margin))

    def close_up(self, projection: Projection) -> Floats | None:
        detail: Expansion = self.outcome.detail
        centre = self.space.prepared.points[self.point]
        lines = contour(self.space, centre, detail.replay.eps) if len(centre) > 1 else []
        if not lines:
            return None
        place = projection.to_plane(centre)
        reach = _SURROUNDINGS * np.abs(projection.to_plane(np.vstack(lines)) - place).max()
        return np.array([place - reach, place + reach]) if reach > 0 else None

    def judge(self) -> Verdict:
        detail: Expansion = self.outcome.detail
        assert detail.neighbours is not None
        core = bool(detail.replay.visits.core[self.point])
        reason = detail.replay.count_sentence(self.point, detail.neighbours)
        return Verdict(core == (self.picked == [0]), reason)

    def draw(self, sketch: Sketch, context: DrawContext, answered: bool) -> None:
        if not answered:  # afterwards, the overlay draws it
            centre = self.space.prepared.points[self.point]
            eps = context.detail_as(Expansion).replay.eps
            outlines = neighbourhood_of(context, centre, eps)
            draw_neighbourhood(sketch, outlines, theme().red, dashed=True)
        draw_ring(sketch, context, self.point, 8)


QUESTIONS = (WhetherCore,)
