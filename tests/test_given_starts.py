"""Starting centres and medoids that the user names or types."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import clustviz
from clustviz.core.errors import InputError

POINTS = np.array([[2, 10], [2, 5], [8, 4], [5, 8], [7, 5], [6, 4], [1, 2], [4, 9]], float)


@pytest.fixture
def exercise(tmp_path):
    path = tmp_path / "exercise.csv"
    lines = (f"{name},{x:g},{y:g}" for name, (x, y) in zip("ABCDEFGH", POINTS, strict=True))
    path.write_text("\n".join(["name,x,y", *lines]))
    return path


@pytest.mark.parametrize(
    "init", ["A,D,G", ["A", "D", "G"], "(2, 10), D, (1, 2)", "2,10;5,8;1,2", ["A", (5, 8), "G"]]
)
def test_centres_by_name_or_by_coordinates(exercise, init):
    result = clustviz.run(exercise, "kmeans", init=init)
    np.testing.assert_array_equal(result.initial_centers, POINTS[[0, 3, 6]])
    np.testing.assert_allclose(result.centers, [[11 / 3, 9], [7, 13 / 3], [1.5, 3.5]])


@pytest.mark.parametrize("init", ["A,D", ["A", "D"], [0, 3], "0,3"])
def test_given_medoids_are_followed_by_the_best_swaps(exercise, init):
    distances, medoids, swaps = cdist(POINTS, POINTS, "cityblock"), [0, 3], 0

    def cost(chosen):
        return distances[chosen].min(axis=0).sum()

    while True:
        trials = [[*medoids[:k], h, *medoids[k + 1 :]] for h in range(8) for k in range(2)]
        if cost(best := min(trials, key=cost)) >= cost(medoids):
            break
        medoids, swaps = best, swaps + 1
    result = clustviz.run(exercise, "kmedoids", init=init, metric="manhattan")
    assert swaps > 0
    assert (result.medoids.tolist(), result.cost, result.n_swaps) == (medoids, cost(medoids), swaps)


@pytest.mark.parametrize(
    ("algorithm", "settings", "reason"),
    [
        ("kmeans", {"init": "A,Z"}, "No row is named “Z”"),
        ("kmeans", {"init": "A,D", "exclude": ["D"]}, "“D” is not among the points in use"),
        ("kmeans", {"init": "(1, 2), (3)"}, "same number of coordinates"),
        ("kmedoids", {"init": "A,A"}, "all different"),
        ("kmedoids", {"init": "A,B", "n_clusters": 3}, "K = 3"),
        ("kmedoids", {"init": [0, 8]}, "no row at position 8"),
        ("kmedoids", {"init": [[2.0, 10.0]]}, "names of rows"),
    ],
)
def test_a_bad_start_is_refused(exercise, algorithm, settings, reason):
    with pytest.raises(InputError, match=reason):
        clustviz.run(exercise, algorithm, **settings)
