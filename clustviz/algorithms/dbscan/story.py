"""DBSCAN told as frames: one for each visit to a point, and a last one for the noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from clustviz.algorithms.dbscan.frontier import TOLERANCE, Visits
from clustviz.algorithms.dbscan.working import NEIGHBOURHOOD, Steps
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Values
from clustviz.core.reprs import brief
from clustviz.core.timeline import NOISE, READY, UNASSIGNED, Chapter, Frame, Phase, StepEnds
from clustviz.distance.measures import Measure
from clustviz.space import Space


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    return (
        msg("for each point that is in no cluster"),
        msg("    if it is not a core point, skip it"),
        msg("    otherwise start a cluster from it"),
        msg("        visit each point that joins, in turn"),
        msg("        if it is a core point, add its neighbours"),
        msg("label the remaining points as noise"),
    )


COUNT = Phase(
    "count",
    msg("count the neighbours"),
    1,
    rf"{NEIGHBOURHOOD}, \quad |N_\varepsilon(p)| < \text{{minPts}}",
)
START = Phase(
    "start",
    msg("start a cluster"),
    2,
    rf"{NEIGHBOURHOOD}, \quad |N_\varepsilon(p)| \ge \text{{minPts}}",
)
SPREAD = Phase(
    "spread",
    msg("expand the cluster"),
    4,
    r"|N_\varepsilon(p)| \ge \text{minPts} \Rightarrow C \leftarrow C \cup N_\varepsilon(p)",
)
MARK_NOISE = Phase("noise", msg("label the noise"), 5, r"X \setminus (C_0 \cup C_1 \cup \cdots)")


@dataclass(frozen=True, eq=False)
class Expansion:
    """The detail of a DBSCAN frame."""

    replay: "Replay"
    visited: int  # how much of the queue has had its turn
    joined: int  # how much of the queue is in a cluster
    point: int | None = None  # whose neighbours are being counted
    neighbours: Ints | None = None
    finished: bool = False

    __repr__ = brief

    @property
    def frontier(self) -> Ints:
        """The points that have joined, and wait for their turn."""
        return self.replay.visits.queue[self.visited : self.joined]

    @cached_property
    def core(self) -> Flags:
        """The points known by now to be core."""
        return (self.replay.visits.turn < self.visited) & self.replay.visits.core

    @cached_property
    def border(self) -> Flags:
        return (self.replay.visits.turn < self.visited) & ~self.replay.visits.core


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    eps: float
    min_samples: int
    visits: Visits

    @property
    def clusters(self) -> int:
        return len(self.visits.firsts) - 1

    def neighbours(self, point: int) -> Ints:
        return self.space.within(point, self.eps * TOLERANCE)

    def count_near(self, centre: Floats) -> int:
        """How many points are within ε of any position, given in prepared coordinates."""
        distances = self.space.between(self.space.embed(centre[None]))
        return int(np.count_nonzero(distances <= self.eps * TOLERANCE))

    def count_sentence(self, point: int, neighbours: Ints) -> Message:
        """Whether the point is a core point, and why."""
        values = {"name": self.space.prepared.point_name(point), "least": self.min_samples}
        if self.visits.core[point]:
            return plural(
                "Point {name} has {n} point within ε, at least minPts = {least}, "
                "so it is a core point.",
                "Point {name} has {n} points within ε, at least minPts = {least}, "
                "so it is a core point.",
                n=len(neighbours),
                **values,
            )
        return plural(
            "Point {name} has only itself within ε, fewer than minPts = {least}, "
            "so it is not a core point.",
            "Point {name} has {n} points within ε, fewer than minPts = {least}, "
            "so it is not a core point.",
            n=len(neighbours),
            **values,
        )

    def chapters(self) -> Iterator[Chapter]:
        self.neighbours(0)  # compiles here, rather than when the first frame is drawn
        firsts, labels = self.visits.firsts.tolist(), self.visits.labels
        seeds = np.append(self.visits.queue[firsts[:-1]], len(labels))
        # The outer loop skips a point that is not core, unless a cluster has already claimed it.
        not_core = np.flatnonzero(~self.visits.core)
        skipped = not_core[not_core < seeds[labels[not_core]]]
        passed = [0, *np.searchsorted(skipped, seeds).tolist()]

        yield Chapter.of(READY, self._ready)
        for k, first in enumerate(firsts):
            if passed[k] < passed[k + 1]:
                points = skipped[passed[k] : passed[k + 1]]
                yield Chapter(COUNT, len(points), partial(self._skip, points, first), StepEnds.NONE)
            if k < len(firsts) - 1:
                rest = firsts[k + 1] - first - 1
                step_ends = StepEnds.NONE if rest else StepEnds.LAST
                yield Chapter(START, 1, partial(self._visit, first), step_ends)
                yield Chapter(SPREAD, rest, partial(self._visit, first + 1), StepEnds.LAST)
        yield Chapter.of(MARK_NOISE, self._noise)

    @property
    def _steps(self) -> Steps:
        return Steps(self.space, self.eps, self.min_samples, self.visits, self.neighbours)

    def _frame(self, message: Message, detail: Expansion) -> Frame[Expansion]:
        labels = np.where(self.visits.turn < detail.joined, self.visits.labels, UNASSIGNED)
        steps = partial(self._steps.ready, message)
        if detail.point is not None:
            steps = partial(
                self._steps.examined, detail.point, detail.visited, detail.joined, message
            )
        return Frame(labels, message, detail, working=steps)

    def _ready(self) -> Frame[Expansion]:
        message = msg(
            "A core point has at least minPts = {least} points within ε = {eps} of it, "
            "counting itself.",
            least=self.min_samples,
            eps=self.eps,
        )
        return self._frame(message, Expansion(self, 0, 0))

    def _skip(self, points: Ints, joined: int, index: int) -> Frame[Expansion]:
        point = int(points[index])
        neighbours = self.neighbours(point)
        message = msg(
            "{count} It is skipped for now.", count=self.count_sentence(point, neighbours)
        )
        return self._frame(message, Expansion(self, joined, joined, point, neighbours))

    def _visit(self, first: int, index: int) -> Frame[Expansion]:
        visits, turn = self.visits, first + index
        point, joined = int(visits.queue[turn]), int(visits.joined[turn])
        neighbours, k = self.neighbours(point), int(visits.labels[point])
        values = {"count": self.count_sentence(point, neighbours), "k": k}
        if turn == visits.firsts[k]:
            message = msg(
                "{count} It starts cluster {k}, and its neighbours join that cluster.", **values
            )
        elif not visits.core[point]:
            message = msg("{count} It stays in cluster {k} as a border point.", **values)
        elif new := joined - visits.joined[turn - 1]:
            message = plural(
                "{count} It adds {n} new point to cluster {k}.",
                "{count} It adds {n} new points to cluster {k}.",
                n=new,
                **values,
            )
        else:
            message = msg("{count} Its neighbours are all in a cluster already.", **values)
        if joined == turn + 1:
            message = plural(
                "{visit} Cluster {k} is now complete, with {n} point.",
                "{visit} Cluster {k} is now complete, with {n} points.",
                n=joined - visits.firsts[k],
                visit=message,
                k=k,
            )
        return self._frame(message, Expansion(self, turn + 1, joined, point, neighbours))

    def _noise(self) -> Frame[Expansion]:
        reached, core = len(self.visits.queue), np.count_nonzero(self.visits.core)
        message = plural(
            "The remaining points are labelled as noise. There is {n} cluster. "
            "Core points: {core}, border points: {border}, noise points: {noise}.",
            "The remaining points are labelled as noise. There are {n} clusters. "
            "Core points: {core}, border points: {border}, noise points: {noise}.",
            n=self.clusters,
            core=core,
            border=reached - core,
            noise=len(self.space) - reached,
        )
        detail = Expansion(self, reached, reached, finished=True)
        return Frame(self.visits.labels, message, detail, working=self._steps.finished)

    def chain(self, point: int) -> Ints:
        """The core points through which a cluster reached the point, from its seed to the point."""
        visits = self.visits
        if visits.labels[point] == NOISE:
            return np.empty(0, np.intp)
        turns = [visits.turn.item(point)]
        while (earlier := visits.reached_by.item(turns[-1])) != turns[-1]:
            turns.append(earlier)
        return visits.queue[turns[::-1]]

    def verdict(self, point: int) -> Message:
        """Why the point ends up as core, border or noise."""
        name, chain = self.space.prepared.point_name, self.chain(point)
        values = {
            "count": self.count_sentence(point, self.neighbours(point)),
            "k": self.visits.labels[point],
        }
        if not len(chain):
            return msg("{count} It is noise, because no core point is within ε of it.", **values)
        if not self.visits.core[point]:
            return msg(
                "{count} It is a border point of cluster {k}, "
                "because it is within ε of core point {other}.",
                other=name(chain[-2]),
                **values,
            )
        if len(chain) == 1:
            return msg("{count} It is the first point of cluster {k}.", **values)
        return plural(
            "{count} Cluster {k} reaches it from point {seed} in {n} step.",
            "{count} Cluster {k} reaches it from point {seed} in {n} steps.",
            n=len(chain) - 1,
            seed=name(chain[0]),
            **values,
        )


def advice(replay: Replay) -> Iterator[Message]:
    """Suggest how to change ε or minPts when there are fewer than two clusters."""
    if replay.min_samples > len(replay.space):
        yield msg(
            "Every point is noise, because minPts is more than the number of points ({n}). "
            "Lower minPts.",
            n=len(replay.space),
        )
    elif replay.clusters == 0:
        yield msg("Every point is noise. Raise ε, or lower minPts.")
    elif replay.clusters == 1 and 2 * len(replay.visits.queue) < len(replay.space):
        yield msg("There is one cluster, and most points are noise. Raise ε, or lower minPts.")
    elif replay.clusters == 1:
        yield msg("There is only one cluster. A lower ε or a different minPts may split it.")
