"""The spanning tree under mutual reachability, which holds DBSCAN's clusters for every ε."""

from typing import NamedTuple

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import progress_between
from clustviz.distance.points import MeasuredPoints
from clustviz.neighbours.knn import k_distances
from clustviz.neighbours.spanning_tree import spanning_tree


class ReachabilityTree(NamedTuple):
    """An edge's length is max(core(p), core(q), d(p, q)). The shortest edge comes first."""

    core_distances: Floats
    ends: Ints
    lengths: Floats


def reachability_tree(space: MeasuredPoints, min_samples: int) -> ReachabilityTree:
    def build() -> ReachabilityTree:
        with progress_between(0, 0.3):
            core_distances = k_distances(space, min_samples)
        with progress_between(0.3, 1):
            return ReachabilityTree(core_distances, *spanning_tree(space, core_distances))

    return space.memo("reachability", min_samples, build)
