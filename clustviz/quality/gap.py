"""The gap statistic (Tibshirani, Walther and Hastie, 2001).

It compares log W, the within-cluster sum of squares, with its value on data without clusters.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError
from clustviz.core.jobs import with_progress
from clustviz.core.messages import msg
from clustviz.core.parameters import SEED, Integer
from clustviz.quality.resampling import Clusterer, repeat, with_points
from clustviz.quality.scatter import Scatter, has_means
from clustviz.space import Space

REFERENCES = Integer(
    "references",
    msg("Reference sets"),
    msg("How many sets of evenly spread points the gap statistic compares the data with."),
    50,
    low=2,
    high=10_000,
)
NO_MEANS = msg(
    "Calinski–Harabasz, Davies–Bouldin and the gap statistic use the means of the clusters, "
    "which do not suit this metric."
)
_BEYOND_CHANCE = 3  # standard errors; with fewer, one of many K would pass by luck


@dataclass(frozen=True, eq=False)
class Gap:
    """One entry for each K, in order. NaN where W is 0."""

    values: Floats
    errors: Floats  # the standard errors

    @property
    def chosen(self) -> int | None:
        """The index of the first K whose gap is at least the next gap minus its standard error."""
        enough = self.values[:-1] >= (self.values - self.errors)[1:]
        return int(enough.argmax()) if enough.any() else None

    @property
    def rises(self) -> bool:
        """Whether a later K is clearly better than the first. The rule may still stop before it."""
        return bool((self.values - _BEYOND_CHANCE * self.errors > self.values[0]).any())


def gap_statistic(
    space: Space,
    clusterer: Clusterer,
    counts: Sequence[int],
    within: Sequence[float],
    references: int = REFERENCES.default,
) -> Gap:
    """`within` is the data's W for each of `counts`.

    A reference set is uniform in the box around the points that follows their principal axes.
    """
    if not has_means(space):
        raise InputError(NO_MEANS)
    axes = space.principal_axes()
    scores = axes.scores(space.prepared.points)
    low, high = scores.min(axis=0), scores.max(axis=0)

    def trial(index: int) -> list[float]:
        rng = np.random.default_rng([clusterer.values[SEED.name], index, 1])
        reference = with_points(space, axes.reconstruct(rng.uniform(low, high, scores.shape)))
        squares = []
        for place in with_progress(len(counts)):
            labels = clusterer.with_count(counts[place]).labels(reference)
            squares.append(Scatter.of(reference, labels).within)
        reference.forget()
        return squares

    expected = _log(np.array(repeat(trial, references, clusterer.threads(space))))
    errors = expected.std(axis=0, ddof=1) * np.sqrt(1 + 1 / references)
    return Gap(expected.mean(axis=0) - _log(np.array(within)), errors)


def _log(squares: Floats) -> Floats:
    return np.log(np.where(squares > 0, squares, np.nan))
