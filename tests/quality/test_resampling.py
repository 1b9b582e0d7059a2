"""R's values are from cluster 2.1.8 and fpc 2.2.14, each with B = 1000, on the unscaled iris."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.cli import main
from clustviz.core.jobs import Cancelled, Job
from clustviz.core.messages import RESOURCES
from clustviz.data.generators import generate
from clustviz.quality import resampling
from clustviz.quality.gap import Gap
from clustviz.quality.stability import best_jaccard
from tests.benchmarks.harness import blobs
from tests.quality.test_sweep import COUNTED, POINTS

IRIS = RESOURCES / "samples" / "iris.csv"
CLUSTERING = [name for name, algorithm in ALGORITHMS.items() if algorithm.finds_clusters]


@pytest.mark.parametrize("name", ["kmeans", "agglomerative"])
def test_calinski_harabasz_and_davies_bouldin_match_scikit_learn(name):
    sweep = clustviz.sweep(POINTS, name, k_max=6)
    assert np.isnan([sweep.calinski_harabasz[0], sweep.davies_bouldin[0]]).all()
    for k in range(2, 7):
        labels = clustviz.run(POINTS, name, n_clusters=k).labels
        assert sweep.calinski_harabasz[k - 1] == pytest.approx(
            calinski_harabasz_score(POINTS, labels)
        )
        assert sweep.davies_bouldin[k - 1] == pytest.approx(davies_bouldin_score(POINTS, labels))


@pytest.mark.parametrize(
    ("name", "gaps", "errors"),
    [  # clusGap(x, FUN, d.power = 2), with kmeans(nstart = 10) and with ward.D2
        ("kmeans", [0.0765, 0.5904, 0.8728, 1.0025], [0.0620, 0.0445, 0.0443, 0.0447]),
        ("agglomerative", [0.0790, 0.6585, 0.9451, 1.0430], [0.0607, 0.0910, 0.0609, 0.0509]),
    ],
)
def test_the_gap_matches_r(name, gaps, errors):
    settings = {"linkage": "ward"} if name == "agglomerative" else {}
    sweep = clustviz.sweep(IRIS, name, k_max=4, gap=True, references=200, scale="none", **settings)
    assert sweep.gap == pytest.approx(gaps, abs=0.015)
    assert sweep.gap_se == pytest.approx(errors, rel=0.15)
    assert sweep.gap_k == 4
    assert "still rising" in sweep.conclusion


def test_the_rule_takes_the_first_k_within_one_standard_error_of_the_next():
    assert Gap(np.array([0.1, 0.5, 0.58, 0.9]), np.array([0.5, 0.01, 0.1, 0.01])).chosen == 1


@pytest.mark.parametrize("shape", [(300, 2), (400, 8)])
@pytest.mark.parametrize("kind", ["uniform", "normal"])
def test_data_without_clusters_is_called_so(shape, kind):
    sweep = clustviz.sweep(
        getattr(np.random.default_rng(1), kind)(size=shape), gap=True, references=20
    )
    assert (sweep.gap_k, sweep.stands_out) == (1, False)
    assert sweep.conclusion.startswith("The data shows no clusters")


def test_a_rule_that_stops_at_one_does_not_deny_clear_clusters():
    sweep = clustviz.sweep(generate("blobs"), gap=True, references=20)
    assert (sweep.gap_k, sweep.stands_out) == (1, True)
    assert sweep.conclusion.splitlines()[1:] == [
        "4 of the 5 criteria agree on K = 3. The rest choose K = 1 (gap statistic).",
        "The gap statistic's rule stops at K = 1, because K = 2 is no better, "
        "but the gap is highest at K = 3.",
    ]


def test_a_longer_sweep_moves_the_elbow_only_to_a_sharper_bend():
    for data in (generate("uniform"), IRIS):
        assert len({clustviz.sweep(data, k_max=last).elbow for last in (10, 20, 30)}) == 1
    assert clustviz.sweep(blobs(300, 8, centres=14), k_max=20).elbow == 14


@pytest.mark.parametrize("name", COUNTED)
def test_every_method_with_a_k_has_a_gap(name):
    sweep = clustviz.sweep(POINTS, name, k_min=3, k_max=5, gap=True, references=3)
    assert sweep.gap_k == 4


def test_the_gap_needs_means():
    settings = {"algorithm": "kmedoids", "metric": "cosine", "k_max": 3}
    assert clustviz.sweep(POINTS, **settings).davies_bouldin is None
    with pytest.raises(clustviz.InputError, match="do not suit this metric"):
        clustviz.sweep(POINTS, gap=True, **settings)


@pytest.mark.parametrize(
    ("settings", "by_size"),
    [  # clusterboot(x), with kmeansCBI(runs = 10) and with hclustCBI(method = "average")
        ({"algorithm": "kmeans"}, {62: 0.9592, 38: 0.9472, 50: 1.0}),
        ({"algorithm": "agglomerative", "linkage": "average"}, {50: 0.999, 64: 0.7814, 36: 0.5509}),
    ],
)
def test_stability_matches_r(settings, by_size):
    found = clustviz.stability(IRIS, n_clusters=3, resamples=300, scale="none", **settings)
    assert dict(zip(found.sizes.tolist(), found.jaccard, strict=True)) == pytest.approx(
        by_size, abs=0.04
    )
    assert ("unstable" in found.readings) == (min(by_size.values()) < 0.6)


def test_jaccard_indices_by_hand():
    found = best_jaccard(np.array([0, 0, 0, 1, 1, -1, 3]), np.array([1, 1, 0, 0, 0, 0, -1]), 4)
    assert found == pytest.approx([2 / 3, 2 / 4, np.nan, 0], nan_ok=True)


@pytest.mark.parametrize("name", CLUSTERING)
def test_clear_clusters_are_stable_under_every_method(name):
    settings = {count: 4} if (count := ALGORITHMS[name].count) else {}
    found = clustviz.stability(POINTS, name, resamples=5, **settings)
    assert found.readings == ["highly stable"] * 4


def test_a_matrix_and_columns_can_be_resampled():
    settings = {"algorithm": "kmedoids", "n_clusters": 6, "resamples": 5}
    expected = clustviz.stability(POINTS, **settings).jaccard
    assert clustviz.stability(cdist(POINTS, POINTS), **settings).jaccard == pytest.approx(expected)
    by_columns = clustviz.stability(
        POINTS.T, cluster="columns", metric="euclidean", scale="none", **settings
    )
    assert by_columns.jaccard == pytest.approx(expected)


def test_samples_that_cannot_be_clustered_are_counted():
    found = clustviz.stability([0, 1, 10, 20], n_clusters=3)
    assert found.notes[-1].startswith(f"{100 - found.resamples} of the 100 samples could not be")
    with pytest.raises(clustviz.InputError, match="no clusters"):
        clustviz.stability(POINTS, "pca")


def test_resampling_reports_progress_and_can_be_cancelled():
    job = Job()

    def halves(points):
        job.cancelled = job.progress > 0.3
        yield clustviz.Step("Split.", labels=points[:, 0] > 4)

    with pytest.raises(Cancelled):
        job.do(lambda: clustviz.stability(POINTS, halves))
    assert job.progress < 0.4


def test_threads_do_not_change_the_results(monkeypatch):
    def results():
        gap = clustviz.sweep(IRIS, gap=True, references=6).gap
        return [*gap, *clustviz.stability(IRIS, n_clusters=5).jaccard]

    together = results()
    monkeypatch.setattr(resampling, "_THREADS", 1)
    assert results() == together


@pytest.mark.parametrize("init", ["k-means++", "random"])
def test_a_start_costs_the_same_whether_or_not_it_is_played(init):
    points = np.random.default_rng(0).random((500, 11))
    settings = {"n_clusters": 7, "init": init, "n_init": 4}
    played = [clustviz.run(points, "kmeans", start=i, **settings).inertia for i in range(1, 5)]
    assert clustviz.run(points, "kmeans", **settings).start_inertias.tolist() == played


def test_the_commands_print_what_python_gives(capsys):
    assert main(["stability", str(IRIS), "kmeans", "n_clusters=4", "resamples=20", "--json"]) == 0
    expected = clustviz.stability(IRIS, n_clusters=4, resamples=20)
    assert json.loads(capsys.readouterr().out)["jaccard"] == expected.jaccard.tolist()
    assert main(["stability", str(IRIS), "kmeans"]) == 0
    assert "Every cluster is stable" in capsys.readouterr().out
    assert main(["sweep", str(IRIS), "kmeans", "--gap", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["gap"] == clustviz.sweep(IRIS, gap=True).gap.tolist()


def test_a_cluster_far_below_a_skewed_mean_is_not_called_average():
    frame = pd.DataFrame({"milk": [6.5] * 18 + [8.5, 74.5], "group": [0] * 18 + [1, 1]})
    assert clustviz.scores(frame, "group").clusters[0]["summary"] == "milk 35% below average"
