"""The printed numbers of each method, worked out again with SciPy and scikit-learn."""

from pathlib import Path

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage as scipy_linkage
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal
from sklearn.cluster import DBSCAN
from sklearn.decomposition import PCA

from clustviz.documents import NumberStyle, Request
from clustviz.documents.spans import is_strong, plain, spans
from tests.documents.reading import (
    PRECISE,
    equations,
    formulas,
    printed,
    run_of,
    steps,
    tables,
    words,
)

SMALL = Path(__file__).parents[1] / "data" / "small"


def random_points(count, columns=2):
    return np.random.default_rng(count).uniform(0, 10, (count, columns)).round(3)


def by_definition(linkage, a, b):
    apart, pairs = np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)), cdist(a, b)
    ward = apart * np.sqrt(2 * len(a) * len(b) / (len(a) + len(b)))
    kinds = {"single": pairs.min(), "complete": pairs.max(), "average": pairs.mean()}
    return {**kinds, "centroid": apart, "ward": ward}[linkage]


@pytest.mark.parametrize("count", [7, 30])
@pytest.mark.parametrize("linkage", ["single", "complete", "average", "centroid", "ward"])
def test_both_matrices_of_a_merge_follow_the_definition(linkage, count):
    points = random_points(count)
    merges = steps(run_of(points, "agglomerative", linkage=linkage, n_clusters=1), "merge")
    for blocks, height in zip(merges, scipy_linkage(points, linkage)[:, 2], strict=True):
        before = tables(blocks)[0]
        chosen = [float(plain(cell)) for row in before.rows for cell in row if is_strong(cell)]
        assert chosen == pytest.approx([height] * 2)
        for table in tables(blocks):
            groups = [points[list(spans(row[0])[0].points)] for row in table.rows]
            expected = [
                [by_definition(linkage, a, b) * (a is not b) for a in groups] for b in groups
            ]
            assert printed(table) == pytest.approx(np.array(expected), abs=1e-6)


@pytest.mark.parametrize(
    ("linkage", "heights"),
    [("single", [2, 3, 4, 5]), ("complete", [2, 3, 6, 11]), ("average", [2, 3, 5.5, 8.1667])],
)
def test_the_known_heights_of_a_matrix(linkage, heights):
    run = run_of(SMALL / "matrix_full.csv", "agglomerative", linkage=linkage, n_clusters=1)
    [summary] = tables(steps(run, "stop", Request(NumberStyle(4)))[0])
    assert printed(summary, slice(2, None)).ravel().tolist() == heights
    ties = ["comes first in the matrix" in words(blocks) for blocks in steps(run, "merge")]
    assert ties == [False, False, linkage == "average", False]


def test_diana_compares_the_mean_distances_to_both_sides():
    run = run_of(SMALL / "matrix_full.csv", "divisive", n_clusters=2)
    start, move, split = (steps(run, phase)[0] for phase in ("start", "move", "split"))
    assert printed(tables(start)[0]).ravel().tolist() == [6.75, 6.5, 5.5, 6.25, 7.5]
    assert printed(tables(move)[0])[:, 2] == pytest.approx([-3, -6, -2, 13 / 3])
    assert printed(tables(split)[0]).tolist() == [[4, 9.5, -5.5], [3.5, 9.5, -6], [5.5, 5.5, 0]]
    assert formulas(split) == [r"S = \{D, E\}, \quad R = \{A, B, C\}"]
    tied = run_of([[0], [1], [2]], "divisive", n_clusters=2)
    assert "There is a tie with" in words(steps(tied, "start")[0])


def test_dbscan_names_each_neighbourhood_and_type():
    points = random_points(12)
    run = run_of(points, "dbscan", eps=2.5, min_samples=4)
    model = DBSCAN(2.5, min_samples=4).fit(points)
    kinds = np.where(model.labels_ < 0, "Noise", "Border")
    kinds[model.core_sample_indices_] = "Core"
    rows = tables(steps(run, "noise")[0])[0].rows
    assert len(set(kinds)) == 3
    assert [plain(row[3]) for row in rows] == kinds.tolist()
    for row, distances in zip(rows, cdist(points, points), strict=True):
        assert list(spans(row[1])[0].points) == np.flatnonzero(distances <= 2.5).tolist()


