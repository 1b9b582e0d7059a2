"""Agglomerative clustering: merge the two closest clusters until few enough remain."""

from dataclasses import replace
from functools import partial

import numpy as np

from clustviz.algorithms.agglomerative import blackboard, matrix
from clustviz.algorithms.agglomerative.centroids import merge_by_centroids
from clustviz.algorithms.agglomerative.linkages import (
    CENTROID,
    COMPLETE,
    LINKAGES,
    SINGLE,
    WARD,
    Linkage,
)
from clustviz.algorithms.agglomerative.script import write_script
from clustviz.algorithms.agglomerative.story import Replay, pseudocode
from clustviz.algorithms.contract import N_CLUSTERS, WITH_MEANS, Algorithm, Story
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.algorithms.tree.linkage import lay_out, linkage_from_edges
from clustviz.algorithms.tree.pairs import cophenetic_correlation, farthest_pairs
from clustviz.algorithms.tree.stopping import THRESHOLD, find_cut, outcome_of, require_enough
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError, Remedy
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg, plural
from clustviz.core.parameters import Choice, Values
from clustviz.distance.limits import require_at_most
from clustviz.distance.mds import whether_euclidean
from clustviz.distance.measures import Measure
from clustviz.neighbours.spanning_tree import spanning_tree
from clustviz.space import Space

_WIDEST_FOR_SEARCH = 24  # columns; with more, a kd-tree may rule nothing out, and the matrix wins


def agglomerative(
    space: Space,
    seed: int,
    *,
    linkage: str,
    n_clusters: int | None,
    distance_threshold: float | None,
) -> Story:
    require_enough(space, n_clusters)
    if space.given and LINKAGES[linkage].needs_means:
        yield whether_euclidean(space, msg("{name} linkage", name=LINKAGES[linkage].label))
    replay = space.memo("agglomerative", linkage, lambda: _grow(space, LINKAGES[linkage]))
    if inversions := len(replay.tree.inversions):
        yield plural(
            "{n} merge is lower than an earlier one (an inversion): a new centroid can lie nearer "
            "to a third cluster than its parts were to each other.",
            "{n} merges are lower than earlier ones (inversions): a new centroid can lie nearer "
            "to a third cluster than its parts were to each other.",
            n=inversions,
        )
    cut = yield from find_cut(replay.tree, n_clusters, distance_threshold)
    yield from replay.chapters(cut)
    script = partial(write_script, linkage=linkage, n_clusters=cut.count)
    return replace(outcome_of(replay.tree, cut), script=script)


def _grow(space: Space, linkage: Linkage) -> Replay:
    with progress_between(0, 0.8 if linkage.rule == COMPLETE else 1):
        ends, heights = _merges(space, linkage)
    rows = linkage_from_edges(ends, heights)
    layout = lay_out(rows)
    checkpoint()
    pairs = ends if linkage.rule == SINGLE else None
    if linkage.rule == COMPLETE:
        with progress_between(0.8, 1):
            pairs = farthest_pairs(space, rows, layout)
    correlation = cophenetic_correlation(space, rows, layout)
    tree = Hierarchy(space, rows, layout, linkage.height_name, correlation, len(space))
    boards = blackboard.boards(tree, linkage) if len(space) <= blackboard.MOST_POINTS else []
    return Replay(tree, linkage, pairs, boards)


def _merges(space: Space, linkage: Linkage) -> tuple[Ints, Floats]:
    """A point from either side of each merge, and its height."""
    if linkage.rule == SINGLE:
        return spanning_tree(space)
    wide = space.points.shape[1] > _WIDEST_FOR_SEARCH and len(space) <= matrix.MOST_POINTS
    if linkage.needs_means and not (wide or space.given):
        ends, heights = merge_by_centroids(space, ward=linkage.rule == WARD)
    else:
        require_at_most(space, matrix.MOST_POINTS, msg("{name} linkage", name=linkage.label))
        ends, heights = matrix.merge_by_matrix(space, linkage.rule)
    # Under the other linkages, only rounding can make a height fall.
    return ends, heights if linkage.rule == CENTROID else np.maximum.accumulate(heights)


def _check_compatible(measure: Measure, values: Values) -> InputError | None:
    linkage = LINKAGES[values["linkage"]]
    if not linkage.needs_means or measure.name in WITH_MEANS or not measure.has_coordinates:
        return None
    return InputError(
        msg(
            "{linkage} linkage measures between means, which needs Euclidean or Mahalanobis "
            "distance, not {metric}. Single, complete and average linkage take every metric.",
            linkage=linkage.label,
            metric=measure.label,
        ),
        Remedy(msg("Use average linkage"), {"linkage": "average"}),
    )


ALGORITHM = Algorithm(
    "agglomerative",
    msg("Agglomerative"),
    msg("Builds a tree from the bottom up, by merging the two closest clusters again and again."),
    rank=30,
    run=agglomerative,
    parameters=(
        Choice(
            "linkage",
            msg("Linkage"),
            msg("How the distance between two clusters is measured."),
            "ward",
            {name: linkage.label for name, linkage in LINKAGES.items()},
        ),
        N_CLUSTERS,
        THRESHOLD,
    ),
    pseudocode=pseudocode,
    check_compatible=_check_compatible,
    count="n_clusters",
)
