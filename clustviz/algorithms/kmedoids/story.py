"""A run of PAM, as frames."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from clustviz.algorithms.kmedoids import working
from clustviz.algorithms.kmedoids.pam import Solution
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg, plural, told_apart
from clustviz.core.parameters import Values
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, Chapter, Frame, Phase, unassigned
from clustviz.distance.measures import Measure
from clustviz.space import Space

_COST = r"\sum_i \min_k d(x_i, m_k)"
FIRST = Phase("first", msg("build"), 0, r"m_0 = \arg\min_h \sum_i d(x_i, h)")
BUILD = Phase("build", msg("build"), 1, r"m = \arg\min_h \sum_i \min(D_i, d(x_i, h))")
GIVEN = Phase("given", msg("start"), 1, f"J = {_COST}")
SWAP = Phase("swap", msg("swap"), 4, rf"\min_{{m \leftrightarrow h}} {_COST}")
STOP = Phase("stop", msg("swap"), 5, f"J = {_COST}")


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    build = (
        msg("BUILD: take the most central point"),
        msg("add K − 1 more, each lowering J most"),
    )
    given = msg("start from the K given medoids"), msg("assign each point to its nearest medoid")
    return (
        *(build if isinstance(values["init"], str) else given),
        msg("SWAP: repeat"),
        msg("    try swapping each medoid with each point"),
        msg("    make the swap that lowers J most"),
        msg("until no swap lowers J"),
    )


def _no_points() -> Ints:
    return np.empty(0, np.intp)


@dataclass(frozen=True, eq=False)
class Medoids:
    """The detail of a K-medoids frame. Medoids are points of the space, so they go by index."""

    search: "Search"
    move: int = -1  # into `search.costs`; -1 before the first
    points: Ints = field(default_factory=_no_points)  # the medoid of each cluster
    changed: Ints = field(default_factory=_no_points)
    swap: tuple[int, int] | None = None  # the medoid that has just left, and the one that came

    __repr__ = brief

    @property
    def cluster_centres(self) -> Floats:
        return self.search.space.prepared.points[self.points]


@dataclass(frozen=True, eq=False)
class Search:
    space: Space
    moves: tuple[Solution, ...]  # K of BUILD or else the given start, then those of SWAP
    is_given: bool = False

    @property
    def first_swap(self) -> int:
        """The index of the first swap in `moves`."""
        return 1 if self.is_given else self.count

    @property
    def count(self) -> int:
        return len(self.moves[-1].medoids)

    @cached_property
    def costs(self) -> Floats:
        return np.array([move.cost for move in self.moves])

    def notices(self) -> Iterator[Message]:
        medoids, points = self.moves[-1].medoids, self.space.points
        if incomplete := [self._name(m) for m in medoids if np.isnan(points[m]).any()]:
            yield msg(
                "These medoids have missing values: {names}. A row with many missing values can "
                "seem close to many other rows. Remove such rows, or fill in their missing "
                "values.",
                names=incomplete,
            )

    def chapters(self) -> Iterator[Chapter]:
        k = self.first_swap
        yield Chapter.of(READY, self._ready)
        if self.is_given:
            yield Chapter.of(GIVEN, self._given)
        else:
            yield Chapter.of(FIRST, self._first)
            yield Chapter(BUILD, k - 1, lambda index: self._added(index + 1))
        yield Chapter(SWAP, len(self.moves) - k, lambda index: self._swapped(k + index))
        yield Chapter.of(STOP, self._stopped)

    def _name(self, point: int) -> str:
        return self.space.prepared.point_name(point)

    def _changed(self, move: int) -> Ints:
        return np.flatnonzero(self.moves[move].labels != self.moves[move - 1].labels)

    def _cost_change(self, move: int) -> dict[str, str]:
        before, after = told_apart(self.costs[move - 1], self.costs[move])
        return {"before": before, "after": after}

    def _ready(self) -> Frame[Medoids]:
        n = len(self.space)
        message = msg("Of the {n} points, K = {k} will be chosen as medoids.", n=n, k=self.count)
        return Frame(unassigned(n), message, Medoids(self))

    def _given(self) -> Frame[Medoids]:
        start = self.moves[0]
        message = msg(
            "The starting medoids are {names}. Each point joins its nearest medoid, so J = {cost}.",
            names=[self._name(point) for point in start.medoids],
            cost=start.cost,
        )
        steps = partial(working.given, self.space, start.medoids.tolist())
        return Frame(start.labels, message, Medoids(self, 0, start.medoids), working=steps)

    def _first(self) -> Frame[Medoids]:
        first = self.moves[0]
        message = msg(
            "Point {name} is the most central, so it is medoid 0. Its distances to all the others "
            "add up to the cost J = {cost}.",
            name=self._name(first.medoids[0]),
            cost=first.cost,
        )
        steps = partial(working.built, self.space, first.medoids.tolist())
        return Frame(first.labels, message, Medoids(self, 0, first.medoids), working=steps)

    def _added(self, k: int) -> Frame[Medoids]:
        now, changed = self.moves[k], self._changed(k)
        message = plural(
            "Point {name} lowers J most, so it is medoid {k}. Its cluster has {n} point. J went "
            "from {before} to {after}.",
            "Point {name} lowers J most, so it is medoid {k}. Its cluster has {n} points. J went "
            "from {before} to {after}.",
            n=len(changed),
            name=self._name(now.medoids[k]),
            k=k,
            **self._cost_change(k),
        )
        steps = partial(working.built, self.space, now.medoids.tolist())
        return Frame(now.labels, message, Medoids(self, k, now.medoids, changed), working=steps)

    def _swapped(self, move: int) -> Frame[Medoids]:
        before, now = self.moves[move - 1], self.moves[move]
        k = int(np.argmax(before.medoids != now.medoids))
        old, new = int(before.medoids[k]), int(now.medoids[k])
        message = msg(
            "The best of {n} possible swaps moved medoid {k} from point {old} to point {new}. J "
            "fell from {before} to {after}.",
            n=self._possible_swaps,
            k=k,
            old=self._name(old),
            new=self._name(new),
            **self._cost_change(move),
        )
        detail = Medoids(self, move, now.medoids, self._changed(move), (old, new))
        steps = partial(working.swapped, self.space, before.medoids.tolist(), now.medoids.tolist())
        return Frame(now.labels, message, detail, working=steps)

    def _stopped(self) -> Frame[Medoids]:
        last = self.moves[-1]
        message = msg(
            "No swap lowers J = {cost} any further. The final medoids are {names}.",
            cost=last.cost,
            names=[self._name(point) for point in last.medoids],
        )
        detail = Medoids(self, len(self.moves) - 1, last.medoids)
        steps = partial(working.stopped, self.space, last.medoids.tolist())
        return Frame(last.labels, message, detail, working=steps)

    @property
    def _possible_swaps(self) -> int:
        return self.count * (len(self.space) - self.count)
