"""Telling the user when a tie between equal distances decides the clusters.

Most ties change nothing, and there can be too many ways of breaking them to list. So the tree is
built again with its ties broken at random, and a notice needs a trial that gives other clusters.
"""

from collections.abc import Iterable, Iterator

import numpy as np

from clustviz.algorithms.tree.hierarchy import Cut, Hierarchy
from clustviz.core.arrays import Ints
from clustviz.core.messages import Message, msg

_ROUNDING = 1e-11  # relative; heights this close would be equal in a calculation by hand
_MOST_TRIALS, _POINTS_IN_ALL_TRIALS = 128, 5000


def trials_for(tree: Hierarchy) -> range:
    """Small data gets many trials, and the largest gets one."""
    return range(min(_MOST_TRIALS, max(1, _POINTS_IN_ALL_TRIALS // len(tree))))


def is_cut_within_tie(tree: Hierarchy, count: int) -> bool:
    """Whether the merges on either side of the cut are equally high."""
    if not 1 < count < len(tree):
        return False
    below, above = tree.heights[[-count, 1 - count]]
    return bool(abs(above - below) <= _ROUNDING * above)


def tie_notices(
    tree: Hierarchy,
    cut: Cut,
    trials: Iterable[Hierarchy],
    *,
    by_height: bool,
    nested_ties_matter: bool = False,
) -> Iterator[Message]:
    """`trials` are the trees with other choices at ties. They are built only as needed.

    When a branch and its own parent are equally high, their order is usually forced. Set
    `nested_ties_matter` for a method under which there is a choice even then.
    """
    if not by_height and is_cut_within_tie(tree, cut.count):
        below = len(tree.heights) - cut.count
        nested = tree.parents[below] == below + 1
        if nested_ties_matter or not nested or tree.heights[below] == 0:
            yield msg(
                "The cut falls between two branches of the same height, {height}, so the order of "
                "the rows decides these {k} clusters.",
                height=tree.heights[below],
                k=cut.count,
            )
            return
    if not by_height and cut.count in (1, len(tree)):
        return
    labels = tree.layout.cut(cut.count)
    for trial in trials:
        count = trial.count_at(cut.height) if by_height else cut.count
        if count != cut.count or not _same_clusters(labels, trial.layout.cut(count), count):
            yield msg(
                "Some distances are tied, and these clusters depend on how the ties are broken. A "
                "different row order or another program may give different clusters."
            )
            return


def _same_clusters(labels: Ints, others: Ints, count: int) -> bool:
    renumbered = np.empty(count, others.dtype)
    renumbered[labels] = others
    return np.array_equal(renumbered[labels], others)
