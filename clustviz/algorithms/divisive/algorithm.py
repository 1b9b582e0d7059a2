"""Divisive clustering: start with one cluster, then keep splitting the widest.

`diana.py` and `bisecting.py` hold the two ways to split a cluster.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from clustviz.algorithms.contract import Algorithm, Story, uses_medians
from clustviz.algorithms.divisive import bisecting, diana
from clustviz.algorithms.divisive.division import Division, Group, Record
from clustviz.algorithms.divisive.parameters import PARAMETERS, check_compatible
from clustviz.algorithms.divisive.story import (
    DIAMETER,
    MANHATTAN_SPREAD,
    SPREAD,
    Replay,
    pseudocode,
)
from clustviz.algorithms.kmeans.story import USES_MEDIANS
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.algorithms.tree.stopping import find_cut, outcome_of, require_enough
from clustviz.algorithms.tree.ties import is_cut_within_tie, tie_notices, trials_for
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg
from clustviz.distance.limits import require_at_most
from clustviz.space import Space

# Bisecting K-means splits small data down to single points, and other data this far at first.
_SMALL, _FIRST_CLUSTERS = 200, 16


def divide(space: Space, root: Group[Record], most: int) -> tuple[Hierarchy, list[Record]]:
    """Split the widest cluster, again and again, until there are `most` clusters."""
    clusters = Division(root)
    while len(clusters) < most and clusters.can_split():
        checkpoint(((len(clusters) - 1) / most) ** 0.1)  # the first splits are by far the largest
        widest = clusters.take_widest()
        with progress_between(0, 0):
            stays, leaves, record = widest.split()
        clusters.add_split(widest, stays, leaves, record)
    return clusters.hierarchy(space, root.height_name), clusters.records


def divisive(
    space: Space,
    seed: int,
    *,
    method: str,
    n_clusters: int | None,
    distance_threshold: float | None,
) -> Story:
    """Build the tree once, and play its splits down to the cut."""
    require_enough(space, n_clusters)
    if method == "diana":
        return _diana(space, n_clusters, distance_threshold)
    return _bisecting(space, seed, n_clusters, distance_threshold)


def _diana(space: Space, count: int | None, height: float | None) -> Story:
    require_at_most(space, diana.MOST_POINTS, msg("DIANA"))
    root = partial(diana.Cluster, space)
    tree, splinters = space.memo(
        "diana", None, lambda: divide(space, root(np.arange(len(space))), len(space))
    )
    cut = find_cut(tree, count, height)
    yield from Replay(tree, cut).chapters(splinters, DIAMETER)

    def in_other_orders() -> Iterator[Hierarchy]:
        had_tie = any(splinter.tied for splinter in splinters[: cut.count - 1])
        if had_tie or is_cut_within_tie(tree, cut.count):
            for number in trials_for(tree):
                order = np.random.default_rng(number).permutation(len(space))
                yield divide(space, root(order), cut.count + (height is not None))[0]

    yield from tie_notices(tree, cut, in_other_orders(), by_height=height is not None)
    return outcome_of(tree, cut, divisive_coefficient=diana.divisive_coefficient(tree))


def _bisecting(space: Space, seed: int, count: int | None, height: float | None) -> Story:
    if medians := uses_medians(space.measure):
        yield USES_MEDIANS
    tree, bisections = _bisect_past_cut(space, seed, count, height)
    cut = find_cut(tree, count, height)
    yield from Replay(tree, cut).chapters(bisections, MANHATTAN_SPREAD if medians else SPREAD)
    yield from tie_notices(tree, cut, (), by_height=height is not None)
    return outcome_of(tree, cut)


def _bisect_past_cut(
    space: Space, seed: int, count: int | None, height: float | None
) -> tuple[Hierarchy, list[bisecting.Bisection]]:
    """Split further than needed, so that the cut can be dragged. The first splits stay the same."""

    def bisect(most: int) -> tuple[Hierarchy, list[bisecting.Bisection]]:
        root = bisecting.Cluster(space, np.arange(len(space)), np.random.default_rng(seed))
        return divide(space, root, most)

    most = len(space) if len(space) <= _SMALL else _FIRST_CLUSTERS
    while True:
        if most >= len(space) or most > (count or 0):
            tree, records = space.memo(f"bisecting to {most}", seed, partial(bisect, most))
            if most >= len(space) or height is None or tree.count_at(height) < most:
                return tree, records
        most *= 4


ALGORITHM = Algorithm(
    "divisive",
    msg("Divisive"),
    msg("Builds a tree from the top down, by splitting the widest cluster again and again."),
    rank=40,
    run=divisive,
    parameters=PARAMETERS,
    pseudocode=pseudocode,
    check_compatible=check_compatible,
    is_random=lambda values: values["method"] == "bisecting",
    count="n_clusters",
    fine_steps=msg("Within splits"),
    fine_by_default=True,
)
