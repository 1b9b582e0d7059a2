from functools import partial

import fastcluster
import numpy as np
from scipy.cluster import hierarchy
from sklearn.cluster import BisectingKMeans

import clustviz
from tests.benchmarks.harness import Row, blobs, fastest, inertia, race


def _linkage(linkage, name, points):
    peers = {"fastcluster linkage_vector": fastcluster.linkage_vector}
    if linkage in ("average", "complete"):
        peers = {"fastcluster linkage": fastcluster.linkage}
    if points.shape[1] > 2:
        peers |= {"fastcluster linkage": fastcluster.linkage, "SciPy": hierarchy.linkage}
    return race(
        f"{linkage.capitalize()} linkage, {name}",
        lambda: clustviz.run(points, "agglomerative", linkage=linkage),
        {peer: partial(function, points, linkage) for peer, function in peers.items()},
        lambda ours, theirs: np.allclose(ours.tree, theirs),
    )


def _growth(linkage):
    """The ratio of these two rows shows how the time grows."""
    for count in (50_000, 500_000):
        run = partial(clustviz.run, blobs(count, 2), "agglomerative", linkage=linkage)
        yield Row(f"{linkage.capitalize()} linkage, {count:,} x 2", fastest(run, budget=4)[0])


def _bisecting(name, peer):
    """Our tree goes to 16 clusters, and each split runs from K-means++ until nothing changes."""
    points, count = blobs(200_000, 2), min(peer.n_clusters, 15)
    return race(
        f"Bisecting K-means, 200,000 x 2, K={peer.n_clusters}, {name}",
        lambda: clustviz.run(points, "divisive", method="bisecting", n_clusters=count),
        {"scikit-learn": partial(peer.fit, points)},
        lambda ours, theirs: inertia(points, ours.labels) < theirs.inertia_ * 1.2,
    )


def rows():
    for linkage in ("ward", "centroid", "single"):
        yield _linkage(linkage, "20,000 x 2", blobs(20_000, 2))
    for linkage in ("average", "complete"):
        yield _linkage(linkage, "10,000 x 2", blobs(10_000, 2))
    for columns in (8, 50):
        uniform = np.random.default_rng(0).random((5_000, columns))
        for linkage in ("ward", "average"):
            yield _linkage(linkage, f"uniform 5,000 x {columns}", uniform)
    for linkage in ("ward", "centroid"):
        yield from _growth(linkage)
    yield _bisecting("the same work", BisectingKMeans(16, init="k-means++", tol=0, random_state=0))
    yield _bisecting("against the peer's defaults", BisectingKMeans(10, random_state=0))
