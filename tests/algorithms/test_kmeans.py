import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import clustviz
from clustviz.core.jit.loops import many_runs
from tests.benchmarks.harness import blobs


def phases(result):
    return [step.phase for step in result.steps]


@pytest.mark.parametrize(
    ("rows", "columns", "k", "max_iter"),
    [(300, 2, 5, 300), (500, 1, 4, 300), (2000, 16, 20, 300), (60_000, 2, 20, 300), (900, 3, 9, 2)],
)
def test_from_given_centres_it_equals_scikit_learn(rows, columns, k, max_iter):
    points = blobs(rows, columns, seed=rows)
    ours = clustviz.run(points, "kmeans", init=points[:k], max_iter=max_iter)
    theirs = KMeans(k, init=points[:k], n_init=1, tol=0, max_iter=max_iter).fit(points)
    np.testing.assert_array_equal(ours.labels, theirs.labels_)
    np.testing.assert_allclose(ours.centers, theirs.cluster_centers_)
    assert ours.inertia == pytest.approx(theirs.inertia_)
    assert ours.n_iter == theirs.n_iter_


def test_more_clusters_than_distinct_points_is_refused():
    with pytest.raises(clustviz.InputError, match="only 2 distinct points"):
        clustviz.run([1, 1, 1, 5, 5], "kmeans", n_clusters=3)


def test_an_empty_cluster_is_refilled_in_a_visible_step():
    result = clustviz.run([0, 1, 10, 12], "kmeans", init=[0, 11, 100])
    assert "Cluster 2 was empty" in str(result.steps[phases(result).index("relocate")].message)
    assert set(result.labels) == {0, 1, 2}
    assert np.isfinite(result.centers).all()


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), min_size=4, max_size=25, unique=True),
    st.sampled_from(["euclidean", "manhattan"]),
    st.sampled_from(["random", "k-means++", "farthest"]),
)
def test_each_half_step_is_the_hand_calculation_and_j_never_rises(grid, metric, init):
    """A small grid is full of ties, which go to the lower-numbered centre."""
    points = np.array(grid, float)
    result = clustviz.run(points, "kmeans", n_clusters=4, metric=metric, init=init, n_init=2)
    costs = []
    for step in result.steps:
        if step.detail.half_step < 0:
            continue
        centres, labels = step.detail.positions, step.labels
        table = cdist(points, centres, "sqeuclidean" if metric == "euclidean" else "cityblock")
        if step.phase in ("assign", "stop"):
            np.testing.assert_allclose(table[range(len(points)), labels], table.min(axis=1))
        if step.phase == "update":
            middle = np.mean if metric == "euclidean" else np.median
            np.testing.assert_allclose(centres, [middle(points[labels == k], 0) for k in range(4)])
        costs.append(table[range(len(points)), labels].sum())
    np.testing.assert_allclose(result.steps[-1].detail.replay.costs, costs, atol=1e-9)
    assert (np.diff(costs) <= 1e-9).all()


def test_a_tie_goes_to_the_lower_numbered_centre():
    result = clustviz.run([0, 2, 4], "kmeans", init=[4, 0])
    assert result.steps[1].labels.tolist() == [1, 0, 0]


def test_the_sentences_carry_the_real_numbers():
    result = clustviz.run([0, 2, 3, 10], "kmeans", init=[0, 2])
    assert [str(step.message) for step in result.steps[1:4]] == [
        "Each point was assigned to its nearest centre. The cost J is 65.",
        "Each centre moved to the mean of its points. J fell from 65 to 38.",
        "1 point changed cluster. J fell from 38 to 33.",
    ]


def test_the_best_start_plays_and_any_other_can_be_replayed():
    points = blobs(400, 2, centres=8)
    best = clustviz.run(points, "kmeans", n_clusters=8, init="random")
    assert best.inertia == best.start_inertias.min() < best.start_inertias.max()
    worst = int(best.start_inertias.argmax())
    replayed = clustviz.run(points, "kmeans", n_clusters=8, init="random", start=worst + 1)
    assert replayed.inertia == best.start_inertias[worst]


def test_k_means_plus_plus_draws_in_proportion_to_squared_distance():
    seconds = []
    for seed in range(600):
        run = clustviz.run([0, 1, 3], "kmeans", n_clusters=2, n_init=1, candidates=1, seed=seed)
        first, second = run.initial_centers.ravel()
        if first == 0:
            seconds.append(second)
            assert run.steps[1].detail.weights.tolist() == [0, 1, 9]
    assert np.mean(np.array(seconds) == 3) == pytest.approx(0.9, abs=0.06)


def test_farthest_first_takes_the_farthest_point_each_time():
    points = blobs(100, 2)
    starts = clustviz.run(points, "kmeans", n_clusters=5, init="farthest").initial_centers
    for k in range(1, 5):
        np.testing.assert_array_equal(starts[k], points[cdist(points, starts[:k]).min(1).argmax()])


def test_centres_are_in_the_original_units_and_j_in_the_scaled_ones():
    points = blobs(200, 2, centres=3) * [1, 1000] + [0, 5e4]
    result = clustviz.run(points, "kmeans", scale="zscore", init=points[:3])
    scaled = (points - points.mean(0)) / points.std(0)
    means = [points[result.labels == k].mean(0) for k in range(3)]
    np.testing.assert_allclose(result.centers, means)
    theirs = KMeans(3, init=scaled[:3], n_init=1, tol=0).fit(scaled)
    assert result.inertia == pytest.approx(theirs.inertia_)


def test_mahalanobis_does_not_care_about_a_linear_change_of_units():
    points = blobs(200, 2, centres=4)
    sheared = points @ [[3, 1], [0, 1e4]]
    plain, other = (
        clustviz.run(data, "kmeans", metric="mahalanobis", init=data[:4])
        for data in (points, sheared)
    )
    np.testing.assert_array_equal(plain.labels, other.labels)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"n_clusters": 0}, "n_clusters must be a whole number from 1"),
        ({"n_clusters": 2.5}, "whole number"),
        ({"clusters": 2}, "no parameter “clusters”"),
        ({"init": "best"}, "one of k-means"),
        ({"init": [[0, 0]]}, "1 centres by 1 columns, but it is 1 by 2"),
        ({"init": [0, 5], "n_clusters": 3}, "3 centres"),
        ({"init": [0, np.nan]}, "same number of coordinates"),
        ({"start": 11}, "no start number 11"),
        ({"scale": "log"}, "scale must be one of"),
        ({"columns": ["z"]}, "no column “z”"),
    ],
)
def test_bad_settings_are_refused_by_name(given, words):
    with pytest.raises(clustviz.InputError, match=words):
        clustviz.run([0, 1, 5, 6], "kmeans", **given)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("init", ["k-means++", "farthest", "random", [[0, 0], [5, 5], [99, 99]]])
def test_the_compiled_loops_take_the_same_steps_as_python(init, metric):
    points = np.random.default_rng(0).integers(0, 12, (300, 2)) / 2  # with many ties
    usual = clustviz.run(points, "kmeans", init=init, metric=metric)
    with many_runs():
        compiled = clustviz.run(points, "kmeans", init=init, metric=metric)
    assert ("relocate" in phases(compiled)) == (not isinstance(init, str))
    np.testing.assert_allclose(compiled.start_inertias, usual.start_inertias, rtol=1e-12)
    for ours, theirs in zip(compiled.steps, usual.steps, strict=True):
        assert str(ours.message) == str(theirs.message)
        np.testing.assert_array_equal(ours.labels, theirs.labels)
