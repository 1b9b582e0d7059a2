"""No slow corner: every feature, small and large, on awkward data and at ten times the size."""

import subprocess
import sys
import tempfile
import tracemalloc
import warnings
from functools import partial
from pathlib import Path

import kmedoids
import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import DBSCAN, HDBSCAN, BisectingKMeans, KMeans
from sklearn.decomposition import PCA
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score, silhouette_samples
from sklearn.mixture import GaussianMixture

import clustviz
from clustviz.algorithms.tree.pairs import MOST_CORRELATED
from clustviz.scene.storage import read_scene
from tests.benchmarks import distances
from tests.benchmarks.harness import Row, blobs, fastest, inertia, race

SMALL = 300
K = 8
BUDGET = 0.1  # seconds for the repeats of one piece of work, as there are so many


def uniform(rows, columns):
    return np.random.default_rng(1).random((rows, columns))


def duplicates(rows, columns):
    return blobs(100, columns, seed=2)[np.random.default_rng(2).integers(100, size=rows)]


def sorted_rows(rows, columns):
    points = blobs(rows, columns, seed=3)
    return points[points[:, 0].argsort()]


# Each contest gives our work, the peers' and the test that the answers agree, as `race` takes them.


def _kmeans(points):
    distinct = np.unique(points, axis=0)
    start = np.random.default_rng(0).choice(distinct, K, replace=False)
    peer = KMeans(K, init=start, n_init=1, max_iter=100, tol=0)
    return (
        partial(clustviz.run, points, "kmeans", init=start, max_iter=100),
        {"scikit-learn": partial(peer.fit, points)},
        lambda ours, theirs: np.isclose(ours.inertia, theirs.inertia_),
    )


def _kmedoids(points):
    return (
        partial(clustviz.run, points, "kmedoids", n_clusters=K),
        {"kmedoids.fastpam1": lambda: kmedoids.fastpam1(cdist(points, points), K, init="build")},
        lambda ours, theirs: np.isclose(ours.cost, theirs.loss),
    )


def _linkage(linkage, points):
    """Both sides cut the tree, and on small data work out its cophenetic correlation."""

    def peer():
        distances = pdist(points)
        tree = hierarchy.linkage(distances, linkage)
        hierarchy.fcluster(tree, K, "maxclust")
        if len(points) <= MOST_CORRELATED:
            hierarchy.cophenet(tree, distances)
        return tree

    return (
        partial(clustviz.run, points, "agglomerative", linkage=linkage, n_clusters=K),
        {"SciPy": peer},
        lambda ours, theirs: np.allclose(ours.tree[:, 2], theirs[:, 2]),
    )


def _diana(points):
    return partial(clustviz.run, points, "divisive"), {}, None


def _bisecting(points):
    """Our tree goes to 16 clusters, past the cut. The starts differ, and so do the clusters."""
    peer = BisectingKMeans(16, init="k-means++", tol=0, random_state=0)
    return (
        partial(clustviz.run, points, "divisive", method="bisecting", n_clusters=15),
        {"scikit-learn": partial(peer.fit, points)},
        lambda ours, theirs: inertia(points, ours.labels) < theirs.inertia_ * 1.5,
    )


def _dbscan(points):
    """About half of the points are core points."""
    eps = 1.001 * np.median(KDTree(points).query(points[::50], [10])[0]) or 0.5
    return (
        partial(clustviz.run, points, "dbscan", eps=eps, min_samples=10),
        {"scikit-learn": partial(DBSCAN(eps, min_samples=10, n_jobs=-1).fit, points)},
        lambda ours, theirs: np.array_equal(ours.labels, theirs.labels_),
    )


def _hdbscan(points):
    """Equal reachabilities are common, and scikit-learn takes them in no stated order."""
    return (
        partial(clustviz.run, points, "hdbscan", min_cluster_size=10, min_samples=2),
        {"scikit-learn": partial(HDBSCAN(10, 2, n_jobs=-1, copy=True).fit, points)},
        lambda ours, theirs: adjusted_rand_score(ours.labels, theirs.labels_) > 0.95,
    )


def _mixture(points):
    """The two sides start differently, so the peer scores our answer instead of matching it."""
    settings = {"n_components": K, "max_iter": 10, "tol": 0}

    def agree(ours, peer):
        peer.weights_, peer.means_ = ours.weights, ours.means
        peer.precisions_cholesky_ = np.linalg.inv(np.linalg.cholesky(ours.covariances)).mT
        return np.isclose(peer.score(points) * len(points), ours.log_likelihood)

    return (
        partial(clustviz.run, points, "gmm", **settings),
        {"scikit-learn": partial(GaussianMixture(**settings, random_state=0).fit, points)},
        agree,
    )


def _pca(points):
    return (
        partial(clustviz.run, points, "pca"),
        {"scikit-learn": partial(PCA().fit_transform, points)},
        lambda ours, theirs: np.allclose(abs(ours.scores), abs(theirs), atol=1e-7 * theirs.max()),
    )


