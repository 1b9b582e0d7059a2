import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import clustviz
from clustviz.cli import main
from clustviz.core.messages import RESOURCES

IRIS = RESOURCES / "samples" / "iris.csv"


def test_scores_of_a_run_equal_pandas_and_scikit_learn():
    frame, labels = pd.read_csv(IRIS), clustviz.run(IRIS, "kmeans").labels
    numbers, species = frame.drop(columns="species"), frame["species"]
    scores = clustviz.scores(IRIS, "kmeans")
    scaled = (numbers - numbers.mean()) / numbers.std(ddof=0)
    assert scores.silhouette == pytest.approx(silhouette_score(scaled, labels))
    assert scores.adjusted_rand == pytest.approx(adjusted_rand_score(species, labels))
    assert np.array_equal(scores.contingency, pd.crosstab(labels, species)[scores.classes])
    for cluster in scores.clusters:
        members = numbers[labels == cluster["label"]]
        assert cluster["size"] == len(members)
        assert cluster["means"] == pytest.approx(members.mean().to_dict())
    assert clustviz.scores(IRIS, labels).clusters == scores.clusters


def test_noise_comes_last_and_unknown_classes_are_skipped():
    scores = clustviz.scores(
        [50, 0, 1, 10, 11, 99], [-1, 0, 0, 1, 1, -2], classes=["a", "a", "a", None, None, "b"]
    )
    assert [(c["name"], c["size"], c["means"]["x"]) for c in scores.clusters] == [
        ("Cluster 0", 2, 0.5),
        ("Cluster 1", 2, 10.5),
        ("Noise", 1, 50),
    ]
    assert scores.noise_share == 0.2
    assert (scores.classes, scores.contingency.tolist()) == (["a"], [[2], [0], [1]])


def test_what_sets_a_cluster_apart_in_mixed_columns():
    frame = pd.DataFrame(
        {
            "pay": [1.5, 2.5, np.nan, 8.5, 9.5, 9.0],
            "age": [30.5, 40.5, 35.5, 35.5, 40.5, 30.5],
            "town": ["서울", "서울", "서울", "부산", "부산", "서울"],
        }
    )
    first, second = clustviz.scores(
        frame, [0, 0, 0, 1, 1, 1], metric="gower", columns=list(frame)
    ).clusters
    assert first["means"] == {"pay": 2.0, "age": 35.5, "town": "서울"}
    assert first["summary"] == "low pay, town is 서울 (100%)"
    assert second["summary"] == "high pay, town is 부산 (67%)"


def test_a_constant_column_sets_nothing_apart():
    points = np.column_stack([np.full(6, 0.1), [0, 1, 2, 0, 1, 2]])
    for cluster in clustviz.scores(points, [0, 0, 0, 1, 1, 1]).clusters:
        assert cluster["means"] == {"x": 0.1, "y": 1}
        assert cluster["summary"] == "near the average in every column"


def test_means_far_from_zero_are_shown_apart():
    scores = clustviz.scores(1000 + np.array([0, 0.002, 0.01, 0.012]), [0, 0, 1, 1])
    (feature,) = scores.profiles.features
    assert [feature.text(mean) for mean in feature.typical] == ["1,000.001", "1,000.011"]


def test_clusters_of_columns_list_their_members():
    scores = clustviz.scores(IRIS, "kmeans", n_clusters=2, cluster="columns")
    assert "sepal width" in [c["summary"].replace("_", " ")[:11] for c in scores.clusters]
    assert scores.adjusted_rand is None


def test_nothing_but_rows_left_out():
    scores = clustviz.scores([1, 2, 3], [-2, -2, -2], classes=[0, 1, 1])
    assert scores.clusters == []
    assert np.isnan([scores.silhouette, scores.adjusted_rand]).all()


def test_the_command_prints_what_python_gives(capsys):
    expected = clustviz.scores(IRIS, "kmeans", n_clusters=4)
    assert main(["scores", str(IRIS), "kmeans", "n_clusters=4", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["clusters"] == expected.clusters
    assert printed["contingency"] == expected.contingency.tolist()
    assert main(["scores", str(IRIS), "species", "--classes", "species"]) == 0
    assert "Adjusted Rand index: 1\n" in capsys.readouterr().out
    assert main(["scores", str(IRIS), "kmeans", "--classes", "kind"]) == 2
    assert "no column “kind”" in capsys.readouterr().err
