"""The kd-tree's searches against the whole distance matrix."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import squareform

from clustviz import InputError
from clustviz.algorithms.dbscan.algorithm import find_clusters
from clustviz.core import jobs
from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES, Domain
from clustviz.neighbours import block_bounds
from clustviz.neighbours.knn import k_distances
from clustviz.neighbours.spanning_tree import spanning_tree
from clustviz.neighbours.traversal import MOST_ROWS_WITHOUT_BOUNDS, Index
from clustviz.scene.run import space_for
from clustviz.scene.setup import Setup

rng = np.random.default_rng(0)
AWKWARD = {
    "one point": np.zeros((1, 2)),
    "equal points": np.ones((300, 2)),
    "piles": rng.integers(3, size=(600, 2)).astype(float),
    "a grid": np.indices((25, 25)).reshape(2, -1).T.astype(float),
    "doubling": 1.5 ** np.arange(400.0)[:, None],
    "adjacent floats": 1 + rng.integers(2, size=(200, 1)) * 2.0**-52,
    "far blobs": rng.normal(size=(600, 3)) + 1e6 * rng.integers(2, size=(600, 3)),
    "many columns": rng.normal(size=(400, 40)),
}


def space_of(points, metric="euclidean", **given):
    return space_for(Table.of_points(points), Setup.of("kmeans", metric, **given))


def check(space, k):
    matrix, core = space.matrix(), None
    if k:
        core = k_distances(space, k)
        np.testing.assert_array_equal(core, np.sort(matrix)[:, k - 1])
        matrix = np.maximum(matrix, np.maximum.outer(core, core))
    ends, lengths = spanning_tree(space, core)
    np.testing.assert_array_equal(lengths, matrix[*ends.T])
    assert connected_components(coo_array((lengths + 1, ends.T), matrix.shape))[0] == 1
    if len(space) > 1:
        expected = linkage(squareform(matrix, checks=False), "single")[:, 2]
        np.testing.assert_array_equal(lengths, expected)


@pytest.mark.parametrize("k", [None, 6])
@pytest.mark.parametrize("metric", MEASURES)
def test_every_metric_gives_the_minimum_tree(metric, k):
    points = np.random.default_rng(1).random((600, 3))
    if MEASURES[metric].domain is Domain.BINARY:
        points = np.random.default_rng(1).random((600, 9)).round()
    if metric == "canberra":
        points = (points - 0.3).round(2)  # with both signs, and zeros
    if metric == "gower":
        points[np.random.default_rng(2).random(points.shape) < 0.3] = np.nan
    check(space_of(points, metric, **({"p": 3} if metric == "minkowski" else {})), k)


@pytest.mark.parametrize("k", [None, 1, 70])
@pytest.mark.parametrize("name", AWKWARD)
def test_awkward_layouts_give_the_minimum_tree(name, k):
    check(space_of(AWKWARD[name]), k and min(k, len(AWKWARD[name])))


def test_ties_do_not_depend_on_how_the_work_is_shared(monkeypatch):
    points = np.random.default_rng(3).integers(150, size=(20_000, 2)).astype(float)
    shared = spanning_tree(space_of(points))
    monkeypatch.setattr(jobs, "CORES", 1)
    np.testing.assert_equal(spanning_tree(space_of(points)), shared)


def test_large_data_is_refused_where_every_pair_must_be_measured():
    with pytest.raises(InputError, match="Czekanowski"):
        spanning_tree(space_of(np.ones((MOST_ROWS_WITHOUT_BOUNDS + 1, 2)), "czekanowski"))


WIDE = {
    "normal": rng.normal(size=(700, 30)),
    "ties": rng.integers(3, size=(700, 12)) + 1.0,
    "piles": rng.normal(size=(30, 9)).repeat(20, axis=0),
    "one far outlier": np.vstack([rng.normal(size=(500, 9)), np.full(9, 1e40)]),
    "tight blobs far apart": rng.normal(size=(600, 9)) + 1e5 * rng.integers(2, size=(600, 1)),
    "huge": rng.normal(size=(300, 9)) * 1e149,
    "tiny": rng.normal(size=(300, 9)) * 1e-149,
}


@pytest.mark.parametrize("most_blocks", [800, 2])
@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
@pytest.mark.parametrize("name", WIDE)
def test_block_bounds_change_no_answer(name, metric, most_blocks, monkeypatch):
    monkeypatch.setattr(block_bounds, "_MOST_BLOCKS", most_blocks)
    boxed, cleared = space_of(WIDE[name], metric), space_of(WIDE[name], metric)
    Index.of(cleared).expect(np.inf)
    monkeypatch.setattr(Index, "expect", lambda index, pairs: None)
    assert Index.of(cleared).tree.block_bounds.bounds.size

    check(cleared, 6)
    eps = np.median(k_distances(boxed, 6))
    for work in (
        lambda space: find_clusters(space, eps, 6).queue,
        lambda space: spanning_tree(space)[0],
    ):
        np.testing.assert_array_equal(work(cleared), work(boxed))


def test_block_bounds_are_made_only_where_boxes_rule_little_out():
    uniform = np.random.default_rng(0).random((2000, 40))
    for points, expected in ((uniform, True), (uniform[:, :1].repeat(40, axis=1), False)):
        k_distances(space := space_of(points), 5)
        assert bool(Index.of(space).tree.block_bounds.bounds.size) == expected
