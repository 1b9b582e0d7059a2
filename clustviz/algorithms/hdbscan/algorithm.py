"""HDBSCAN (Campello, Moulavi and Sander, 2013): keep the most stable clusters over all ε."""

from functools import partial

from clustviz.algorithms.contract import Algorithm, Outcome, Story
from clustviz.algorithms.hdbscan.condensing import condense
from clustviz.algorithms.hdbscan.outcome import glosh, predictor_of
from clustviz.algorithms.hdbscan.parameters import PARAMETERS, checked_sizes
from clustviz.algorithms.hdbscan.script import write_script
from clustviz.algorithms.hdbscan.story import Replay, pseudocode
from clustviz.algorithms.tree.linkage import linkage_from_edges
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import msg
from clustviz.neighbours.reachability import reachability_tree
from clustviz.neighbours.traversal import require_searchable
from clustviz.space import Space


def hdbscan(
    space: Space, seed: int, *, min_cluster_size: int | None, min_samples: int | None
) -> Story:
    require_searchable(space)
    min_cluster_size, min_samples = checked_sizes(space, min_cluster_size, min_samples)

    # Find the core distances, and the minimum spanning tree under mutual reachability.
    with progress_between(0, 0.9):
        core_distances, ends, lengths = reachability_tree(space, min_samples)
    # Removing its edges from the longest down gives a hierarchy, as in single linkage.
    hierarchy = linkage_from_edges(ends, lengths)
    checkpoint(0.94)
    # Keep only the splits into large parts. Equally long edges are removed together.
    tree = condense(hierarchy, min_cluster_size)
    checkpoint(0.97)
    # Choose the clusters with the highest total stability. The remaining points are noise.
    clusters = tree.most_stable()
    labels = tree.labels(clusters)

    if not clusters.any():
        yield msg(
            "Every point is noise, because the data never splits into two clusters. It may be a "
            "single cluster. If not, lower the smallest cluster size or minPts."
        )
    replay = Replay(space, min_cluster_size, min_samples, core_distances, ends, lengths, tree)
    yield from replay.chapters()
    used = {"min_cluster_size": min_cluster_size, "min_samples": min_samples}
    return Outcome(
        labels,
        {"probabilities": space.prepared.per_row(tree.probabilities, 0.0), **used},
        automatic=used,
        script=partial(write_script, min_cluster_size=min_cluster_size, min_samples=min_samples),
        predictor=predictor_of(space, labels, ends, lengths),
        outliers=glosh(tree),
    )


ALGORITHM = Algorithm(
    "hdbscan",
    msg("HDBSCAN"),
    msg("Tries every ε and keeps the most stable clusters, which can differ in density."),
    rank=60,
    run=hdbscan,
    parameters=PARAMETERS,
    pseudocode=pseudocode,
    fine_steps=msg("Edge by edge"),
)
