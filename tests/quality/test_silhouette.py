import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import silhouette_samples

import clustviz
from clustviz.api.measuring import measured
from clustviz.core.jobs import Cancelled, Job
from clustviz.distance.measures import MEASURES, Domain
from clustviz.quality.silhouette import silhouette, work_out


def space_of(points):
    return measured(np.asarray(points, float), None, None, {})


@pytest.mark.parametrize("metric", MEASURES)
def test_every_metric_equals_scikit_learn_on_the_same_distances(metric):
    rng = np.random.default_rng(1)
    points, labels = rng.random((90, 6)), rng.integers(4, size=90)
    if MEASURES[metric].domain is Domain.BINARY:
        points = points.round()
    expected = silhouette_samples(clustviz.distances(points, metric), labels, metric="precomputed")
    assert clustviz.silhouette(points, labels, metric) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "sizes", [[1, 1, 2], [1500, 1, 1100], [512, 513, 1024], [3] * 400, [2600, 5], [5, 2600]]
)
def test_clusters_of_any_size_across_bands_and_tiles(sizes):
    rng = np.random.default_rng(len(sizes))
    labels = rng.permutation(np.repeat(np.arange(len(sizes)) * 7, sizes))
    points = rng.normal(size=(len(labels), 3)) + labels[:, None] % 3
    assert clustviz.silhouette(points, labels) == pytest.approx(
        silhouette_samples(points, labels), abs=1e-9
    )


def test_noise_is_left_out():
    values = clustviz.silhouette([0, 1, 10, 11, -50, 60], [0, 0, 1, 1, -1, -1])
    assert np.isnan(values).tolist() == [False] * 4 + [True] * 2
    assert np.nanmean(values) == pytest.approx(0.8997, abs=5e-5)


@pytest.mark.parametrize(("offset", "factor"), [(0, 1), (1.7e9, 1), (0, 1e-4)])
def test_neither_origin_nor_unit_matters(offset, factor):
    points = np.array([0, 1, 2, 10, 11, 12]) * factor + offset
    assert clustviz.silhouette(points, [0, 0, 0, 1, 1, 1]).mean() == pytest.approx(0.8657, abs=5e-5)


@pytest.mark.parametrize("labels", [[0, 0, 0], [-1, -1, -1], [0, 0, -1]])
def test_undefined_below_two_clusters(labels):
    assert np.isnan(clustviz.silhouette([1, 2, 3], labels)).all()


def test_lone_and_equal_points_score_zero():
    assert clustviz.silhouette([1, 2, 3], [0, 1, 2]).tolist() == [0, 0, 0]
    assert clustviz.silhouette([1, 1, 1, 1], [0, 0, 1, 1]).tolist() == [0, 0, 0, 0]


def test_values_line_up_with_rows_that_have_gaps():
    frame = pd.DataFrame({"x": [0.5, 1.5, np.nan, 10.5, 11.5, 7.25]})
    values = clustviz.silhouette(frame, ["a", "a", "a", "b", "b", None], scale="none")
    assert np.isnan(values).tolist() == [False, False, True, False, False, True]
    assert values[0] == pytest.approx(9.5 / 10.5)


def test_a_column_of_labels_is_not_measured():
    frame = pd.DataFrame({"x": [0.5, 1.5, 10.5, 11.5], "part": [0, 0, 90, 90]})
    assert clustviz.silhouette(frame, "part", scale="none")[0] == pytest.approx(9.5 / 10.5)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        ([0, 1], "3 labels are needed, but 2"),
        ([0, 0.5, 1], "whole numbers"),
        ([0, np.inf, 1], "whole numbers"),
        (np.zeros((3, 2)), "flat list"),
        ([[0], [1], [1]], "flat list"),
        ("kmean", "neither an algorithm"),
    ],
)
def test_bad_labels_are_refused(labels, cause):
    with pytest.raises(clustviz.InputError, match=cause):
        clustviz.silhouette([1, 2, 3], labels)


def test_one_point_worked_out_by_hand():
    space, labels = space_of([0, 1, 10, 11, 30, 4]), np.array([0, 0, 1, 1, 2, -1])
    working = work_out(space, labels, 0)
    assert (working.cluster, working.neighbour, working.a, working.b) == (0, 1, 1, 10.5)
    assert working.s == pytest.approx(9.5 / 10.5)
    alone = work_out(space, labels, 4)
    assert (alone.neighbour, alone.b, alone.s) == (1, 19.5, 0)
    assert work_out(space, labels, 5) is None
    assert work_out(space, np.zeros(6, int), 0) is None


def test_a_sample_says_so_and_is_exact_within_itself():
    rng = np.random.default_rng(2)
    points, labels = rng.normal(size=(400, 2)), np.arange(400) % 4 - 1
    found = silhouette(space_of(points), labels, sample=100)
    assert found.values == pytest.approx(silhouette_samples(points[found.points], found.labels))
    assert [str(note) for note in found.notes] == [
        "The silhouette uses a sample of 100 of 300 points.",
        "The silhouette leaves out noise: 25% of the points.",
    ]


def test_a_sample_misses_no_cluster():
    labels = (np.arange(1000) == 500).astype(int)
    assert list(silhouette(space_of(np.arange(1000)), labels, sample=5).cluster_means()) == [0, 1]


def test_it_can_be_cancelled():
    space, job = space_of(np.arange(50)), Job()
    with pytest.raises(Cancelled):
        job.do(lambda: (job.cancel(), silhouette(space, np.arange(50) % 2)))
