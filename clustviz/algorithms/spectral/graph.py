"""The graph that links each point to its nearest neighbours."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.neighbours.graph import symmetric_weights
from clustviz.space import Space


@dataclass(frozen=True, eq=False)
class Graph:
    n_neighbors: int
    weights: Any  # W, a SciPy CSR array: 1 if each point chose the other, and ½ if only one did
    degrees: Floats  # the sum of each point's weights
    pieces: Ints  # the connected piece that each point is in
    has_ties: bool  # some point could as well have chosen another last neighbour

    @property
    def piece_count(self) -> int:
        return int(self.pieces.max()) + 1

    @property
    def link_count(self) -> int:
        return int(self.weights.nnz) // 2

    @cached_property
    def links(self) -> tuple[Ints, Ints]:
        """The two ends of every link."""
        entries = self.weights.tocoo()
        once = entries.row < entries.col
        return entries.row[once], entries.col[once]

    def linked_to(self, point: int) -> Ints:
        rows = self.weights.indptr
        return np.asarray(self.weights.indices[rows[point] : rows[point + 1]])


def neighbour_graph(space: Space, n_neighbors: int, n_clusters: int) -> Graph:
    """Linking all points to each other would show nothing, so few points get fewer neighbours."""
    if n_neighbors >= len(space):
        n_neighbors = max(2, len(space) // n_clusters)
    return space.memo("neighbour graph", n_neighbors, lambda: _build(space, n_neighbors))


def _build(space: Space, n_neighbors: int) -> Graph:
    from scipy.sparse.csgraph import connected_components

    nearest, distances = space.knn(n_neighbors + 1)
    has_ties = bool(np.isclose(distances[:, -2], distances[:, -1], rtol=1e-9, atol=0).any())
    others = nearest[:, 1:n_neighbors]
    weights = symmetric_weights(others, np.ones(others.shape))
    # In a symmetric graph, strong components are the pieces, and SciPy finds those faster.
    _, pieces = connected_components(weights, connection="strong")
    return Graph(n_neighbors, weights, weights.sum(axis=1), pieces, has_ties)
