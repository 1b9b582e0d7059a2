"""Spectral clustering, against scikit-learn and against a dense eigendecomposition."""

import sys

import numpy as np
import pytest
from scipy.linalg import eigh
from scipy.spatial.distance import cdist
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

import clustviz
from clustviz.algorithms.spectral import parameters
from clustviz.data.table import Table
from clustviz.export.script import script_for
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup

RANDOM = np.random.default_rng(0)
CLOUD = RANDOM.normal(size=(300, 2))
ANGLES = np.linspace(0, 2 * np.pi, 400, endpoint=False)


def run(points, **settings):
    return clustviz.run(points, "spectral", scale="none", **settings)


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize(
    ("points", "count"),
    [
        (make_moons(600, noise=0.05, random_state=0)[0], 2),
        (make_moons(600, noise=0.09, random_state=0)[0], 2),
        (make_circles(600, noise=0.04, factor=0.4, random_state=0)[0], 2),
        (make_blobs(600, 8, centers=5, random_state=0)[0], 5),
    ],
    ids=["separate moons", "touching moons", "rings", "blobs"],
)
def test_the_clusters_are_scikit_learns(points, count):
    theirs = SpectralClustering(count, affinity="nearest_neighbors", random_state=0).fit(points)
    assert adjusted_rand_score(run(points, n_clusters=count).labels, theirs.labels_) == 1


@pytest.mark.parametrize(
    ("points", "metric", "neighbours"),
    [
        (CLOUD[:60], "euclidean", 10),
        (CLOUD, "manhattan", 6),
        (RANDOM.normal(size=(900, 12)), "euclidean", 10),
        (np.vstack([CLOUD, CLOUD + 64]), "euclidean", 10),
        (np.column_stack([np.cos(ANGLES), np.sin(ANGLES)]), "euclidean", 5),
    ],
    ids=["small", "planar", "wide", "two equal pieces", "repeated eigenvalues"],
)
def test_the_eigenvectors_solve_the_generalised_problem(points, metric, neighbours):
    chosen = kneighbors_graph(points, neighbours - 1, metric=metric).toarray()
    weights = (chosen + chosen.T) / 2
    degrees = np.diag(weights.sum(axis=1))
    result = run(points, n_clusters=4, n_neighbors=neighbours, metric=metric)
    values, vectors = result.eigenvalues, result.embedding
    expected = eigh(degrees - weights, degrees, eigvals_only=True)[:7]
    np.testing.assert_allclose(values, expected, atol=1e-10)
    np.testing.assert_allclose(
        (degrees - weights) @ vectors, degrees @ vectors * values[:4], atol=1e-6
    )
    np.testing.assert_allclose(vectors.T @ degrees @ vectors, np.eye(4), atol=1e-8)


def test_small_pieces_join_the_nearest_large_one():
    sizes, middles = [60, 15, 50, 12], [0, 130, 100, -30]
    points = CLOUD[: sum(sizes)] + np.repeat(middles, sizes)[:, None]
    result = run(points, n_clusters=2)
    assert adjusted_rand_score(result.labels, np.repeat([0, 1, 1, 0], sizes)) == 1
    assert result.eigenvalues[:4].tolist() == [0] * 4 and result.eigenvalues[4] > 0
    assert "4 connected components" in result.notes[-1]


def test_few_points_get_fewer_neighbours_and_a_notice():
    result = run([0, 1, 2, 10, 11, 12], n_clusters=2)
    assert adjusted_rand_score(result.labels, [0, 0, 0, 1, 1, 1]) == 1
    assert "so 3 are used" in result.notes[-1]


def test_the_last_step_counts_the_links_that_are_cut():
    result = run(CLOUD, n_clusters=2)
    nearest = cdist(CLOUD, CLOUD).argsort(axis=1)[:, 1:10]
    links = {frozenset((i, j)) for i, row in enumerate(nearest.tolist()) for j in row}
    cut = sum(len(set(result.labels[list(link)])) == 2 for link in links)
    assert str(result.steps[-1].message).endswith(f" {cut} of {len(links):,}.")
    phases = [step.phase for step in result.steps]
    assert phases[:5] == ["ready", "graph", "eigenvalues", "embed", "assign"]


def test_too_many_rows_are_refused_with_the_offer_of_a_sample(monkeypatch):
    monkeypatch.setattr(parameters, "MOST_POINTS", 100)
    with pytest.raises(clustviz.InputError, match="sample=100"):
        run(CLOUD)


@pytest.mark.filterwarnings("ignore:Graph is not fully connected")
@pytest.mark.parametrize(
    ("points", "settings", "library"),
    [
        (CLOUD, {"n_clusters": 7}, "sklearn"),
        (CLOUD, {"metric": "manhattan"}, "sklearn"),
        (np.vstack([CLOUD[:99], CLOUD[99:] + 64]), {}, "sklearn"),
        (CLOUD.round(1), {}, "clustviz"),
        (CLOUD, {"n_neighbors": 2}, "clustviz"),
        (CLOUD[:3], {}, "clustviz"),
    ],
    ids=["many optima", "manhattan", "two pieces", "ties", "many pieces", "three points"],
)
def test_the_script_repeats_the_run(points, settings, library, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib.pyplot", None)
    script, namespace = (
        script_for(Run(Table.of_points(points), Setup.of("spectral", **settings))),
        {},
    )
    exec(script, namespace)
    assert namespace["same"]
    assert ("clustviz.run(" in script) == (library == "clustviz")