def test_dbscan_shows_its_queue_and_a_contested_border_point():
    run = run_of([[0], [1], [2], [5], [8], [9], [10]], "dbscan", eps=3, min_samples=4)
    name = run.space.prepared.point_name
    a, b, c, d = map(name, range(4))
    queue = rf"C_{{0}} = \{{{a}, {b}, {c}, {d}\}}, \quad queue = [{a}, {b}, {d}]"
    assert formulas(steps(run, "start")[0])[-1] == queue
    assert f"There is a tie: border point {d}" in words(steps(run, "noise")[0])


def test_hdbscan_prints_core_and_reachability_distances():
    points = random_points(9)
    run, distances = run_of(points, "hdbscan", min_cluster_size=3), cdist(points, points)
    core = np.sort(distances)[:, 2]
    lines = [formulas(blocks)[-1] for blocks in steps(run, "core")]
    assert [float(line.split()[-1]) for line in lines] == pytest.approx(core, abs=1e-6)
    expected = np.maximum(distances, np.maximum.outer(core, core)) * (1 - np.eye(9))
    assert printed(tables(steps(run, "span")[0])[0]) == pytest.approx(expected, abs=1e-6)


def test_a_mixture_prints_responsibilities_and_the_sums_that_follow():
    points = random_points(10)
    run = run_of(points, "gmm", n_components=2, max_iter=1)
    start = run.timeline[1].detail.mixture
    gaussians = zip(start.weights, start.means, start.covariances(np.eye(2)), strict=True)
    weighted = np.array([w * multivariate_normal(m, c).pdf(points) for w, m, c in gaussians])
    shares = weighted / weighted.sum(axis=0)
    table = printed(tables(steps(run, "expect")[0])[0]).T
    assert table[:2] == pytest.approx(weighted, rel=1e-5)
    assert table[3:] == pytest.approx(shares, abs=1e-6)
    for sums, share in zip(tables(steps(run, "maximise")[0]), shares, strict=True):
        scatter = np.cov(points.T, aweights=share, ddof=0) * share.sum()
        assert printed(sums, slice(3, None))[-1] == pytest.approx(scatter[np.triu_indices(2)])


@pytest.mark.parametrize("columns", [2, 3, 5])
def test_pca_prints_what_scikit_learn_finds(columns):
    points = random_points(7, columns)
    run, model = run_of(points, "pca", n_components=1), PCA(1).fit(points)
    centred, scores, rebuilt = (
        printed(tables(steps(run, phase)[-1])[0]) for phase in ("centre", "project", "reconstruct")
    )
    assert centred == pytest.approx(points - model.mean_, abs=1e-6)
    assert scores == pytest.approx(model.transform(points), abs=1e-6)
    assert rebuilt[:, :-1] == pytest.approx(model.inverse_transform(scores), abs=1e-5)
    shares = printed(tables(steps(run, "axis")[-1])[0])[:, 1]
    assert shares == pytest.approx(100 * PCA().fit(points).explained_variance_ratio_, abs=1e-6)
    if columns == 3:
        coefficients = [right for _, _, right in equations(steps(run, "axis")[0])][:3]
        assert coefficients == pytest.approx(np.abs(np.poly(np.cov(points.T)))[1:])


def test_pca_of_the_known_matrix_is_exact():
    first, _ = steps(run_of(SMALL / "matrix_covariance.csv", "pca"), "axis", Request())
    lines = " ".join(formulas(first))
    assert r"\lambda^2 - 7 \lambda + 6 = 0" in lines
    assert r"\lambda_{1} = 6, \quad \lambda_{2} = 1" in lines
    assert r"\frac{1}{\sqrt{5}} (2, 1)" in lines


def test_a_repeated_eigenvalue_is_pointed_out():
    run = run_of([[1, 0], [0, 1], [-1, 0], [0, -1]], "pca")
    assert "this eigenvalue is repeated" in words(steps(run, "axis")[0])


def test_k_means_plus_plus_draws_in_proportion_to_the_squared_distance():
    points = random_points(6)
    run = run_of(points, "kmeans", n_clusters=2)
    first, second = (list(run.timeline[i].working(PRECISE)) for i in (1, 2))
    squares = cdist(points[list(first[-1].points)], points, "sqeuclidean")[0]
    expected = np.array([squares, squares / squares.sum()])
    assert pytest.approx(expected, abs=1e-6) == printed(tables(second)[0]).T