def _silhouette(points):
    labels = cdist(points, points[:: len(points) // K]).argmin(axis=1)
    return (
        partial(clustviz.silhouette, points, labels),
        {"scikit-learn": partial(silhouette_samples, points, labels)},
        partial(np.allclose, atol=1e-6),
    )


# Name: the contest, the rows of a large race, and the rows that are then multiplied by ten.
CONTESTS = {
    "K-means": (_kmeans, 30_000, 100_000),
    "PAM": (_kmedoids, 1_500, 500),
    "Ward linkage": (partial(_linkage, "ward"), 4_000, 50_000),
    "Centroid linkage": (partial(_linkage, "centroid"), 4_000, 50_000),
    "Single linkage": (partial(_linkage, "single"), 4_000, 100_000),
    "Average linkage": (partial(_linkage, "average"), 4_000, 2_000),
    "Complete linkage": (partial(_linkage, "complete"), 4_000, 2_000),
    "DIANA": (_diana, 3_000, 1_000),
    "Bisecting K-means": (_bisecting, 30_000, 100_000),
    "DBSCAN": (_dbscan, 10_000, 100_000),
    "HDBSCAN": (_hdbscan, 4_000, 100_000),
    "Mixture": (_mixture, 5_000, 50_000),
    "PCA": (_pca, 100_000, 100_000),
    "Silhouette": (_silhouette, 5_000, 4_000),
}
AWKWARD = [(uniform, 50), (duplicates, 2), (sorted_rows, 8)]


def contest(name, kind, points):
    work = f"{name}, {kind} {len(points):,} x {points.shape[1]}"
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return race(work, *CONTESTS[name][0](points), budget=BUDGET)


def small_rows():
    for name in CONTESTS:
        yield contest(name, "blobs", blobs(SMALL, 2))
        yield contest(name, "uniform", uniform(SMALL, 50))
    yield from distances.every_metric(uniform(SMALL, 8))


def awkward_rows():
    for name, (_, size, _) in CONTESTS.items():
        for make, columns in AWKWARD:
            yield contest(name, make.__name__.removesuffix("_rows"), make(size, columns))


def _peak_megabytes(work):
    """Arrays count in full, even where their pages are never touched."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def growth_rows():
    for name, (make, _, size) in CONTESTS.items():
        works = [make(blobs(rows, 2))[0] for rows in (size, 10 * size)]
        works[0]()  # compiling is measured apart
        time, more_time = (fastest(work, budget=BUDGET)[0] for work in works)
        memory, more_memory = map(_peak_megabytes, works)
        growth = f"{more_time / time:.0f}x the time, {more_memory / memory:.0f}x the memory"
        yield Row(
            f"{name}, {10 * size:,} x 2, {more_memory:,.0f} MB: {growth} of a tenth", more_time
        )


def _same_table(ours, theirs):
    return lambda *_: np.array_equal(pd.read_csv(ours), pd.read_csv(theirs))


def file_rows(folder, size):
    points, shape = blobs(size, 4), f"{size:,} x 4"
    result = clustviz.run(points, "agglomerative", linkage="single")
    scene, ours, theirs = folder / "scene.clustviz", folder / "ours.csv", folder / "theirs.csv"
    frame = pd.DataFrame(points).assign(cluster=result.labels)
    yield race(
        f"Export rows as CSV, {shape}",
        partial(result.export, ours),
        {"pandas": partial(frame.to_csv, theirs, index=False)},
        _same_table(ours, theirs),
    )
    for work, action in {
        "Export rows as xlsx": partial(result.export, folder / "rows.xlsx"),
        "Export a tree as Newick": partial(result.export_tree, folder / "tree.nwk"),
        "Export a tree as CSV": partial(result.export_tree, folder / "tree.csv"),
        "Save a scene": partial(result.save, scene),
        "Open a scene": partial(read_scene, scene),
    }.items():
        yield Row(f"{work}, {shape}", fastest(action, budget=BUDGET)[0])


def _python(folder, *arguments):
    """With compiled bytecode, as after an installation, whatever the environment says."""
    command = [sys.executable, "-E", f"-Xpycache_prefix={folder}", *map(str, arguments)]
    start = partial(subprocess.run, command, check=True, capture_output=True)
    start()
    return start


def command_rows(folder, size):
    path = folder / "points.csv"
    pd.DataFrame(blobs(size, 2), columns=["x", "y"]).to_csv(path, index=False)
    read = "import sys, pandas; table = pandas.read_csv(sys.argv[1]); "
    cluster = "from sklearn.cluster import KMeans; print(KMeans(3, n_init=10).fit(table).inertia_)"
    for arguments, peer, script in (
        (["info", path], "pandas", read + "print(table.describe())"),
        (["run", path, "kmeans", "n_clusters=3"], "scikit-learn", read + cluster),
    ):
        yield race(
            f"`clustviz {arguments[0]}`, from start to exit, {size:,} x 2",
            _python(folder, "-m", "clustviz", *arguments),
            {f"a {peer} script": _python(folder, "-c", script, path)},
        )


def interface_rows():
    with tempfile.TemporaryDirectory() as folder:
        yield race("`clustviz --help`", _python(folder, "-m", "clustviz", "--help"), {})
        for size in (SMALL, 100_000):
            yield from file_rows(Path(folder), size)
            yield from command_rows(Path(folder), size)


def rows():
    yield from small_rows()
    yield from awkward_rows()
    yield from interface_rows()
    yield from growth_rows()
