"""The colour, shape and name that a cluster keeps in every view."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from PySide6.QtGui import QColor

from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message
from clustviz.core.timeline import NOISE, UNASSIGNED, cluster_name
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes


@dataclass(frozen=True, eq=False)
class Palette:
    """Twenty colours and seven shapes give 140 different marks, then repeat."""

    alike: Ints | None = None  # for each cluster, the one in another pane that it should look like
    names: Mapping[int, str] = field(default_factory=dict)  # that the user has given
    plain: bool = False  # every cluster is grey, because colour means something else

    def name(self, label: int) -> Message:
        """What the window calls a cluster: the user's name for it, or else "Cluster 2"."""
        return cluster_name(label, self.names)

    def short_name(self, label: int) -> str:
        """The same, but only the number for a cluster without a name."""
        return str(label if label >= 0 and label not in self.names else self.name(label))

    def colours(self, labels: Ints) -> np.ndarray:
        """One packed ARGB value for each label."""
        hues = [QColor(colour).rgba() for colour in theme().clusters]
        grey, noise = QColor(theme().faint).rgba(), QColor(theme().muted).rgba()
        return self._looks(
            np.array([noise] if self.plain else hues, np.uint32), labels, grey, noise
        )

    def shapes(self, labels: Ints) -> np.ndarray:
        solids = np.arange(shapes.SOLIDS, dtype=np.uint8)
        return self._looks(solids, labels, shapes.CIRCLE, shapes.CROSS)

    def colour(self, label: int) -> QColor:
        return QColor.fromRgba(int(self.colours(np.array([label]))[0]))

    def shape(self, label: int) -> int:
        return int(self.shapes(np.array([label]))[0])

    def _looks(self, cycle: np.ndarray, labels: Ints, neutral: int, noise: int) -> np.ndarray:
        """Look each label up in a table. Negative labels index it from the end."""
        table = np.tile(cycle, (labels.max(initial=0) - UNASSIGNED) // len(cycle) + 1)
        if self.alike is not None:
            table[: len(self.alike)] = cycle[self.alike[: len(table)] % len(cycle)]
        table[UNASSIGNED:], table[NOISE] = neutral, noise
        return table.take(labels)


def blend(low: str, high: str, shares: Floats) -> np.ndarray:
    """Packed colours from `low` at a share of 0 to `high` at 1."""
    return ramp((low, high), shares)


def ramp(colours: tuple[str, ...], shares: Floats) -> np.ndarray:
    """The same through any number of evenly spaced colours."""
    channels = np.array([QColor(colour).getRgb() for colour in colours]).T
    stops, levels = np.arange(len(colours)), np.linspace(0, len(colours) - 1, 256)
    red, green, blue, alpha = (
        np.interp(levels, stops, c).round().astype(np.uint32) for c in channels
    )
    table = alpha << 24 | red << 16 | green << 8 | blue
    return np.asarray(table[(np.clip(shares, 0, 1) * 255).astype(np.uint8)])


def mix(start: np.ndarray, end: np.ndarray, share: float) -> np.ndarray:
    """Packed colours this share of the way from each in `start` to its partner in `end`."""
    one, other = (np.ascontiguousarray(c, np.uint32).view(np.uint8) for c in (start, end))
    weight = np.uint16(round(share * 256))
    return np.asarray((one * (256 - weight) + other * weight) >> 8, np.uint8).view(np.uint32)
