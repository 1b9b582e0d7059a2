"""The printed numbers, worked out again with SciPy."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustviz.documents import Request, Table
from clustviz.documents.spans import is_strong, plain, spans
from tests.documents.reading import run_of, words


def frames(points, count, metric="euclidean"):
    return list(run_of(points, "kmedoids", metric, n_clusters=count).timeline)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("metric", "scipy"), [("euclidean",) * 2, ("manhattan", "cityblock")])
def test_every_trial_has_its_true_cost_and_the_first_cheapest_is_taken(seed, metric, scipy):
    points = np.random.default_rng(seed).integers(0, 10, (9, 2))
    distances = cdist(points, points, scipy)
    *moves, last = frames(points, 3, metric)[1:]
    for frame in (*moves, last):
        blocks = list(frame.working(Request()))
        rows = next(block for block in blocks if isinstance(block, Table)).rows
        costs = []
        for _, *terms, cost in rows:
            nearest = distances[list(spans(cost)[0].points)].min(axis=0)
            assert [float(plain(term)) for term in terms] == pytest.approx(nearest)
            assert float(plain(cost)) == pytest.approx(nearest.sum())
            costs.append(nearest.sum())
        if frame is last:
            assert len(rows) == 3 * 6
            assert min(costs) >= distances[frame.detail.points].min(axis=0).sum() - 1e-9
        else:
            best = np.flatnonzero(np.isclose(costs, min(costs)))
            assert [i for i, row in enumerate(rows) if is_strong(row[0])] == [best[0]]
            assert ("There is a tie" in words(blocks)) == (len(best) > 1)


def test_a_point_between_two_medoids_is_pointed_out():
    last = frames([[0], [0], [0], [2], [4], [4], [4]], 2)[-1]
    assert "Two medoids are equally near" in words(last.working(Request()))


def test_large_data_shows_the_selected_points_and_says_so():
    for frame in frames(np.random.default_rng(0).normal(size=(300, 2)), 8)[1:]:
        blocks = list(frame.working(Request(selected=(7, 200))))
        assert "Only selected points are shown (2 of 300)" in words(blocks)
        assert max(len(block.rows) for block in blocks if isinstance(block, Table)) <= 13
