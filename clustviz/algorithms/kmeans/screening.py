"""With many features, leads are short and most points are soon in doubt again.

Few of them do change cluster. Matrix products show which ones surely stay, and with what lead.
"""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.neighbours.float32_bounds import Float32Bounds, Float32s

_NARROWEST, _FEWEST_CENTRES, _LEAST_WORK = 20, 4, 500_000  # below these, measuring is as quick
_BATCH_VALUES = 200_000


def is_worth_screening(points: Floats, centres: Floats) -> bool:
    enough = points.shape[1] >= _NARROWEST and len(centres) >= _FEWEST_CENTRES
    return enough and points.size * len(centres) >= _LEAST_WORK


class _Margins(NamedTuple):
    unit: float
    by_point: Floats  # how far above its floor a squared distance can be
    by_centre: Floats


class Screen:
    """It reads the labels and the drifts, and renews `safe_until`, as `Assignment` keeps them."""

    def __init__(self, points: Floats, labels: Ints, drifts: Floats, safe_until: Floats) -> None:
        self._floors, self._state = Float32Bounds(points), (labels, drifts, safe_until)
        self._points = self._floors.left(points)
        self._slack = self._floors.slack(self._points)

    def face(self, centres: Floats) -> None:
        """These are means of the points, or points themselves."""
        left = self._floors.left(centres)
        self._centres = self._floors.right(left)
        self._margins = _Margins(self._floors.unit, self._slack, self._floors.slack(left))

    def confirm(self, start: int, in_doubt: Flags) -> None:
        """Lift the doubt from those of the points from `start` on that surely stay."""
        doubtful = start + in_doubt.nonzero()[0]
        size = 64 + _BATCH_VALUES // sum(self._centres.shape)
        for first in range(0, len(doubtful), size):
            batch = doubtful[first : first + size]
            floors = self._centres @ self._points.take(batch, axis=0).T
            ceilings = np.empty(len(batch))
            _confirm(floors, ceilings, batch, self._margins, *self._state, start, in_doubt)


@kernel
def _confirm(
    floors: Float32s,
    ceilings: Floats,
    batch: Ints,
    margins: _Margins,
    labels: Ints,
    drifts: Floats,
    safe_until: Floats,
    start: int,
    in_doubt: Flags,
) -> None:
    """`floors` is by centre and place in the batch, and is used up. `ceilings` is scratch."""
    for j in range(len(batch)):
        own = np.uint32(labels[batch[j]])
        ceilings[j] = floors[own, j] + margins.by_point[batch[j]] + margins.by_centre[own]
        floors[own, j] = np.inf
    rivals = floors[0]
    for k in range(1, len(floors)):
        others = floors[k]
        for j in range(len(batch)):  # adding 0 makes this a plain store, which is quicker
            rivals[j] = (others[j] if others[j] < rivals[j] else rivals[j]) + np.float32(0)
    for j in range(len(batch)):
        lead = np.sqrt(max(rivals[j], 0.0)) - np.sqrt(ceilings[j])
        safe_until[batch[j]] = drifts[np.uint32(labels[batch[j]])] + lead * margins.unit
        in_doubt[batch[j] - start] = lead <= 0
