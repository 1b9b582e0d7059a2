"""The shrinking distance matrix of a small tree, with the calculation of each new row."""

from dataclasses import dataclass

import numpy as np

from clustviz.algorithms.agglomerative.linkages import Linkage, to_union
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.core.arrays import Floats
from clustviz.core.messages import number

MOST_POINTS = 20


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


def worked_matrices(tree: Hierarchy, linkage: Linkage) -> list[WorkedMatrix]:
    """One after each number of merges, from none to all. Large trees get none."""
    if len(tree) > MOST_POINTS:
        return []
    nodes, distances = list(range(len(tree))), tree.space.matrix()
    written = []
    for node, children in enumerate(tree.layout.children.tolist(), len(tree)):
        a, b = sorted(map(nodes.index, children))
        sizes = tree.layout.sizes[nodes].tolist()
        others = [c for c in range(len(nodes)) if c not in (a, b)]
        new_row = tuple(_entry(linkage, distances, sizes, a, b, c) for c in others)
        written.append(WorkedMatrix(nodes, distances, (a, b), new_row))

        distances = distances.copy()
        distances[a, others] = distances[others, a] = [entry.distance for entry in new_row]
        distances = np.delete(np.delete(distances, b, axis=0), b, axis=1)
        nodes = [*nodes[:a], node, *nodes[a + 1 : b], *nodes[b + 1 :]]
    return [*written, WorkedMatrix(nodes, distances)]


def _entry(linkage: Linkage, distances: Floats, sizes: list[int], a: int, b: int, c: int) -> Entry:
    known = {"a": distances[a, c], "b": distances[b, c], "ab": distances[a, b]}
    na, nb, nc = sizes[a], sizes[b], sizes[c]
    sums = {"nab": na + nb, "nac": na + nc, "nbc": nb + nc, "nabc": na + nb + nc}
    shown = {name: number(value) for name, value in known.items()}
    working = linkage.working.format(**shown, **sums, na=na, nb=nb, nc=nc)
    distance = to_union(linkage.rule, *map(float, (*known.values(), na, nb, nc)))
    return Entry(c, distance, working)
