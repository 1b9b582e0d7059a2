"""Each script is run, and must give what clustviz gave."""

import re
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import clustviz
from clustviz.api.inputs import as_table, parse_inputs
from clustviz.core.messages import RESOURCES
from clustviz.data.samples import sample
from clustviz.distance.measures import MEASURES, Domain
from clustviz.export.script import Analyses, TooLargeToPaste, script_for
from clustviz.scene.run import Run
from tests.benchmarks.harness import blobs

pytestmark = pytest.mark.filterwarnings("ignore:FigureCanvasAgg is non-interactive")
SMALL = Path(__file__).parents[1] / "data/small"
POINTS = blobs(90, 3, centres=4, seed=4) + 15


@pytest.fixture(autouse=True)
def _without_a_screen():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def both(data, algorithm, metric=None, file=None, **settings):
    run = Run(*parse_inputs(data, algorithm, metric, None, settings))
    run.compute()
    code, namespace = script_for(run, file), {}
    exec(code, namespace)
    return run, namespace, code


def assert_same_clusters(run, namespace):
    ours, theirs = run.timeline[-1].labels, namespace["labels"]
    assert len(set(ours)) > 1
    np.testing.assert_array_equal(ours, theirs)
    assert namespace["same"]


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
    assert ("import clustviz" in code) == (library == "clustviz")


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


@pytest.mark.parametrize("name", ["usarrests", "faithful", "wine"])
def test_pca_gives_the_same_scores_with_the_same_signs(name):
    run, namespace, _ = both(sample(name), "pca", n_components=0.95)
    np.testing.assert_allclose(namespace["coordinates"], run.outcome.fields["scores"], atol=1e-9)
    assert namespace["same"]


@pytest.mark.parametrize("algorithm", ["kmeans", "gmm"])
def test_a_start_still_fits_after_reducing(algorithm):
    assert_same_clusters(*both(sample("faithful"), algorithm, reduce=2)[:2])


@pytest.mark.parametrize("kind", ["full", "tied", "diag", "spherical"])
def test_a_mixture_of_binary_columns_is_repeated(kind):
    assert_same_clusters(*both(sample("shopping"), "gmm", covariance_type=kind)[:2])


@pytest.mark.parametrize(
    "settings", [{}, {"missing": "median"}, {"exclude": [0, 5], "sample": 100}], ids=str
)
def test_a_file_is_read_with_pandas_and_plotted(settings):
    run, namespace, code = both(RESOURCES / "samples/penguins.csv", "kmeans", **settings)
    assert_same_clusters(run, namespace)
    assert "pd.read_csv" in code
    assert len(plt.gca().collections[0].get_offsets()) == len(namespace["labels"])


def test_a_file_that_pandas_would_misread_is_read_by_clustviz():
    run, namespace, code = both(SMALL / "percent_as_text.xlsx", "kmeans", n_clusters=2)
    assert_same_clusters(run, namespace)
    assert "clustviz.load" in code


def test_an_edited_table_is_pasted():
    table = clustviz.load(RESOURCES / "samples/iris.csv").without_rows(np.arange(20))
    run, namespace, code = both(table, "kmeans")
    assert_same_clusters(run, namespace)
    assert "iris.csv" not in code


def test_a_difference_that_a_tie_causes_is_found_and_explained(capsys):
    _, namespace, _ = both(sample("faithful"), "agglomerative")
    assert not namespace["same"]
    assert "tied" in capsys.readouterr().out


def test_large_data_goes_into_a_file_beside_the_script(tmp_path):
    run, namespace, code = both(blobs(4000, 2), "kmeans", file=tmp_path / "it's data.csv")
    with pytest.raises(TooLargeToPaste):
        script_for(run)
    assert len(code) < 2000
    assert_same_clusters(run, namespace)


@pytest.mark.parametrize("metric", ["euclidean", "gower"])
def test_a_column_name_stays_a_string(metric):
    names = ["a']; hit = 1; ['", 'b"""\nhit = 2', "c\\"]
    _, namespace, _ = both(pd.DataFrame(POINTS, columns=names), "dbscan", metric)
    assert namespace["columns"] == names
    assert "hit" not in namespace


MIXED = pd.DataFrame({"size": POINTS[:, 0], "kind": np.where(POINTS[:, 1] > 15, "big", "small")})
SHOPS = pd.DataFrame(np.exp(POINTS / 5), columns=["a", "b", "c"])


@pytest.mark.parametrize(
    ("data", "algorithm", "settings"),
    [
        (SHOPS, "kmeans", {"transform": {"b": "log"}, "exclude": [0, 7], "scale": "robust"}),
        (SHOPS, "kmeans", {"init": SHOPS.to_numpy()[:4], "reduce": 2}),
        (MIXED, "kmedoids", {"metric": "gower"}),
    ],
)
def test_what_was_asked_about_the_result_is_repeated(data, algorithm, settings):
    result, new = clustviz.run(data, algorithm, **settings), data[::-9]
    gap = algorithm == "kmeans" and "init" not in settings
    analyses = Analyses(gap, as_table(new))
    run = Run(*parse_inputs(data, algorithm, result.metric, None, _without(settings, "metric")))
    exec(script_for(run, analyses=analyses), found := {})
    assert found["same"]
    np.testing.assert_array_equal(found["assigned"], result.predict(new))
    scores = result.outlier_scores
    np.testing.assert_allclose(found["result"].outlier_scores, scores[~np.isnan(scores)])
    stability = clustviz.stability(data, algorithm, **settings)
    np.testing.assert_allclose(found["stability"].jaccard, stability.jaccard)
    sweep = clustviz.sweep(data, algorithm, gap=gap, **_without(settings, "init"))
    np.testing.assert_allclose(found["sweep"].silhouette, sweep.silhouette)
    assert (found["sweep"].gap_k, found["sweep"].conclusion) == (sweep.gap_k, sweep.conclusion)


def _without(settings, name):
    return {key: value for key, value in settings.items() if key != name}


def test_the_script_of_a_library_method_works_without_clustviz(monkeypatch, capsys):
    run, _, _ = both(POINTS, "kmeans")
    code = script_for(run, analyses=Analyses())
    monkeypatch.setitem(sys.modules, "clustviz", None)
    exec(code, found := {})
    assert found["same"] and "Install clustviz" in capsys.readouterr().out


def test_slow_analyses_are_comments_that_work_when_they_are_switched_on(monkeypatch):
    monkeypatch.setattr("clustviz.analysis.rerunning._QUICK_POINTS", len(POINTS) - 1)
    code = script_for(both(POINTS, "kmeans")[0], analyses=Analyses())
    exec(code, found := {})
    assert "result" in found and not {"sweep", "stability"} & set(found)
    exec(re.sub(r"# (?=sweep|stability|print)", "", code), found)
    np.testing.assert_allclose(found["stability"].jaccard, clustviz.stability(POINTS).jaccard)
