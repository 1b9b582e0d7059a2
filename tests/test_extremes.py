"""At the edges of what floats and tables can hold: the right answer, or a plain refusal."""

import numpy as np
import pandas as pd
import pytest

import clustviz
from clustviz.algorithms.registry import ALGORITHMS
from clustviz.data.magnitudes import largest_value
from clustviz.distance.measures import MEASURES, Domain

pytestmark = pytest.mark.filterwarnings("error")

POINTS = np.repeat([[3, 3, 9], [9, 4, 3], [4, 9, 5]], 8, axis=0)
POINTS = (POINTS + np.random.default_rng(1).normal(0, 0.3, POINTS.shape)) / 10
ON_NUMBERS = [name for name, measure in MEASURES.items() if measure.domain is not Domain.BINARY]


def answer(points, name, **given):
    result = clustviz.run(points, name, **given)
    return getattr(
        result,
        {"pca": "explained_variance_ratio", "tsne": "embedding", "autoencoder": "embedding"}.get(
            name, "labels"
        ),
    )


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize(
    ("factor", "scale"),
    [(1e150, "none"), (1e-150, "none"), (1e150, "minmax"), (1e-170, "zscore"), (1e-300, "minmax")],
)
def test_the_size_of_the_values_changes_nothing(name, factor, scale):
    expected = answer(POINTS, name, scale=scale)
    assert answer(POINTS * factor, name, scale=scale) == pytest.approx(expected)


@pytest.mark.parametrize("metric", ON_NUMBERS)
@pytest.mark.parametrize("factor", [1e150, 1e-150])
def test_nor_does_it_change_a_silhouette(metric, factor):
    labels = np.arange(len(POINTS)) // 8
    expected = clustviz.silhouette(POINTS, labels, metric)
    assert clustviz.silhouette(POINTS * factor, labels, metric) == pytest.approx(expected)


def test_differences_whose_squares_vanish_are_refused_with_a_way_out():
    with pytest.raises(clustviz.InputError, match="too little to measure") as refusal:
        clustviz.run(POINTS * 1e-170, "kmedoids")
    assert clustviz.run(POINTS * 1e-170, "kmedoids", **refusal.value.remedy.settings).cost > 0


@pytest.mark.parametrize("name", ALGORITHMS)
def test_no_sum_overflows_below_the_largest_value(name):
    points = np.repeat([[1], [-1]], 400, axis=0) * np.random.default_rng(0).uniform(
        0.9, 1, (800, 14)
    )
    largest = largest_value(points.size)
    assert answer(points * largest, name) == pytest.approx(answer(points, name))
    with pytest.raises(clustviz.InputError, match="must stay within"):
        clustviz.run(points * largest * 2, name)


def test_starting_centres_that_would_overflow_are_refused():
    with pytest.raises(clustviz.InputError, match="too far"):
        clustviz.run([0, 1, 5], "kmeans", init=[0, 1e300])


@pytest.mark.parametrize("name", sorted(set(ALGORITHMS) - {"dbscan"}))
def test_gaps_are_named_where_they_leave_too_few_points(name):
    frame = pd.DataFrame(POINTS, columns=["a", "b", "c"])
    frame.loc[1::2, "a"] = frame.loc[2::2, "b"] = np.nan
    with pytest.raises(
        clustviz.InputError, match="values in a, b leave only 1 of the 24"
    ) as refusal:
        clustviz.run(frame, name)
    assert -2 not in clustviz.run(frame, name, **refusal.value.remedy.settings).steps[-1].labels


@pytest.mark.parametrize("rows", [[[1, "a"], [2, 3]], [1j, 2], [10**400, 1], [{}, {}]])
def test_an_array_of_other_things_is_refused(rows):
    with pytest.raises(clustviz.InputError, match="only real numbers or only words"):
        clustviz.distances(rows, "gower")
