"""The public names and the known answers, through every way in that a user has."""

import csv
import gc
import io
import json
import weakref

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import clustviz
from clustviz.cli import main

STEPS = np.array([0, 1, 2, 10, 11, 12])
FIVE = np.array([(1, 2), (2, 1), (4, 5), (7, 3), (3, 8)])
FIELDS = {
    "kmeans": "labels centers inertia n_iter",
    "kmedoids": "labels medoids cost",
    "dbscan": "labels core",
    "hdbscan": "labels probabilities",
    "agglomerative": "labels tree",
    "divisive": "labels tree",
    "gmm": "labels weights means covariances log_likelihood bic",
    "pca": "components explained_variance explained_variance_ratio scores",
}


class Python:
    """Unscaled unless asked otherwise, like a flat list."""

    def __init__(self, way, folder):
        self.way, self.path = way, folder / "data.csv"

    def data(self, rows):
        if self.way in ("list", "array"):
            return np.array(rows) if self.way == "array" else np.array(rows).tolist()
        frame = pd.DataFrame(rows).rename(columns=lambda index: "abcdefgh"[index])
        frame.to_csv(self.path, index=False)
        return frame if self.way == "frame" else str(self.path)

    def run(self, rows, algorithm, scale="none", **given):
        return clustviz.run(self.data(rows), algorithm, scale=scale, **given).fields

    def distances(self, rows, metric, scale="none", **given):
        return clustviz.distances(self.data(rows), metric, scale=scale, **given)


class Shell(Python):
    def __init__(self, folder, capsys):
        super().__init__("path", folder)
        self.capsys = capsys

    def printed(self, *words, **given):
        status = main([*words, *(f"{name}={value}" for name, value in given.items())])
        out, error = self.capsys.readouterr()
        if status:
            assert (status, out, error.count("\n")) == (2, "", 1)
            raise clustviz.InputError(error)
        return out

    def run(self, rows, algorithm, scale="none", **given):
        words = "run", self.data(rows), algorithm, "--scale", scale, "--json"
        return json.loads(self.printed(*words, **given))

    def distances(self, rows, metric, scale="none", **given):
        words = "distances", self.data(rows), "--metric", metric, "--scale", scale
        _, *lines = csv.reader(io.StringIO(self.printed(*words, **given)))
        return np.array([line[1:] for line in lines], float)


@pytest.fixture
def shell(tmp_path, capsys):
    return Shell(tmp_path, capsys)


@pytest.fixture(params=["list", "array", "frame", "path", "shell"])
def user(request, tmp_path, shell):
    return shell if request.param == "shell" else Python(request.param, tmp_path)


def groups(fields):
    return pd.factorize(np.array(fields["labels"]))[0].tolist()


def heights(fields):
    return np.array(fields["tree"])[:, 2]


@pytest.mark.parametrize("algorithm", FIELDS)
def test_result_fields(user, algorithm):
    fields = user.run(np.random.default_rng(0).normal(size=(30, 2)), algorithm)
    assert all(fields[name] is not None for name in FIELDS[algorithm].split())
    assert ("labels" in fields) == (algorithm != "pca")


def test_kmeans(user):
    with pytest.raises(clustviz.InputError, match="only 2 distinct points"):
        user.run([1, 1, 1, 5, 5], "kmeans", n_clusters=3)
    fields = user.run([0, 1, 10, 12], "kmeans", init=[[0], [11], [100]])
    assert set(fields["labels"]) == {0, 1, 2}
    assert np.isfinite(fields["centers"]).all()


@pytest.mark.parametrize(("factor", "offset"), [(1, 1.7e9), (1e-4, 0)])
def test_offsets_and_units(user, factor, offset):
    rows = STEPS * factor + offset
    for algorithm, given in {
        **{name: {"n_clusters": 2} for name in ("kmeans", "kmedoids", "agglomerative", "divisive")},
        "dbscan": {"eps": factor, "min_samples": 2},
        "hdbscan": {"min_cluster_size": 3},
        "gmm": {"n_components": 2},
    }.items():
        assert groups(user.run(rows, algorithm, **given)) == [0, 0, 0, 1, 1, 1], algorithm
    widths = clustviz.silhouette(user.data(rows), [0, 0, 0, 1, 1, 1], scale="none")
    assert widths.mean() == approx(0.8657, abs=5e-5)


def test_kmedoids(user):
    fields = user.run([0, 1, 2, 10, 11, 12, 20, 21, 22], "kmedoids", n_clusters=3)
    assert (sorted(fields["medoids"]), fields["cost"]) == ([1, 4, 7], 6)


def test_density(user):
    assert (
        list(user.run([0.1, 0.2, 0.3, 0.4], "dbscan", eps=0.1, min_samples=2)["labels"]) == [0] * 4
    )
    fields = user.run([0, 0, 0, 0, 1, 10, 10, 10, 10, 11], "hdbscan", min_cluster_size=3)
    assert (groups(fields), min(fields["labels"])) == ([0] * 5 + [1] * 5, 0)


def test_dbscan_with_a_radius_that_holds_every_point():
    points = np.random.default_rng(0).random((30_000, 2))
    assert not clustviz.run(points, "dbscan", eps=2).labels.any()


def test_silhouette_leaves_noise_out(user):
    widths = clustviz.silhouette(user.data([0, 1, 10, 11, -50, 60]), [0, 0, 1, 1, -1, -1])
    assert np.isnan(widths[4:]).all()
    assert widths[:4].mean() == approx(0.8997, abs=5e-5)


