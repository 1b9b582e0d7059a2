"""What predict mode asks at one frame. The frame after it holds the answer."""

from typing import ClassVar, NamedTuple

import numpy as np

from clustviz.algorithms.agglomerative.linkages import AVERAGE, COMPLETE, SINGLE, WARD
from clustviz.algorithms.agglomerative.story import Merging
from clustviz.algorithms.dbscan.story import Expansion
from clustviz.algorithms.kmeans.story import Centres
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg, told_apart
from clustviz.core.timeline import Timeline
from clustviz.data.preparation import sample_of
from clustviz.scene.run import Run
from clustviz.ui.canvas.overlay import Shot
from clustviz.ui.overlays.balls import ball_around, draw_ball
from clustviz.ui.overlays.marks import STAR
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.theme import theme

_REACH = 24  # pixels between a click and what it means
_MOST_NUMBERED = 30
_ROUNDING = 1 + 1e-9  # either side of a tie is a right answer


class Verdict(NamedTuple):
    right: bool
    reason: Message


class Question:
    most_points: ClassVar[float] = np.inf
    choices: ClassVar[tuple[Message, ...]] = ()  # buttons, where the answer is not a place
    prompt: Message
    candidates: list[int]  # what can be picked: centres, nodes or choices

    def __init__(self, run: Run, index: int) -> None:
        self.run, self.index, self.space = run, index, run.prepare()
        self.outcome = run.timeline[index + 1]
        self.picked: list[int] = []  # the answer, so far
        self.marked: int | None = None  # the candidate that the keys have reached

    @staticmethod
    def frames(timeline: Timeline) -> Ints:
        """Those at which it can be asked, in order."""
        raise NotImplementedError

    @staticmethod
    def best_of(timeline: Timeline, frames: Ints) -> int:
        """Which of the frames still to come is worth moving on to."""
        return int(frames[0])

    def candidate_at(self, shot: Shot, pointer: Pointer) -> int | None:
        return None

    def pick(self, candidate: int) -> bool:
        """Says whether the answer is now complete."""
        self.picked = [candidate]
        return True

    def judge(self) -> Verdict:
        raise NotImplementedError

    def draw(self, sketch: Sketch, shot: Shot, answered: bool) -> None:
        raise NotImplementedError


def _ring(sketch: Sketch, shot: Shot, points: Ints | int, gap: float) -> None:
    sketch.marks(shot.projection.positions[points], theme().red, shapes.RING, shot.point_size + gap)


class WhichCentre(Question):
    _CANDIDATES = 300
    _CLOSE_CALL = 0.82  # nearest over second nearest: it takes a careful look, but no ruler

    def __init__(self, run: Run, index: int) -> None:
        super().__init__(run, index)
        detail: Centres = self.outcome.detail
        rng, pool = np.random.default_rng(index), np.arange(len(self.space))
        if detail.changed is not None and len(detail.changed) and rng.random() < 0.6:
            pool = detail.changed  # so that "it stays" is no safe bet
        pool = pool[sample_of(len(pool), self._CANDIDATES)]
        distances = np.array([self._to_centres(point) for point in pool.tolist()])
        first, second = np.sort(distances)[:, :2].T
        ratios = np.divide(first, second, out=np.ones(len(pool)), where=second > 0)
        self.point = int(rng.choice(pool[np.abs(ratios - self._CLOSE_CALL).argsort()[:3]]))
        self.candidates = list(range(len(detail.positions)))
        self.prompt = msg("Which centre will the marked point join? Click its star.")

    @staticmethod
    def frames(timeline: Timeline) -> Ints:
        if len(timeline[-1].detail.positions) < 2:
            return np.empty(0, np.intp)
        return np.append(timeline.frames_of("assign"), timeline.frames_of("stop")) - 1

    def candidate_at(self, shot: Shot, pointer: Pointer) -> int | None:
        return pointer.nearest(self._stars(shot), _REACH)

    def judge(self) -> Verdict:
        distances, (guess,) = self._to_centres(self.point), self.picked
        k = int(self.outcome.labels[self.point])
        right = bool(distances[guess] <= distances[k] * _ROUNDING)
        if right and guess != k:
            return Verdict(
                right, msg("It is a tie, which goes to the lower number: centre {k}.", k=k)
            )
        rival = self._rival()
        near, far = told_apart(distances[k], distances[rival])
        reason = msg(
            "The point joins centre {k}, {near} away. Centre {rival} is {far} away.",
            k=k,
            rival=rival,
            near=near,
            far=far,
        )
        return Verdict(right, reason)

    def draw(self, sketch: Sketch, shot: Shot, answered: bool) -> None:
        place, stars = shot.projection.positions[self.point], self._stars(shot)
        for k, star in enumerate(stars[:_MOST_NUMBERED]):  # the verdict names them
            sketch.text(star, str(k), offset=(theme().pixels(31), 0), size=11, boxed=True)
        if self.marked is not None and not answered:
            sketch.marks(stars[self.marked], theme().accent, shapes.RING, STAR + 14)
        if answered:
            sketch.lines(place, stars[self.outcome.labels[self.point]], theme().ink, 2)
            sketch.lines(place, stars[self._rival()], theme().muted, 1.5, dashed=True)
        for gap in (10, 18):
            _ring(sketch, shot, self.point, gap)

    def _stars(self, shot: Shot) -> Floats:
        return shot.projection.to_plane(self.outcome.detail.positions)

    def _to_centres(self, point: int) -> Floats:
        detail: Centres = self.outcome.detail
        centres = detail.replay.descent.half_steps[detail.half_step].centres
        order = 1 if detail.replay.medians else 2
        return np.linalg.norm(centres - self.space.points[point], order, axis=1)

    def _rival(self) -> int:
        """The wrong guess, or else the runner-up."""
        order = [*self.picked, *self._to_centres(self.point).argsort()]
        return int(next(k for k in order if k != self.outcome.labels[self.point]))


