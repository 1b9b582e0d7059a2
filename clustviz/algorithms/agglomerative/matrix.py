"""Merging by the rows of the distance matrix, for any linkage and metric.

Writing down a column of a large matrix misses the cache at every cell. So a merge writes only the
union's row; any other row catches up on the merges that it missed when it is next needed. A lone
point's row is measured only then, and the rows of clusters that are gone are used again.
A cluster that is gone is infinitely far from the others.
"""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.agglomerative.candidates import Candidates, merges_made
from clustviz.algorithms.agglomerative.linkages import to_union
from clustviz.algorithms.tree.pairs import MOST_CORRELATED, small_matrix
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices
from clustviz.distance.formulas import Rule, fill_row
from clustviz.distance.points import TILE
from clustviz.space import Space

MOST_POINTS = 20_000  # their rows take about 1 GB, and at worst 3.2 GB

_NO_ROW = -1
_CACHE_LINE = 8  # cells
_RUN = 64  # cells that are tested together
_MOST_COLUMNS_REMEASURED = 24  # with more, measuring costs more than keeping every row


class Matrix(NamedTuple):
    metric: Rule
    linkage: int
    points: Floats
    columns: Floats
    rows: Floats  # memory is only taken up by those that get used
    free: Ints  # a stack of unused rows, with its height at index 0
    # By cluster.
    row_of: Ints
    seen: Ints  # how many merges its row takes account of
    sizes: Floats
    offsets: Floats  # added to each distance from a point, to break ties; usually empty
    # By merge.
    side_sizes: Floats
    spare: Floats  # scratch space


def start_matrix(space: Space, linkage: int, candidates: Candidates, offsets: Floats) -> Matrix:
    """Make each point a cluster, and find its first partner."""
    count, width = space.points.shape
    keep = width > _MOST_COLUMNS_REMEASURED
    matrix = Matrix(
        space.rule,
        linkage,
        space.points,
        space.columns,
        rows=_all_rows(space) if keep else np.empty((count, count)),
        free=np.array([0 if keep else count, *reversed(range(count))]),
        row_of=np.arange(count) if keep else np.full(count, _NO_ROW),
        seen=np.zeros(count, int),
        sizes=np.ones(count),
        offsets=offsets,
        side_sizes=np.empty((count, 2)),
        spare=np.empty(TILE),
    )
    if keep and len(offsets):
        np.add(matrix.rows, offsets, out=matrix.rows)
        np.add(matrix.rows, offsets[:, None], out=matrix.rows)

    def search(start: int, stop: int) -> None:
        _search_all(matrix, candidates, np.empty((2, TILE)), start, stop)

    in_slices(search, count, count if keep else row_cost(space) / 2, report=True)
    return matrix


def row_cost(space: Space) -> int:
    return space.points.size + 5 * len(space)


def _all_rows(space: Space) -> Floats:
    return small_matrix(space).copy() if len(space) <= MOST_CORRELATED else space.matrix()


@kernel
def _search_all(
    matrix: Matrix, candidates: Candidates, scratch: Floats, start: int, stop: int
) -> None:
    """It is enough for each point to look among the later ones."""
    count = len(matrix.points)
    for tile in range(start, count, TILE):
        last = min(tile + TILE, count)
        for i in range(start, min(stop, last)):
            first = max(tile, i + 1)
            if matrix.row_of[i] == _NO_ROW:
                distances = scratch[0][: last - first]
                fill_row(
                    matrix.metric, matrix.points[i], matrix.columns, first, distances, scratch[1]
                )
                _add_offsets(matrix.offsets, i, first, distances)
            else:
                distances = matrix.rows[i][first:last]
            nearest, distance = _least(distances, candidates.distances[i])
            if distance < candidates.distances[i]:
                candidates.partners[i], candidates.distances[i] = first + nearest, distance


@kernel
def _least(distances: Floats, limit: float) -> tuple[int, float]:
    """Where the first of the least distances is, and its value; or `limit`, if none is below it."""
    place = 0
    for start in range(0, len(distances), _RUN):
        run, below = distances[start : start + _RUN], 0
        for j in range(len(run)):  # most runs hold no lower distance, and this loop vectorises
            below += run[j] < limit
        for j in range(len(run) if below else 0):
            if run[j] < limit:
                place, limit = start + j, run[j]
    return place, limit


@kernel(inline=True)
def _add_offsets(offsets: Floats, point: int, first: int, distances: Floats) -> None:
    for j in range(len(distances) if len(offsets) else 0):
        distances[j] += offsets[point] + offsets[first + j]


@kernel
def nearest_in_row(matrix: Matrix, candidates: Candidates, a: int) -> tuple[int, float]:
    """The nearest other cluster (the earliest of equals) and its distance."""
    _catch_up(matrix, candidates, a)
    row = matrix.rows[matrix.row_of[a]]
    row[a] = np.inf
    return _least(row, np.inf)


@kernel
def _catch_up(matrix: Matrix, candidates: Candidates, c: int) -> None:
    """Bring a cluster's row up to date with the merges so far."""
    spare, seen, merged = matrix.spare, matrix.seen[c], merges_made(candidates)
    if matrix.row_of[c] == _NO_ROW:
        matrix.row_of[c] = matrix.free[matrix.free[0]]
        matrix.free[0] -= 1
        for first in range(0, len(matrix.points), TILE):
            out = matrix.rows[matrix.row_of[c]][first : first + TILE]
            fill_row(matrix.metric, matrix.points[c], matrix.columns, first, out, spare)
            _add_offsets(matrix.offsets, c, first, out)
    row, size = matrix.rows[matrix.row_of[c]], matrix.sizes[c]
    if seen == merged:
        return
    total = 0.0
    for cell in range(0, len(row), _CACHE_LINE):  # reading it in order first fills the cache
        total += row[cell]
    spare[0] = total  # or the compiler would leave the loop out
    ends, distances, sides = (
        candidates.ends[seen:],
        candidates.heights[seen:],
        matrix.side_sizes[seen:],
    )
    for merge in range(merged - seen):
        a, b = np.uint32(ends[merge, 0]), np.uint32(ends[merge, 1])  # unsigned indices are quicker
        na, nb = sides[merge, 0], sides[merge, 1]
        row[a] = to_union(matrix.linkage, row[a], row[b], distances[merge], na, nb, size)
        row[b] = np.inf
    matrix.seen[c] = merged


@kernel
def merge_rows(matrix: Matrix, candidates: Candidates, a: int, b: int, distance: float) -> None:
    """Make the row of a that of its union with b, by the Lance–Williams formula."""
    merged = merges_made(candidates)
    _catch_up(matrix, candidates, a)
    _catch_up(matrix, candidates, b)
    row_a, row_b = matrix.rows[matrix.row_of[a]], matrix.rows[matrix.row_of[b]]
    sizes = matrix.sizes
    na, nb = sizes[a], sizes[b]
    for c in range(len(sizes)):  # skipping the clusters that are gone would stop this vectorising
        row_a[c] = to_union(matrix.linkage, row_a[c], row_b[c], distance, na, nb, sizes[c])
    row_a[b] = np.inf
    matrix.side_sizes[merged, 0], matrix.side_sizes[merged, 1] = na, nb
    sizes[a], matrix.seen[a] = na + nb, merged + 1
    matrix.free[0] += 1
    matrix.free[matrix.free[0]] = matrix.row_of[b]
