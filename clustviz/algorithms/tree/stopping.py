"""Where a hierarchy is cut: at a number of clusters, or at a height."""

from typing import Any

import numpy as np

from clustviz.algorithms.contract import N_CLUSTERS, Outcome
from clustviz.algorithms.outliers import Outliers, from_own_centre
from clustviz.algorithms.tree.hierarchy import Cut, Hierarchy
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import Remedy
from clustviz.core.messages import msg, plural
from clustviz.core.parameters import Number
from clustviz.space import Space

THRESHOLD = Number(
    "distance_threshold",
    msg("Cut height"),
    msg("Points stay together if they are joined at this height or lower."),
    None,
    replaces=N_CLUSTERS.name,
)


def require_enough(space: Space, count: int | None) -> None:
    if count is not None and count > len(space):
        raise space.prepared.too_few(
            plural(
                "There is only {n} point, so {count} clusters cannot be made.",
                "There are only {n} points, so {count} clusters cannot be made.",
                n=len(space),
                count=count,
            ),
            Remedy(msg("Use K = {k}", k=len(space)), {N_CLUSTERS.name: len(space)}),
        )


def find_cut(tree: Hierarchy, count: int | None, height: float | None) -> Cut:
    """From whichever of the two is given."""
    if height is not None:
        return Cut(tree.count_at(height), height)
    assert count is not None
    low, high = tree.height_range(count)
    return Cut(count, low * 1.04 if count == 1 else (low + high) / 2)


def outcome_of(tree: Hierarchy, cut: Cut, **more_fields: Any) -> Outcome:
    linkage = tree.linkage.copy()  # the original serves later cuts
    labels = tree.layout.cut(cut.count)
    chosen = {N_CLUSTERS.name: cut.count, THRESHOLD.name: cut.height}
    fields = {
        "tree": linkage,
        **chosen,
        "suggested_clusters": tree.suggestion,
        "cophenetic_correlation": tree.cophenetic,
        **more_fields,
    }
    return Outcome(labels, fields, tree=linkage, automatic=chosen, outliers=_outliers(tree, labels))


def _outliers(tree: Hierarchy, labels: Ints) -> Outliers:
    space = tree.space
    if tree.finest == len(tree):
        meaning = msg("The score is the height in the tree at which a row first joins another.")
        return Outliers(meaning, lambda: tree.heights[tree.parents[: len(tree)]])

    def from_means() -> Floats:  # the tree was not split down to single rows
        sums = np.column_stack([np.bincount(labels, column) for column in space.columns])
        means = sums / np.bincount(labels)[:, None]
        return from_own_centre(space, means, labels, meaning).scores

    meaning = msg("The score is the distance from a row to the mean of its cluster.")
    return Outliers(meaning, from_means)
