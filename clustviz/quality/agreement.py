"""How far two labellings of the same points agree."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.timeline import LEFT_OUT, NOISE
from clustviz.data.preparation import Prepared
from clustviz.data.table import Column


@dataclass(frozen=True, eq=False)
class Contingency:
    """How many points have each pair of labels."""

    rows: np.ndarray  # the first labelling's values, in order
    columns: np.ndarray  # the second's
    counts: Any  # a SciPy sparse array: either side may have thousands of values

    @classmethod
    def of(cls, first: np.ndarray, second: np.ndarray) -> "Contingency":
        from scipy.sparse import csr_array

        rows, columns = np.unique(first), np.unique(second)
        pairs = rows.searchsorted(first) * len(columns) + columns.searchsorted(second)
        cells, sizes = np.unique(pairs, return_counts=True)
        counts = csr_array((sizes, np.divmod(cells, len(columns))), (len(rows), len(columns)))
        return cls(rows, columns, counts)

    def rows_for(self, labels: Ints) -> Ints:
        """The counts in these rows, as a plain array; zeros for a label that does not occur."""
        counts = np.zeros((len(labels), len(self.columns)), np.int64)
        present = np.isin(labels, self.rows)
        counts[present] = self.counts[self.rows.searchsorted(labels[present])].toarray()
        return counts

    @property
    def adjusted_rand(self) -> float:
        """1 for the same grouping, and about 0 for chance (Hubert and Arabie, 1985)."""
        if not len(self.rows):
            return np.nan
        both, total = _pairs(self.counts.data), _pairs(self.counts.sum())
        first, second = _pairs(self.counts.sum(axis=1)), _pairs(self.counts.sum(axis=0))
        # Multiplied through by the total, so that whole numbers keep it exact.
        above_chance = 2 * (both * total - first * second)
        at_best = (first + second) * total - 2 * first * second
        return above_chance / at_best if at_best else 1.0


def _pairs(sizes: Ints) -> int:
    return int((sizes * (sizes - 1) // 2).sum())


def against_classes(prepared: Prepared, labels: Ints, classes: Column) -> Contingency:
    """Clusters down and classes across. Noise counts as one group, as in scikit-learn."""
    known = classes.values[prepared.rows]
    compared = (labels > LEFT_OUT) & ~np.isnan(known)
    return Contingency.of(labels[compared], known[compared])


def adjusted_rand(first: Ints, second: Ints) -> float:
    """Over the points that both labellings have reached; noise counts as one group."""
    compared = (first >= NOISE) & (second >= NOISE)
    return Contingency.of(first[compared], second[compared]).adjusted_rand


def jaccard_indices(members: np.ndarray, labels: Ints) -> Floats:
    """For each cluster, the points that it shares with the `members` mask, over their union."""
    clustered = labels >= 0
    sizes = np.bincount(labels[clustered])
    shared = np.bincount(labels[clustered & members], minlength=len(sizes))
    return np.asarray(shared / (sizes + np.count_nonzero(members) - shared).clip(min=1))


def matching(labels: Ints, reference: Ints) -> Ints:
    """A new number for each cluster of `labels`, so that the most points agree with `reference`.

    A cluster without a partner gets a number that `reference` does not use.
    """
    from scipy.sparse import eye_array, hstack
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    numbers = np.full(labels.max(initial=NOISE) + 1, NOISE)
    shared = (labels >= 0) & (reference >= 0)
    if shared.any():
        table = Contingency.of(labels[shared], reference[shared])
        # Each cluster also gets a dummy partner, worth almost nothing, so it can stay unmatched.
        dummies = eye_array(len(table.rows)) / (len(table.rows) + 1)
        options = hstack([table.counts, dummies], format="csr")
        mine, theirs = min_weight_full_bipartite_matching(options, maximize=True)
        real = theirs < len(table.columns)
        numbers[table.rows[mine[real]]] = table.columns[theirs[real]]
    alone = np.flatnonzero(numbers == NOISE)
    numbers[alone] = reference.max(initial=NOISE) + 1 + np.arange(len(alone))
    return numbers
