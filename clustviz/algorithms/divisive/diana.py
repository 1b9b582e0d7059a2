"""DIANA's split (Kaufman and Rousseeuw, 1990): a splinter group leaves, point by point."""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, in_slices
from clustviz.distance.formulas import Rule, fill_row
from clustviz.space import Space

MOST_POINTS = 20_000  # it keeps no matrix, but measures every pair several times

_WORK_PER_TURN = 40_000_000
_ROUNDING = 1e-12  # relative; means within this are equal, as they would be by hand


class Splinter(NamedTuple):
    points: Ints  # in the order in which they left
    means: Floats  # as each left: its mean distance to the rest, and to the splinter group
    widest: Ints  # the two points of the whole cluster that are farthest apart


class Cluster:
    """Its height is its diameter."""

    def __init__(self, space: Space, members: Ints, even_at: float | None = None) -> None:
        """`even_at` is the one distance between all members, if that is known."""
        self.space, self.members = space, members
        if even_at is not None or len(members) == 1:
            self.height, self._even, self._widest = even_at or 0.0, True, members[:2].copy()
            return
        points, columns = self._coordinates()
        self._totals = np.empty(len(members))  # each member's distance to all the others

        def survey(start: int, stop: int) -> tuple[float, float, int, int]:
            rows = np.empty((2, len(members)))
            return _survey(space.rule, points, columns, self._totals, rows, start, stop)

        parts = in_slices(survey, len(members), points.size)
        _, self.height, i, j = max(parts, key=lambda part: part[1])
        self._even, self._widest = min(parts)[0] == self.height, members[[j, i]]

    def split(self) -> tuple["Cluster", "Cluster", Splinter]:
        space, members = self.space, self.members
        if self._even:  # points leave singly, and measuring again each time would take cubic time
            splinter = Splinter(members[:1].copy(), np.array([[self.height, 0.0]]), self._widest)
            return Cluster(space, members[1:], self.height), Cluster(space, members[:1]), splinter

        points, columns = self._coordinates()
        gone, rows = np.zeros(len(members), bool), np.zeros((3, len(members)))
        splinter = Splinter(np.empty_like(members), np.empty((len(members), 2)), self._widest)
        size = limit = 0
        while size == limit:
            checkpoint()
            limit += 1 + _WORK_PER_TURN // (points.size + 3 * len(points))
            size = _leave(
                space.rule, points, columns, self._totals, gone, rows, splinter, size, limit
            )
        splinter = Splinter(
            members[splinter.points[:size]], splinter.means[:size].copy(), self._widest
        )
        return Cluster(space, members[~gone]), Cluster(space, members[gone]), splinter

    def _coordinates(self) -> tuple[Floats, Floats]:
        points = self.space.points[self.members]
        return points, np.ascontiguousarray(points.T)


@kernel(reorder=True)
def _survey(
    rule: Rule, points: Floats, columns: Floats, totals: Floats, rows: Floats, start: int, stop: int
) -> tuple[float, float, int, int]:
    """Fills in the totals. Returns the least distance, the greatest, and the ends of that."""
    row, least, diameter, one, other = rows[0], np.inf, -1.0, 0, 0
    for i in range(start, stop):
        fill_row(rule, points[i], columns, 0, row, rows[1])
        row[i] = total = 0.0
        for j in range(len(row)):
            total += row[j]
        for j in range(i):
            if row[j] > diameter:
                diameter, one, other = row[j], i, j
            if row[j] < least:
                least = row[j]
        totals[i] = total
    return least, diameter, one, other


@kernel
def _leave(
    rule: Rule,
    points: Floats,
    columns: Floats,
    totals: Floats,
    gone: Flags,
    rows: Floats,
    splinter: Splinter,
    size: int,
    limit: int,
) -> int:
    """Let the splinter group grow to at most `limit`, and return its size."""
    row, spare, to_splinter = rows[0], rows[1], rows[2]
    while size < min(limit, len(points) - 1):
        per_other, per_gone = 1 / (len(points) - size - 1), 1 / max(size, 1)
        leaver, best = -1, 0.0
        for i in range(len(points)):
            to_rest = (totals[i] - to_splinter[i]) * per_other
            lead = to_rest - to_splinter[i] * per_gone
            if lead > best + to_rest * _ROUNDING and not gone[i]:
                leaver, best = i, lead
        if leaver < 0:
            break
        splinter.points[size], gone[leaver] = leaver, True
        splinter.means[size, 0] = (totals[leaver] - to_splinter[leaver]) * per_other
        splinter.means[size, 1] = to_splinter[leaver] * per_gone
        size += 1
        fill_row(rule, points[leaver], columns, 0, row, spare)
        for i in range(len(points)):
            to_splinter[i] += row[i]
    return size
