"""Ward and centroid linkage, which need only each cluster's centroid and size.

The centroids live in a kd-tree. A union takes the place of one of its parts, and the boxes above
are fitted again, so a search for the nearest cluster stays local and memory stays linear.
As the leaves empty, the clusters that remain move to a new tree.
"""

from typing import NamedTuple

import numpy as np

from clustviz.algorithms.agglomerative.candidates import Candidates, build_queue, record_merge
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import checkpoint, in_slices
from clustviz.distance.formulas import Rule, fill_squared
from clustviz.neighbours.kdtree import build_tree, padded

_BATCH = 10_000  # merges, between two chances to cancel


class _Clusters(NamedTuple):
    ward: bool
    # By place in the kd-tree. Each leaf keeps its remaining clusters at the front.
    columns: Floats
    sizes: Floats
    names: Ints  # each cluster's first point
    leaves: Ints
    places: Ints  # by name


class _Nodes(NamedTuple):
    start: Ints
    stop: Ints
    child: Ints
    parent: Ints
    # The least, below each node, of: each coordinate, each one's negative, the size and the name.
    least: Floats


class _Scratch(NamedTuple):
    centre: Floats
    distances: Floats
    stack: Ints
    bounds: Floats  # the squared distance to each node on the stack


class Centroids(NamedTuple):
    clusters: _Clusters
    nodes: _Nodes
    scratch: _Scratch


