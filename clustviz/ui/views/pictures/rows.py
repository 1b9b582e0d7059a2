"""Where rows are pictures: the picked row, the method's own pictures, and noise to remove."""

from collections.abc import Hashable
from typing import Any

from PySide6.QtWidgets import QWidget

from clustviz.core.messages import Message, msg
from clustviz.data.preparation import ADDED_NOISE
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.form import Form
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.widgets import check_box, column, label, row, show_lines
from clustviz.ui.pages.page import is_on_screen
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.views.pictures.galleries import Gallery, gallery, grid_of, noise_left, row_tiles
from clustviz.ui.views.pictures.tiles import Tile, Tiles

_USUAL_NOISE = 0.25  # of the range of the pixels' values
_PATIENCE = 0.5  # seconds


class RowPictures(Tiles):
    """Of the picked point, or else of the first."""

    def tiles(self) -> list[Tile]:
        grid, point = grid_of(self.state), self.workspace.picked(self.state) or 0
        return row_tiles(grid, self.state.detail, point) if grid else []

    def hover(self, pointer: Pointer | None) -> Text | None:
        return msg("Point at or select a point on the canvas to see its picture")


class PicturesPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._worker = workspace, LatestWorker(self, _PATIENCE)
        self.picked, self.gallery = RowPictures(workspace), Tiles(workspace)
        self.heading, self.noise_left = label(style="note"), label(style="note")
        self.noisy, self._level = check_box(msg("Add noise"), self._switch), Form(self._edit)
        layout = column(row(self.noisy, None, self._level), self.picked, spacing=2)
        for part in (self.noise_left, self.heading, self.gallery):
            layout.addWidget(part)
        layout.setStretchFactor(self.gallery, 3)
        self.setLayout(layout)
        self._layout = layout

    def refresh(self, state: PlayerState) -> None:
        grid, frame, looks = grid_of(state), state.frame, self._workspace.palette(state)
        assert grid is not None and frame is not None
        values = self._workspace.scene.setup.values
        self.noisy.setChecked(is_noisy := bool(values[ADDED_NOISE.name]))
        self._level.show_values([ADDED_NOISE] if is_noisy and is_on_screen(self) else [], values)
        self._layout.setStretchFactor(self.picked, 4 if is_noisy else 2)
        self.picked.refresh(state)
        self._worker.request(
            (state.run, state.index, looks.names),
            lambda: (gallery(grid, frame, looks), noise_left(grid, frame.detail)),
            self._show,
            self._workspace.refused.emit,
        )

    def _show(self, made: tuple[Gallery, Message | None]) -> None:
        (heading, tiles), sentence = made
        self.heading.setText(str(heading))
        self.gallery.show_tiles(tiles)
        show_lines(self.noise_left, [sentence] if sentence else [])

    def _switch(self, on: bool) -> None:
        if grid := grid_of(self._workspace.state):
            low, high = grid.span
            usual = float(f"{_USUAL_NOISE * (high - low) or 1:.2g}")
            self._edit(ADDED_NOISE.name, usual if on else None, None)

    def _edit(self, name: str, value: Any, gesture: Hashable) -> None:
        self._workspace.change(gesture=gesture, **{name: value})