def test_trees(user):
    corners = [(0, 0), (2, 0), (1, 1.8)]
    fields = user.run(corners, "agglomerative", linkage="centroid", n_clusters=2)
    assert (heights(fields), groups(fields)) == (approx([2, 1.8]), [0, 0, 1])
    assert heights(user.run([0, 1, 5], "agglomerative")) == approx([1, 5.196], abs=5e-4)


def test_a_mixture_on_equal_points(user):
    fields = user.run([0, 0, 0, 5, 6, 7, 8], "gmm", n_components=2)
    assert groups(fields) == [0, 0, 0, 1, 1, 1, 1]
    assert np.isfinite([fields["log_likelihood"], fields["bic"]]).all()


def test_pca_signs_survive_shuffling(user):
    for seed in range(5):
        fields = user.run(np.random.default_rng(seed).permutation(FIVE), "pca", scale="zscore")
        assert np.sign(fields["components"]).tolist() == [[1, 1], [1, -1]]


def test_distances(user):
    for rows in (FIVE, FIVE * [1e8, 1], np.column_stack([FIVE, FIVE.sum(axis=1)])):
        assert user.distances(rows, "mahalanobis")[0, 1] == approx(0.619547, abs=5e-7)
    assert user.distances([(0, 0), (50000, 30000)], "minkowski", p=100)[0, 1] == approx(50000)
    assert user.distances([(1, 2), (3, 1)], "czekanowski")[0, 1] == approx(3 / 7)
    assert user.distances([(0, 0), (0, 0)], "czekanowski")[0, 1] == 0
    assert user.distances([-2, -1, 0], "gower")[0].tolist() == [0, 0.5, 1]
    assert not user.distances([0.1, 0.1, 0.1], "euclidean", scale="zscore").any()
    with pytest.raises(clustviz.InputError, match="negative"):
        user.distances([(1, -2), (3, 1)], "czekanowski")
    with pytest.raises(clustviz.InputError, match=r"“[by]” has 3"):
        user.distances([(0, 0), (1, 1), (1, 2)], "jaccard")


def test_gower_skips_a_gap(user):
    rows = [(1, "a"), (None, "b"), (3, "a")]
    assert user.distances(rows, "gower")[0].tolist() == [0, 1, 0.5]


@pytest.mark.parametrize(
    ("content", "rows", "means"),
    [
        ("x;y\n1,5;2,25\n", 1, {"x": 1.5, "y": 2.25}),
        ('v\n"1,395"\n477\n', 2, {"v": 936}),
        ('"1,395"\n477\n', 2, {"x1": 936}),
        ("v\n1.5\n-\n-2\n", 3, {"v": -0.25}),
        ("1.5\n-\n-2\n", 3, {"x1": -0.25}),
        ("a,b\n1,2,\n3,4,\n", 2, {"a": 2, "b": 3}),
        ("height\n170\n160\n", 2, {"height": 165}),
        ("5.1,3.5\n4.9,3.0\n", 2, {"x1": 5, "x2": 3.25}),
        ("키,몸무게\n170,65\n160,55\n", 2, {"키": 165, "몸무게": 60}),
        ("@relation r\n@attribute a real\n@attribute b real\n@data\n{1 5}\n", 1, {"a": 0, "b": 5}),
    ],
)
def test_info(shell, content, rows, means):
    shell.path.write_bytes(content.encode("cp949"))
    info = json.loads(shell.printed("info", str(shell.path), "--json"))
    assert info["rows"] == len(clustviz.load(shell.path)) == rows
    assert {column["name"]: column["mean"] for column in info["columns"]} == approx(means)


def test_words_in_files(shell):
    shell.path.write_text("country\nNA\nKR\nDE\n")
    assert clustviz.load(shell.path)["country"].levels == ("DE", "KR", "NA")
    attributes = "@attribute s {남,여}\n@attribute t string\n@attribute x real"
    shell.path.write_text(f"@relation r\n{attributes}\n@data\n남,'a b',?\n여,c,2\n", "utf-8")
    columns = json.loads(shell.printed("info", str(shell.path), "--json"))["columns"]
    assert [(column["missing"], column["mean"]) for column in columns] == [(0, None)] * 2 + [(1, 2)]


def test_an_identifier_is_not_clustered_and_it_says_so(shell):
    shell.path.write_text("id,x\n10,0\n20,5\n30,0\n40,5\n50,0\n60,5\n")
    fields = json.loads(shell.printed("run", str(shell.path), "kmeans", "--json", n_clusters=2))
    assert (groups(fields), fields["columns"]) == ([0, 1] * 3, ["x"])
    assert any(note.startswith("id identifies") for note in fields["notes"])


def test_default_scaling(user):
    scale = clustviz.run(user.data(FIVE), "kmedoids").scale
    assert scale == ("none" if user.way in ("list", "array") else "zscore")
    assert clustviz.run(user.data(FIVE), "kmedoids", metric="canberra").scale == "none"


def test_a_refusal_tells_a_program_what_to_pass_and_leaves_the_window_its_button():
    with pytest.raises(clustviz.InputError, match=r"Try sample=10000\.$") as refusal:
        clustviz.run(np.arange(10_001.0), "kmedoids")
    assert "=" not in str(refusal.value.message)


def test_a_dropped_result_is_freed_at_once():
    gc.disable()
    try:
        result = clustviz.run(np.arange(50.0), "agglomerative")
        space = weakref.ref(result.steps[-1].detail.tree.space)
        del result
        assert space() is None
    finally:
        gc.enable()


def test_a_bad_value_is_named_as_it_is_typed_and_as_the_window_labels_it():
    with pytest.raises(clustviz.InputError, match=r"^eps must be") as refusal:
        clustviz.run([1, 2, 3], "dbscan", eps=-1)
    assert str(refusal.value.message).startswith("Radius ε must be")
