"""A table that holds distances, similarities, correlations or covariances."""

import json
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import silhouette_samples

import clustviz
from clustviz.api.inputs import parse_inputs
from clustviz.cli import main
from clustviz.data import reading
from clustviz.data.matrix import is_matrix
from clustviz.export.script import script_for
from clustviz.scene.projection import project
from clustviz.scene.run import Run, space_for
from clustviz.scene.setup import Setup
from clustviz.scene.storage import read_scene

SMALL = Path(__file__).parent / "data" / "small"
FULL = SMALL / "matrix_full.csv"
FOUR = squareform([2.0, 6, 10, 5, 9, 4])
RNG = np.random.default_rng(0)
POINTS = RNG.normal(size=(300, 2)) + RNG.integers(3, size=(300, 1)) * 7


def named(values, names="ABCD"):
    return pd.DataFrame(values, list(names), list(names))


@pytest.mark.parametrize("name", ["matrix_full.csv", "matrix_lower.csv"])
@pytest.mark.parametrize(
    ("method", "heights"),
    [("single", [2, 3, 4, 5]), ("complete", [2, 3, 6, 11]), ("average", [2, 3, 5.5, 49 / 6])],
)
def test_the_heights_are_those_of_a_hand_calculation(name, method, heights):
    result = clustviz.run(SMALL / name, "agglomerative", linkage=method)
    np.testing.assert_allclose(result.tree[:, 2], heights)
    assert result.metric == "precomputed"
    assert "matrix of distances" in result.notes[0]


def test_correlations_give_shares_and_distances():
    path = SMALL / "matrix_correlation.csv"
    shares = clustviz.run(path, "pca").explained_variance_ratio
    np.testing.assert_allclose(shares, [0.5164, 0.3345, 0.1197, 0.0294], atol=5e-5)
    tree = clustviz.run(path, "agglomerative", linkage="average").tree
    np.testing.assert_allclose(tree[:, 2], [0.2, 0.4, 0.825])


def test_covariances_give_eigenvectors_and_one_minus_the_correlation():
    path = SMALL / "matrix_covariance.csv"
    result = clustviz.run(path, "pca")
    np.testing.assert_allclose(result.explained_variance, [6, 1])
    np.testing.assert_allclose(result.components[0], np.array([2, 1]) / 5**0.5)
    assert [step.phase for step in result.steps] == ["ready", "covariance", "axis", "axis"]
    assert clustviz.distances(path)[0, 1] == pytest.approx(1 - 2 / 10**0.5)


def test_pca_of_a_frames_covariances_equals_pca_of_the_frame():
    frame = pd.DataFrame(
        RNG.normal(size=(50, 4)) * [1, 2, 3, 4], columns=["id", "year", "class", "z"]
    )
    ours, direct = clustviz.run(frame.cov(), "pca"), clustviz.run(frame.to_numpy(), "pca")
    np.testing.assert_allclose(ours.components, direct.components)
    np.testing.assert_allclose(ours.explained_variance, direct.explained_variance)


def test_similarities_that_are_no_covariances_get_a_notice():
    result = clustviz.run(named([[1, 0.9, 0], [0.9, 1, 0.9], [0, 0.9, 1]], "ABC"), "pca")
    assert "negative eigenvalue -0.2728" in result.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,C\nB,2\nC,6,5\nD,10,9,4",
        ",A,B,C,D\nB,2,,,\nC,6,5,,\nD,10,9,4,",
        ",A,B,C,D\nA,,,,\nB,2,,,\nC,6,5,,\nD,10,9,4,",
        ",A,B,C,D\nA,,2,6,10\nB,,,5,9\nC,,,,4\nD,,,,",
        ",A,B,C,D\nA,0,2,6,10\nB,,0,5,9\nC,,,0,4\nD,,,,0",
        ",B,C,D\nA,2,6,10\nB,,5,9\nC,,,4",
        ",A,B,C,D\nA,-,2,6,10\nB,2,-,5,9\nC,6,5,-,4\nD,10,9,4,-",
        "\tA\tB\tC\tD\nA\t0\t\t\t\nB\t2\t0\t\t\nC\t6\t5\t0\t\nD\t10\t9\t4\t0",
        "   A  B  C\nB  2      \nC  6  5   \nD 10  9  4\n",
        "   1  2  3\n2  2      \n3  6  5   \n4 10  9  4\n",
        "   A  B  C  D\nA  0         \nB  2  0      \nC  6  5  0   \nD 10  9  4  0\n",
        "   A  B  C  D\nA  0  2  6 10\nB     0  5  9\nC        0  4\nD           0\n",
        "   A  B  C  D\nA     2  6 10\nB  2     5  9\nC  6  5     4\nD 10  9  4   \n",
        "   1  2  3  4\n1  0\n2  2  0\n3  6  5  0\n4 10  9  4  0\n",
        "0\n2 0\n6 5 0\n10 9 4 0",
        "0,2,6,10\n2,0,5,9\n6,5,0,4\n10,9,4,0",
        "A,B,C,D\n0,2,6,10\n2,0,5,9\n6,5,0,4\n10,9,4,0",
        "A,0,2,6,10\nB,2,0,5,9\nC,6,5,0,4\nD,10,9,4,0",
        ",0,1,2,3\n0,0,2,6,10\n1,2,0,5,9\n2,6,5,0,4\n3,10,9,4,0",
        ",D,C,B,A\nA,10,6,2,0\nB,9,5,0,2\nC,4,0,5,6\nD,0,4,9,10",
        ",a.b,X1,c,d\na b,0,2,6,10\n1,2,0,5,9\nc,6,5,0,4\nd,10,9,4,0",
    ],
)
def test_every_way_of_writing_a_matrix_gives_the_same_distances(text):
    np.testing.assert_array_equal(clustviz.distances(reading.read_text(text)), FOUR)


