"""Building the tree again with its ties broken at random, to see whether they matter."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from clustviz.algorithms.agglomerative.clusters import Jitter
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.algorithms.tree.linkage import lay_out, linkage_from_edges
from clustviz.algorithms.tree.pairs import small_matrix
from clustviz.algorithms.tree.ties import trials_for
from clustviz.core.arrays import Floats, Ints

_JITTER = 1e-11  # of a typical height: above rounding, and far below any real difference
_ALWAYS_TRIED = 30  # different points; more that have ties also have repeated distances
_MOST_COMPARED = 500  # points; more that have ties also have repeated heights


@dataclass(frozen=True, eq=False)
class Trials:
    """The trees from slightly disturbed distances. Each is built once, when it is first needed."""

    tree: Hierarchy
    merge_all: Callable[[Jitter], tuple[Ints, Floats]]
    _built: dict[int, Hierarchy] = field(default_factory=dict)

    def __iter__(self) -> Iterator[Hierarchy]:
        heights = np.sort(self.tree.linkage[:, 2])
        heights = heights[heights > 0]
        small = len(self.tree) <= _MOST_COMPARED
        repeats = _has_repeats(heights) or (small and self._has_repeated_distances())
        if not len(heights) or not (repeats or (small and len(heights) < _ALWAYS_TRIED)):
            return
        size, unchanged = _JITTER * heights[len(heights) // 2], 0
        for number in trials_for(self.tree):
            if number not in self._built:
                self._built[number] = self._build(number, size)
            yield (trial := self._built[number])
            unchanged += np.array_equal(trial.layout.children, self.tree.layout.children)
            # The first two trials are opposite, so nearly any tie changes one of them.
            if number == 1 and unchanged == 2 and not repeats:
                return

    def _has_repeated_distances(self) -> bool:
        """Copies of a point count once, because they merge first, and in any order alike."""
        matrix = small_matrix(self.tree.space)
        first = matrix.argmin(axis=1) == np.arange(len(matrix))
        return _has_repeats(np.sort(matrix[np.triu(np.outer(first, first), 1)]))

    def _build(self, number: int, size: float) -> Hierarchy:
        def jitter(shape: tuple[int, ...]) -> Floats:
            shares = np.random.default_rng(number // 2).random(shape)
            return size * (1 - shares if number % 2 else shares)

        ends, heights = self.merge_all(jitter)
        # Lowered, so that the jitter lifts no merge above a cut at exactly its height.
        rows = linkage_from_edges(ends, (heights - 1000 * size).clip(min=0))
        return replace(self.tree, linkage=rows, layout=lay_out(rows))


def _has_repeats(ascending: Floats) -> bool:
    return bool((np.diff(ascending) <= 1e-13 * ascending[1:]).any())
