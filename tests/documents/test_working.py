"""What holds for the working of every method, and the preparation, distances and silhouette."""

from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import zscore
from sklearn.metrics import silhouette_samples
from sklearn.preprocessing import minmax_scale, robust_scale

from clustviz.analysis.working import after_steps, before_steps, of_frames
from clustviz.documents import Formula, NumberStyle, Request
from clustviz.documents.spans import contents, spans
from tests.documents.reading import (
    PRECISE,
    equations,
    formulas,
    printed,
    run_of,
    steps,
    tables,
    value,
    words,
)

POINTS = np.array([[1, 2], [3, 3], [3, 5], [5, 4], [5, 7], [12, 5], [14, 7], [15, 9]])
LINKAGES = "single", "complete", "average", "centroid", "ward"
METHODS = [
    ("kmeans", {"n_clusters": 2}),
    ("kmedoids", {"n_clusters": 2}),
    *(("agglomerative", {"n_clusters": 2, "linkage": linkage}) for linkage in LINKAGES),
    ("divisive", {"n_clusters": 2}),
    ("dbscan", {"eps": 3, "min_samples": 3}),
    ("hdbscan", {"min_cluster_size": 2}),
    *(
        ("gmm", {"n_components": 2, "max_iter": 2, "covariance_type": kind})
        for kind in ("full", "tied", "diag", "spherical")
    ),
    ("pca", {"n_components": 1}),
]


def whole(run, request, frames=None):
    frames = frames or range(len(run.timeline))
    return [block for i in frames for block in of_frames(run, range(i, i + 1), request)]


def marked(blocks):
    found = [p for block in blocks if isinstance(block, Formula) for p in block.points]
    for span in (s for block in blocks for content in contents(block) for s in spans(content)):
        found += [*span.points, *(() if isinstance(span.content, str) else span.content.points)]
    return set(found)


@pytest.mark.parametrize("scale", ["none", "zscore-sample"])
@pytest.mark.parametrize(("algorithm", "settings"), METHODS)
def test_a_calculator_agrees_with_every_printed_line(algorithm, settings, scale):
    blocks = whole(run_of(POINTS, algorithm, scale=scale, **settings), PRECISE)
    lines = list(equations(blocks))
    assert len(lines) > 8
    for line, left, right in lines:
        assert left == pytest.approx(right, rel=1e-4, abs=1e-5), line
    assert marked(blocks) == set(range(len(POINTS)))


@pytest.mark.parametrize(("algorithm", "settings"), METHODS)
def test_large_data_shows_the_selected_points_and_says_so(algorithm, settings):
    points = np.random.default_rng(0).normal(size=(300, 8))
    run = run_of(points, algorithm, **settings)
    count = len(run.timeline)
    blocks = whole(run, Request(selected=(7, 200)), [1, 2, count // 2, count - 2, count - 1])
    assert "Only selected points are shown (2 of" in words(blocks)
    assert {7, 200} <= marked(blocks)
    assert max(len(table.rows) for table in tables(blocks)) <= 13
    assert max(map(len, formulas(blocks))) < 3000


@pytest.mark.parametrize("points", [[[0], [0], [0], [4], [4], [4]], [[1, 5], [2, 5], [4, 5]]])
@pytest.mark.parametrize(("algorithm", "settings"), METHODS)
def test_equal_points_and_constant_columns_print_no_undefined_number(algorithm, settings, points):
    blocks = whole(run_of(points, algorithm, **settings), Request())
    assert not [line for line in formulas(blocks) if r"\text{–}" in line]


@pytest.mark.parametrize(
    ("scale", "expected"),
    [
        ("zscore", zscore(POINTS)),
        ("zscore-sample", zscore(POINTS, ddof=1)),
        ("robust", robust_scale(POINTS)),
        ("minmax", minmax_scale(POINTS)),
    ],
)
def test_the_preparation_lists_the_scaled_values(scale, expected):
    blocks = list(before_steps(run_of(POINTS, "pca", scale=scale), PRECISE))
    assert printed(tables(blocks)[0])[:, 1::2] == pytest.approx(expected, abs=1e-6)
    assert all(a == pytest.approx(b, abs=1e-4) for _, a, b in equations(blocks))


@pytest.mark.parametrize(
    "metric", ["euclidean", "manhattan", "chebyshev", "canberra", "cosine", "mahalanobis"]
)
def test_the_distance_matrix_and_its_arithmetic(metric):
    blocks = list(before_steps(run_of(POINTS, "kmedoids", metric, n_clusters=2), PRECISE))
    options = {"VI": np.linalg.inv(np.cov(POINTS.T))} if metric == "mahalanobis" else {}
    expected = cdist(POINTS, POINTS, metric.replace("manhattan", "cityblock"), **options)
    assert printed(tables(blocks)[-1]) == pytest.approx(expected, abs=1e-6)
    assert all(a == pytest.approx(b, abs=1e-4) for _, a, b in equations(blocks))
    if options:
        inverse = next(line for line in formulas(blocks) if line.startswith("S^{-1}"))
        entries = inverse.split("{bmatrix}")[-2].removesuffix(r"\end").replace(r"\\", "&")
        assert list(map(value, entries.split("&"))) == pytest.approx(
            options["VI"].ravel(), abs=1e-6
        )


def test_the_silhouette_of_each_point():
    run = run_of(POINTS, "kmeans", n_clusters=3)
    _, a, _, b, s = printed(tables(after_steps(run, PRECISE))[0]).T
    assert s == pytest.approx(silhouette_samples(POINTS, run.outcome.labels), abs=1e-6)
    assert (b - a) / np.maximum(a, b) == pytest.approx(s, abs=1e-5)


def test_k_means_gives_the_known_answer():
    path = Path(__file__).parents[1] / "data" / "small" / "coordinates.csv"
    run = run_of(path, "kmeans", n_clusters=2, init=[[1, 1], [2, 1]])
    assert "J = 0 + 0 + 4 + 377 + 466 + 397 = 1244" in formulas(steps(run, "assign")[0])
    update = " ".join(formulas(steps(run, "update")[0]))
    assert "= (1, 2)" in update
    assert "= (5.75, 15.75)" in update


def test_halves_round_the_same_way_in_a_worked_pair():
    run = run_of([[1] * 8, [1] * 5 + [0] * 3, [0] * 8], "kmedoids", "jaccard", n_clusters=2)
    lines = " ".join(formulas(before_steps(run, Request(NumberStyle(2, exact=False)))))
    assert r"\approx 0.63" in lines
    assert r"\approx 0.38" in lines


def test_a_step_without_a_calculation_is_told_in_words():
    run = run_of(POINTS, "divisive", n_clusters=2, method="bisecting")
    assert words(of_frames(run, range(1, 2), Request())) == str(run.timeline[1].message)
