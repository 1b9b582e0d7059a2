from itertools import pairwise

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

import clustviz

# Eurostat's figures for 1993, as `agriculture` in R's cluster package, and what its diana gives.
GNP = [16.8, 21.3, 18.7, 5.9, 11.4, 17.8, 10.9, 16.6, 21, 16.4, 7.8, 14]
FARMING = [2.7, 5.7, 3.5, 22.2, 10.9, 6, 14, 8.5, 3.5, 4.3, 17.4, 2.3]
R_HEIGHTS = [1.649242, 2.220360, 2.435159, 2.773085, 3.140064, 4.850773, 5.162364, 6.723095]
R_HEIGHTS += [8.052950, 12.567418, 24.035391]

every_method = pytest.mark.parametrize("method", ["diana", "bisecting"])


def split(data, method="diana", **given):
    return clustviz.run(data, "divisive", method=method, **given)


def scatter(rows, columns=2):
    return np.random.default_rng(rows).random((rows, columns))


def test_diana_is_rs():
    result = split(np.column_stack([GNP, FARMING]))
    np.testing.assert_allclose(result.tree[:, 2], R_HEIGHTS, atol=1e-6)
    assert result.divisive_coefficient == pytest.approx(0.8711061710146)
    assert hierarchy.is_isomorphic(result.labels, [1, 1, 1, 2, 3, 1, 3, 1, 1, 1, 2, 1])


def test_the_splinter_group_leaves_point_by_point():
    steps = split([0, 1, 2, 10, 14], n_clusters=2).steps
    assert [step.phase for step in steps] == ["ready", "choose", "start", "move", "split", "stop"]
    assert [np.flatnonzero(step.labels).tolist() for step in steps[1:5]] == [
        [],
        [4],
        [3, 4],
        [3, 4],
    ]
    assert "others, 10.75," in str(steps[2].message)
    assert "is 9 to the remaining points, but only 4 to" in str(steps[3].message)


@pytest.mark.parametrize("metric", ["euclidean", "chebyshev", "canberra", "cosine"])
def test_dianas_heights_are_diameters(metric):
    points = scatter(120, 3)
    result = split(points, metric=metric)
    nodes = hierarchy.to_tree(result.tree, rd=True)[1][120:]
    diameters = [pdist(points[node.pre_order()], metric).max() for node in nodes]
    np.testing.assert_allclose(result.tree[:, 2], diameters, rtol=1e-8)
    expected = hierarchy.cophenet(result.tree, pdist(points, metric))[0]
    assert result.cophenetic_correlation == pytest.approx(expected)


@every_method
def test_a_split_keeps_the_numbers_that_its_sides_had_on_the_way(method):
    steps = split(scatter(60), method, n_clusters=20).steps[:]
    for before, step in pairwise(steps):
        if step.phase == "split" and method == "diana":
            np.testing.assert_array_equal(before.labels, step.labels)
        if step.phase == "split":
            assert step.labels.max() == before.labels.max() == step.detail.count - 1


@every_method
@pytest.mark.parametrize("given", [{"n_clusters": 40}, {"distance_threshold": 0.5}])
def test_the_labels_are_a_cut_of_a_valid_tree(method, given):
    result = split(scatter(500), method, **given)
    assert hierarchy.is_valid_linkage(result.tree)
    assert hierarchy.is_monotonic(result.tree)
    expected = hierarchy.fcluster(result.tree, result.distance_threshold, "distance")
    assert hierarchy.is_isomorphic(result.labels, expected)
    assert result.labels.max() + 1 == result.n_clusters


@every_method
def test_equal_rows_are_split_off_singly(method):
    assert split(np.ones((3000, 2)), method).labels[:4].tolist() == [1, 2, 0, 0]


def test_bisecting_splits_the_largest_sum_of_squares_into_a_converged_pair():
    points = scatter(900)
    before, after = (split(points, "bisecting", n_clusters=k) for k in (15, 16))
    groups = [points[before.labels == k] for k in range(15)]
    costs = [len(group) * group.var(axis=0).sum() for group in groups]
    chosen = before.labels == np.argmax(costs)
    np.testing.assert_array_equal(before.labels[~chosen], after.labels[~chosen])
    assert after.tree[-15, 2] == pytest.approx((2 * max(costs)) ** 0.5)
    leaves = after.labels[chosen] == 15
    own, other = (
        np.linalg.norm(points[chosen] - points[chosen][side].mean(axis=0), axis=1)
        for side in (leaves, ~leaves)
    )
    np.testing.assert_array_equal(own < other, leaves)


@pytest.mark.parametrize(("metric", "distance"), [("euclidean", 5), ("manhattan", 7)])
def test_two_points_are_bisected_at_their_distance(metric, distance):
    result = split([(0, 0), (3, 4)], "bisecting", metric=metric, n_clusters=2)
    assert result.tree[0, 2] == pytest.approx(distance)


@pytest.mark.parametrize(
    ("rows", "given", "remedy"),
    [
        (9, {"method": "bisecting", "metric": "cosine"}, {"method": "diana"}),
        (20_001, {}, {"sample": 20_000}),
    ],
)
def test_a_refusal_offers_a_way_out(rows, given, remedy):
    with pytest.raises(clustviz.InputError) as refusal:
        split(scatter(rows), **given)
    assert refusal.value.remedy.settings == remedy
