import numpy as np
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_samples, silhouette_score
from threadpoolctl import threadpool_limits

import clustviz
from clustviz.quality.agreement import adjusted_rand
from tests.benchmarks.harness import blobs, race


def _silhouette(name, points, clusters, metric="euclidean"):
    labels = clustviz.run(points, "kmeans", init=points[:clusters], max_iter=5).labels
    return race(
        f"Silhouette, {name}, K={clusters:,}",
        lambda: clustviz.silhouette(points, labels, metric),
        {"scikit-learn": lambda: silhouette_samples(points, labels, metric=metric)},
        lambda ours, theirs: np.allclose(ours, theirs, atol=1e-6),
    )


def _their_sweep(points):
    fits = (KMeans(k, n_init=10, tol=0, random_state=0).fit(points) for k in range(2, 11))
    return [silhouette_score(points, fit.labels_) for fit in fits]


def _their_gap(points, references):
    centred, rng = points - points.mean(axis=0), np.random.default_rng(0)
    axes = np.linalg.svd(centred, full_matrices=False)[2]
    scores = centred @ axes.T
    box = scores.min(axis=0), scores.max(axis=0), scores.shape
    sets = [points, *(rng.uniform(*box) @ axes for _ in range(references))]
    logs = np.log([[KMeans(k, n_init=10).fit(x).inertia_ for k in range(1, 11)] for x in sets])
    return logs[1:].mean(axis=0) - logs[0]


def _their_stability(points, count, resamples):
    labels, rng = KMeans(count, n_init=10).fit_predict(points), np.random.default_rng(0)
    indices = []
    for _ in range(resamples):
        drawn = np.unique(rng.integers(len(points), size=len(points)))
        again = KMeans(count, n_init=10).fit_predict(points[drawn])
        shared = np.bincount(labels[drawn] * count + again, minlength=count**2).reshape(count, -1)
        unions = shared.sum(axis=0) + shared.sum(axis=1, keepdims=True) - shared
        indices.append((shared / unions).max(axis=1))
    return np.mean(indices, axis=0)


def _peers(loop):
    """Threads can slow scikit-learn on small data, so the quicker of the two ways counts."""
    return {"scikit-learn": loop, "scikit-learn, one thread": threadpool_limits.wrap(1)(loop)}


def _stability(name, points):
    return race(
        f"Stability of K-means, 2,000 x 8, {name}, K=5, 100 resamples",
        lambda: clustviz.stability(points, n_clusters=5),
        _peers(lambda: _their_stability(points, 5, 100)),
        lambda ours, theirs: abs(ours.jaccard.mean() - theirs.mean()) < 0.1,
    )


def resampling_rows():
    points = blobs(2000, 8, centres=5)
    yield race(
        "Gap statistic of K-means, 2,000 x 8, K=1 to 10, 50 references",
        lambda: clustviz.sweep(points, gap=True),
        _peers(lambda: _their_gap(points, 50)),
        lambda ours, theirs: np.allclose(ours.gap, theirs, atol=0.05),
    )
    yield _stability("five blobs", points)
    yield _stability("uniform", np.random.default_rng(0).random((2000, 8)))


def rows():
    yield from resampling_rows()
    yield _silhouette("20,000 x 2", blobs(20_000, 2), 20)
    yield _silhouette("10,000 x 50", blobs(10_000, 50), 20)
    yield _silhouette("10,000 x 2", blobs(10_000, 2), 1000)
    yield _silhouette("Manhattan, 10,000 x 8", blobs(10_000, 8), 5, "manhattan")
    yield _silhouette("cosine, 10,000 x 8", blobs(10_000, 8), 5, "cosine")
    points = blobs(5000, 2, centres=5)
    yield race(
        "Sweep of K-means with silhouettes, 5,000 x 2, K=2 to 10",
        lambda: clustviz.sweep(points, k_min=2),
        {"scikit-learn": lambda: _their_sweep(points)},
        lambda ours, theirs: ours.suggested == 2 + np.argmax(theirs),
    )
    first, second = np.random.default_rng(0).integers(20, size=(2, 1_000_000))
    yield race(
        "Adjusted Rand index, 1,000,000 labels",
        lambda: adjusted_rand(first, second),
        {"scikit-learn": lambda: adjusted_rand_score(first, second)},
        np.isclose,
    )
