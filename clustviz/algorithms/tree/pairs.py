"""Comparing each pair's distance with the height at which the tree first joins the pair."""

import numpy as np

from clustviz.algorithms.tree.linkage import Layout
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices
from clustviz.distance.formulas import Rule, fill_row
from clustviz.distance.points import TILE
from clustviz.space import Space

MOST_CORRELATED = 2000  # points; the work grows with the square


def small_matrix(space: Space) -> Floats:
    """Of at most `MOST_CORRELATED` points. Every tree over the space shares it."""
    return space.memo("matrix", None, space.matrix)


def cophenetic_correlation(space: Space, linkage: Floats, layout: Layout) -> float | None:
    """None where it would be slow, or where distances or heights do not vary."""
    if not 2 < len(space) <= MOST_CORRELATED or np.ptp(linkage[:, 2]) == 0:
        return None
    # Scaling and shifting leave the correlation alone, and keep the sums precise.
    unit, origin = linkage[:, 2].max(), linkage[0, 2]
    distances, heights = small_matrix(space), (linkage[:, 2] - origin) / unit
    sums = _add_up(distances, layout.order, _boundaries(layout), heights, origin, 1 / unit)
    d, h, dd, hh, dh = np.array(sums) / (len(space) * (len(space) - 1) / 2)
    spread = (dd - d * d) * (hh - h * h)
    return float(np.clip((dh - d * h) / np.sqrt(spread), -1, 1)) if spread > 0 else None


def farthest_pairs(space: Space, linkage: Floats, layout: Layout) -> Ints:
    """For each merge of a complete-linkage tree, the two points that set its height."""
    points, boundaries = space.points[layout.order], _boundaries(layout)
    columns = np.ascontiguousarray(points.T)
    heights = linkage[:, 2] * (1 - 1e-12)

    def search(start: int, stop: int) -> Ints:
        found, row = np.zeros(len(linkage), np.int32), np.empty((2, TILE))
        _find(space.rule, points, columns, boundaries, heights, row, found, start, stop)
        return found

    found = np.max(in_slices(search, len(points), points.size / 2, report=True), axis=0)
    return np.asarray(layout.order[np.column_stack(np.divmod(found, len(points)))])


def _boundaries(layout: Layout) -> Ints:
    """For each leaf, the merge that joins it to the one on its left.

    The merge that first joins any two leaves is the latest of those between them.
    """
    boundaries = np.zeros(len(layout.order), np.int64)
    boundaries[layout.starts[layout.children[:, 1]]] = np.arange(len(layout.children))
    return boundaries


@kernel
def _add_up(
    distances: Floats, order: Ints, boundaries: Ints, heights: Floats, origin: float, scale: float
) -> tuple[float, ...]:
    sum_d = sum_h = sum_dd = sum_hh = sum_dh = 0.0
    for i in range(len(boundaries)):
        merge, row = 0, distances[order[i]]
        for j in range(i + 1, len(boundaries)):
            merge = max(merge, boundaries[j])
            d, h = (row[order[j]] - origin) * scale, heights[merge]
            sum_d, sum_h = sum_d + d, sum_h + h
            sum_dd, sum_hh, sum_dh = sum_dd + d * d, sum_hh + h * h, sum_dh + d * h
    return sum_d, sum_h, sum_dd, sum_hh, sum_dh


@kernel
def _find(
    rule: Rule,
    points: Floats,
    columns: Floats,
    boundaries: Ints,
    heights: Floats,
    row: Floats,
    found: Ints,
    start: int,
    stop: int,
) -> None:
    for i in range(start, stop):
        merge = 0
        for first in range(i + 1, len(points), TILE):
            distances = row[0][: len(points) - first]
            fill_row(rule, points[i], columns, first, distances, row[1])
            for j in range(len(distances)):
                merge = max(merge, boundaries[first + j])
                if distances[j] >= heights[merge]:
                    found[merge] = i * len(points) + first + j
