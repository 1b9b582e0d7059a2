import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.distance import pdist, squareform

import clustviz
from clustviz import InputError, distances
from clustviz.api.measuring import measured
from clustviz.distance.explain.terms import distance_between
from clustviz.distance.measures import MEASURES, Domain
from clustviz.scene.setup import Setup

SCIPY = {
    "manhattan": "cityblock",
    "czekanowski": "braycurtis",
    "matching": "hamming",
    "rogers-tanimoto": "rogerstanimoto",
    "russell-rao": "russellrao",
}
FIVE = np.array([[1, 2], [2, 1], [4, 5], [7, 3], [3, 8]], float)


def points_for(metric, shape):
    points = np.random.default_rng(0).random(shape)
    return points < 0.8 if MEASURES[metric].domain is Domain.BINARY else points


def notes(data, metric, **settings):
    return " ".join(map(str, measured(data, metric, None, settings).notes))


@pytest.mark.parametrize("metric", [name for name in MEASURES if name != "gower"])
@pytest.mark.parametrize("shape", [(40, 3), (1100, 6)])  # the second spans tiles, and is mirrored
def test_values_are_scipys(metric, shape):
    points = points_for(metric, shape)
    expected = squareform(pdist(points, SCIPY.get(metric, metric)))
    assert np.allclose(distances(points, metric), expected, rtol=1e-10, atol=1e-12)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 7, 63, 64, np.inf])
def test_minkowski_of_any_order_is_scipys(p):
    points = np.random.default_rng(0).integers(-3, 4, (30, 3)) * 1.5
    expected = squareform(pdist(points, "minkowski", p=p))
    np.testing.assert_allclose(distances(points, "minkowski", p=p), expected, rtol=1e-12)


@pytest.mark.parametrize("metric", MEASURES)
@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(
    arrays(int, (6, 3), elements=st.integers(-9, 9), fill=st.nothing()),
    st.sampled_from([1e-4, 1.0, 1e6]),
    st.sampled_from([1, 2.5, 3, 100]),
)
def test_each_measure_is_a_dissimilarity_that_its_working_adds_up_to(metric, cells, unit, p):
    measure = MEASURES[metric]
    points = cells > 0 if measure.domain is Domain.BINARY else cells * unit
    points = abs(points) if metric == "czekanowski" else points
    assume(metric not in ("cosine", "correlation") or np.ptp(points, axis=1).all())
    space = measured(points, metric, None, {"p": p} if metric == "minkowski" else {})
    matrix = space.matrix()
    assert (matrix == matrix.T).all()
    assert not matrix.diagonal().any()
    assert 0 <= matrix.min() <= matrix.max() <= measure.farthest(3)
    for other in range(1, 6):
        assert distance_between(space, 0, other) == pytest.approx(matrix[0, other])


@pytest.mark.parametrize(
    "points", [FIVE, FIVE * [1e8, 1], np.column_stack([FIVE, FIVE.sum(axis=1)]), FIVE + 1.7e9]
)
def test_mahalanobis_ignores_units_and_redundant_columns(points):
    assert distances(points, "mahalanobis")[0, 1] == pytest.approx(0.619547, abs=1e-6)


def test_mahalanobis_reports_a_deficient_rank():
    assert "rank 2 of 3" in notes(np.column_stack([FIVE, FIVE.sum(axis=1)]), "mahalanobis")
    assert "the same for every pair" in notes(FIVE[:3], "mahalanobis")
    assert not notes(FIVE, "mahalanobis")


def test_a_high_order_does_not_overflow():
    assert distances([[0, 0], [50000, 30000]], "minkowski", p=100)[0, 1] == pytest.approx(50000)


def test_cosine_survives_tiny_values():
    assert distances([[1e-200, 0], [0, 1e-200]], "cosine")[0, 1] == pytest.approx(1)


def test_czekanowski_on_amounts():
    assert distances([[1, 2], [3, 1]], "czekanowski")[0, 1] == pytest.approx(3 / 7)
    assert distances([[0, 0], [0, 0]], "czekanowski")[0, 1] == 0


