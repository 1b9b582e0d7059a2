"""Large data is merged in rounds, which must give the tree of one merge at a time."""

import numpy as np
import pytest
from scipy.cluster import hierarchy

import clustviz

pytestmark = pytest.mark.parametrize("linkage", ["ward", "centroid"])


def tree_of(points, linkage):
    return clustviz.run(points, "agglomerative", linkage=linkage, n_clusters=1).tree


def use_rounds(monkeypatch):
    monkeypatch.setattr("clustviz.algorithms.agglomerative.clusters._MOST_CACHED", 600)


@pytest.mark.parametrize("columns", [1, 2, 7])
def test_the_tree_is_scipys(monkeypatch, linkage, columns):
    points = np.random.default_rng(columns).random((2500, columns)) ** 3
    use_rounds(monkeypatch)
    expected = hierarchy.linkage(points, linkage)
    np.testing.assert_allclose(tree_of(points, linkage), expected, rtol=1e-6)


@pytest.mark.parametrize("spots", [1, 16, 1000])
def test_copies_merge_in_the_same_order(monkeypatch, linkage, spots):
    rng = np.random.default_rng(spots)
    points = rng.random((spots, 2))[rng.integers(spots, size=2500)]
    expected = tree_of(points, linkage)
    use_rounds(monkeypatch)
    np.testing.assert_array_equal(tree_of(points, linkage), expected)


def test_on_a_grid_each_merge_is_of_a_closest_pair(monkeypatch, linkage):
    points = np.random.default_rng(0).integers(30, size=(1500, 2))
    use_rounds(monkeypatch)
    centroids, sizes = np.vstack([points, points]).astype(float), np.ones(2 * len(points))
    alive = set(range(len(points)))
    for new, (a, b, height, size) in enumerate(tree_of(points, linkage), len(points)):
        pair = [int(a), int(b)]
        for own, other in (pair, pair[::-1]):
            distances = np.linalg.norm(centroids - centroids[own], axis=1)
            if linkage == "ward":
                distances *= np.sqrt(2 * sizes * sizes[own] / (sizes + sizes[own]))
            assert distances[other] == pytest.approx(height)
            assert distances[list(alive - {own})].min() == pytest.approx(height)
        centroids[new], sizes[new] = sizes[pair] @ centroids[pair] / size, size
        alive ^= {*pair, new}
