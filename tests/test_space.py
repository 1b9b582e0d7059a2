"""What a Space answers, against SciPy and against sorting its own matrix."""

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES, Domain
from clustviz.neighbours.knn import k_distances
from clustviz.scene.run import space_for
from clustviz.scene.setup import Setup


def space_of(points, metric="euclidean"):
    return space_for(Table.of_points(points), Setup.of("dbscan", metric, scale="none"))


@pytest.mark.parametrize(
    ("metric", "theirs"),
    [("euclidean", "euclidean"), ("manhattan", "cityblock"), ("cosine", "cosine")],
)
def test_distances_and_neighbours_are_scipys(metric, theirs):
    points = np.random.default_rng(0).normal(size=(300, 4))
    space, expected = space_of(points, metric), cdist(points, points, theirs)
    np.testing.assert_allclose(space.distances(), expected, atol=1e-12)
    np.testing.assert_allclose(space.distances(7), expected[7], atol=1e-12)
    radius = np.median(expected[7])
    np.testing.assert_array_equal(space.within(7, radius), np.flatnonzero(expected[7] <= radius))
    np.testing.assert_array_equal(space.knn(9)[0], expected.argsort(axis=1)[:, :9])


@pytest.mark.parametrize(("shape", "k"), [((5000, 2), 10), ((2500, 24), 91)])
def test_knn_is_that_of_scipys_tree(shape, k):
    points = np.random.default_rng(1).normal(size=shape)
    space = space_of(points)
    distances, nearest = KDTree(points).query(points, k)
    ours = space.knn(k)
    np.testing.assert_array_equal(ours[0], nearest)
    np.testing.assert_allclose(ours[1], distances)
    np.testing.assert_array_equal(k_distances(space, k), ours[1][:, -1])


@pytest.mark.parametrize("metric", [name for name in MEASURES if name != "precomputed"])
@pytest.mark.parametrize("width", [2, 5])
def test_the_point_itself_comes_first_and_ties_go_to_the_earliest(metric, width):
    levels = 2 if MEASURES[metric].domain is Domain.BINARY else 4
    points = np.random.default_rng(2).integers(levels, size=(400, width)).astype(float)
    if levels > 2:
        points = points[points.std(axis=1) > 0] + 1  # a flat row has no correlation
    space = space_of(points, metric)
    matrix = space.distances()
    np.fill_diagonal(matrix, -1)
    expected = matrix.argsort(axis=1, kind="stable")[:, :40]
    nearest, distances = space.knn(40)
    np.testing.assert_array_equal(nearest, expected)
    np.testing.assert_array_equal(distances, np.take_along_axis(matrix, expected, 1).clip(min=0))


def test_asking_for_more_neighbours_than_there_are_gives_them_all():
    space = space_of(np.array([[0.0], [3], [1]]))
    assert space.knn(10)[0].tolist() == [[0, 2, 1], [1, 2, 0], [2, 0, 1]]
    with pytest.raises(ValueError, match="at least 1"):
        space.knn(0)
