"""DBSCAN told as frames: one for each visit to a point, and a last one for the noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from clustviz.algorithms.dbscan.expansion import TOLERANCE, Sweep
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Values
from clustviz.core.timeline import NOISE, READY, UNASSIGNED, Chapter, Frame, Phase, StepEnds
from clustviz.distance.measures import Measure
from clustviz.neighbours.radius_search import distances_from
from clustviz.space import Space


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    return (
        msg("for each point in no cluster yet"),
        msg("    under minPts within ε: set it aside"),
        msg("    otherwise it is core: start a cluster"),
        msg("        visit each point that joins, in turn"),
        msg("        if it is core, its neighbours join"),
        msg("what no cluster reached is noise"),
    )


_BALL = "N_{ε}(p) = {q : d(p, q) ≤ ε}"
COUNT = Phase("count", msg("count"), 1, f"{_BALL},  |N_{{ε}}(p)| < minPts")
START = Phase("start", msg("start a cluster"), 2, f"{_BALL},  |N_{{ε}}(p)| ≥ minPts")
SPREAD = Phase("spread", msg("spread"), 4, "|N_{ε}(p)| ≥ minPts  ⇒  C ← C ∪ N_{ε}(p)")
MARK_NOISE = Phase("noise", msg("mark the noise"), 5, "X ∖ (C_{0} ∪ C_{1} ∪ …)")


@dataclass(frozen=True, eq=False)
class Expansion:
    """The detail of a DBSCAN frame."""

    replay: "Replay"
    visited: int  # how much of the queue has had its turn
    joined: int  # how much of the queue is in a cluster
    point: int | None = None  # whose ball is being counted
    neighbours: Ints | None = None
    finished: bool = False

    @property
    def frontier(self) -> Ints:
        """The points that have joined, and wait for their turn."""
        return self.replay.sweep.queue[self.visited : self.joined]

    @cached_property
    def core(self) -> Flags:
        """The points known by now to be core."""
        return (self.replay.sweep.turn < self.visited) & self.replay.sweep.core

    @cached_property
    def border(self) -> Flags:
        return (self.replay.sweep.turn < self.visited) & ~self.replay.sweep.core


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    eps: float
    min_samples: int
    sweep: Sweep

    @property
    def clusters(self) -> int:
        return len(self.sweep.firsts) - 1

    def neighbours(self, point: int) -> Ints:
        return np.flatnonzero(distances_from(self.space, point) <= self.eps * TOLERANCE)

    def count_near(self, centre: Floats) -> int:
        """How many points are within ε of any position, given in prepared coordinates."""
        distances = self.space.between(self.space.embed(centre[None]))
        return int(np.count_nonzero(distances <= self.eps * TOLERANCE))

    def chapters(self) -> Iterator[Chapter]:
        self.neighbours(0)  # compiles here, rather than when the first frame is drawn
        firsts, labels = self.sweep.firsts.tolist(), self.sweep.labels
        seeds = np.append(self.sweep.queue[firsts[:-1]], len(labels))
        # Going down the rows passes over each point whose cluster, if any, starts further down.
        sparse = np.flatnonzero(~self.sweep.core)
        aside = sparse[sparse < seeds[labels[sparse]]]
        passed = [0, *np.searchsorted(aside, seeds).tolist()]

        yield Chapter.of(READY, self._ready)
        for k, first in enumerate(firsts):
            if passed[k] < passed[k + 1]:
                points = aside[passed[k] : passed[k + 1]]
                yield Chapter(
                    COUNT, len(points), partial(self._aside, points, first), StepEnds.NONE
                )
            if k < len(firsts) - 1:
                rest = firsts[k + 1] - first - 1
                step_ends = StepEnds.NONE if rest else StepEnds.LAST
                yield Chapter(START, 1, partial(self._visit, first), step_ends)
                yield Chapter(SPREAD, rest, partial(self._visit, first + 1), StepEnds.LAST)
        yield Chapter.of(MARK_NOISE, self._noise)

    def _frame(self, message: Message, detail: Expansion) -> Frame[Expansion]:
        labels = np.where(self.sweep.turn < detail.joined, self.sweep.labels, UNASSIGNED)
        return Frame(labels, message, detail)

    def _ready(self) -> Frame[Expansion]:
        message = msg(
            "A point is core if at least minPts = {least} points, itself included, "
            "lie within ε = {eps} of it.",
            least=self.min_samples,
            eps=self.eps,
        )
        return self._frame(message, Expansion(self, 0, 0))

    def _aside(self, points: Ints, joined: int, index: int) -> Frame[Expansion]:
        point = int(points[index])
        neighbours = self.neighbours(point)
        message = plural(
            "Point {name} has only itself within ε, fewer than minPts = {least}, "
            "so it is set aside for now.",
            "Point {name} has {n} points within ε, fewer than minPts = {least}, "
            "so it is set aside for now.",
            n=len(neighbours),
            name=self.space.prepared.point_name(point),
            least=self.min_samples,
        )
        return self._frame(message, Expansion(self, joined, joined, point, neighbours))

    def _visit(self, first: int, index: int) -> Frame[Expansion]:
        sweep, turn = self.sweep, first + index
        point, joined = int(sweep.queue[turn]), int(sweep.joined[turn])
        neighbours, k = self.neighbours(point), int(sweep.labels[point])
        values = {
            "name": self.space.prepared.point_name(point),
            "count": len(neighbours),
            "least": self.min_samples,
            "k": k,
        }
        if turn == sweep.firsts[k]:
            message = msg(
                "Point {name} is core: its ball holds {count} ≥ {least}. "
                "It starts cluster {k}, which takes in its neighbours.",
                **values,
            )
        elif not sweep.core[point]:
            message = msg(
                "Point {name} is a border point: its ball holds {count} < {least}. "
                "It stays in cluster {k}, but does not spread it.",
                **values,
            )
        elif new := joined - sweep.joined[turn - 1]:
            message = plural(
                "Point {name} is core: its ball holds {count} ≥ {least}. "
                "Cluster {k} spreads to {n} new point.",
                "Point {name} is core: its ball holds {count} ≥ {least}. "
                "Cluster {k} spreads to {n} new points.",
                n=new,
                **values,
            )
        else:
            message = msg(
                "Point {name} is core: its ball holds {count} ≥ {least}. "
                "All of those are in a cluster already.",
                **values,
            )
        if joined == turn + 1:
            message = plural(
                "{visit} The frontier is empty, so cluster {k} is complete with {n} point.",
                "{visit} The frontier is empty, so cluster {k} is complete with {n} points.",
                n=joined - sweep.firsts[k],
                visit=message,
                k=k,
            )
        return self._frame(message, Expansion(self, turn + 1, joined, point, neighbours))

    def _noise(self) -> Frame[Expansion]:
        reached, core = len(self.sweep.queue), np.count_nonzero(self.sweep.core)
        message = plural(
            "What no cluster reached is noise. There is {n} cluster; "
            "core points: {core}, border points: {border}, noise: {noise}.",
            "What no cluster reached is noise. There are {n} clusters; "
            "core points: {core}, border points: {border}, noise: {noise}.",
            n=self.clusters,
            core=core,
            border=reached - core,
            noise=len(self.space) - reached,
        )
        return Frame(self.sweep.labels, message, Expansion(self, reached, reached, finished=True))

    def chain(self, point: int) -> Ints:
        """The core points through which a cluster reached the point, from its seed to the point."""
        sweep = self.sweep
        if sweep.labels[point] == NOISE:
            return np.empty(0, np.intp)
        turns = [sweep.turn.item(point)]
        while (earlier := sweep.reached_by.item(turns[-1])) != turns[-1]:
            turns.append(earlier)
        return sweep.queue[turns[::-1]]

    def verdict(self, point: int) -> Message:
        """Why the point ends up as core, border or noise."""
        name, chain = self.space.prepared.point_name, self.chain(point)
        values = {
            "name": name(point),
            "count": len(self.neighbours(point)),
            "least": self.min_samples,
            "k": self.sweep.labels[point],
        }
        if not len(chain):
            return msg(
                "Point {name} is noise: its ball holds {count} < {least}, "
                "and no core point is within ε of it.",
                **values,
            )
        if not self.sweep.core[point]:
            return msg(
                "Point {name} is a border point: its ball holds {count} < {least}, "
                "but it is within ε of core point {other} of cluster {k}.",
                other=name(chain[-2]),
                **values,
            )
        if len(chain) == 1:
            return msg(
                "Point {name} is core: its ball holds {count} ≥ {least}. It starts cluster {k}.",
                **values,
            )
        return plural(
            "Point {name} is core: its ball holds {count} ≥ {least}. "
            "Cluster {k} reaches it from point {seed} in {n} hop.",
            "Point {name} is core: its ball holds {count} ≥ {least}. "
            "Cluster {k} reaches it from point {seed} in {n} hops.",
            n=len(chain) - 1,
            seed=name(chain[0]),
            **values,
        )


def advice(replay: Replay) -> Iterator[Message]:
    """Which way to move, when the result tells the user nothing."""
    if replay.min_samples > len(replay.space):
        yield msg(
            "Every point is noise, because minPts is more than the number of points ({n}). "
            "Lower minPts.",
            n=len(replay.space),
        )
    elif replay.clusters == 0:
        yield msg("Every point is noise. Raise ε, or lower minPts.")
    elif replay.clusters == 1 and 2 * len(replay.sweep.queue) < len(replay.space):
        yield msg("There is one cluster, and most points are noise. Raise ε, or lower minPts.")
    elif replay.clusters == 1:
        yield msg("There is only one cluster. To split it, lower ε or raise minPts.")
