"""Agglomerative clustering: make each point a cluster, then keep merging the two closest."""

from dataclasses import replace
from functools import partial

from clustviz.algorithms.agglomerative.clusters import (
    Agglomeration,
    Clusters,
    Jitter,
    closest_pair,
    count,
    merge,
)
from clustviz.algorithms.agglomerative.linkages import LINKAGES, SINGLE, Linkage
from clustviz.algorithms.agglomerative.parameters import PARAMETERS, check_compatible
from clustviz.algorithms.agglomerative.script import write_script
from clustviz.algorithms.agglomerative.story import Replay, pseudocode
from clustviz.algorithms.agglomerative.trials import Trials
from clustviz.algorithms.contract import Algorithm, Story
from clustviz.algorithms.tree.stopping import find_cut, outcome_of, require_enough
from clustviz.algorithms.tree.ties import tie_notices
from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import progress_between
from clustviz.core.messages import msg
from clustviz.neighbours.spanning_tree import spanning_tree
from clustviz.space import Space


@kernel
def merge_closest(clusters: Clusters, until: int) -> None:
    """Merge the two closest clusters, again and again, until `until` clusters remain."""
    while count(clusters) > until:
        a, b, distance = closest_pair(clusters)
        merge(clusters, a, b, distance)


def merge_all(space: Space, linkage: Linkage, jitter: Jitter | None = None) -> tuple[Ints, Floats]:
    """Merge down to one cluster. Returns a point from either side of each merge, and its height."""
    if linkage.rule == SINGLE:  # its merges are the edges of the minimum spanning tree
        return spanning_tree(space)
    agglomeration = Agglomeration(space, linkage, jitter)
    for clusters, until in agglomeration.batches():
        merge_closest(clusters, until)
    return agglomeration.merges()


def agglomerative(
    space: Space,
    seed: int,
    *,
    linkage: str,
    n_clusters: int | None,
    distance_threshold: float | None,
) -> Story:
    """Build the whole tree once, and play its merges up to the cut."""
    require_enough(space, n_clusters)
    replay, trials = space.memo("agglomerative", linkage, lambda: _build(space, LINKAGES[linkage]))
    cut = find_cut(replay.tree, n_clusters, distance_threshold)
    yield from replay.notices()
    yield from replay.chapters(cut)

    # Under single linkage, only a tie at the cut itself can change the clusters.
    single, by_height = replay.linkage.rule == SINGLE, distance_threshold is not None
    yield from tie_notices(
        replay.tree, cut, () if single else trials, by_height=by_height, nested_ties_matter=single
    )
    script = partial(write_script, linkage=linkage, n_clusters=cut.count)
    return replace(outcome_of(replay.tree, cut), script=script)


def _build(space: Space, linkage: Linkage) -> tuple[Replay, Trials]:
    with progress_between(0, 0.8):
        ends, heights = merge_all(space, linkage)
    with progress_between(0.8, 1):
        replay = Replay.of(space, linkage, ends, heights)
    return replay, Trials(replay.tree, partial(merge_all, space, linkage))


ALGORITHM = Algorithm(
    "agglomerative",
    msg("Agglomerative"),
    msg("Builds a tree from the bottom up, by merging the two closest clusters again and again."),
    rank=30,
    run=agglomerative,
    parameters=PARAMETERS,
    pseudocode=pseudocode,
    check_compatible=check_compatible,
    count="n_clusters",
)
