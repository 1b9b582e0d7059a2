"""Each script is run, and must give what clustviz gave."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from clustviz.api.inputs import parse_inputs
from clustviz.data.samples import sample
from clustviz.distance.measures import MEASURES, Domain
from clustviz.export.script import needs_a_file, script_for
from clustviz.scene.run import Run
from tests.benchmarks.harness import blobs

POINTS = blobs(90, 3, centres=4, seed=4) + 15


def both(data, algorithm, metric=None, file=None, **settings):
    run = Run(*parse_inputs(data, algorithm, metric, None, settings))
    run.compute()
    code, namespace = script_for(run, file), {}
    exec(code, namespace)
    return run, namespace, code


def assert_same_clusters(run, namespace):
    ours, theirs = run.timeline[-1].labels, namespace["labels"]
    assert len(set(ours)) > 1
    assert adjusted_rand_score(ours, theirs) == 1
    np.testing.assert_array_equal(ours < 0, theirs < 0)


@pytest.mark.parametrize(
    ("algorithm", "settings", "library"),
    [
        ("kmeans", {"n_clusters": 6, "init": "random", "scale": "zscore"}, "sklearn"),
        ("kmeans", {"reduce": 2, "scale": "minmax", "sample": 50}, "sklearn"),
        ("kmeans", {"metric": "manhattan", "seed": 3, "n_clusters": 6}, "clustviz"),
        ("kmeans", {"metric": "mahalanobis", "init": POINTS[:5]}, "clustviz"),
        ("kmedoids", {"metric": "minkowski", "p": np.inf, "sample": 60}, "clustviz"),
        ("divisive", {"method": "bisecting", "n_clusters": 7}, "clustviz"),
        ("dbscan", {}, "sklearn"),
        ("dbscan", {"metric": "manhattan", "eps": 2.2, "min_samples": 4}, "sklearn"),
        ("hdbscan", {}, "sklearn"),
        ("agglomerative", {"distance_threshold": 4}, "scipy"),
        ("agglomerative", {"linkage": "centroid", "n_clusters": 9}, "scipy"),
        ("agglomerative", {"cluster": "columns", "linkage": "average", "n_clusters": 2}, "scipy"),
        *[
            ("gmm", {"covariance_type": kind, "n_components": 5}, "sklearn")
            for kind in ("full", "tied", "diag", "spherical")
        ],
    ],
    ids=str,
)
def test_the_script_gives_the_same_clusters(algorithm, settings, library):
    run, namespace, code = both(POINTS, algorithm, **settings)
    assert_same_clusters(run, namespace)
    assert library in code
    assert ("clustviz" in code) == (library == "clustviz")


@pytest.mark.parametrize("metric", MEASURES)
def test_every_metric_can_be_written(metric):
    rng = np.random.default_rng(1)
    binary = np.repeat(rng.random((3, 40)) < 0.5, 10, axis=0) ^ (rng.random((30, 40)) < 0.05)
    data = binary if MEASURES[metric].domain is Domain.BINARY else POINTS
    run, namespace, _ = both(data, "agglomerative", metric, linkage="average")
    assert_same_clusters(run, namespace)


def test_mixed_columns_with_gaps_keep_their_kinds():
    run, namespace, _ = both(sample("penguins"), "kmedoids", "gower", weights={"island": 3})
    assert_same_clusters(run, namespace)


def test_pca_gives_the_same_scores():
    run, namespace, _ = both(sample("usarrests"), "pca", n_components=0.95)
    np.testing.assert_allclose(
        np.abs(namespace["coordinates"]), np.abs(run.outcome.fields["scores"])
    )


def test_large_data_goes_into_a_file_beside_the_script(tmp_path):
    run, namespace, code = both(blobs(4000, 2), "kmeans", file=tmp_path / "it's data.csv")
    assert needs_a_file(run)
    assert len(code) < 1000
    assert_same_clusters(run, namespace)


@pytest.mark.parametrize("metric", ["euclidean", "gower"])
def test_a_column_name_stays_a_string(metric):
    names = ["a']; hit = 1; ['", 'b"""\nhit = 2', "c\\"]
    _, namespace, _ = both(pd.DataFrame(POINTS, columns=names), "dbscan", metric)
    assert namespace["columns"] == names
    assert "hit" not in namespace
