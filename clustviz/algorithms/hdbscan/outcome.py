"""What a finished run of HDBSCAN offers for new rows and for outliers."""

import numpy as np

from clustviz.algorithms.hdbscan.condensed import Condensed
from clustviz.algorithms.outliers import Outliers
from clustviz.algorithms.prediction import Predictor, by_nearest_within
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.space import Space


def predictor_of(space: Space, labels: Ints, ends: Ints, lengths: Floats) -> Predictor:
    """`ends` and `lengths` describe the edges of the spanning tree."""

    def longest_inner_edges() -> Floats:
        one, other = labels[ends.T]
        longest = np.zeros(labels.max() + 2)  # the last entry is for noise
        np.maximum.at(longest, one[one == other], lengths[one == other])
        return longest[labels]

    rule = msg(
        "Each new row takes the label of the nearest row. It is noise if that row is farther away "
        "than the longest edge inside its cluster."
    )
    return by_nearest_within(space, labels, longest_inner_edges, rule)


def glosh(tree: Condensed) -> Outliers:
    """The score of Campello, Moulavi, Zimek and Sander (2015)."""

    def compute() -> Floats:
        eps = tree.eps[tree.left_at]
        densest = np.full(len(tree.parents), np.inf)  # the least ε of a point in or below a branch
        np.minimum.at(densest, tree.last_branch, np.where(eps > 0, eps, np.inf))
        for branch in range(len(densest) - 1, 0, -1):
            parent = tree.parents[branch]
            densest[parent] = min(densest[parent], densest[branch])
        ratios = np.ones(len(eps))
        np.divide(densest[tree.last_branch], eps, out=ratios, where=eps > 0)
        return 1 - ratios

    meaning = msg(
        "The score (GLOSH) runs from 0 to 1. It compares the density at a row with the highest "
        "density in the cluster that it is attached to."
    )
    return Outliers(meaning, compute)
