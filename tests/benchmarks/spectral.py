import warnings

import numpy as np
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_moons
from sklearn.metrics import adjusted_rand_score

import clustviz
from tests.benchmarks.harness import blobs, race


def _race(name, points, count):
    peer = SpectralClustering(count, affinity="nearest_neighbors", random_state=0)
    with warnings.catch_warnings(action="ignore", category=UserWarning):  # about several pieces
        return race(
            f"Spectral clustering, {name}, K={count}",
            lambda: clustviz.run(points, "spectral", n_clusters=count, scale="none").labels,
            {"scikit-learn": lambda: peer.fit_predict(points)},
            lambda ours, theirs: adjusted_rand_score(ours, theirs) > 0.99,
        )


def rows():
    yield _race("separate moons 20,000 x 2", make_moons(20_000, noise=0.05, random_state=0)[0], 2)
    yield _race("touching moons 20,000 x 2", make_moons(20_000, noise=0.1, random_state=0)[0], 2)
    yield _race("blobs 20,000 x 16", blobs(20_000, 16), 20)
    cloud = np.random.default_rng(0).normal(size=(4000, 10))
    cloud[:2000, 0] += 5
    yield _race("touching blobs 4,000 x 10", cloud, 2)