class WhichPair(Question):
    most_points = 5000  # a wrong pair is measured in full
    _ALL_THE_WAY, _LAST_CLUSTERS = 30, 8  # among more points, only the last merges are asked

    def __init__(self, run: Run, index: int) -> None:
        super().__init__(run, index)
        self._merge: Merging = self.outcome.detail
        made = len(self._merge.tree) + index  # nodes so far: one merge to a frame
        self.candidates = np.flatnonzero(self._merge.tree.parents[:made] >= made).tolist()
        self.prompt = msg(
            "Which two merge next, by {linkage} linkage? Click a point of each.",
            linkage=self._merge.linkage.label,
        )

    @staticmethod
    def frames(timeline: Timeline) -> Ints:
        points, frames = len(timeline[0].labels), timeline.frames_of("merge") - 1
        most = points if points <= WhichPair._ALL_THE_WAY else WhichPair._LAST_CLUSTERS
        clusters = points - frames
        return frames[(clusters > 2) & (clusters <= most)]

    def candidate_at(self, shot: Shot, pointer: Pointer) -> int | None:
        node = pointer.nearest(shot.projection.positions, _REACH)
        while node is not None and node not in self.candidates:
            node = int(self._merge.tree.parents[node])
        return node

    def pick(self, candidate: int) -> bool:
        self.picked = [] if candidate in self.picked else [*self.picked, candidate]
        return len(self.picked) == 2

    def judge(self) -> Verdict:
        tree = self._merge.tree
        height, pair = tree.linkage[self.index, 2], tree.layout.children[self.index]
        if set(self.picked) == set(pair):
            return Verdict(True, msg("Those two are the closest, at {height}.", height=height))
        gap, (a, b) = self._gap(), map(tree.name, pair)
        if gap <= height * _ROUNDING:
            return Verdict(
                True,
                msg("It is a tie at {height}; the run took {a} and {b}.", height=height, a=a, b=b),
            )
        far, near = told_apart(gap, height)
        return Verdict(
            False,
            msg("Your pair is at {far}; {a} and {b} are at {near}.", far=far, near=near, a=a, b=b),
        )

    def draw(self, sketch: Sketch, shot: Shot, answered: bool) -> None:
        members = self._merge.tree.layout.members
        for node in self.picked:
            _ring(sketch, shot, members(node), 5)
        if self.marked is not None and not answered:
            places = shot.projection.positions[members(self.marked)]
            sketch.marks(places, theme().accent, shapes.RING, shot.point_size + 13)

    def _gap(self) -> float:
        """The linkage distance between the picked clusters, from its definition."""
        layout, rule = self._merge.tree.layout, self._merge.linkage.rule
        a, b = (self.space.points[layout.members(node)] for node in self.picked)
        if not self._merge.linkage.needs_means:
            gaps = self.space.between(a, b)
            return float({SINGLE: gaps.min(), COMPLETE: gaps.max(), AVERAGE: gaps.mean()}[rule])
        weight = 2 * len(a) * len(b) / (len(a) + len(b)) if rule == WARD else 1
        return float(np.sqrt(weight) * np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)))


class WhetherCore(Question):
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
            return abs(len(detail.neighbours) - detail.replay.min_samples + 0.5)

        return min(frames[: WhetherCore._LOOK_AHEAD].tolist(), key=margin)

    def judge(self) -> Verdict:
        detail = self.outcome.detail
        core = bool(detail.replay.sweep.core[self.point])
        counts = {"count": len(detail.neighbours), "least": detail.replay.min_samples}
        if core:
            reason = msg("It is core: its ball holds {count} ≥ {least}.", **counts)
        else:
            reason = msg("It is not core: its ball holds {count} < {least}.", **counts)
        return Verdict(core == (self.picked == [0]), reason)

    def draw(self, sketch: Sketch, shot: Shot, answered: bool) -> None:
        if not answered:  # afterwards, the overlay draws it
            centre, eps = self.space.prepared.points[self.point], shot.detail.replay.eps
            draw_ball(sketch, ball_around(shot, centre, eps), theme().red, dashed=True)
        _ring(sketch, shot, self.point, 8)


QUESTIONS: dict[type, type[Question]] = {
    Centres: WhichCentre,
    Merging: WhichPair,
    Expansion: WhetherCore,
}
