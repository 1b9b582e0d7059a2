import json

import numpy as np
import pytest
from sklearn.metrics import silhouette_score

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.analysis.rerunning import sweep_of
from clustviz.api.inputs import parse_inputs
from clustviz.cli import main
from clustviz.core.messages import RESOURCES
from clustviz.quality.choose_k import Curves
from clustviz.scene.run import Run

CORNERS = np.array([[0, 0], [0, 9], [9, 0], [9, 9]])
POINTS = CORNERS.repeat(30, axis=0) + np.random.default_rng(0).normal(size=(120, 2))
COUNTED = [name for name, algorithm in ALGORITHMS.items() if algorithm.count]


@pytest.mark.parametrize("name", COUNTED)
def test_each_k_scores_the_run_that_setting_it_gives(name):
    sweep = clustviz.sweep(POINTS, name, k_max=7)
    assert sweep.k.tolist() == [1, 2, 3, 4, 5, 6, 7]
    assert sweep.suggested == sweep.elbow == 4
    assert np.isnan(sweep.silhouette[0])
    result = clustviz.run(POINTS, name, **{ALGORITHMS[name].count: 5})
    assert sweep.silhouette[4] == pytest.approx(silhouette_score(POINTS, result.labels))
    squares = sum(
        POINTS[result.labels == k].var(axis=0).sum() * n
        for k, n in enumerate(np.bincount(result.labels))
    )
    assert sweep.cost[4] == pytest.approx(result.fields.get("cost", squares))
    assert (None if sweep.bic is None else sweep.bic[4]) == result.fields.get("bic")


def test_each_k_arrives_as_it_is_computed():
    work = Run(*parse_inputs(POINTS, "kmeans", None, None, {"init": CORNERS}))
    arrivals = sweep_of(work, range(2, 5), Curves())
    assert [curves.counts for curves in arrivals] == [(2,), (2, 3), (2, 3, 4)]


def test_it_ends_where_the_distinct_points_do():
    sweep = clustviz.sweep([1, 1, 1, 5, 5])
    assert (sweep.k.tolist(), sweep.suggested, sweep.elbow) == ([1, 2], 2, None)
    assert "only 2 distinct points" in sweep.notes[-1]
    assert clustviz.sweep([1, 1]).suggested is None


def test_a_sampled_silhouette_says_so():
    assert clustviz.sweep(POINTS, k_max=3, silhouette_sample=50).notes == [
        "The silhouette uses a sample of 50 of 120 points."
    ]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"n_clusters": 3}, "leave out n_clusters"),
        ({"init": CORNERS}, "leave out init"),
        ({"k_min": 5, "k_max": 4}, "k_max must be a whole number from 5"),
        ({"k_min": 200, "k_max": 201}, "120 distinct points"),
        ({"metric": "canberra"}, "K-medoids"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(clustviz.InputError, match=cause):
        clustviz.sweep(POINTS, **settings)


def test_the_command_prints_what_python_gives(capsys):
    iris = str(RESOURCES / "samples" / "iris.csv")
    assert main(["sweep", iris, "kmeans", "k_max=4", "--scale", "none", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["cost"] == clustviz.sweep(iris, k_max=4, scale="none").cost.tolist()
    assert printed["silhouette"][:2] == [None, pytest.approx(0.6810, abs=1e-4)]
    assert main(["sweep", iris, "kmeans"]) == 0
    assert "Suggested: K = 2 (highest silhouette)" in capsys.readouterr().out