@pytest.mark.parametrize(
    "data",
    [
        FOUR[:3, :3],
        FOUR + np.eye(4),
        np.zeros((4, 4)),
        RNG.random((6, 6)) * (1 - np.eye(6)),
        named([[9, 1, 0, 0], [0, 8, 0, 0], [0, 0, 7, 0], [0, 0, 0, 9]]),
    ],
)
def test_other_square_tables_stay_points(data):
    assert clustviz.run(data, "kmedoids", n_clusters=1).metric == "euclidean"


def test_naming_another_metric_takes_the_rows_as_points_and_says_so():
    np.testing.assert_allclose(clustviz.distances(FOUR, "euclidean"), squareform(pdist(FOUR)))
    assert "rows as points" in clustviz.run(FULL, "kmeans", metric="euclidean").notes[0]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({(2, 1): 7}, "row “B”, column “C” holds 5. .*symmetric.*row “C”, column “B” holds 7"),
        ({(1, 3): -9, (3, 1): -9}, "row “B”, column “D” holds -9. .*negative"),
        ({(0, 2): np.nan, (2, 0): np.nan}, "row “A”, column “C” holds no value"),
        ({(2, 2): 3}, "row “C”, column “C” holds 3. The diagonal"),
        ({(0, 1): 1e200, (1, 0): 1e200}, "row “A”, column “B” holds 1e.200"),
        ({(i, i): 1 for i in range(4)}, "row “A”, column “B” holds 2. .*between −1 and 1"),
    ],
)
def test_a_wrong_cell_is_refused_by_name(changes, words):
    values = FOUR.copy()
    for cell, value in changes.items():
        values[cell] = value
    with pytest.raises(clustviz.InputError, match=words):
        clustviz.run(named(values), "kmedoids", metric="precomputed")


def test_a_typing_mistake_is_refused_with_no_metric_named():
    with pytest.raises(clustviz.InputError, match="symmetric"):
        clustviz.distances(reading.read_text(FULL.read_text().replace("B,2,", "B,3,")))


