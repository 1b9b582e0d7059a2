"""The glide from one picture to the next. The screen and exported films keep the same time."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from PySide6.QtCore import QEasingCurve

from clustviz.core.arrays import Floats
from clustviz.scene.projection import Projection
from clustviz.ui.kit.preferences import preferences
from clustviz.ui.plot.palette import mix
from clustviz.ui.plot.sketch import Cloud
from clustviz.ui.plot.viewport import Viewport

EASING = QEasingCurve(QEasingCurve.Type.InOutCubic)
STEP_MS, CHANGE_OF_AXES_MS = 380, 640

_MOST_FADING = 250_000  # more points take too long to draw again and again


def is_motion_on() -> bool:
    return bool(preferences().value("motion", True, bool))


def toggle_motion() -> None:
    preferences().setValue("motion", not is_motion_on())


def film_of_glide(duration: int, interval: int) -> list[float]:
    """How far a glide has come in each picture of a film, between its start and its end."""
    return [EASING.valueForProgress(ms / duration) for ms in range(interval, duration, interval)]


def are_same_points(old: Projection, new: Projection) -> bool:
    """Whether each point of one picture is that of the other. An edited table's are not."""
    before, after = old.space.prepared, new.space.prepared
    return before is after or (
        before.table is after.table
        and before.by_columns == after.by_columns
        and len(old.positions) == len(new.positions)
        and np.array_equal(before.rows, after.rows)
    )


@dataclass(frozen=True, eq=False)
class Journey:
    """The points' way to new places. Each sets out from its pixel, as the view may have changed."""

    old: Projection
    new: Projection
    old_view: Viewport
    new_view: Viewport

    def at(self, share: float) -> Projection:
        old, new = self.old, self.new
        if share >= 1:
            return new
        moved = replace(new, positions=self._start + self._way * share)
        if old.space is not new.space or old.basis is None or new.basis is None:
            return moved
        # The plane turns too, so that centres and ellipses travel with their points.
        stretched = old.basis * self.old_view.scale / self.new_view.scale
        basis = stretched + (new.basis - stretched) * share
        anchor = new.space.prepared.points[0]
        start = self._in_new_view(old.to_plane(anchor))
        place = start + (new.to_plane(anchor) - start) * share
        return replace(moved, basis=basis, origin=anchor - place @ np.linalg.pinv(basis))

    @cached_property
    def _start(self) -> Floats:
        return self._in_new_view(self.old.positions)

    @cached_property
    def _way(self) -> Floats:
        return self.new.positions - self._start

    def _in_new_view(self, places: Floats) -> Floats:
        """Axis by axis, which is several times faster than broadcasting over pairs."""
        stretch = self.old_view.scale / self.new_view.scale
        corner = self.new_view.to_places(self.old_view.to_pixels(self.old_view.corner))
        axes = zip(places.T, self.old_view.corner, stretch, corner, strict=True)
        return np.stack([(x - old) * factor + new for x, old, factor, new in axes], axis=-1)


def can_fade(old: Cloud, new: Cloud) -> bool:
    return len(new.colours) <= _MOST_FADING and not np.array_equal(old.colours, new.colours)


def fading(start: np.ndarray, points: Cloud, share: float) -> Cloud:
    """The points on their way from these colours to their own."""
    if share >= 1:
        return points
    return replace(points, colours=mix(start, points.colours, share) if share else start)
