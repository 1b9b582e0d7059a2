"""HDBSCAN: DBSCAN at every ε at once, keeping the clusters that last longest."""

from functools import partial

from clustviz.algorithms.contract import Algorithm, Outcome, Story
from clustviz.algorithms.hdbscan.condensed import condense
from clustviz.algorithms.hdbscan.script import write_script
from clustviz.algorithms.hdbscan.story import Replay, pseudocode
from clustviz.algorithms.tree.linkage import linkage_from_edges
from clustviz.core.errors import Remedy
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg
from clustviz.core.parameters import Integer
from clustviz.neighbours.knn import k_distances
from clustviz.neighbours.spanning_tree import require_searchable, spanning_tree
from clustviz.space import Space

_ENOUGH_TO_SMOOTH = 15  # more neighbours than this cost time and change little


def hdbscan(
    space: Space, seed: int, *, min_cluster_size: int | None, min_samples: int | None
) -> Story:
    require_searchable(space)
    if min_cluster_size is None:  # a fixed 5 breaks large data into thousands of specks
        min_cluster_size = max(5, len(space) // 200)
        min_samples = min_samples or min(min_cluster_size, _ENOUGH_TO_SMOOTH, len(space))
    min_samples = min_samples or min(min_cluster_size, len(space))
    _require_points(space, min_samples)
    with progress_between(0, 0.3):
        core = k_distances(space, min_samples)
    with progress_between(0.3, 0.9):
        ends, lengths = space.memo("reachability", min_samples, lambda: spanning_tree(space, core))
    checkpoint(0.9)
    linkage = linkage_from_edges(ends, lengths)
    checkpoint(0.94)
    tree = condense(linkage, min_cluster_size)
    checkpoint(0.97)
    probabilities = tree.probabilities
    if tree.numbers.max() == 0:
        yield msg(
            "Every point is noise, because the data never splits in two. "
            "It may be one cluster; otherwise lower the smallest cluster size or minPts."
        )
    yield from Replay(space, min_cluster_size, min_samples, core, ends, lengths, tree).chapters()
    fields = {
        "probabilities": space.prepared.per_row(probabilities, 0.0),
        "min_cluster_size": min_cluster_size,
        "min_samples": min_samples,
    }
    chosen = {"min_cluster_size": min_cluster_size, "min_samples": min_samples}
    return Outcome(
        tree.labels(tree.chosen()),
        fields,
        automatic=chosen,
        script=partial(write_script, min_cluster_size=min_cluster_size, min_samples=min_samples),
    )


def _require_points(space: Space, min_samples: int) -> None:
    if len(space) < 2:
        raise space.prepared.too_few(msg("HDBSCAN needs at least 2 points."))
    if min_samples > len(space):
        raise space.prepared.too_few(
            msg(
                "minPts is {least}, but there are only {n} points.", least=min_samples, n=len(space)
            ),
            Remedy(msg("Reset minPts"), {"min_samples": None}),
        )


ALGORITHM = Algorithm(
    "hdbscan",
    msg("HDBSCAN"),
    msg("Tries every ε and keeps the clusters that last, so their densities may differ."),
    rank=60,
    run=hdbscan,
    parameters=(
        Integer(
            "min_cluster_size",
            msg("Smallest cluster"),
            msg(
                "A group with fewer points than this is noise, not a cluster. "
                "By default it is one point in 200, and at least 5."
            ),
            None,
            low=2,
        ),
        Integer(
            "min_samples",
            msg("minPts"),
            msg(
                "A point's core distance is the radius that holds this many points, counting "
                "itself. By default it is the smallest cluster size, "
                "or at most 15 while that is automatic."
            ),
            None,
        ),
    ),
    pseudocode=pseudocode,
    fine_steps=msg("Edge by edge"),
)
