import numpy as np
import pytest
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from clustviz.data.preparation import prepare
from clustviz.data.table import Table
from tests.benchmarks.harness import blobs


def prepared(points, **settings):
    table = Table.of_points(np.array(points, float).reshape(len(points), -1))
    return prepare(table, table.columns, **settings)


def test_a_constant_column_scales_to_zero_with_a_notice():
    result = prepared([0.1, 0.1, 0.1], scale="zscore")
    assert result.points.ravel().tolist() == [0, 0, 0]
    assert "are constant" in str(result.notes[0])


@pytest.mark.parametrize(("scale", "peer"), [("zscore", StandardScaler), ("minmax", MinMaxScaler)])
def test_scaling_equals_scikit_learn_and_can_be_undone(scale, peer):
    points = blobs(50, 3)
    result = prepared(points, scale=scale)
    np.testing.assert_allclose(result.points, peer().fit_transform(points), atol=1e-12)
    np.testing.assert_allclose(result.to_original(result.points), points)


def test_rows_with_gaps_are_left_out_and_counted_or_filled():
    points = [[1, 1], [np.nan, 2], [3, 3], [9, 4]]
    dropped = prepared(points, scale="none")
    assert dropped.rows.tolist() == [0, 2, 3]
    assert str(dropped.notes[0]) == "1 row is left out because it has a missing value in x."
    assert prepared(points, scale="none", missing="median").points[1].tolist() == [3, 2]
