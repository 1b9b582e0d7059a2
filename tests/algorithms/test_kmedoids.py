import numpy as np
import pytest

import clustviz
from clustviz.distance.measures import MEASURES, Domain

# Ruspini (1970), from R's cluster package.
RUSPINI = np.fromstring(
    """4 53 5 63 10 59 9 77 13 49 13 69 12 88 15 75 18 61 19 65 22 74 27 72 28 76 24 58 27 55 28 60
    30 52 31 60 32 61 36 72 28 147 32 149 35 153 33 154 38 151 41 150 38 145 38 143 32 143 34 141
    44 156 44 149 44 143 46 142 47 149 49 152 50 142 53 144 52 152 55 155 54 124 60 136 63 139
    86 132 85 115 85 96 78 94 74 96 97 122 98 116 98 124 99 119 99 128 101 115 108 111 110 111
    108 116 111 126 115 117 117 115 70 4 77 12 83 21 61 15 69 15 78 16 66 18 58 13 64 20 69 21
    66 23 61 25 76 27 72 31 64 30""",
    sep=" ",
).reshape(-1, 2)


def by_the_book(matrix, count):
    """The medoids after every move, each found by pricing all the choices in full."""

    def cost(medoids):
        return round(matrix[medoids].min(axis=0).sum(), 9)

    def others():
        return [point for point in range(len(matrix)) if point not in medoids]

    medoids = []
    for _ in range(count):
        yield (medoids := min(([*medoids, point] for point in others()), key=cost))
    while True:
        swaps = ([*medoids[:k], h, *medoids[k + 1 :]] for h in others() for k in range(count))
        if cost(best := min(swaps, key=cost)) >= cost(medoids):
            return
        yield (medoids := best)


def test_ruspini_matches_r():
    result = clustviz.run(RUSPINI, "kmedoids", n_clusters=4)
    assert sorted(result.medoids) == [9, 31, 51, 69]
    assert result.cost == pytest.approx(861.478111093295, rel=1e-12)


@pytest.mark.parametrize("metric", MEASURES)
def test_every_move_is_pams_own(metric):
    points = np.random.default_rng(3).random((40, 7))
    points = points.round() if MEASURES[metric].domain is Domain.BINARY else points
    result = clustviz.run(points, "kmedoids", metric=metric, n_clusters=5)
    matrix = clustviz.distances(points, metric)
    moves = [step.detail.points.tolist() for step in result.steps[1:-1]]
    assert moves == list(by_the_book(matrix, 5))
    assert result.n_swaps == len(moves) - 5
    own = matrix[result.medoids[result.labels], np.arange(40)]
    np.testing.assert_allclose(own, matrix[result.medoids].min(axis=0))
    assert result.cost == pytest.approx(own.sum())


def test_three_groups_on_a_line():
    values = np.array([np.nan, 0, 1, 2, 10, 11, 12, 20, 21, 22])
    result = clustviz.run(values, "kmedoids", n_clusters=3)
    assert sorted(values[result.medoids]) == [1, 11, 21]
    assert result.cost == 6
    assert "Point 6 is the most central" in str(result.steps[1].message)


def test_a_swap_is_told_with_its_numbers():
    result = clustviz.run([0, 1, 2, 10, 11, 12], "kmedoids", n_clusters=2)
    assert [step.phase for step in result.steps] == ["ready", "first", "build", "swap", "stop"]
    assert str(result.steps[3].message) == (
        "The best of 8 possible swaps moved medoid 0 from point 3 to point 2. J fell from 5 to 4."
    )


@pytest.mark.parametrize("count", [1, 4])
def test_one_cluster_and_one_for_each_point(count):
    result = clustviz.run([0, 1, 3, 7], "kmedoids", n_clusters=count)
    assert result.labels[result.medoids].tolist() == list(range(count))
    assert result.cost == {1: 9, 4: 0}[count]


def test_too_few_distinct_points_and_too_many_rows_are_refused():
    with pytest.raises(clustviz.InputError, match="only 2 distinct"):
        clustviz.run([1, 1, 1, 5, 5], "kmedoids", n_clusters=3)
    with pytest.raises(clustviz.InputError, match="at most 10,000 rows"):
        clustviz.run(np.arange(10_001.0), "kmedoids")


def test_a_medoid_that_owes_its_place_to_gaps_is_pointed_out():
    rows = [[0, 0], [0, 5], [0, 9], [0, np.nan], [7, 3]]
    result = clustviz.run(rows, "kmedoids", metric="gower", n_clusters=2)
    assert any(note.startswith("These medoids have missing values: 4.") for note in result.notes)
