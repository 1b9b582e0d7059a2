"""Merging by the rows of the distance matrix, for any linkage and metric.

Writing down a column of a large matrix misses the cache at every cell. So a merge writes only the
union's row; any other row catches up on the merges that it missed when it is next needed. A lone
point's row is measured only then, and the rows of clusters that are gone are used again.
"""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.agglomerative.candidates import (
    Candidates,
    merges_made,
    propose,
    take_best,
    turn_lasts,
)
from clustviz.algorithms.agglomerative.linkages import to_union
from clustviz.algorithms.tree.pairs import MOST_CORRELATED, small_matrix
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices, progress_between
from clustviz.distance.formulas import Rule, fill_row
from clustviz.distance.points import TILE
from clustviz.space import Space

MOST_POINTS = 20_000  # their rows take about 1 GB, and at worst 3.2 GB

_NO_ROW = -1
_CACHE_LINE = 8  # cells
_MOST_COLUMNS_REMEASURED = 24  # with more, measuring costs more than keeping every row


class _Matrix(NamedTuple):
    metric: Rule
    linkage: int
    points: Floats
    columns: Floats
    rows: Floats  # memory is only taken up by those that get used
    free: Ints  # a stack of unused rows, with its height at index 0
    alive: Ints  # the remaining clusters, in order, at the front
    # By cluster.
    row_of: Ints
    seen: Ints  # how many merges its row takes account of
    sizes: Floats
    # By merge.
    side_sizes: Floats


def merge_by_matrix(space: Space, linkage: int) -> tuple[Ints, Floats]:
    """The merges in order, and their heights."""
    count, width = space.points.shape
    keep = width > _MOST_COLUMNS_REMEASURED
    matrix = _Matrix(
        space.rule,
        linkage,
        space.points,
        space.columns,
        rows=_all_rows(space) if keep else np.empty((count, count)),
        free=np.array([0 if keep else count, *reversed(range(count))]),
        alive=np.arange(count, dtype=np.uint32),
        row_of=np.arange(count) if keep else np.full(count, _NO_ROW),
        seen=np.zeros(count, int),
        sizes=np.ones(count),
        side_sizes=np.empty((count, 2)),
    )
    candidates = Candidates.of(count)
    cost = space.points.size + 5 * count

    def search(start: int, stop: int) -> None:
        _search_all(matrix, candidates, np.empty((2, TILE)), start, stop)

    spare = np.empty(TILE)
    with progress_between(0, 0.3):
        in_slices(search, count, count if keep else cost / 2, report=True)
    with progress_between(0.3, 1):
        candidates.drain(lambda: _attempt(matrix, candidates, spare), cost)
    return candidates.ends, candidates.heights


def _all_rows(space: Space) -> Floats:
    return small_matrix(space).copy() if len(space) <= MOST_CORRELATED else space.matrix()


@kernel
def _search_all(
    matrix: _Matrix, candidates: Candidates, scratch: Floats, start: int, stop: int
) -> None:
    """It is enough for each point to look among the later ones."""
    count = len(matrix.points)
    for tile in range(start, count, TILE):
        last = min(tile + TILE, count)
        for i in range(start, min(stop, last)):
            first = max(tile, i + 1)
            if matrix.row_of[i] == _NO_ROW:
                gaps = scratch[0][: last - first]
                fill_row(matrix.metric, matrix.points[i], matrix.columns, first, gaps, scratch[1])
            else:
                gaps = matrix.rows[i][first:last]
            best = candidates.gaps[i]
            for j in range(len(gaps)):
                if gaps[j] < best:
                    best, candidates.partners[i] = gaps[j], first + j
            candidates.gaps[i] = best


@kernel
def _attempt(matrix: _Matrix, candidates: Candidates, spare: Floats) -> None:
    while turn_lasts(candidates):
        merged = merges_made(candidates)
        a, b = take_best(candidates)
        _catch_up(matrix, candidates, spare, a, merged)
        if a != b:
            _catch_up(matrix, candidates, spare, b, merged)
            _merge(matrix, a, b, candidates.heights[merged], merged)
        row = matrix.rows[matrix.row_of[a]]
        partner, gap = a, np.inf
        for c in matrix.alive[: len(row) - merges_made(candidates)]:
            if row[c] < gap and c != a:
                partner, gap = c, row[c]
        propose(candidates, a, partner, gap)


@kernel
def _catch_up(matrix: _Matrix, candidates: Candidates, spare: Floats, c: int, merged: int) -> None:
    if matrix.row_of[c] == _NO_ROW:
        matrix.row_of[c] = matrix.free[matrix.free[0]]
        matrix.free[0] -= 1
        for first in range(0, len(matrix.points), TILE):
            out = matrix.rows[matrix.row_of[c]][first : first + TILE]
            fill_row(matrix.metric, matrix.points[c], matrix.columns, first, out, spare)
    row, size = matrix.rows[matrix.row_of[c]], matrix.sizes[c]
    for cell in range(0, len(row), _CACHE_LINE):  # fetching it in order beats missing at random
        spare[0] = max(spare[0], row[cell])
    seen = matrix.seen[c]
    ends, gaps, sides = candidates.ends[seen:], candidates.heights[seen:], matrix.side_sizes[seen:]
    for merge in range(merged - seen):
        a, b = np.uint32(ends[merge, 0]), np.uint32(ends[merge, 1])  # unsigned indices are quicker
        na, nb = sides[merge, 0], sides[merge, 1]
        row[a] = to_union(matrix.linkage, row[a], row[b], gaps[merge], na, nb, size)
    matrix.seen[c] = merged


@kernel
def _merge(matrix: _Matrix, a: int, b: int, gap: float, merged: int) -> None:
    """Cluster a takes in b, and its row becomes that of the union."""
    row_a, row_b = matrix.rows[matrix.row_of[a]], matrix.rows[matrix.row_of[b]]
    alive, sizes = matrix.alive, matrix.sizes
    na, nb = sizes[a], sizes[b]
    for c in range(len(sizes)):  # skipping the clusters that are gone would stop this vectorising
        row_a[c] = to_union(matrix.linkage, row_a[c], row_b[c], gap, na, nb, sizes[c])
    kept = 0
    for c in alive[: len(alive) - merged]:
        alive[np.uint32(kept)] = c
        kept += c != b
    matrix.side_sizes[merged, 0], matrix.side_sizes[merged, 1] = na, nb
    sizes[a], matrix.seen[a] = na + nb, merged + 1
    matrix.free[0] += 1
    matrix.free[matrix.free[0]] = matrix.row_of[b]
