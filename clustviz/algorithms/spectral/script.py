"""The lines of a script that repeat this run with scikit-learn."""

from collections.abc import Callable
from functools import partial

import numpy as np

from clustviz.algorithms.script import Script, wrapped
from clustviz.algorithms.spectral.story import Replay
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg

_EQUAL = 1e-9  # eigenvalues that differ by less


def script_of(replay: Replay, start: Floats) -> Callable[[Script], None] | None:
    """None where a tie leaves scikit-learn a choice, or where it needs more points."""
    values, k = replay.eigenvalues, replay.n_clusters
    if replay.graph.has_ties or len(values) <= k + 1 or values[k] - values[k - 1] < _EQUAL:
        return None
    return partial(_write, replay=replay, start=start)


def _write(script: Script, replay: Replay, start: Floats) -> None:
    """These are the steps of its SpectralClustering, which cannot be told where K-means starts."""
    rows = [int(np.abs(replay.embedding - centre).sum(axis=1).argmin()) for centre in start]
    points, options = "X", f"{replay.graph.n_neighbors}, include_self=True"
    if script.space.measure.name != "euclidean":
        points = f"{script.use('scipy.spatial.distance', 'squareform')}({script.distances()})"
        options += ", metric='precomputed'"
    embed = script.use("sklearn.manifold", "spectral_embedding")
    model = script.use("sklearn.cluster", "KMeans")
    script.add(
        f"A = {script.use('sklearn.neighbors', 'kneighbors_graph')}({points}, {options})",
        "W = (A + A.T) / 2",
        f"embedding = {embed}(W, n_components={len(rows)}, drop_first=False, random_state=0)",
        f"start = embedding[{wrapped(rows)}]",
        f"labels = {model}({len(rows)}, init=start, n_init=1, tol=0).fit_predict(embedding)",
    )
    script.explanations.append(
        msg("If a point is tied between two centres, rounding decides its cluster.")
    )
