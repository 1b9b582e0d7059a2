"""Where two runs on the same rows first disagree, so that a student can check their algorithm.

The two may take steps of different sizes, and number their clusters differently. So each is
reduced to the sequence of groupings that it goes through, and those are compared in order.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Ints
from clustviz.core.jobs import checkpoint
from clustviz.core.timeline import LEFT_OUT, NOISE, UNASSIGNED
from clustviz.quality.agreement import matching
from clustviz.scene.run import Run


class Grouping(NamedTuple):
    frame: int  # at which it first appears
    labels: Ints  # of each row


@dataclass(frozen=True, eq=False)
class Difference:
    frames: tuple[int, int]  # in the first run and in the second
    rows: Ints  # those that the two put in different clusters


def first_difference(first: Run, second: Run) -> Difference | None:
    ones, others = _groupings(first), _groupings(second)
    one, other = next(ones), next(others)
    while _are_equivalent(one.labels, other.labels):
        following = next(ones, one), next(others, other)  # a run that has ended keeps its result
        if following[0] is one and following[1] is other:
            return None
        one, other = following
    return Difference((one.frame, other.frame), differing_rows(one.labels, other.labels))


def differing_rows(one: Ints, other: Ints) -> Ints:
    """After each cluster of `other` has been paired with the most similar one of `one`."""
    renumbered, clustered = other.copy(), other >= 0
    renumbered[clustered] = matching(other, one)[other[clustered]]
    return np.flatnonzero((renumbered != one) & (one != LEFT_OUT) & (other != LEFT_OUT))


def _groupings(run: Run) -> Iterator[Grouping]:
    """Frames before the last count only if they label every point, and not all alike."""
    prepared, last = run.prepare().prepared, len(run.timeline) - 1
    previous: Ints | None = None
    for index, frame in enumerate(run.timeline):
        checkpoint()
        labels = frame.labels
        if index < last and (labels.min() in (UNASSIGNED, labels.max())):
            continue
        rows = prepared.per_row(np.maximum(labels, NOISE), LEFT_OUT)
        if previous is None or not _are_equivalent(previous, rows):
            yield Grouping(index, rows)
        previous = rows


def _are_equivalent(one: Ints, other: Ints) -> bool:
    """Whether they differ only in how the clusters are numbered."""
    both = (one != LEFT_OUT) & (other != LEFT_OUT)
    one, other = one[both], other[both]
    pairs = one.astype(np.int64) << 32 | (other - NOISE)
    counts = {len(np.unique(values)) for values in (one, other, pairs)}
    return len(counts) == 1 and np.array_equal(one == NOISE, other == NOISE)