def test_a_table_that_is_not_square_is_no_matrix():
    with pytest.raises(clustviz.InputError, match="300 rows and 2 numeric columns"):
        clustviz.distances(POINTS, "precomputed")


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        *[
            ("agglomerative", {"linkage": k})
            for k in ("single", "complete", "average", "ward", "centroid")
        ],
        ("divisive", {}),
        ("kmedoids", {}),
        ("dbscan", {"eps": 0.6, "min_samples": 5}),
        ("dbscan", {}),
        ("hdbscan", {}),
        ("spectral", {}),
    ],
)
def test_the_matrix_of_some_points_gives_the_clusters_of_those_points(name, settings):
    given = clustviz.run(clustviz.distances(POINTS), name, metric="precomputed", **settings)
    np.testing.assert_array_equal(given.labels, clustviz.run(POINTS, name, **settings).labels)
    for index in (0, 1, len(given.steps) // 2, -1):
        assert "nan" not in str(given.steps[index].message)


@pytest.mark.parametrize("method", ["ward", "centroid"])
def test_linkages_of_means_say_whether_the_distances_are_euclidean(method):
    for metric, words in (("euclidean", "are Euclidean"), ("cityblock", "are not Euclidean")):
        pairs = pdist(POINTS[:40], metric)
        result = clustviz.run(squareform(pairs), "agglomerative", linkage=method)
        assert any(words in note for note in result.notes)
        np.testing.assert_allclose(result.tree[:, 2], linkage(pairs, method)[:, 2])


@pytest.mark.parametrize(
    ("name", "settings"),
    [("kmeans", {}), ("gmm", {}), ("divisive", {"method": "bisecting"}), ("pca", {})],
)
def test_a_method_that_needs_coordinates_offers_one_that_works(name, settings):
    table, setup = clustviz.load(FULL), Setup.of(name, "precomputed", **settings)
    with pytest.raises(clustviz.InputError, match="needs coordinates") as refusal:
        Run(table, setup).compute()
    assert len(Run(table, setup.changed(**refusal.value.remedy.settings)).compute().labels) == 5


def test_your_own_algorithm_gets_the_distances_through_the_space():
    def by_distance(space):
        yield clustviz.Step("Split.", labels=space.distances(0) > 5)

    def by_column(points):
        yield clustviz.Step("Split.", labels=points[:, 0] > 5)

    assert clustviz.run(FULL, by_distance).labels.tolist() == [0, 0, 1, 1, 1]
    with pytest.raises(clustviz.InputError, match="needs coordinates"):
        clustviz.run(FULL, by_column)


def test_the_quality_scores_use_the_given_distances():
    matrix, labels = clustviz.distances(FULL), [0, 0, 1, 1, 1]
    expected = silhouette_samples(matrix, labels, metric="precomputed")
    np.testing.assert_allclose(clustviz.silhouette(FULL, labels), expected)
    scores = clustviz.scores(FULL, labels)
    assert scores.silhouette == pytest.approx(expected.mean())
    assert scores.clusters[0]["summary"] == "A, B"
    sweep = clustviz.sweep(squareform(pdist(POINTS)), "kmedoids", k_max=5)
    assert sweep.suggested == 3


@pytest.mark.parametrize("data", [named(FOUR), FOUR])
def test_a_row_that_is_deleted_or_left_out_takes_its_column_with_it(data):
    table = reading.from_array(data) if data is FOUR else reading.from_frame(data)
    rest = FOUR[np.ix_([0, 2, 3], [0, 2, 3])]
    np.testing.assert_array_equal(clustviz.distances(table.without_rows([1]), "precomputed"), rest)
    result = clustviz.run(table, "agglomerative", linkage="single", n_clusters=2, exclude=[1])
    assert result.labels.tolist() == [1, -2, 0, 0]
    np.testing.assert_array_equal(result.tree[:, 2], [4, 6])


def test_a_column_that_is_not_chosen_takes_its_row_with_it():
    result = clustviz.run(FULL, "kmedoids", n_clusters=2, columns=["E", "A", "B"])
    assert (result.labels == -2).tolist() == [False, False, True, True, False]
    assert result.cost == 2


def test_equal_rows_count_as_one_distinct_point():
    with pytest.raises(clustviz.InputError, match="only 2 distinct"):
        clustviz.run(squareform(pdist([[0], [0], [1], [1]])), "kmedoids", n_clusters=3)


def test_the_caption_gives_the_stress_of_the_picture():
    table = clustviz.load(FULL)
    projection = project(space_for(table, Setup.of("kmedoids", "precomputed")), None)
    real = squareform(clustviz.distances(table))
    stress = np.linalg.norm(pdist(projection.positions) - real) / np.linalg.norm(real)
    assert f"{stress:.1%}" in str(projection.caption)
    assert f"{stress:.1%}" in str(projection.brief_caption)


def test_a_scene_keeps_the_way_that_its_table_was_taken(tmp_path):
    for metric in (None, "euclidean"):
        result = clustviz.run(SMALL / "matrix_correlation.csv", "pca", metric=metric)
        result.save(tmp_path / "a.clustviz")
        scene = read_scene(tmp_path / "a.clustviz").scene
        again = Run(scene.table, scene.setup).compute().fields["explained_variance"]
        np.testing.assert_array_equal(again, result.explained_variance)
        assert ("scores" in result.fields) == (metric is not None)


def test_the_command_line_prints_the_eigenvalues_of_a_covariance_matrix(capsys):
    assert main(["run", str(SMALL / "matrix_covariance.csv"), "pca"]) == 0
    assert "explained_variance: [6. 1.]" in capsys.readouterr().out


def test_the_command_line_reads_the_matrix_that_it_wrote(tmp_path, capsys):
    matrix, rows = tmp_path / "matrix.csv", tmp_path / "rows.csv"
    main(["distances", str(SMALL / "matrix_lower.csv"), "--output", str(matrix)])
    assert is_matrix(clustviz.load(matrix))
    capsys.readouterr()
    settings = ["linkage=complete", "n_clusters=2", "--output", str(rows), "--silhouette", "--json"]
    main(["run", str(matrix), "agglomerative", *settings])
    assert json.loads(capsys.readouterr().out)["labels"] == [0, 0, 0, 1, 1]
    assert main(["run", str(matrix), "kmedoids"]) == 0
    assert "on A, B, C, D, E. Scaling: None. Metric: Given matrix" in capsys.readouterr().out
    assert pd.read_csv(rows)["cluster"].tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("file", "name", "settings"),
    [
        ("matrix_lower.csv", "agglomerative", {"linkage": "complete", "exclude": [1]}),
        ("matrix_correlation.csv", "dbscan", {"eps": 0.3, "min_samples": 2}),
        ("matrix_correlation.csv", "kmedoids", {"n_clusters": 2}),
        ("matrix_correlation.csv", "pca", {"n_components": 2}),
        ("matrix_covariance.csv", "pca", {}),
    ],
)
def test_a_copied_script_gives_the_same_result(file, name, settings, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    names = {}
    exec(script_for(Run(*parse_inputs(SMALL / file, name, None, None, settings))), names)
    assert names["same"]
