"""KL(P ‖ Q) and its forces. In the plane, q(i, j) = w(i, j) / Z, with w = 1 / (1 + distance²).

Positions and forces have one row for each point. They are in single precision, which lets the
processor work on twice as many at once.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from clustviz.algorithms.tsne.barnes_hut import Cells, repel, update_cells
from clustviz.core.arrays import Ints, Places
from clustviz.core.blocks import in_blocks
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices
from clustviz.neighbours.float32_bounds import Float32s

_REGROUP_EVERY = 20  # uses of the cells; in between, they keep the same points as those move
_WORK_OF_A_POINT = 400  # as `in_slices` counts it
_ONE = np.float32(1)

Pairs = NDArray[np.uint64]  # a point's x and y in one word, because fetching them is the slow part


class Links(NamedTuple):
    """P as a sparse matrix. Linked points are renumbered close together, to stay in the cache."""

    order: Ints  # the point that has each new number
    starts: Ints  # where each one's links begin
    others: Places
    p: Float32s

    @staticmethod
    def of(joint: Any) -> "Links":
        from scipy.sparse.csgraph import reverse_cuthill_mckee

        order = reverse_cuthill_mckee(joint, symmetric_mode=True).astype(np.intp)
        rows, numbers = joint[order], order.argsort().astype(np.uint32)
        return Links(order, rows.indptr.astype(np.intp), numbers[rows.indices], rows.data)

    def pairs(self, positions: Float32s) -> Pairs:
        return positions.view(np.uint64).take(self.order)


class Divergence:
    def __init__(self, joint: Any) -> None:
        self._links = Links.of(joint)
        self._entropy = -float((self._links.p * np.log(self._links.p)).sum(dtype=float))
        self._uses = 0
        self._cells: Cells

    def forces(self, positions: Float32s) -> tuple[Float32s, Float32s]:
        """On each point, the attraction Σ p w (yᵢ − yⱼ) and the repulsion Σ q w (yᵢ − yⱼ)."""
        attraction = np.empty_like(positions)
        repulsion, total = self._measure(positions, attraction)
        return attraction, repulsion / np.float32(total)

    def at(self, positions: Float32s) -> float:
        """Σ p log(p / q), which is Σ p log p + Σ p log(1 / w) + log Z."""
        links, pairs = self._links, self._links.pairs(positions)

        def add_up(rows: slice) -> float:
            start, stop, _ = rows.indices(len(pairs))
            p = links.p[links.starts[start] : links.starts[stop]]
            inverses = np.empty_like(p)
            _fill_inverses(links, pairs, start, stop, inverses)
            return float(np.einsum("i,i", p, np.log(inverses, out=inverses)))

        stretch = sum(in_blocks(add_up, len(pairs), len(links.p) // len(pairs)))
        return max(0.0, float(stretch + np.log(self._measure(positions)[1]) - self._entropy))

    def _measure(
        self, positions: Float32s, attraction: Float32s | None = None
    ) -> tuple[Float32s, float]:
        """The repulsion times Z, and Z. If given, `attraction` is filled in the same pass."""
        if self._uses % _REGROUP_EVERY == 0:
            self._cells = Cells.of(positions)
        self._uses += 1
        cells, pairs = self._cells, self._links.pairs(positions)
        count, leaves = len(positions), len(cells.leaves)
        update_cells(cells, positions)
        repulsion, totals = np.empty_like(positions), np.empty(count)

        def work(first: int, last: int) -> None:
            repel(cells, first, last, repulsion, totals)
            if attraction is not None:
                start, stop = count * first // leaves, count * last // leaves
                _attract(self._links, pairs, start, stop, attraction)

        in_slices(work, leaves, _WORK_OF_A_POINT * count / leaves)
        return repulsion, float(totals.sum())


@kernel(reorder=True)
def _attract(links: Links, pairs: Pairs, start: int, stop: int, out: Float32s) -> None:
    for i in range(start, stop):
        first, last = links.starts[i], links.starts[i + 1]
        others, p = links.others[first:last], links.p[first:last]
        across = up = np.float32(0)
        for link in range(len(others)):
            dx, dy = _difference(pairs[i], pairs[others[link]])
            pull = p[link] / (_ONE + dx * dx + dy * dy)
            across += pull * dx
            up += pull * dy
        out[links.order[i], 0], out[links.order[i], 1] = across, up


@kernel
def _fill_inverses(links: Links, pairs: Pairs, start: int, stop: int, out: Float32s) -> None:
    """1 / w for each link of these points."""
    for i in range(start, stop):
        first, last, own = links.starts[i], links.starts[i + 1], pairs[i]
        others, inverses = links.others[first:last], out[first - links.starts[start] :]
        for link in range(len(others)):
            dx, dy = _difference(own, pairs[others[link]])
            inverses[link] = _ONE + dx * dx + dy * dy


@kernel(inline=True)
def _difference(one: np.uint64, other: np.uint64) -> tuple[np.float32, np.float32]:
    half = np.uint64(32)
    dx = np.uint32(one).view(np.float32) - np.uint32(other).view(np.float32)
    dy = np.uint32(one >> half).view(np.float32) - np.uint32(other >> half).view(np.float32)
    return dx, dy
