import numpy as np
from dbscan import DBSCAN as parallel_dbscan
from fast_hdbscan import HDBSCAN as FastHDBSCAN
from quitefastmst import mst_euclid
from sklearn.cluster import DBSCAN, HDBSCAN
from sklearn.metrics import adjusted_rand_score

import clustviz
from clustviz.data.table import Table
from clustviz.neighbours.spanning_tree import spanning_tree
from clustviz.scene.run import Run, space_for
from clustviz.scene.setup import Setup
from tests.benchmarks.harness import Row, blobs, fastest, race


def _scikit_learn(points, eps, least, metric="euclidean"):
    fit = DBSCAN(eps, min_samples=least, metric=metric, n_jobs=-1).fit(points)
    return fit.labels_, np.isin(np.arange(len(points)), fit.core_sample_indices_)


def _same_cores(ours, theirs):
    labels, core = theirs
    same_core = np.array_equal(ours.core, core)
    return same_core and adjusted_rand_score(ours.labels[core], labels[core]) == 1


def _dbscan(name, points, eps, least=10, metric="euclidean", fastest_peer=False):
    peer = {"scikit-learn": lambda: _scikit_learn(points, eps, least, metric)}
    if fastest_peer:
        peer = {"dbscan": lambda: parallel_dbscan(points, eps, least)}
    return race(
        f"DBSCAN, {name}, ε={eps}, minPts={least}",
        lambda: clustviz.run(points, "dbscan", eps=eps, min_samples=least, metric=metric),
        peer,
        _same_cores,
    )


def _hdbscan(name, points, peer_name, peer):
    peer.fit(points)  # its compiling is left out, as ours is
    return race(
        f"HDBSCAN, {name}, size 50, minPts=10",
        lambda: clustviz.run(points, "hdbscan", min_cluster_size=50, min_samples=10),
        {peer_name: lambda: peer.fit(points).labels_},
        lambda ours, theirs: adjusted_rand_score(ours.labels, theirs) > 0.99,
    )


def _spanning(name, points):
    return race(
        f"Spanning tree, {name}",
        lambda: spanning_tree(space_for(Table.of_points(points), Setup.of("hdbscan")))[1],
        {"quitefastmst": lambda: mst_euclid(points)[0]},
        np.allclose,
    )


def _drag(points):
    table = Table.of_points(points)
    earlier = Run(table, Setup.of("dbscan"))
    eps = earlier.compute().fields["eps"]
    times = [
        fastest(lambda e=eps * factor: Run(table, Setup.of("dbscan", eps=e), earlier).compute())[0]
        for factor in (0.1, 0.25, 0.5, 1, 2, 10)
    ]
    return Row("DBSCAN, 20,000 x 2, rerun with another ε (the slowest of six)", max(times))


def dbscan_rows():
    points, rng = blobs(200_000, 2), np.random.default_rng(0)
    yield _dbscan("200,000 x 2", points, 0.1, fastest_peer=True)
    yield _dbscan("200,000 x 2", points, 0.1)
    yield _dbscan("uniform 50,000 x 8", rng.random((50_000, 8)), 0.25)
    yield _dbscan("20,000 x 50", blobs(20_000, 50), 8)
    yield _dbscan("uniform 10,000 x 50", rng.random((10_000, 50)), 2.1)
    yield _dbscan("Jaccard 5,000 x 30", rng.random((5_000, 30)) < 0.3, 0.5, metric="jaccard")
    yield _dbscan("50,000 on 900 spots", rng.integers(30, size=(50_000, 2)) * 1.0, 1)
    yield _dbscan("Canberra 10,000 x 8", blobs(10_000, 8), 1, metric="canberra")
    yield _drag(blobs(20_000, 2))


def hdbscan_rows():
    # fast_hdbscan does not count the point itself.
    fast = FastHDBSCAN(min_cluster_size=50, min_samples=9)
    slow = HDBSCAN(min_cluster_size=50, min_samples=10, n_jobs=-1, copy=True)
    yield _hdbscan("200,000 x 2", blobs(200_000, 2), "fast_hdbscan", fast)
    yield _hdbscan("20,000 x 8", blobs(20_000, 8), "fast_hdbscan", fast)
    yield _hdbscan("20,000 x 2", blobs(20_000, 2), "scikit-learn", slow)
    yield _hdbscan("5,000 x 50", blobs(5_000, 50), "scikit-learn", slow)


def spanning_rows():
    yield _spanning("200,000 x 2", blobs(200_000, 2))
    yield _spanning("uniform 20,000 x 8", np.random.default_rng(0).random((20_000, 8)))
    yield _spanning("5,000 x 50", blobs(5_000, 50))


def rows():
    yield from dbscan_rows()
    yield from hdbscan_rows()
    yield from spanning_rows()
