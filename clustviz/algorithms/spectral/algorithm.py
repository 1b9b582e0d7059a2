"""Spectral clustering: K-means on the eigenvectors of the neighbour graph's Laplacian.

This is the normalised method of Shi and Malik (2000), which scikit-learn also uses.
"""

import numpy as np

from clustviz.algorithms.contract import Algorithm, Outcome, Story, require_distinct
from clustviz.algorithms.outliers import from_kth_neighbour
from clustviz.algorithms.spectral.eigenvectors import smallest_eigenvectors
from clustviz.algorithms.spectral.graph import neighbour_graph
from clustviz.algorithms.spectral.grouping import kmeans_on
from clustviz.algorithms.spectral.parameters import PARAMETERS, require_usable_size
from clustviz.algorithms.spectral.script import script_of
from clustviz.algorithms.spectral.story import PSEUDOCODE, Replay
from clustviz.core.messages import msg
from clustviz.space import Space


def spectral(space: Space, seed: int, *, n_clusters: int, n_neighbors: int) -> Story:
    require_usable_size(space)
    require_distinct(space, n_clusters)

    graph = neighbour_graph(space, n_neighbors, n_clusters)
    eigenvalues, embedding = smallest_eigenvectors(space, graph, n_clusters)
    steps, clusters = kmeans_on(embedding, seed)

    replay = Replay(space, graph, eigenvalues, embedding)
    yield from replay.notices(n_neighbors)
    yield from replay.chapters(steps)
    fields = {"eigenvalues": eigenvalues, "embedding": space.prepared.per_row(embedding, np.nan)}
    script = script_of(replay, clusters.fields["initial_centers"])
    return Outcome(
        clusters.labels, fields, script=script, outliers=from_kth_neighbour(space, n_neighbors)
    )


ALGORITHM = Algorithm(
    "spectral",
    msg("Spectral clustering"),
    msg(
        "Finds clusters of any shape by cutting the graph of neighbours where it has the fewest "
        "links."
    ),
    rank=75,
    run=spectral,
    parameters=PARAMETERS,
    pseudocode=lambda measure, values: PSEUDOCODE,
    is_random=lambda values: True,
    count="n_clusters",
    fine_steps=msg("Half-steps"),
)
