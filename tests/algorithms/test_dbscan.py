"""DBSCAN against scikit-learn, hand calculations and its own story."""

import tracemalloc

import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

import clustviz
from clustviz.algorithms.dbscan.knee import k_distance_curve
from clustviz.data.generators import generate
from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES, Domain
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup

LINE = [20, 0, 1, 2, 3, 10, 11, 12]  # with ε = 1 and minPts = 3, the core points are 1, 2 and 11


def assert_as_scikit_learn(result, distances):
    expected = DBSCAN(
        result.eps * (1 + 1e-9), min_samples=result.min_samples, metric="precomputed"
    ).fit(distances)
    np.testing.assert_array_equal(np.flatnonzero(result.core), expected.core_sample_indices_)
    np.testing.assert_array_equal(result.labels, expected.labels_)


@pytest.mark.parametrize("metric", MEASURES)
def test_every_metric_gives_scikit_learns_labels(metric):
    rng = np.random.default_rng(0)
    points = rng.random((700, 4))
    if MEASURES[metric].domain is Domain.BINARY:
        points = rng.random((700, 14)).round()
    if metric == "gower":
        points[rng.random(points.shape) < 0.1] = np.nan
    given = {"p": 3} if metric == "minkowski" else {}
    distances = clustviz.distances(points, metric, **given)
    eps = np.quantile(np.sort(distances)[:, 4], 0.4)
    result = clustviz.run(points, "dbscan", metric=metric, eps=eps, min_samples=5, **given)
    assert 0 < result.core.sum() < len(points)
    assert_as_scikit_learn(result, distances)


@pytest.mark.parametrize("seed", range(30))
def test_random_settings_give_scikit_learns_labels(seed):
    rng = np.random.default_rng(seed)
    points = rng.normal(size=(rng.integers(1, 1500), rng.integers(1, 5))).round(rng.integers(3))
    eps, least = rng.choice([0.01, 0.1, 0.3, 1, 5]), rng.choice([1, 2, 5, 20, 200])
    result = clustviz.run(points, "dbscan", eps=eps, min_samples=least)
    assert_as_scikit_learn(result, clustviz.distances(points))


def test_a_distance_of_eps_by_hand_is_within_eps():
    result = clustviz.run([0.1, 0.2, 0.3, 0.4], "dbscan", eps=0.1, min_samples=2)
    assert result.labels.tolist() == [0, 0, 0, 0]


def test_a_huge_eps_takes_linear_memory():
    points = np.random.default_rng(0).random((30_000, 2))
    clustviz.run(points[:99], "dbscan", eps=2)
    tracemalloc.start()
    result = clustviz.run(points, "dbscan", eps=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert not result.labels.any()
    assert peak < 300 * len(points)


@pytest.mark.parametrize("shape", ["moons", "rings", "spirals", "smiley", "blobs", "outliers"])
@pytest.mark.parametrize("count", [300, 1000])
def test_the_defaults_separate_the_shapes(shape, count):
    for seed in range(5):
        table = generate(shape, count=count, seed=seed)
        result = clustviz.run(table, "dbscan")
        assert result.min_samples == 4
        assert (
            adjusted_rand_score(np.nan_to_num(table.classes.values, nan=-1), result.labels) > 0.85
        )


def test_one_far_outlier_does_not_move_the_suggestion_much():
    points = np.random.default_rng(0).normal(size=(300, 2))
    plain = clustviz.run(points, "dbscan").eps
    assert clustviz.run(np.vstack([points, [1e6, 0]]), "dbscan").eps < 1.5 * plain


def test_piles_of_equal_points_are_kept_apart_by_default():
    labels = clustviz.run(np.repeat([0.0, 1, 5], 9), "dbscan").labels
    assert labels.tolist() == [0] * 9 + [1] * 9 + [2] * 9


def test_the_points_under_the_line_are_the_core_points():
    result = clustviz.run(generate("outliers"), "dbscan", eps=0.3, min_samples=6)
    curve = k_distance_curve(result.steps[0].detail.replay.space, 6)
    assert (curve.distances <= 0.3).sum() == result.core.sum()


def test_the_story_follows_the_textbook():
    steps = clustviz.run(LINE, "dbscan", eps=1, min_samples=3).steps
    assert [(step.phase, step.detail.point) for step in steps] == [
        ("ready", None),
        *[("count", 0), ("count", 1), ("start", 2), ("spread", 1), ("spread", 3), ("spread", 4)],
        *[("count", 5), ("start", 6), ("spread", 5), ("spread", 7)],
        ("noise", None),
    ]
    assert steps[3].labels.tolist() == [-3, 0, 0, 0, -3, -3, -3, -3]
    assert steps[3].detail.frontier.tolist() == [1, 3]
    assert "has 2 points within ε, fewer than minPts = 3" in str(steps[4].message)
    assert "as a border point" in str(steps[4].message)
    assert "adds 1 new point" in str(steps[5].message)
    assert "complete, with 4 points" in str(steps[6].message)
    assert steps[-2].labels[0] == -3
    assert "Core points: 3, border points: 4, noise points: 1" in str(steps[-1].message)


def test_a_whole_step_adds_one_whole_cluster():
    run = Run(Table.of_points(np.array(LINE, float)[:, None]), Setup.of("dbscan", eps=1))
    run.compute()
    _, first, second, _ = run.timeline.step_ends()
    assert run.timeline[first].labels.tolist() == [-3, 0, 0, 0, 0, -3, -3, -3]
    assert run.timeline[second].labels.tolist() == [-3, 0, 0, 0, 0, 1, 1, 1]


def test_each_point_is_explained_by_a_chain_of_core_points():
    table = generate("outliers")
    result, distances = clustviz.run(table, "dbscan", eps=0.3), clustviz.distances(table)
    replay = result.steps[-1].detail.replay
    for point, label in enumerate(result.labels):
        chain = replay.chain(point)
        role = "a core" if result.core[point] else "noise" if label == -1 else "a border point"
        verdict = str(replay.verdict(point))
        assert verdict.startswith(f"Point {point + 1} has") and f"it is {role}" in verdict.lower()
        assert chain[-1:].tolist() == ([] if label == -1 else [point])
        assert result.core[chain[:-1]].all()
        assert (distances[chain[1:], chain[:-1]] <= 0.3).all()


@pytest.mark.parametrize(
    ("eps", "least", "advice"), [(0.1, 2, "Raise ε"), (99, 2, "lower ε"), (99, 9, "Lower minPts")]
)
def test_a_useless_result_says_which_way_to_move(eps, least, advice):
    assert advice in clustviz.run(LINE, "dbscan", eps=eps, min_samples=least).notes[-1]
