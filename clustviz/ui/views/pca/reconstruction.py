"""The error as components are added and, where rows are pictures, one of them reconstructed."""

import numpy as np
from PySide6.QtWidgets import QWidget

from clustviz.algorithms.pca.story import PROJECT, RECONSTRUCT, Principal, Stage
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import column
from clustviz.ui.pages.progress import ProgressChart, Series
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.views.pictures.galleries import component_tile, grid_of
from clustviz.ui.views.pictures.rows import RowPictures
from clustviz.ui.views.pictures.tiles import Tile


class ErrorChart(ProgressChart):
    def series(self) -> Series:
        analysis, timeline = self.state.detail_as(Principal).analysis, self.state.run.timeline
        return Series(
            msg("Components used"),
            msg("Error E"),
            np.arange(analysis.kept + 1.0),
            analysis.errors[: analysis.kept + 1],
            np.append(timeline.frames_of(PROJECT.name), timeline.frames_of(RECONSTRUCT.name)),
        )


class Pictures(RowPictures):
    """The picked row, its reconstruction, and the last component that went into that."""

    def tiles(self) -> list[Tile]:
        tiles, grid, detail = super().tiles(), grid_of(self.state), self.state.detail_as(Principal)
        if grid and detail.stage is Stage.RECONSTRUCTED and grid.prepared.keeps_columns:
            tiles.append(component_tile(grid, detail, detail.used - 1))
        return tiles


class ReconstructionPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.pictures, self.errors = Pictures(workspace), ErrorChart(workspace)
        layout = column(self.pictures, self.errors, spacing=0)
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        self.setLayout(layout)
        self.pictures.setMinimumHeight(theme().pixels(96))

    def refresh(self, state: PlayerState) -> None:
        self.errors.refresh(state)
        self.pictures.refresh(state)
        self.pictures.setVisible(grid_of(state) is not None)
