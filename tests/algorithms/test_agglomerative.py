import itertools
import tracemalloc

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import clustviz
from clustviz.algorithms.agglomerative.linkages import LINKAGES
from clustviz.core.timeline import UNASSIGNED
from clustviz.data.table import Table
from clustviz.distance.measures import MEASURES, Domain
from clustviz.scene.run import Run
from clustviz.scene.setup import Setup

every_linkage = pytest.mark.parametrize("linkage", LINKAGES)
VALID = [
    (linkage.name, name)
    for linkage in LINKAGES.values()
    for name, measure in MEASURES.items()
    if measure.domain is not Domain.BINARY
    and (not linkage.needs_means or name in ("euclidean", "mahalanobis"))
]


def merge(data, linkage="ward", **given):
    return clustviz.run(data, "agglomerative", linkage=linkage, **given)


def scatter(rows, columns=2):
    return np.random.default_rng(rows).random((rows, columns))


@pytest.mark.parametrize(("linkage", "metric"), VALID)
def test_the_tree_is_scipys(linkage, metric):
    points, given = scatter(300, 4), {"p": 3} if metric == "minkowski" else {}
    distances = squareform(clustviz.distances(points, metric, **given), checks=False)
    expected = hierarchy.linkage(distances, linkage)
    result = merge(points, linkage, metric=metric, **given)
    np.testing.assert_allclose(result.tree, expected, rtol=1e-8)
    assert result.cophenetic_correlation == pytest.approx(
        hierarchy.cophenet(expected, distances)[0]
    )


@every_linkage
@pytest.mark.parametrize("shape", [(2, 1), (1500, 1), (2100, 2), (700, 30)])
def test_the_tree_is_scipys_at_any_shape(linkage, shape):
    points = scatter(*shape) ** 3
    tree = merge(points, linkage, n_clusters=1).tree
    np.testing.assert_allclose(tree, hierarchy.linkage(points, linkage), rtol=1e-6)


@pytest.mark.parametrize(("linkage", "rule"), [("complete", np.max), ("average", np.mean)])
@pytest.mark.parametrize("seed", range(5))
def test_of_equally_close_pairs_the_earliest_merges(linkage, rule, seed):
    points = np.random.default_rng(seed).integers(0, 3, (12, 2))
    distances = clustviz.distances(points, "manhattan")
    clusters = [[point] for point in range(12)]
    for step in merge(points, linkage, metric="manhattan", n_clusters=1).steps[1:-1]:
        a, b = min(itertools.combinations(clusters, 2), key=lambda p: rule(distances[np.ix_(*p)]))
        a += b
        clusters.remove(b)
        assert np.flatnonzero(step.labels == step.labels[a[0]]).tolist() == sorted(a)


@pytest.mark.parametrize("linkage", ["ward", "centroid"])
@pytest.mark.parametrize("columns", [2, 30])
def test_duplicates_merge_in_the_order_of_their_rows(linkage, columns):
    kinds = np.random.default_rng(0).integers(5, size=400)
    result = merge(scatter(5, columns)[kinds], linkage, distance_threshold=0)
    layout = result.steps[0].detail.tree.layout
    merges = [sorted(layout.members(side).min() for side in pair) for pair in layout.children[:395]]
    assert merges == sorted(merges)
    assert hierarchy.is_isomorphic(result.labels, kinds)


@every_linkage
def test_evenly_spaced_points_merge_from_the_first_row_on(linkage):
    assert merge(np.arange(200)[::-1], linkage).tree[0].tolist() == [0, 1, 1, 2]


@pytest.mark.parametrize("columns", [2, 30])
@pytest.mark.parametrize("unit", [1e150, 1e-140])
def test_wards_heights_scale_with_the_data(columns, unit):
    points = scatter(500, columns)
    np.testing.assert_allclose(merge(points * unit).tree[:, 2] / unit, merge(points).tree[:, 2])


def test_wards_heights_by_hand():
    result = merge([0, 1, 5], n_clusters=1)
    np.testing.assert_allclose(result.tree[:, 2], [1, 27**0.5])
    assert "√(2×13.5) = 5.196" in str(result.steps[2].message)


def test_an_inversion_is_cut_by_merge_order_and_explained():
    points = [(0, 0), (2, 0), (1, 1.8)]
    result = merge(points, "centroid", n_clusters=2)
    np.testing.assert_allclose(result.tree[:, 2], [2, 1.8])
    assert result.labels.tolist() == [0, 0, 1]
    assert "inversion" in result.notes[0]
    assert "inversion" in str(merge(points, "centroid", n_clusters=1).steps[2].message)
    assert merge(points, "centroid", distance_threshold=1.9).n_clusters == 3


