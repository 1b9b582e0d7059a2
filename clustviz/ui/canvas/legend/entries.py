"""What a legend can list: clusters, other marks, and scales of colour."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QColor

from clustviz.core.arrays import Ints
from clustviz.core.messages import msg
from clustviz.core.timeline import UNASSIGNED
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.sketch import Colour

MOST_ENTRIES = 60  # clusters or classes that a legend names


@dataclass(frozen=True)
class Scale:
    """Colours that stand for amounts, from the lowest to the highest."""

    colours: tuple[str, ...]
    low: Text
    high: Text


@dataclass(frozen=True)
class Entry:
    """One item of the legend."""

    name: Text
    count: int | None
    colour: Colour
    shape: int
    short_name: str | None = None  # only a cluster or class has one, and may be left out
    scale: Scale | None = None
    omitted: int = 0  # the clusters or classes that it stands in for


def scale_entry(name: Text, colours: tuple[str, ...], low: Text, high: Text) -> Entry:
    return Entry(name, None, theme().ink, shapes.HIDDEN, scale=Scale(colours, low, high))


def more_entry(omitted: int) -> Entry:
    return Entry(msg("and {n} more", n=omitted), None, theme().ink, shapes.HIDDEN, omitted=omitted)


def cluster_entries(labels: Ints, palette: Palette) -> list[Entry]:
    """The clusters in order, and then the points that are in none."""
    counts = np.bincount(labels - UNASSIGNED, minlength=-UNASSIGNED)
    present = np.flatnonzero(counts) + UNASSIGNED
    clusters = present[present >= 0]
    named = np.append(clusters[:MOST_ENTRIES], present[present < 0])
    looks = palette.colours(named).tolist(), palette.shapes(named).tolist()
    entries = []
    for k, colour, shape in zip(named.tolist(), *looks, strict=True):
        count, short_name = counts[k - UNASSIGNED], palette.short_name(k) if k >= 0 else None
        entries.append(Entry(palette.name(k), count, QColor(colour), shape, short_name))
    if len(clusters) > MOST_ENTRIES:
        entries.insert(MOST_ENTRIES, more_entry(len(clusters) - MOST_ENTRIES))
    return entries
