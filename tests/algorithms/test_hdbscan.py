"""HDBSCAN against scikit-learn, DBSCAN and hand calculations."""

from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.sparse.csgraph import connected_components
from scipy.spatial.distance import cdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.metrics import adjusted_rand_score

import clustviz
from clustviz.data.generators import generate

SHAPES = ["blobs", "moons", "densities", "outliers", "uniform", "smiley"]


def both(shape, size, least):
    points = np.column_stack([column.values for column in generate(shape, count=500).features])
    given = {"min_cluster_size": size, "min_samples": least}
    return clustviz.run(points, "hdbscan", **given), HDBSCAN(**given, copy=True).fit(points)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize(("size", "least"), [(2, 1), (5, 2), (30, 2)])
def test_without_ties_it_equals_scikit_learn(shape, size, least):
    ours, theirs = both(shape, size, least)
    assert adjusted_rand_score(ours.labels, theirs.labels_) == 1
    np.testing.assert_allclose(ours.probabilities, theirs.probabilities_)


@pytest.mark.parametrize("shape", [shape for shape in SHAPES if shape != "uniform"])
def test_with_ties_it_differs_from_scikit_learn_in_a_few_points(shape):
    ours, theirs = both(shape, 15, 8)
    assert adjusted_rand_score(ours.labels, theirs.labels_) > 0.98


@pytest.mark.parametrize("shape", ["moons", "rings", "densities"])
@pytest.mark.parametrize("count", [300, 1000])
def test_the_defaults_separate_the_shapes(shape, count):
    for seed in range(5):
        table = generate(shape, count=count, seed=seed)
        labels = clustviz.run(table, "hdbscan").labels
        assert adjusted_rand_score(table.classes.values, labels) > 0.9


def tied_points(kind, rng):
    if kind == "uniform":
        return np.column_stack([column.values for column in generate(kind, count=200).features])
    if kind == "grid":  # steps of 0.1 are equal only within rounding
        return np.argwhere(rng.random((18, 18)) < 0.55) * 0.1
    return rng.integers(9, size=(150, 2)) * 1.0


def by_the_paper(points, size, least):
    """The labels from the connected parts of the whole graph at each level, with no tree."""
    distances = cdist(points, points)
    core = np.sort(distances)[:, least - 1]
    reach = np.maximum(distances, np.maximum.outer(core, core)).round(11)

    def best(members, birth):
        """The highest stability of this cluster or its descendants, and the clusters chosen."""
        inside, stability, large = members, 0.0, [members]
        while len(large) == 1:
            inside = large[0]
            edges = reach[np.ix_(inside, inside)]
            eps = linkage(squareform(edges, checks=False))[-1, 2]
            count, parts = connected_components(edges < eps)
            large = [inside[parts == k] for k in range(count) if (parts == k).sum() >= size]
            leaving = len(inside) - (len(large[0]) if len(large) == 1 else 0)
            stability += leaving * (1 / eps - birth) if eps else np.inf
        below = [best(part, 1 / eps) for part in large]
        total = sum(value for value, _ in below)
        if birth and stability >= total * (1 - 1e-9):
            return stability, [members]
        return total, [cluster for _, clusters in below for cluster in clusters]

    labels = np.full(len(points), -1)
    for k, cluster in enumerate(best(np.arange(len(points)), 0)[1]):
        labels[cluster] = k
    return labels


@pytest.mark.parametrize("kind", ["uniform", "grid", "duplicates"])
@pytest.mark.parametrize(("size", "least"), [(2, 1), (3, 3), (5, 5), (8, 2)])
def test_tied_data_gives_the_papers_clusters_in_any_order(kind, size, least):
    rng = np.random.default_rng(size)
    points = tied_points(kind, rng)
    given = {"min_cluster_size": size, "min_samples": least}
    expected, first = by_the_paper(points, size, least), clustviz.run(points, "hdbscan", **given)
    for order in (rng.permutation(len(points)) for _ in range(5)):
        result = clustviz.run(points[order], "hdbscan", **given)
        assert adjusted_rand_score(expected[order], result.labels) == 1
        np.testing.assert_array_equal(expected[order] == -1, result.labels == -1)
        np.testing.assert_allclose(result.probabilities, first.probabilities[order])


