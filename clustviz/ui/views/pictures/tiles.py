"""Pictures of one shape with their captions, as large as the room allows."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from clustviz.core.arrays import Floats
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.sketch import Colour, Sketch
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.state.workspace import Workspace

_GAP, _CAPTION, _CAPTION_WIDTH = 8, 18, 110  # pixels
_FEW = 3


class Tile(NamedTuple):
    caption: Text
    colours: np.ndarray  # packed ARGB, by row and column
    edge: Colour | None = None  # the colour of its cluster
    brief: str = ""  # the caption where there is little room


class Tiles(Chart):
    """Subclasses override `tiles`, or else are given them with `show_tiles`."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._given: list[Tile] = []
        self.hide_axes()
        self.set_view([0, 0], [1, 1], padding=0)

    def tiles(self) -> list[Tile]:
        return self._given

    def show_tiles(self, tiles: list[Tile]) -> None:
        self._given = tiles
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        tiles, view = self.tiles(), sketch.view
        places, metrics = corners(tiles, view), QFontMetricsF(sketch.font())
        pitch = np.diff(np.unique(places[:, 0, 0])).min(initial=1) * view.scale[0] - 4
        widths = [metrics.horizontalAdvance(str(tile.caption)) for tile in tiles]
        is_tight = any(w > pitch for w, tile in zip(widths, tiles, strict=True) if tile.brief)
        if len(tiles) <= _FEW:  # a long caption may use what its short neighbours leave
            pitch = min(1.3 * pitch, max(pitch, 2 * pitch - sorted([0, 0, *widths])[-2]))
        for tile, (one, other) in zip(tiles, places, strict=True):
            width = float((other - one)[0] * view.scale[0])
            dots = width * sketch.painter.deviceTransform().m11()
            colours = tile.colours if sketch.exporting else _shrunk(tile.colours, dots)
            sketch.image(colours, one, other, smooth=width < 2 * colours.shape[1])
            outline = [one, (other[0], one[1]), other, (one[0], other[1]), one]
            sketch.curve(outline, tile.edge or theme().line, 2.5 if tile.edge else 1)
            below = (one[0] + other[0]) / 2, other[1]
            words = tile.brief if is_tight and tile.brief else str(tile.caption)
            caption = metrics.elidedText(words, Qt.TextElideMode.ElideRight, pitch)
            sketch.text(below, caption, anchor=(0.5, 0), offset=(0, 3))


def corners(tiles: list[Tile], view: Viewport) -> Floats:
    """The top left and the bottom right of each, in the grid that makes them largest."""
    if not tiles:
        return np.empty((0, 2, 2))
    shape, room = np.array(tiles[0].colours.shape[::-1]), np.array(view.box.size().toTuple())
    margin = np.array([theme().pixels(_GAP), theme().pixels(_GAP + _CAPTION)])
    grids = np.array([(n, math.ceil(len(tiles) / n)) for n in range(len(tiles), 0, -1)])
    scales = ((room / grids - margin) / shape).min(axis=1)
    grid, size = grids[scales.argmax()], np.maximum(shape * scales.max(), 1)
    pitch = np.minimum(room / grid, np.maximum(size + margin, (theme().pixels(_CAPTION_WIDTH), 0)))
    cells = np.column_stack(np.divmod(np.arange(len(tiles)), grid[0])[::-1])
    first = view.box.topLeft().toTuple() + (room - pitch * (grid - 1) - size) / 2
    starts = first + cells * pitch - (0, theme().pixels(_CAPTION) / 2)
    return view.to_places(np.stack([starts, starts + size], axis=1))


def _shrunk(colours: np.ndarray, width: float) -> np.ndarray:
    """Averaged down to about this width. Qt would skip pixels, which looks grainy."""
    if (factor := int(colours.shape[1] / max(width, 1))) < 2:
        return colours
    channels = Image.frombytes("CMYK", colours.shape[::-1], colours.tobytes())  # any four bytes
    return np.asarray(channels.reduce(factor)).view(np.uint32)[..., 0]
