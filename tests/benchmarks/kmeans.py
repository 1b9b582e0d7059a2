from contextlib import suppress
from functools import partial

import numpy as np
from sklearn.cluster import KMeans

import clustviz
from tests.benchmarks.harness import blobs, race

PEERS = {"scikit-learn": KMeans}
with suppress(ImportError):  # it is built for x86 processors only
    from sklearnex.cluster import KMeans as IntelKMeans

    PEERS["scikit-learn-intelex"] = IntelKMeans


def _peers(points, count, **settings):
    return {
        name: partial(peer(count, tol=0, **settings).fit, points) for name, peer in PEERS.items()
    }


def _same_start(name, points, count=20):
    start = points[:count]
    return race(
        f"K-means, {name}, K={count}, same start",
        lambda: clustviz.run(points, "kmeans", init=start, max_iter=100),
        _peers(points, count, init=start, n_init=1, max_iter=100),
        lambda ours, theirs: np.array_equal(ours.labels, theirs.labels_),
    )


def rows():
    yield _same_start("200,000 x 2", blobs(200_000, 2))
    yield _same_start("100,000 x 16", blobs(100_000, 16))
    yield _same_start("uniform 100,000 x 8", np.random.default_rng(0).random((100_000, 8)))
    yield _same_start("uniform 20,000 x 50", np.random.default_rng(0).random((20_000, 50)))
    yield _same_start("uniform 5,000 x 500", np.random.default_rng(0).random((5_000, 500)))
    yield _same_start("50,000 x 50", blobs(50_000, 50))
    yield _same_start("50,000 x 3", blobs(50_000, 3, centres=100), 100)
    points = blobs(100_000, 2, seed=1)
    yield race(
        "K-means, 100,000 x 2, K=20, 10 K-means++ starts",
        lambda: clustviz.run(points, "kmeans", n_clusters=20),
        _peers(points, 20, n_init=10, random_state=0),
        lambda ours, theirs: ours.inertia < theirs.inertia_ * 1.01,
    )
