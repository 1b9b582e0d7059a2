"""A photo beside its repainted copy, with the colours used and the bits saved."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QWidget

from clustviz.analysis.repainting import NO_CLUSTERS, Repainting
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg, plural
from clustviz.data.photo import OPAQUE, Photo, packed, unpacked
from clustviz.data.reading.photos import colours_of
from clustviz.export.photo import SUFFIX, write_photo
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, label, row
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.views.pictures.tiles import Tile, Tiles, corners

_MOST_MARKED = 24  # swatches that have room for their cluster's mark
_MOST_SEARCHED = 100_000  # rows, at each move of the pointer
_PATIENCE = 0.5  # seconds, so that playing shows some of the steps however fast it goes


class _Painted(NamedTuple):
    tiles: list[Tile]
    sentence: Message
    repainting: Repainting | None = None


def _paint(state: PlayerState, photo: Photo) -> _Painted:
    original = Tile(msg("Original"), packed(photo.preview) | OPAQUE)
    if state.frame is None:
        return _Painted([original], NO_CLUSTERS)
    try:
        repainting = Repainting.of(state.run.prepare(), state.frame)
        indices = repainting.indices(photo.preview)
    except InputError as reason:
        return _Painted([original], reason.message)
    palette = packed(repainting.palette) | OPAQUE
    copy = Tile(plural("{n} colour", "{n} colours", n=len(palette)), palette[indices])
    return _Painted([original, copy], repainting.saving, repainting)


class _Copies(Tiles):
    def hover(self, pointer: Pointer | None) -> Text | None:
        """Gives the pixel's colour, and rings the point that is most like it on the canvas."""
        colour, state = self._colour_at(pointer) if pointer else None, self.state
        if colour is None or state.projection is None:
            self.workspace.highlight.clear()
            return None
        prepared = state.projection.space.prepared
        rows = prepared.rows[: 0 if prepared.by_columns else _MOST_SEARCHED]
        if len(rows) and (colours := colours_of(prepared.table, rows)) is not None:
            self.workspace.highlight.set_rows(rows[((colours - colour) ** 2).sum(axis=1).argmin()])
        red, green, blue = colour.tolist()
        return msg("Red {red}, green {green}, blue {blue}", red=red, green=green, blue=blue)

    def _colour_at(self, pointer: Pointer) -> np.ndarray | None:
        for tile, (one, other) in zip(self.tiles(), corners(self.tiles(), self.view), strict=True):
            shares = ((pointer.place - one) / (other - one))[::-1]
            if ((shares >= 0) & (shares < 1)).all():
                return unpacked(tile.colours[*(shares * tile.colours.shape).astype(int)])
        return None


class _Swatches(Chart):
    """Each colour of the palette, over the mark that its cluster has on the canvas."""

    repainting: Repainting | None = None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.hide_axes()
        self.setFixedHeight(theme().pixels(40))
        self.set_view([0, 0], [1, 1], padding=0)

    def draw(self, sketch: Sketch) -> None:
        if self.repainting is None:
            return
        palette, clusters = packed(self.repainting.palette), self.repainting.centres.clusters
        edges = np.linspace(0, 1, len(palette) + 1)
        for colour, left, right in zip(palette.tolist(), edges, edges[1:], strict=False):
            sketch.rectangle([left, 0.45], [right, 1], QColor(colour), QColor(colour))
        if len(clusters) <= _MOST_MARKED:
            places = np.column_stack([edges[1:] - edges[1] / 2, np.full(len(clusters), 0.2)])
            sketch.marks(places, self.looks.colours(clusters), self.looks.shapes(clusters), 9)


class PhotoPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._worker = workspace, LatestWorker(self, _PATIENCE)
        self.copies, self.swatches = _Copies(workspace), _Swatches(workspace)
        self.sentence = label(style="note")
        self.export = button(msg("Export the photo at full size…"), self._export)
        parts = self.copies, self.swatches, self.sentence, row(self.export, None)
        self.setLayout(column(*parts, spacing=2))
        self.export.setEnabled(False)

    def refresh(self, state: PlayerState) -> None:
        assert state.run.table.photo is not None
        work, show = partial(_paint, state, state.run.table.photo), partial(self._show, state)
        subject = state.run, state.index, state.frame is None
        self._worker.request(subject, work, show, self._workspace.refused.emit)

    def _show(self, state: PlayerState, painted: _Painted) -> None:
        self.swatches.repainting = painted.repainting
        self.swatches.refresh(state)
        self.copies.refresh(state)
        self.copies.show_tiles(painted.tiles)
        self.sentence.setText(str(painted.sentence))
        self.export.setEnabled(painted.repainting is not None)

    def _export(self) -> None:
        if repainting := self.swatches.repainting:
            stem = Path(str(repainting.space.prepared.table.name)).stem
            name = f"{stem}-{len(repainting.palette)}{SUFFIX}"
            write = partial(write_photo, repainting=repainting)
            self._workspace.export(msg("Export the photo"), name, f"PNG (*{SUFFIX})", write)
