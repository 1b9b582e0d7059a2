import numpy as np
import pytest

from clustviz import InputError
from clustviz.data.preparation import prepare
from clustviz.data.table import Table


def prepared(values, **settings):
    table = Table.of_points(np.array(values, float).reshape(len(values), -1))
    return prepare(table, table.columns, **{"scale": "none", **settings})


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e-200, 0), (1e150, 0), (1, 1.7e9)])
def test_z_scores_divide_by_n_in_any_units(unit, offset):
    points = prepared(np.array([1, 2, 3]) * unit + offset, scale="zscore").points
    np.testing.assert_allclose(points.ravel(), [-(1.5**0.5), 0, 1.5**0.5], atol=1e-12)


@pytest.mark.parametrize("scale", ["zscore", "minmax"])
def test_a_constant_column_scales_to_zero_with_a_note(scale):
    result = prepared([0.1, 0.1, 0.1], scale=scale)
    assert not result.points.any()
    assert str(result.notes[0]) == "These columns are constant, so scaling makes them 0: x."


def test_gaps_leave_rows_out_or_take_the_median():
    values = [[1, 5], [np.nan, 6], [3, 7], [10, 8]]
    assert prepared(values).rows.tolist() == [0, 2, 3]
    assert prepared(values).points_of(np.array([1, 2])).tolist() == [1]
    assert prepared(values, missing="median").points[1].tolist() == [3, 6]


def test_a_gap_in_every_row_offers_the_median():
    with pytest.raises(InputError) as refusal:
        prepared([[1, np.nan], [np.nan, 2]])
    assert refusal.value.remedy.settings == {"missing": "median"}


def test_scaling_and_reducing_lead_back_to_the_original_units():
    values = np.random.default_rng(0).normal(size=(20, 3)) * [1, 10, 100]
    result = prepared(values, scale="zscore", reduce=3, sample=12)
    assert result.names == ["PC1", "PC2", "PC3"]
    np.testing.assert_allclose(result.to_original(result.points), values[result.rows])
    np.testing.assert_allclose(result.from_original(values[result.rows]), result.points)
