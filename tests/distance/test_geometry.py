import numpy as np
import pytest
from scipy.spatial.distance import pdist

from clustviz.api.measuring import measured
from clustviz.distance.explain.contours import contour
from clustviz.distance.mds import classical_mds

POINTS = np.random.default_rng(0).random((50, 2)) @ [[1, 40], [0, 3]] + 1


@pytest.mark.parametrize("count", [1, 2, 3, 200, 6000])
def test_mds_recovers_a_plane(count):
    points = np.random.default_rng(0).normal(size=(count, 2)) * [3, 1]
    layout = classical_mds(measured(points, None, None, {}))
    assert layout.shape == (count, 2)
    np.testing.assert_allclose(pdist(layout[-300:]), pdist(points[-300:]), atol=1e-8)


def test_mds_of_equal_rows_is_one_spot():
    assert not classical_mds(measured(np.ones((1200, 3)), "jaccard", None, {})).any()


@pytest.mark.parametrize(
    "metric", ["euclidean", "manhattan", "chebyshev", "mahalanobis", "canberra", "gower"]
)
def test_a_contour_is_closed_and_equally_far_throughout(metric):
    space = measured(POINTS, metric, None, {})
    (line,) = contour(space, POINTS[0], 0.3)
    np.testing.assert_array_equal(line[0], line[-1])
    np.testing.assert_allclose(space.between(space.points[:1], space.embed(line)), 0.3, rtol=1e-4)


@pytest.mark.parametrize(("p", "area"), [(1, 2), (2, np.pi), (4, 3.7081), (np.inf, 4)])
def test_the_unit_ball_grows_from_diamond_to_square(p, area):
    (line,) = contour(measured(POINTS, "minkowski", None, {"p": p}), np.zeros(2), 1)
    x, y = line.T
    assert (x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(area, rel=1e-3)


def test_there_is_no_contour_without_a_plane():
    assert contour(measured(np.eye(3), None, None, {}), np.zeros(3), 1) == []
    assert contour(measured(np.eye(2), "jaccard", None, {}), np.zeros(2), 1) == []