def test_equally_long_edges_are_removed_in_one_step():
    points = [0, 1, 4, 5, 8, 9, 12]
    result = clustviz.run(points, "hdbscan", min_cluster_size=2, min_samples=1)
    assert [str(step.message) for step in result.steps if step.phase == "lower"] == [
        "At ε = 3 the 3 longest edges are tied, and are removed together. "
        "Cluster 0 splits into 3 clusters. Also, 1 point becomes noise.",
        "At ε = 1 the 3 longest edges are tied, and are removed together. "
        "This changes 3 clusters. New clusters: 0, new noise points: 6.",
    ]
    assert adjusted_rand_score(result.labels, [0, 0, 1, 1, 2, 2, -1]) == 1


def test_equal_points_make_two_clusters():
    result = clustviz.run([0, 0, 0, 0, 1, 10, 10, 10, 10, 11], "hdbscan", min_cluster_size=3)
    assert result.labels.tolist() == [0] * 5 + [1] * 5
    assert np.isfinite(result.probabilities).all()


def test_a_pile_of_equal_points_never_splits():
    labels = clustviz.run(np.repeat([0.0, 1, 5], 400), "hdbscan").labels
    assert adjusted_rand_score(labels, np.repeat([0, 1, 2], 400)) == 1


def test_stability_by_hand():
    result = clustviz.run([0, 1, 3, 7, 8, 9], "hdbscan", min_cluster_size=2, min_samples=1)
    tree = result.steps[-1].detail.replay.tree
    left, right = (1 / 2 - 1 / 4) + 2 * (1 - 1 / 4), 3 * (1 - 1 / 4)
    np.testing.assert_allclose(sorted(tree.stability[1:]), [left, right])
    assert result.probabilities.tolist() == [1, 1, 0.5, 1, 1, 1]


def test_each_level_is_dbscan_without_border_points():
    table = generate("outliers", count=120)
    steps = clustviz.run(table, "hdbscan", min_cluster_size=2, min_samples=4).steps
    compared = 0
    for step in (step for step in steps if step.phase == "lower" and step.detail.edges):
        standing, cut = step.detail.replay.lengths[step.detail.edges - 1 :][:2]
        if standing < cut:
            flat = clustviz.run(table, "dbscan", eps=(standing + cut) / 2, min_samples=4)
            kept = step.labels >= 0
            assert flat.core[kept].all()
            assert adjusted_rand_score(flat.labels[kept], step.labels[kept]) == 1
            compared += 1
    assert compared > 50


def test_a_split_renumbers_only_its_smaller_side():
    steps = clustviz.run(generate("blobs", count=150), "hdbscan", min_cluster_size=4).steps
    lowered = [step for step in steps if step.phase == "lower"]
    splits = 0
    for before, after in pairwise(lowered):
        moved = (before.labels != after.labels) & (after.labels >= 0)
        assert moved.any() == ("splits" in str(after.message))
        if moved.any():
            (old,), (new,) = set(before.labels[moved]), set(after.labels[moved])
            assert new not in before.labels
            assert moved.sum() <= (after.labels == old).sum()
            splits += 1
    assert splits > 2


def test_too_few_points_are_refused_or_explained():
    with pytest.raises(clustviz.InputError, match="only 3 points"):
        clustviz.run([1, 2, 3], "hdbscan", min_samples=4)
    assert "never splits" in clustviz.run([1, 2, 3], "hdbscan").notes[-1]


def test_the_default_size_grows_with_the_data():
    small, large = (clustviz.run(generate("blobs", count=n), "hdbscan") for n in (1000, 30_000))
    assert (small.min_cluster_size, small.min_samples) == (5, 5)
    assert large.labels.max() == 2
