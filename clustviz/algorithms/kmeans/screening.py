"""A quick test of which points certainly stay in their clusters, for data with many features.

There, margins are small, so most points must soon be measured again, but few change cluster.
Matrix products in single precision show which ones stay, and by what margin.
"""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.neighbours.float32_bounds import Float32Bounds, Float32s

_NARROWEST, _FEWEST_CENTRES, _LEAST_WORK = 20, 4, 10_000_000  # below these, measuring is quicker
_BATCH_VALUES = 200_000


def is_worth_screening(points: Floats, centres: Floats) -> bool:
    enough = points.shape[1] >= _NARROWEST and len(centres) >= _FEWEST_CENTRES
    return enough and points.size * len(centres) >= _LEAST_WORK


class _Errors(NamedTuple):
    unit: float
    by_point: Floats  # how far above its lower bound a squared distance can be
    by_centre: Floats


class Screen:
    """It reads the labels and the drifts, and renews `safe_until`, as `Assignment` keeps them."""

    def __init__(self, points: Floats, labels: Ints, drifts: Floats, safe_until: Floats) -> None:
        self._bounds, self._state = Float32Bounds(points), (labels, drifts, safe_until)
        self._points = self._bounds.left(points)
        self._slack = self._bounds.slack(self._points)

    def set_centres(self, centres: Floats) -> None:
        """The centres must be means of the points, or points themselves."""
        left = self._bounds.left(centres)
        self._centres = self._bounds.right(left)
        self._errors = _Errors(self._bounds.unit, self._slack, self._bounds.slack(left))

    def confirm(self, start: int, uncertain: Flags) -> None:
        """Clear the flag of each point, counted from `start`, that certainly stays."""
        to_measure = start + uncertain.nonzero()[0]
        size = 64 + _BATCH_VALUES // sum(self._centres.shape)
        for first in range(0, len(to_measure), size):
            batch = to_measure[first : first + size]
            lower = self._centres @ self._points.take(batch, axis=0).T
            upper = np.empty(len(batch))
            _confirm(lower, upper, batch, self._errors, *self._state, start, uncertain)


@kernel
def _confirm(
    lower: Float32s,
    upper: Floats,
    batch: Ints,
    errors: _Errors,
    labels: Ints,
    drifts: Floats,
    safe_until: Floats,
    start: int,
    uncertain: Flags,
) -> None:
    """`lower` has a row for each centre and a column for each point. It overwrites both bounds."""
    for j in range(len(batch)):
        own = np.uint32(labels[batch[j]])
        upper[j] = lower[own, j] + errors.by_point[batch[j]] + errors.by_centre[own]
        lower[own, j] = np.inf
    runner_up = lower[0]
    for k in range(1, len(lower)):
        others = lower[k]
        for j in range(len(batch)):  # adding 0 makes this a plain store, which is quicker
            runner_up[j] = (others[j] if others[j] < runner_up[j] else runner_up[j]) + np.float32(0)
    for j in range(len(batch)):
        margin = np.sqrt(max(runner_up[j], 0.0)) - np.sqrt(upper[j])
        safe_until[batch[j]] = drifts[np.uint32(labels[batch[j]])] + margin * errors.unit
        uncertain[batch[j] - start] = margin <= 0
