import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustviz.algorithms.kmeans import screening
from clustviz.algorithms.kmeans.assignment import assign_to, new_assignment, screen_for


@pytest.mark.parametrize("medians", [False, True])
@pytest.mark.parametrize("width", [1, 2, 8, 19, 40])
def test_bounds_never_hide_a_nearer_or_a_tied_centre(width, medians):
    rng = np.random.default_rng(width)
    points = rng.integers(0, 30, (3000, width)).astype(float)  # whole numbers tie exactly
    centres = points[:12].copy()
    assignment, before = new_assignment(points, centres, medians), np.zeros(len(points), int)
    for _ in range(40):
        changed, left = assign_to(assignment, centres, None)
        nearest = cdist(points, centres, "cityblock" if medians else "sqeuclidean").argmin(axis=1)
        assert np.array_equal(assignment.labels, nearest)
        assert np.array_equal(changed, np.flatnonzero(nearest != before))
        assert np.array_equal(left, before[changed])
        steps = rng.integers(-1, 2, centres.shape) * (rng.random((12, 1)) < 0.3)
        before, centres = nearest, centres + steps / 2


@pytest.mark.parametrize(("size", "offset"), [(1, 0), (2.0**-480, 0), (2.0**480, 0), (1, 2.0**40)])
def test_products_never_confirm_a_point_that_is_tied_or_should_move(size, offset, monkeypatch):
    monkeypatch.setattr(screening, "_LEAST_WORK", 0)
    rng = np.random.default_rng(0)
    steps = rng.integers(0, 3, (4000, 24)) + 4096 * rng.integers(0, 2, (4000, 1))  # many ties
    points = steps * float(size) + offset
    assignment = new_assignment(points, first := points[:8], False)
    assign_to(assignment, first, None)
    screen = screen_for(assignment)
    assert screen is not None
    for _ in range(20):
        chosen = rng.choice(12, 8, replace=False)
        assign_to(assignment, points[chosen], screen)
        nearest = cdist(steps, steps[chosen], "sqeuclidean").argmin(axis=1)
        assert np.array_equal(assignment.labels, nearest)
