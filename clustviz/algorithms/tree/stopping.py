"""Where a hierarchy is cut: at a number of clusters, or at a height."""

from typing import Any

from clustviz.algorithms.contract import N_CLUSTERS, Outcome
from clustviz.algorithms.tree.hierarchy import Cut, Hierarchy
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
    chosen = {N_CLUSTERS.name: cut.count, THRESHOLD.name: cut.height}
    fields = {
        "tree": linkage,
        **chosen,
        "suggested_clusters": tree.suggestion,
        "cophenetic_correlation": tree.cophenetic,
        **more_fields,
    }
    return Outcome(tree.layout.cut(cut.count), fields, tree=linkage, automatic=chosen)