@pytest.mark.parametrize(
    ("data", "given", "cause"),
    [
        (FIVE - 2, {"metric": "czekanowski"}, "“x” has negative values"),
        (FIVE, {"metric": "czekanowski", "scale": "zscore"}, "z-scores are negative"),
        (FIVE, {"metric": "czekanowski", "reduce": 1}, "principal components"),
        (
            FIVE,
            {"metric": "cosine", "scale": "minmax", "columns": "x"},
            "all the values of point “1” are 0",
        ),
        ([[0, 0], [1, 1], [0, 2]], {"metric": "jaccard"}, "“y” has 3"),
        (FIVE, {"metric": "gower", "cluster": "columns"}, "cannot compare one column with another"),
        (np.eye(5, 3), {"metric": "mahalanobis", "cluster": "columns"}, "the same for every pair"),
    ],
)
def test_a_refusal_names_its_cause_and_its_remedy_works(data, given, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        distances(data, **given)
    assert np.isfinite(distances(data, **given | refusal.value.remedy.settings)).all()


def test_words_say_which_counts_as_present():
    frame = pd.DataFrame({"cola": [1, 0, 1, 1], "pet": ["cat", "dog", "dog", "cat"]})
    assert notes(frame, "jaccard") == "These values count as present (1): pet = dog."
    assert distances(frame, "jaccard")[2].tolist() == [0.5, 0.5, 0, 0.5]


@pytest.mark.parametrize("metric", ["euclidean", "canberra", "cosine", "correlation", "jaccard"])
def test_columns_are_compared_as_the_rows_of_the_transpose(metric):
    points = points_for(metric, (30, 4))
    expected = distances(points.T, metric)
    np.testing.assert_allclose(distances(points, metric, cluster="columns"), expected)


def test_rows_left_out_keep_their_place():
    matrix = distances([0, np.nan, 3])
    np.testing.assert_equal(matrix, [[0, np.nan, 3], [np.nan] * 3, [3, np.nan, 0]])


@pytest.mark.parametrize("setting", ["n_clusters", "seed", "p", "weights"])
def test_settings_that_mean_nothing_here_are_refused(setting):
    with pytest.raises(InputError, match=f"Euclidean distance has no parameter “{setting}”"):
        distances(FIVE, **{setting: 3})


def test_a_matrix_too_large_is_refused_even_when_sampled():
    with pytest.raises(InputError, match="at most 20,000 rows"):
        distances(np.arange(200_000.0), sample=10)


def test_k_means_offers_k_medoids():
    with pytest.raises(InputError) as refusal:
        clustviz.run(FIVE, "kmeans", metric="canberra")
    assert clustviz.run(FIVE, metric="canberra", **refusal.value.remedy.settings).cost > 0


def test_columns_are_clustered_by_correlation_wherever_that_is_valid():
    points = points_for("correlation", (30, 4))
    np.testing.assert_allclose(
        distances(points, cluster="columns"), 1 - np.corrcoef(points.T), atol=1e-12
    )
    assert clustviz.run(points, "kmeans", cluster="columns").metric == "euclidean"
    by_columns = Setup.of("kmedoids").changed(cluster="columns")
    assert by_columns.metric == "correlation"
    assert by_columns.changed(cluster="rows").metric == "euclidean"
    assert Setup.of("kmedoids", "correlation").for_other_data().metric == "correlation"
    assert Setup.of("kmedoids", "cosine").changed(cluster="columns").metric == "cosine"


@pytest.mark.parametrize("metric", ["cosine", "correlation"])
def test_points_of_one_direction_are_not_told_apart_by_rounding(metric):
    points = np.outer(np.arange(1, 80) / 7, [0.3, 1.1, 2.9])
    assert not clustviz.distances(points, metric).any()
    assert set(clustviz.run(points, "dbscan", metric=metric).labels) == {0}
