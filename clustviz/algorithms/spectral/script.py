"""The lines of a script that repeat this run with scikit-learn."""

from clustviz.algorithms.script import Script
from clustviz.core.messages import msg


def write_script(script: Script, n_clusters: int, n_neighbors: int, seed: int) -> None:
    model = script.use("sklearn.cluster", "SpectralClustering")
    points, affinity = "X", "nearest_neighbors"
    if script.space.measure.name != "euclidean":
        points = f"{script.use('scipy.spatial.distance', 'squareform')}({script.distances()})"
        affinity = "precomputed_nearest_neighbors"
    script.add(
        f"model = {model}(",
        f"    {n_clusters}, affinity={affinity!r}, n_neighbors={n_neighbors}, random_state={seed}",
        ")",
        f"labels = model.fit_predict({points})",
    )
    script.explanations.append(
        msg(
            "scikit-learn may choose other tied neighbours, start K-means elsewhere, "
            "or group the pieces differently if the graph has more than K of them."
        )
    )
