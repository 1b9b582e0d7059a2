"""The quiz question about K-means: which centre will a point join?"""

import numpy as np

from clustviz.algorithms.kmeans.story import ASSIGN, STOP, Centres
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg, told_apart
from clustviz.core.timeline import Timeline
from clustviz.data.preparation import sample_of
from clustviz.scene.run import Run
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.marks import STAR
from clustviz.ui.canvas.question import REACH, ROUNDING, Question, Verdict, draw_ring
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.views.kmeans.overlay import CELLS

_MOST_NUMBERED = 30


class WhichCentre(Question):
    detail, giveaways = Centres, (CELLS,)
    _CANDIDATES = 300
    _BEST_RATIO = 0.82  # nearest over second nearest: close, but still visible by eye

    def __init__(self, run: Run, index: int) -> None:
        super().__init__(run, index)
        detail: Centres = self.outcome.detail
        rng, pool = np.random.default_rng(index), np.arange(len(self.space))
        if detail.changed is not None and len(detail.changed) and rng.random() < 0.6:
            pool = detail.changed  # so that its present centre is not always right
        pool = pool[sample_of(len(pool), self._CANDIDATES)]
        distances = np.array([self._to_centres(point) for point in pool.tolist()])
        first, second = np.sort(distances)[:, :2].T
        ratios = np.divide(first, second, out=np.ones(len(pool)), where=second > 0)
        self.point = int(rng.choice(pool[np.abs(ratios - self._BEST_RATIO).argsort()[:3]]))
        self.candidates = list(range(len(detail.positions)))
        self.prompt = msg("Which centre will the marked point join? Click its star.")

    @staticmethod
    def frames(timeline: Timeline) -> Ints:
        if len(timeline[-1].detail.positions) < 2:
            return np.empty(0, np.intp)
        answers = np.append(timeline.frames_of(ASSIGN.name), timeline.frames_of(STOP.name))
        return answers - 1  # a question comes one frame before its answer

    def candidate_at(self, context: DrawContext, pointer: Pointer) -> int | None:
        return pointer.nearest(self._stars(context), REACH)

    def judge(self) -> Verdict:
        distances, (guess,) = self._to_centres(self.point), self.picked
        k = int(self.outcome.labels[self.point])
        right = bool(distances[guess] <= distances[k] * ROUNDING)
        if right and guess != k:
            return Verdict(
                right,
                msg(
                    "The distances are equal, so the point joins the lower-numbered centre, {k}.",
                    k=k,
                ),
            )
        rival = self._other_centre()
        near, far = told_apart(distances[k], distances[rival])
        reason = msg(
            "The point joins centre {k}, {near} away. Centre {rival} is {far} away.",
            k=k,
            rival=rival,
            near=near,
            far=far,
        )
        return Verdict(right, reason)

    def draw(self, sketch: Sketch, context: DrawContext, answered: bool) -> None:
        place, stars = context.projection.positions[self.point], self._stars(context)
        for k, star in enumerate(stars[:_MOST_NUMBERED]):  # the verdict names them
            sketch.text(star, str(k), offset=(theme().pixels(31), 0), size=11, boxed=True)
        if self.marked is not None and not answered:
            sketch.marks(stars[self.marked], theme().accent, shapes.RING, STAR + 14)
        if answered:
            sketch.lines(place, stars[self.outcome.labels[self.point]], theme().ink, 2)
            sketch.lines(place, stars[self._other_centre()], theme().muted, 1.5, dashed=True)
        for margin in (10, 18):
            draw_ring(sketch, context, self.point, margin)

    def _stars(self, context: DrawContext) -> Floats:
        return context.projection.to_plane(self.outcome.detail.positions)

    def _to_centres(self, point: int) -> Floats:
        detail: Centres = self.outcome.detail
        centres = detail.replay.history.half_steps[detail.half_step].centres
        order = 1 if detail.replay.medians else 2
        return np.asarray(np.linalg.norm(centres - self.space.points[point], order, axis=1))

    def _other_centre(self) -> int:
        """The wrong guess, or else the runner-up."""
        order = [*self.picked, *self._to_centres(self.point).argsort()]
        return int(next(k for k in order if k != self.outcome.labels[self.point]))


QUESTIONS = (WhichCentre,)
