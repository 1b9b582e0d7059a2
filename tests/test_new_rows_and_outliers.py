"""Each method's rule for new rows and its outlier scores, against scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

import clustviz
from clustviz.algorithms import prediction
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.cli import main
from clustviz.core.messages import RESOURCES

RNG = np.random.default_rng(3)
CENTRES = np.array([[0, 0, 0], [9, 90, 2], [18, 0, 4]])
DATA = pd.DataFrame(np.repeat(CENTRES, 30, axis=0) + RNG.normal(size=(90, 3)) * [1, 9, 0.2])
DATA.columns = ["age", "income", "score"]
NEW = pd.DataFrame(CENTRES + 0.1, columns=DATA.columns)
SCALER = StandardScaler().fit(DATA)
CLUSTERERS = [name for name, algorithm in ALGORITHMS.items() if algorithm.finds_clusters]
PENGUINS = RESOURCES / "samples/penguins.csv"


@pytest.mark.parametrize("unit", [1, 1e-3, 1e30])
def test_many_new_rows_are_placed_by_a_tree_with_the_same_ties(monkeypatch, unit):
    rng = np.random.default_rng(0)
    points, new = rng.integers(30, size=(300, 2)) * 2.0, rng.integers(60, size=(2500, 2)) * 1.0
    result = clustviz.run(points * unit, "agglomerative", n_clusters=100, scale="none")
    expected = result.predict(new * unit)
    monkeypatch.setattr(prediction, "_WORTH_A_TREE", 0)
    monkeypatch.setattr(prediction, "_FEWEST_IN_TREE", 0)
    np.testing.assert_array_equal(result.predict(new * unit), expected)
    if unit == 1:
        np.testing.assert_array_equal(expected, result.labels[cdist(new, points).argmin(axis=1)])


@pytest.mark.parametrize("name", CLUSTERERS)
def test_the_data_and_rows_near_it_keep_their_clusters(name):
    result = clustviz.run(DATA, name)
    np.testing.assert_array_equal(result.predict(DATA), result.labels)
    reordered = NEW[["score", "age", "income"]].assign(other="x")
    expected = [np.bincount(group[group >= 0]).argmax() for group in result.labels.reshape(3, 30)]
    assert result.predict(reordered).tolist() == expected
    assert result.predict(NEW.to_numpy()[1]).tolist() == expected[1:2]


@pytest.mark.parametrize("name", ["dbscan", "hdbscan"])
def test_a_far_row_is_noise_to_a_density_method(name):
    assert clustviz.run(DATA, name).predict([[60, 400, 30]]).tolist() == [-1]


def test_pca_gives_the_scores_of_scikit_learn():
    model = PCA(2).fit(SCALER.transform(DATA))
    ours = clustviz.run(DATA, "pca", n_components=2).predict(NEW)
    np.testing.assert_allclose(np.abs(ours), np.abs(model.transform(SCALER.transform(NEW))))


@pytest.mark.parametrize(
    "settings",
    [
        {"metric": "gower"},
        {"metric": "mahalanobis"},
        {"transform": "log", "reduce": 2, "missing": "median", "scale": "robust"},
    ],
    ids=str,
)
def test_a_few_rows_go_through_the_same_preparation(settings):
    result = clustviz.run(PENGUINS, "kmedoids", **settings)
    rows = [0, 3, 200, 340]  # row 3 has missing values, and these rows lack some categories
    assert result.predict(pd.read_csv(PENGUINS).iloc[rows]).tolist() == result.labels[rows].tolist()


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (NEW.drop(columns="income"), "lack these columns: income"),
        (NEW.assign(age=["old", "young", "old"]), "row . of “age” holds “old”"),
        ([[1, 2]], "must have 3 values"),
    ],
)
def test_unusable_rows_are_refused_by_name(new, cause):
    with pytest.raises(clustviz.InputError, match=cause):
        clustviz.run(DATA, "kmeans").predict(new)


def test_the_command_writes_the_new_rows_and_spares_them(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    DATA.to_csv("data.csv", index=False)
    NEW.to_csv("new.csv", index=False)
    words = ["run", "data.csv", "kmeans", "--assign", "new.csv"]
    assert [main(words), main([*words, "--output", "new.csv"])] == [2, 2]
    assert main([*words, "--output", "out.csv"]) == 0
    expected = NEW.assign(cluster=clustviz.run(DATA, "kmeans").labels[::30])
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), expected)


@pytest.mark.parametrize("name", [*CLUSTERERS, "pca"])
def test_a_planted_outlier_has_the_highest_score(name):
    data = DATA.copy()
    data.loc[5], data.loc[6, "age"] = [-3, 40, 1.5], np.nan
    scores = clustviz.run(data, name).outlier_scores
    assert np.nanargmax(scores) == 5
    assert np.flatnonzero(np.isnan(scores)).tolist() == [6]


def test_the_scores_are_what_the_manual_says():
    points = SCALER.transform(DATA)
    means = clustviz.run(points, "kmeans")
    np.testing.assert_allclose(means.outlier_scores, cdist(points, means.centers).min(axis=1))
    np.testing.assert_allclose(
        clustviz.run(points, "dbscan", min_samples=5).outlier_scores,
        NearestNeighbors(n_neighbors=5).fit(points).kneighbors(points)[0][:, -1],
    )
    mixture = clustviz.run(points, "gmm")
    assert -mixture.outlier_scores.sum() == pytest.approx(mixture.log_likelihood)
    model = PCA(1).fit(points)
    np.testing.assert_allclose(
        clustviz.run(points, "pca", n_components=1).outlier_scores,
        np.linalg.norm(points - model.inverse_transform(model.transform(points)), axis=1),
    )
    np.testing.assert_allclose(
        clustviz.run(points, "pca").outlier_scores,
        cdist(points, [[0, 0, 0]], "mahalanobis", VI=np.linalg.inv(np.cov(points.T)))[:, 0],
    )


def test_assigned_rows_take_the_names_and_reach_the_report(tmp_path, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    NEW.to_csv("new.csv", index=False)
    result = clustviz.run(DATA, "kmeans").with_names(["a", "b", "c"])
    result.save("scene.clustviz")
    words = ["run", "scene.clustviz", "--assign", "new.csv", "--output", "out.csv"]
    assert main([*words, "--report", "r.md", "--include", "new-rows"]) == 0
    names = ["abc"[k] for k in result.predict(NEW)]
    assert pd.read_csv("out.csv")["cluster_name"].tolist() == names
    assert f"| 1 | {names[0]} |" in (tmp_path / "r.md").read_text("utf-8")
