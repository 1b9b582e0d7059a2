"""A notice appears when a tie can change the clusters of a tree, and only then."""

from itertools import permutations
from pathlib import Path

import numpy as np
import pytest

import clustviz
from clustviz.algorithms.agglomerative.linkages import LINKAGES
from clustviz.data.samples import sample

SMALL = Path(__file__).parents[1] / "data" / "small"


def run(data, method, **given):
    if method == "diana":
        return clustviz.run(data, "divisive", **given)
    return clustviz.run(data, "agglomerative", linkage=method, **given)


def is_noticed(result):
    return any("order" in note for note in result.notes)


def partitions_in_every_order(points, method):
    """For each number of clusters, the partitions that some order of the rows gives."""
    found = {count: set() for count in range(2, len(points))}
    for order in map(np.array, permutations(range(len(points)))):
        layout = run(points[order], method, n_clusters=1).steps[0].detail.tree.layout
        for count, partitions in found.items():
            labels = layout.cut(count)
            partitions.add(frozenset(frozenset(order[labels == k]) for k in range(count)))
    return found


@pytest.mark.parametrize("method", [*LINKAGES, "diana"])
def test_the_notice_agrees_with_trying_every_order_of_the_rows(method):
    seen = set()
    for seed in range(6):
        points = np.random.default_rng(seed).integers(0, 3, (5, 2)).astype(float)
        for count, partitions in partitions_in_every_order(points, method).items():
            matters = len(partitions) > 1
            assert is_noticed(run(points, method, n_clusters=count)) == matters
            seen.add(matters)
    assert seen == {False, True}


def test_ties_far_below_the_cut_are_noticed_on_old_faithful():
    assert is_noticed(run(sample("faithful"), "ward", n_clusters=3))
    assert not is_noticed(run(sample("faithful"), "ward", n_clusters=2))


def test_a_split_as_high_as_its_parent_is_no_choice():
    for count in range(1, 7):
        assert not run(SMALL / "diana_nested_tie.csv", "diana", n_clusters=count).notes


@pytest.mark.parametrize("method", [*LINKAGES, "diana"])
def test_a_tie_that_rounding_hides_is_noticed(method):
    assert 0.2 - 0.1 != 0.3 - 0.2
    assert is_noticed(run([0.1, 0.2, 0.3], method, n_clusters=2))


def test_a_cut_at_a_height_is_noticed_only_if_the_tie_changes_it():
    assert is_noticed(run([0, 1, 2], "complete", distance_threshold=1))
    assert not is_noticed(run([0, 1, 2], "complete", distance_threshold=2))
    assert not is_noticed(run([0, 1, 2], "single", distance_threshold=1))
    assert not is_noticed(run([0, 0, 0, 1, 1, 5], "ward", distance_threshold=0))


@pytest.mark.parametrize("method", ["ward", "average", "diana"])
@pytest.mark.parametrize("columns", [2, 30])
def test_ties_within_well_separated_clusters_do_not_matter(method, columns):
    grid = np.indices((18, 18)).reshape(2, -1).T
    points = np.pad(np.vstack([grid, grid + 1000]), [(0, 0), (0, columns - 2)])
    assert not is_noticed(run(points, method, n_clusters=2))
    assert is_noticed(run(points, method, n_clusters=5))


def test_a_tie_with_a_cluster_of_duplicates_is_noticed():
    assert is_noticed(run([(0, 2), (2, 0), (3, 0), (1, 0), (1, 0)], "complete", n_clusters=3))
