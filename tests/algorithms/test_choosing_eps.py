"""DBSCAN's automatic ε."""

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

import clustviz
from clustviz.algorithms.dbscan.stability import stability_by_eps
from clustviz.data.generators import generate
from clustviz.data.samples import SAMPLES, sample


def points_of(shape, count):
    return np.column_stack([column.values for column in generate(shape, count=count).features])


def blobs(centres, size):
    classes = np.repeat(np.arange(len(centres)), size)
    points = np.asarray(centres)[classes]
    return points + np.random.default_rng(0).normal(size=points.shape), classes


@pytest.mark.parametrize("least", [1, 2, 6])
def test_the_counts_and_scores_are_those_of_running_dbscan_at_each_eps(least):
    points = points_of("outliers", 80).round(1)
    space = clustviz.run(points, "dbscan", eps=1).steps[0].detail.replay.space
    stability = stability_by_eps(space, least)
    for eps, clusters in list(zip(stability.eps, stability.clusters, strict=True))[::10]:
        assert (
            clustviz.run(points, "dbscan", eps=eps, min_samples=least).labels.max() + 1 == clusters
        )

    results, weights = [], []
    for eps in stability.eps:
        fit = DBSCAN(eps * (1 + 1e-9), min_samples=max(least, 2)).fit(points)
        core, labels = fit.core_sample_indices_, -1 - np.arange(len(points))
        labels[core] = fit.labels_[core]
        results.append(labels)
        weights.append(len(core) * (len(core) - np.bincount(labels[core]).max(initial=0)) / 80**2)
    best = stability.scores.argmax()
    agreement = np.array([adjusted_rand_score(results[best], other) for other in results])
    assert stability.scores[best] == pytest.approx(weights[best] * (agreement**3 @ weights))


def test_dozens_of_close_clusters_are_found():
    points, classes = blobs([(6 * x, 6 * y) for x in range(8) for y in range(8)], 60)
    assert adjusted_rand_score(classes, clustviz.run(points, "dbscan").labels) > 0.8


def test_small_clusters_are_found_beside_a_large_one():
    points, classes = blobs([(0, 0), (12, 0), (0, 12)], [1500, 40, 40])
    assert adjusted_rand_score(classes, clustviz.run(points, "dbscan").labels) > 0.9


def test_the_outliers_of_the_shipped_shape_make_no_cluster():
    assert clustviz.run(generate("outliers"), "dbscan").labels.max() == 2


@pytest.mark.parametrize("name", SAMPLES)
def test_no_sample_gives_a_single_cluster(name):
    assert clustviz.run(sample(name), "dbscan").labels.max() > 0


@pytest.mark.parametrize("rule", ["stable", "knee"])
@pytest.mark.parametrize("digits", [0, 1, 9])
def test_eps_does_not_depend_on_the_order_of_the_rows(rule, digits):
    points, rng = points_of("uniform", 300).round(digits), np.random.default_rng(0)
    results = (clustviz.run(rng.permutation(points), "dbscan", eps_rule=rule) for _ in range(4))
    assert len({(result.eps, result.min_samples) for result in results}) == 1


@pytest.mark.parametrize(
    ("name", "eps"), [("iris", 1.25), ("wine", 4.44), ("faithful", 0.285), ("shopping", 3.42)]
)
def test_the_knee_gives_the_eps_of_the_first_release(name, eps):
    assert clustviz.run(sample(name), "dbscan", eps_rule="knee").eps == eps


def test_the_knee_counts_only_the_directions_that_are_measured():
    result = clustviz.run(sample("digits"), "dbscan", eps_rule="knee", metric="mahalanobis")
    assert result.eps == 10.2


def test_min_pts_is_lowered_only_if_it_is_automatic_and_allows_no_split():
    points, classes = blobs([[0] * 10, [9] * 10], 8)
    result = clustviz.run(points, "dbscan")
    assert result.labels.tolist() == classes.tolist()
    assert "usual minPts = 16, so minPts = 8 is used" in result.notes[-1]
    for given in ({"min_samples": 16}, {"eps": 9}, {"eps_rule": "knee"}):
        assert clustviz.run(points, "dbscan", **given).min_samples == 16
