"""Reference values are from `daisy` in R's cluster package, as is the flower data."""

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from clustviz import InputError, distances
from clustviz.api.measuring import measured
from clustviz.data.table import Column, Kind, Table
from clustviz.distance.explain.terms import coordinates, work_out

GAP = np.nan
MIXED = Table(
    (
        Column("mass", [3.5, GAP, 4.25, 6, 5]),
        Column("size", [0, 2, 1, GAP, 3], Kind.ORDINAL, levels=("s", "m", "l", "xl")),
        Column("stars", [1, 2, 10, 10, 1], Kind.ORDINAL),
        Column("island", [0, 1, 0, 2, GAP], Kind.CATEGORICAL, levels=("a", "b", "c")),
        Column("rash", [0, 0, 1, GAP, 1], Kind.BINARY),
        Column("cough", [0, 1, 0, 0, 1], Kind.BINARY, levels=("no", "yes")),
    )
)
PLAIN = [0.6333333, 0.4388889, 0.75, 0.72, 0.7666667, 0.8333333, 0.4583333, 0.425, 0.5933333, 0.8]
WEIGHTED = [0.833333, 0.591111, 1, 0.826667, 0.858974, 0.9, 0.651515, 0.685714, 0.368889, 0.657143]


def test_mixed_columns_with_gaps_match_r():
    np.testing.assert_allclose(squareform(distances(MIXED, "gower")), PLAIN, atol=1e-7)


@pytest.mark.parametrize(
    ("weights", "asymmetric"),
    [
        ({"mass": 2, "stars": 0.5, "rash": 3}, ["rash", "cough"]),
        ("mass:2, stars:0.5,rash:3", "rash,cough"),
        ([["mass", 2], ["stars", 0.5], ["rash", 3]], "all"),
        (np.array([2, 1, 0.5, 1, 3, 1]), True),
        ("2,1,.5,1,3,1", "all"),
    ],
)
def test_weights_and_asymmetric_columns_match_r_however_written(weights, asymmetric):
    space = measured(MIXED, "gower", None, {"weights": weights, "asymmetric": asymmetric})
    np.testing.assert_allclose(squareform(space.matrix()), WEIGHTED, atol=1e-6)
    points = [coordinates(space, point) for point in range(5)]
    worked = [
        1 - work_out(space, x, y).value for i, x in enumerate(points) for y in points[i + 1 :]
    ]
    np.testing.assert_allclose(worked, WEIGHTED, atol=1e-6)


def test_flowers_match_r():
    rows = np.array(
        [
            [0, 1, 1, 4, 3, 15, 25, 15],
            [1, 0, 0, 2, 1, 3, 150, 50],
            [0, 1, 0, 3, 3, 1, 150, 50],
            [1, 1, 0, 1, 2, 6, 20, 10],  # these last two hold the ends of both ranges
            [1, 0, 0, 4, 2, 18, 200, 60],
        ]
    )
    kinds = [Kind.CATEGORICAL] * 6 + [Kind.NUMERIC] * 2
    table = Table(tuple(map(Column, "abcdefgh", rows.T, kinds)))
    expected = [0, 0.9243055555556, 0.5493055555556, 0.6409722222222, 0.8590277777778]
    np.testing.assert_allclose(distances(table, "gower")[0], expected, atol=1e-12)


def test_known_answers():
    assert distances([-2, -1, 0], "gower")[0].tolist() == [0, 0.5, 1]
    words = Column("w", [0, 1, 0], Kind.CATEGORICAL, levels=("a", "b"))
    assert distances(Table((Column("x", [1, GAP, 3]), words)), "gower")[0].tolist() == [0, 1, 0.5]


def test_asymmetric_throughout_is_jaccard():
    baskets = np.random.default_rng(0).random((40, 4)) < 0.3
    expected = distances(baskets, "jaccard")
    np.testing.assert_allclose(distances(baskets, "gower", asymmetric="all"), expected)


def test_rows_with_nothing_to_compare():
    space = measured([[1, GAP], [GAP, 2], [GAP, GAP], [3, 4]], "gower", None, {})
    assert space.prepared.rows.tolist() == [0, 1, 3]
    assert space.matrix()[0, 1] == 1
    assert work_out(space, *space.prepared.points[:2]).value == 0
    notes = " ".join(map(str, space.notes))
    assert "1 row is left out" in notes
    assert "their distance is taken as 1" in notes


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"weights": "height:2"}, "no column “height”"),
        ({"weights": "mass:-1"}, "a number from 0"),
        ({"weights": "mass"}, "a number from 0"),
        ({"weights": "mass:1,2"}, "NAME:WEIGHT pairs"),
        ({"weights": [1, 2]}, "one number for each"),
        ({"weights": [0] * 6}, "weight above 0"),
        ({"asymmetric": "island"}, "“island” has 3"),
        ({"asymmetric": [4]}, "column names"),
    ],
)
def test_bad_settings_are_refused(given, cause):
    with pytest.raises(InputError, match=cause):
        distances(MIXED, "gower", **given)


def test_gaps_can_be_dropped_instead_of_skipped():
    assert measured(MIXED, "gower", None, {"missing": "drop"}).prepared.rows.tolist() == [0, 2]