@pytest.mark.parametrize(
    ("linkage", "points"), [("single", np.arange(5000.0) ** 2), ("ward", np.ones((5000, 2)))]
)
def test_a_chain_needs_no_recursion(linkage, points):
    result = merge(points, linkage)
    assert hierarchy.is_valid_linkage(result.tree)
    assert np.bincount(result.labels).tolist() == [4998, 1, 1]


def test_a_cut_through_a_tie_is_noticed():
    assert "same height" in merge([0, 1, 2, 3], "single", n_clusters=2).notes[0]
    assert not merge([0, 1, 3, 7], "single", n_clusters=2).notes


@every_linkage
def test_a_height_cuts_as_scipy_does(linkage):
    points = scatter(80)
    result = merge(points, linkage, distance_threshold=0.15)
    assert hierarchy.is_isomorphic(result.labels, hierarchy.fcluster(result.tree, 0.15, "distance"))
    assert result.n_clusters == result.labels.max() + 1


def test_a_height_worked_out_by_hand_includes_its_merges():
    assert merge([0.1, 0.2, 0.3, 0.4], "single", distance_threshold=0.1).n_clusters == 1


def test_the_largest_gap_is_suggested():
    assert merge([0, 1, 20, 21, 41, 42, 63, 64], "single").suggested_clusters == 4


def test_each_step_is_one_merge_and_points_are_grey_until_theirs():
    steps = merge([0, 1, 5, 7, 30], "single", n_clusters=2).steps
    grey = [np.flatnonzero(step.labels == UNASSIGNED).tolist() for step in steps]
    assert grey == [[0, 1, 2, 3, 4], [2, 3, 4], [4], [4], []]
    assert str(steps[3].message) == (
        "Merged {1, 2} and {3, 4}: their nearest points, 2 and 3, are 4 apart."
    )


@pytest.mark.parametrize("linkage", ["single", "complete"])
def test_the_pair_that_is_shown_sets_the_height(linkage):
    points = scatter(1100)
    result = merge(points, linkage, n_clusters=1)
    layout = result.steps[0].detail.tree.layout
    for step, (left, right, height, _) in zip(result.steps[1:-1], result.tree, strict=True):
        pair = step.detail.pair
        assert pdist(points[pair]) == pytest.approx(height)
        assert all(np.isin(pair, layout.members(int(side))).any() for side in (left, right))


@every_linkage
def test_the_worked_matrixs_minimum_is_the_height_and_its_working_is_right(linkage):
    result = merge(scatter(9), linkage, n_clusters=1)
    for step, height in zip(result.steps[1:-1], result.tree[:, 2], strict=True):
        board = step.detail.matrix
        least = squareform(board.distances).min()
        assert board.distances[board.pair] == least == pytest.approx(height)
        for entry in board.new_row:
            working = entry.working.replace("×", "*").replace("−", "-").replace("²", "**2")
            value = eval(working.replace("√", "sqrt"), {"sqrt": np.sqrt})
            assert value == pytest.approx(entry.distance, rel=5e-3)


def test_moving_the_cut_reuses_the_tree_and_a_result_cannot_spoil_it():
    table = Table.of_points(scatter(50))
    first = Run(table, Setup.of("agglomerative"))
    first.compute().fields["tree"][:] = 0
    second = Run(table, first.setup.changed(distance_threshold=0.5), first)
    assert second.compute().fields["tree"].any()
    assert second.timeline[0].detail.tree is first.timeline[0].detail.tree


def test_columns_are_clustered_by_name():
    a, b = scatter(40).T
    columns = np.column_stack([a, b, a + b / 10])
    result = merge(columns, "average", metric="correlation", cluster="columns", n_clusters=2)
    assert result.labels.tolist() == [0, 1, 0]
    assert f"{result.columns[0]} and {result.columns[2]}" in str(result.steps[1].message)


@pytest.mark.parametrize(
    ("rows", "given", "remedy"),
    [
        (9, {"metric": "cosine"}, {"linkage": "average"}),
        (20_001, {"linkage": "average"}, {"sample": 20_000}),
        (2, {}, {"n_clusters": 2}),
    ],
)
def test_a_refusal_offers_a_way_out(rows, given, remedy):
    with pytest.raises(clustviz.InputError) as refusal:
        merge(scatter(rows), **given)
    assert refusal.value.remedy.settings == remedy


def test_ward_takes_linear_memory():
    merge(scatter(12_000))  # enough to compile every kernel, which takes memory too
    tracemalloc.start()
    merge(scatter(30_000))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000 * 500
