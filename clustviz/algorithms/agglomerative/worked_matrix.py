"""The shrinking distance matrix of a small tree, with the calculation of each new row."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from clustviz.algorithms.agglomerative.linkages import (
    AVERAGE,
    COMPLETE,
    SINGLE,
    WARD,
    Linkage,
    to_union,
)
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.core.arrays import Floats
from clustviz.core.messages import number

MOST_POINTS = 20

_MOST_WORK = 20_000_000  # to measure one more row of an excerpt
_SUMMARIES: dict[int, Callable[[Floats], float]] = {
    SINGLE: np.min,
    COMPLETE: np.max,
    AVERAGE: np.mean,
}


@dataclass(frozen=True, eq=False)
class Entry:
    """The distance from a new cluster to one of the others."""

    other: int  # its row in the matrix
    distance: float
    working: str


@dataclass(frozen=True, eq=False)
class WorkedMatrix:
    """The matrix before a merge. Its rows are in the order of the clusters' first points."""

    nodes: list[int]
    distances: Floats
    pair: tuple[int, int] | None = None  # the rows that merge next, the earlier first
    new_row: tuple[Entry, ...] = ()

    def after(self, node: int) -> tuple[list[int], Floats]:
        """The rows and the distances once the pair has merged into this node."""
        assert self.pair
        (a, b), nodes, distances = self.pair, self.nodes, self.distances.copy()
        for entry in self.new_row:
            distances[a, entry.other] = distances[entry.other, a] = entry.distance
        distances = np.delete(np.delete(distances, b, axis=0), b, axis=1)
        return [*nodes[:a], node, *nodes[a + 1 : b], *nodes[b + 1 :]], distances


def worked_matrices(tree: Hierarchy, linkage: Linkage) -> list[WorkedMatrix]:
    """One after each number of merges, from none to all. Large trees get none."""
    if len(tree) > MOST_POINTS:
        return []
    nodes, distances = list(range(len(tree))), tree.space.matrix()
    written = []
    for node, children in enumerate(tree.layout.children.tolist(), len(tree)):
        written.append(_with_new_row(tree, linkage, nodes, distances, children))
        nodes, distances = written[-1].after(node)
    return [*written, WorkedMatrix(nodes, distances)]


def excerpt(tree: Hierarchy, linkage: Linkage, row: int, wanted: list[int]) -> WorkedMatrix:
    """Of a large tree: the rows that merge, and the wanted rows that are quick to measure."""
    children, sizes = tree.layout.children[row].tolist(), tree.layout.sizes
    nodes = children.copy()
    for node in wanted:
        pairs = 0 if linkage.needs_means else sizes[node] * sizes[nodes].sum()
        if node not in children and pairs * tree.space.pair_cost <= _MOST_WORK:
            nodes.append(node)
    nodes = tree.layout.in_row_order(nodes)
    distances = np.zeros((len(nodes), len(nodes)))
    for (i, one), (j, other) in combinations(enumerate(nodes), 2):
        merges = one in children and other in children
        distance = tree.linkage[row, 2] if merges else _between(tree, linkage, one, other)
        distances[i, j] = distances[j, i] = distance
    return _with_new_row(tree, linkage, nodes, distances, children)


def _between(tree: Hierarchy, linkage: Linkage, one: int, other: int) -> float:
    """By the linkage's definition, because a large run keeps none of its matrices."""
    space = tree.space
    a, b = (space.points[tree.layout.members(node)] for node in (one, other))
    if not linkage.needs_means:
        return float(_SUMMARIES[linkage.rule](space.between(a, b)))
    if space.given:  # no coordinates, but the distance between means follows from the distances
        ab, aa, bb = (np.mean(space.between(x, y) ** 2) for x, y in ((a, b), (a, a), (b, b)))
        apart = np.sqrt(max(ab - (aa + bb) / 2, 0))
    else:
        apart = space.between(a.mean(axis=0)[None], b.mean(axis=0)[None])[0, 0]
    weight = 2 * len(a) * len(b) / (len(a) + len(b)) if linkage.rule == WARD else 1
    return float(np.sqrt(weight) * apart)


def _with_new_row(
    tree: Hierarchy, linkage: Linkage, nodes: list[int], distances: Floats, children: list[int]
) -> WorkedMatrix:
    a, b = sorted(map(nodes.index, children))
    sizes = tree.layout.sizes[nodes].tolist()
    others = (c for c in range(len(nodes)) if c not in (a, b))
    new_row = tuple(_entry(linkage, distances, sizes, a, b, c) for c in others)
    return WorkedMatrix(nodes, distances, (a, b), new_row)


def _entry(linkage: Linkage, distances: Floats, sizes: list[int], a: int, b: int, c: int) -> Entry:
    known = {"a": distances[a, c], "b": distances[b, c], "ab": distances[a, b]}
    na, nb, nc = sizes[a], sizes[b], sizes[c]
    sums = {"nab": na + nb, "nac": na + nc, "nbc": nb + nc, "nabc": na + nb + nc}
    shown = {name: number(value) for name, value in known.items()}
    working = linkage.working.format(**shown, **sums, na=na, nb=nb, nc=nc)
    distance = to_union(linkage.rule, *map(float, (*known.values(), na, nb, nc)))
    return Entry(c, distance, working)
