"""The quiz question about DBSCAN: is this point a core point?"""

import numpy as np

from clustviz.algorithms.dbscan.story import Expansion
from clustviz.core.arrays import Ints
from clustviz.core.messages import msg
from clustviz.core.timeline import Timeline
from clustviz.scene.run import Run
from clustviz.ui.canvas.neighbourhoods import ball_around, draw_ball
from clustviz.ui.canvas.overlay import DrawContext
from clustviz.ui.canvas.question import Question, Verdict, draw_ring
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.views.dbscan.overlay import COUNTED, POINTER_BALL


class WhetherCore(Question):
    detail, giveaways, distractions = Expansion, (COUNTED,), (POINTER_BALL,)
    choices = (msg("Core"), msg("Not core"))
    _LOOK_AHEAD = 8

    def __init__(self, run: Run, index: int) -> None:
        super().__init__(run, index)
        detail: Expansion = self.outcome.detail
        assert detail.point is not None
        self.point, self.candidates = detail.point, [0, 1]
        self.prompt = msg(
            "Is the marked point core? It needs minPts = {least} within ε, counting itself.",
            least=detail.replay.min_samples,
        )

    @staticmethod
    def frames(timeline: Timeline) -> Ints:
        return np.arange(len(timeline) - 2)  # every step but the last visits a point

    @staticmethod
    def best_of(timeline: Timeline, frames: Ints) -> int:
        """The closest call among the next few, as most points are plainly core."""

        def margin(index: int) -> float:
            detail = timeline[index + 1].detail
            return float(abs(len(detail.neighbours) - detail.replay.min_samples + 0.5))

        return int(min(frames[: WhetherCore._LOOK_AHEAD].tolist(), key=margin))

    def judge(self) -> Verdict:
        detail = self.outcome.detail
        core = bool(detail.replay.sweep.core[self.point])
        counts = {"count": len(detail.neighbours), "least": detail.replay.min_samples}
        if core:
            reason = msg("It is core: its ball holds {count} ≥ {least}.", **counts)
        else:
            reason = msg("It is not core: its ball holds {count} < {least}.", **counts)
        return Verdict(core == (self.picked == [0]), reason)

    def draw(self, sketch: Sketch, context: DrawContext, answered: bool) -> None:
        if not answered:  # afterwards, the overlay draws it
            centre, eps = (
                self.space.prepared.points[self.point],
                context.detail_as(Expansion).replay.eps,
            )
            draw_ball(sketch, ball_around(context, centre, eps), theme().red, dashed=True)
        draw_ring(sketch, context, self.point, 8)


QUESTIONS = (WhetherCore,)
