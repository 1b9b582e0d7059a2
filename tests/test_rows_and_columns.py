"""Choosing the rows and the columns that are clustered."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clustviz
from clustviz.cli import main

SMALL = Path(__file__).parent / "data/small"
PEOPLE = pd.DataFrame(
    {
        "name": ["Ann", "Bo", "Cy, Jr", "Di", "Ed", "Flo"],
        "height": [1.0, 2, 1e300, 10, 11, np.nan],
        "weight": [1.5, 2, 3, 10, 12, 4],
    }
)


@pytest.mark.parametrize("exclude", [[2], 2, "2", ["Cy, Jr"], "Cy, Jr", np.array([2])])
def test_an_excluded_row_changes_nothing_for_the_others(exclude):
    result = clustviz.run(PEOPLE, "kmeans", n_clusters=2, exclude=exclude, missing="median")
    without = clustviz.run(PEOPLE.drop(2), "kmeans", n_clusters=2, missing="median")
    assert result.labels.tolist() == np.insert(without.labels, 2, -2).tolist()
    np.testing.assert_array_equal(result.centers, without.centers)
    assert "1 row is left out by choice: Cy, Jr." in result.notes


@pytest.mark.parametrize(("exclude", "cause"), [(["Zed"], "Zed"), ([6], "0 to 5"), ([-1], "-1")])
def test_an_unknown_row_is_named(exclude, cause):
    with pytest.raises(clustviz.InputError, match=cause):
        clustviz.run(PEOPLE, "kmeans", exclude=exclude)


def test_an_exclusion_follows_its_row_when_others_are_deleted():
    table = clustviz.Table.of_points(np.arange(12.0).reshape(6, 2)).with_excluded([1, 4])
    assert table.without_rows(np.array([0, 1])).excluded == (2,)


def test_columns_keep_the_order_given(capsys):
    words = ["--columns", "income,age", "init=300,20;900,60", "--json"]
    assert main(["run", str(SMALL / "column_order.csv"), "kmeans", *words]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["columns"] == ["income", "age"]
    np.testing.assert_allclose(result["initial_centers"], [[300, 20], [900, 60]])
