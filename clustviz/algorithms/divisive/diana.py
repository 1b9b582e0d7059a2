"""DIANA's split (Kaufman and Rousseeuw, 1990): a splinter group leaves, point by point."""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, in_slices
from clustviz.core.messages import msg
from clustviz.distance.formulas import Rule, fill_row
from clustviz.space import Space

MOST_POINTS = 20_000  # it keeps no matrix, but measures every pair several times

_WORK_PER_BATCH = 40_000_000
_ROUNDING = 1e-12  # relative; means within this are equal, as they would be by hand


class Splinter(NamedTuple):
    points: Ints  # in the order in which they left
    means: Floats  # as each left: its mean distance to the rest, and to the splinter group
    widest: Ints  # the two points of the whole cluster that are farthest apart
    tied: bool = False  # at some step, another point had an equal claim to leave


class Cluster:
    """Its height is its diameter."""

    height_name = msg("Diameter")

    def __init__(self, space: Space, members: Ints, common_distance: float | None = None) -> None:
        """`common_distance` is the one distance between all members, if that is known."""
        self.space, self.members = space, members
        if common_distance is not None or len(members) == 1:
            self.height, self._equidistant = common_distance or 0.0, True
            self._widest = members[:2].copy()
            return
        points, columns = self._coordinates()
        self._totals = np.empty(len(members))  # each member's distance to all the others

        def measure(start: int, stop: int) -> tuple[float, float, int, int]:
            rows = np.empty((2, len(members)))
            return _measure_members(space.rule, points, columns, self._totals, rows, start, stop)

        parts = in_slices(measure, len(members), points.size)
        _, self.height, i, j = max(parts, key=lambda part: part[1])
        self._equidistant, self._widest = min(parts)[0] == self.height, members[[j, i]]

    def split(self) -> tuple["Cluster", "Cluster", Splinter]:
        space, members = self.space, self.members
        if self._equidistant:  # one point leaves; measuring again each time would take cubic time
            splinter = Splinter(
                members[:1].copy(), np.array([[self.height, 0.0]]), self._widest, len(members) > 2
            )
            return Cluster(space, members[1:], self.height), Cluster(space, members[:1]), splinter

        points, columns = self._coordinates()
        has_left, rows = np.zeros(len(members), bool), np.zeros((3, len(members)))
        splinter = Splinter(np.empty_like(members), np.empty((len(members), 2)), self._widest)
        size, limit, tied = 0, 0, False
        while size == limit:
            checkpoint()
            limit += 1 + _WORK_PER_BATCH // (points.size + 3 * len(points))
            size, tie = _grow_splinter(
                space.rule, points, columns, self._totals, has_left, rows, splinter, size, limit
            )
            tied |= tie and len(members) > 2
        splinter = Splinter(
            members[splinter.points[:size]], splinter.means[:size].copy(), self._widest, tied
        )
        return Cluster(space, members[~has_left]), Cluster(space, members[has_left]), splinter

    def _coordinates(self) -> tuple[Floats, Floats]:
        points = self.space.points[self.members]
        return points, np.ascontiguousarray(points.T)


def divisive_coefficient(tree: Hierarchy) -> float | None:
    """One minus the mean diameter, relative to the whole, of each point's last cluster."""
    if not tree.heights[-1]:
        return None
    lone_children = (tree.layout.children < len(tree)).sum(axis=1)
    return float(1 - lone_children @ tree.linkage[:, 2] / tree.heights[-1] / len(tree))


@kernel(reorder=True)
def _measure_members(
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
def _grow_splinter(
    rule: Rule,
    points: Floats,
    columns: Floats,
    totals: Floats,
    has_left: Flags,
    rows: Floats,
    splinter: Splinter,
    size: int,
    limit: int,
) -> tuple[int, bool]:
    """Let the splinter group grow to at most `limit`. Returns its size, and if there was a tie."""
    row, spare, to_splinter, tied = rows[0], rows[1], rows[2], False
    while size < min(limit, len(points) - 1):
        per_other, per_leaver = 1 / (len(points) - size - 1), 1 / max(size, 1)
        leaver, best, best_is_tied = -1, 0.0, False
        for i in range(len(points)):
            to_rest = (totals[i] - to_splinter[i]) * per_other
            difference = to_rest - to_splinter[i] * per_leaver
            if difference >= best - to_rest * _ROUNDING and not has_left[i]:
                best_is_tied = difference <= best + to_rest * _ROUNDING
                if not best_is_tied:
                    leaver, best = i, difference
        if leaver < 0:
            break
        tied |= best_is_tied
        splinter.points[size], has_left[leaver] = leaver, True
        splinter.means[size, 0] = (totals[leaver] - to_splinter[leaver]) * per_other
        splinter.means[size, 1] = to_splinter[leaver] * per_leaver
        size += 1
        fill_row(rule, points[leaver], columns, 0, row, spare)
        for i in range(len(points)):
            to_splinter[i] += row[i]
    return size, tied