class CentroidIndex:
    """A kd-tree of the centroids of the clusters that remain."""

    def __init__(
        self,
        rule: Rule,
        ward: bool,
        candidates: Candidates,
        centroids: Floats,
        sizes: Floats,
        names: Ints,
    ) -> None:
        count, width = centroids.shape
        checkpoint()
        self._tree = tree = build_tree(centroids, rule)
        leaves = np.repeat(tree.leaves, (tree.stop - tree.start)[tree.leaves])
        sizes, names = sizes[tree.order], names[tree.order]
        places = np.empty_like(candidates.partners)
        places[names] = np.arange(count)
        links = np.column_stack([tree.start, tree.stop, tree.child, tree.parent])  # fetched as one
        start, stop, child, parent = links.T
        self._clusters = _Clusters(ward, tree.columns, sizes, names, leaves, places)
        self._nodes = _Nodes(start, stop, child, parent, np.zeros((len(child), 2 * width + 2)))
        self._candidates = candidates
        self.cost = min(count, 100 * 2.0 ** min(width, 30)) * (width + 2) + 2000  # of one search
        checkpoint()
        _fit_all(self._clusters, self._nodes)

    def __len__(self) -> int:
        return len(self._clusters.names)

    def find_partners(self, *, report: bool = False) -> None:
        """For all the clusters whose candidates are out of date."""
        clusters, candidates, places = self._clusters, self._candidates, self._without_copies()

        def search(start: int, stop: int) -> None:
            stale = places[start:stop][candidates.are_stale(clusters.names[places[start:stop]])]
            partners, distances = np.empty(len(stale), np.int64), np.empty(len(stale))
            _search_all(clusters, self._nodes, self._scratch(), stale, partners, distances)
            candidates.set_partners(clusters.names[stale], partners, distances)

        in_slices(search, len(places), self.cost, report=report, uneven=True)
        build_queue(candidates)

    def merge_mutual_pairs(self) -> None:
        """Merge the clusters that are each other's nearest, before their turn comes.

        Under Ward linkage no union is nearer to a cluster than both of its parts were, so nothing
        can come between such a pair. All candidates must be up to date.
        """
        names, partners = self._clusters.names[self._without_copies()], self._candidates.partners
        firsts = names[(names < partners[names]) & (partners[partners[names]] == names)]
        for batch in np.array_split(firsts, 1 + len(firsts) // _BATCH):
            checkpoint()
            _merge_all(self._clusters, self._nodes, self._candidates, batch, partners[batch])

    def for_kernels(self) -> Centroids:
        return Centroids(self._clusters, self._nodes, self._scratch())

    def survivors(self) -> tuple[Floats, Floats, Ints]:
        """Their centroids, sizes and names."""
        _, columns, sizes, names, _, _ = self._clusters
        kept = self._occupied()
        return np.ascontiguousarray(columns[:, kept].T), sizes[kept], names[kept]

    def _occupied(self) -> Ints:
        return np.flatnonzero(np.arange(len(self)) < self._nodes.stop[self._clusters.leaves])

    def _without_copies(self) -> Ints:
        """Copies of a point share one partner, so they are left to merge one at a time."""
        places = self._occupied()
        return places[self._candidates.distances[self._clusters.names[places]] > 0]

    def _scratch(self) -> _Scratch:
        tree, height = self._tree, self._tree.depth + 2
        centre, distances = np.empty(len(tree.columns)), np.empty(tree.leaf_size)
        return _Scratch(centre, distances, np.empty(height, int), np.empty(height))


@kernel
def _search_all(
    clusters: _Clusters,
    nodes: _Nodes,
    scratch: _Scratch,
    places: Ints,
    partners: Ints,
    distances: Floats,
) -> None:
    for i, place in enumerate(places):
        partners[i], distances[i] = nearest_centroid(clusters, nodes, scratch, place)


@kernel
def _merge_all(
    clusters: _Clusters, nodes: _Nodes, candidates: Candidates, firsts: Ints, seconds: Ints
) -> None:
    for i, a in enumerate(firsts):
        merge_centroids(clusters, nodes, a, seconds[i])
        record_merge(candidates, a, seconds[i], candidates.distances[a])


@kernel(inline=True)
def _weight(ward: bool, size: float, other: float) -> float:
    return 2 * size * other / (size + other) if ward else 1.0


@kernel(inline=True)
def _beats(distance: float, name: float, best: float, partner: float) -> bool:
    return (distance < best) | ((distance == best) & (name < partner))


@kernel
def nearest_centroid(
    clusters: _Clusters, nodes: _Nodes, scratch: _Scratch, place: int
) -> tuple[int, float]:
    """The nearest other cluster (the earliest of equals) and the square of its distance."""
    ward, columns, sizes, names, leaves, _ = clusters
    centre, distances, stack, bounds = scratch
    for feature in range(len(centre)):
        centre[feature] = columns[feature, place]
    size, partner, best = sizes[place], names[place], np.inf

    # Its own leaf comes first, and then the other child of each node on the way to the root.
    stack[0], bounds[0] = leaves[place], 0.0
    climbed, height = stack[0], 1
    while height or climbed:
        if height:
            height -= 1
            node, bound = stack[height], bounds[height]
        else:
            node = climbed + 1 if climbed % 2 else climbed - 1
            climbed, bound = nodes.parent[climbed], _squared_to_box(centre, nodes.least[node])
        if bound > best:  # no weight is below 1
            continue
        least = nodes.least[node]
        if not _beats(bound * _weight(ward, size, least[-2]), least[-1], best, partner):
            continue
        first = nodes.child[node]
        if first:
            one = _squared_to_box(centre, nodes.least[first])
            other = _squared_to_box(centre, nodes.least[first + 1])
            swap = int(other < one)
            stack[height + swap], bounds[height + swap] = first + 1, other
            stack[height + 1 - swap], bounds[height + 1 - swap] = first, one
            height += 2
            continue
        start, stop = nodes.start[node], nodes.stop[node]
        fill_squared(centre, columns, start, distances[: padded(stop - start)])
        others, near = sizes[start:stop], 0
        for j in range(len(others)):  # most leaves hold no nearer cluster, and this loop vectorises
            distances[j] *= _weight(ward, size, others[j])
            near += distances[j] <= best
        for j in range(len(others) if near else 0):
            if start + j != place and _beats(distances[j], names[start + j], best, partner):
                partner, best = names[start + j], distances[j]
    return partner, best


@kernel(inline=True)
def _squared_to_box(centre: Floats, least: Floats) -> float:
    """From a point to a node's box; infinite if the node is empty."""
    total = 0.0
    for feature in range(len(centre)):
        below = least[feature] - centre[feature]
        above = least[len(centre) + feature] + centre[feature]
        distance = below if below > above else above
        total += distance * distance if distance > 0 else 0.0
    return total


@kernel
def merge_centroids(clusters: _Clusters, nodes: _Nodes, a: int, b: int) -> None:
    """The union is called a. It takes the place of the larger part, which it is nearer to."""
    _, columns, sizes, names, leaves, places = clusters
    kept, freed = places[a], places[b]
    if sizes[kept] < sizes[freed]:
        kept, freed = freed, kept
    sizes[kept] += sizes[freed]
    share = sizes[freed] / sizes[kept]
    names[kept], places[a] = a, kept

    nodes.stop[leaves[freed]] -= 1
    last = nodes.stop[leaves[freed]]
    for feature in range(len(columns)):
        columns[feature, kept] += share * (columns[feature, freed] - columns[feature, kept])
        columns[feature, freed] = columns[feature, last]
    if last != freed:
        sizes[freed], names[freed] = sizes[last], names[last]
        places[names[freed]] = freed

    for place in (kept, freed):
        node = leaves[place]
        while _fit(clusters, nodes, node) and node:
            node = nodes.parent[node]
        if leaves[kept] == leaves[freed]:
            break


@kernel
def _fit_all(clusters: _Clusters, nodes: _Nodes) -> None:
    for node in range(len(nodes.child) - 1, -1, -1):
        _fit(clusters, nodes, node)


@kernel
def _fit(clusters: _Clusters, nodes: _Nodes, node: int) -> bool:
    """Bring a node's bounds up to date, and tell whether they changed."""
    least, first, width = nodes.least, nodes.child[node], len(clusters.columns)
    changed = False
    if first:
        for k in range(least.shape[1]):
            value = min(least[first, k], least[first + 1, k])
            changed |= value != least[node, k]
            least[node, k] = value
        return changed
    start, stop = nodes.start[node], nodes.stop[node]
    for feature in range(width):
        low, high = np.inf, -np.inf
        for value in clusters.columns[feature][start:stop]:
            low, high = value if value < low else low, value if value > high else high
        least[node, feature], least[node, width + feature] = low, -high
    size = name = np.inf
    for place in range(start, stop):
        size, name = min(size, clusters.sizes[place]), min(name, clusters.names[place])
    least[node, -2], least[node, -1] = size, name
    return True
