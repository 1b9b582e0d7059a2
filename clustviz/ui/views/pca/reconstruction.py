"""The error as components are added and, where rows are pictures, one of them reconstructed."""

import re

import numpy as np
from PySide6.QtWidgets import QWidget

from clustviz.algorithms.pca.story import PROJECT, RECONSTRUCT, Principal, Stage
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg, plural
from clustviz.data.preparation import Prepared
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import column
from clustviz.ui.pages.page import Chart
from clustviz.ui.pages.progress import ProgressChart, Series
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.views.pca.matrices import signed_colours

_PIXEL = re.compile(r"pixel_([0-9]{1,3})_([0-9]{1,3})")


def pixel_places(prepared: Prepared) -> Ints | None:
    """The row and column of each feature, if all are named like `pixel_3_4`."""
    if prepared.by_columns or not _PIXEL.fullmatch(prepared.columns[0].name):
        return None
    found = [match.groups() for c in prepared.columns if (match := _PIXEL.fullmatch(c.name))]
    places = np.array(found, int)
    return places - places.min(axis=0) if len(found) == len(prepared.columns) else None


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


class Pictures(Chart):
    """The picked row, its reconstruction, and the last component that went into that."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.hide_axes()
        self.setFixedHeight(theme().pixels(132))
        self.box.setAspectLocked(True)
        self.set_view([0, -0.25], [3.9, 1.02], padding=0)
        self.places: Ints | None = None

    def arrange(self) -> None:
        self.places = pixel_places(self.state.detail_as(Principal).analysis.prepared)

    def pictures(self) -> list[tuple[Text, np.ndarray]]:
        """Each with its caption and one colour for each feature."""
        detail = self.state.detail_as(Principal)
        point = self.workspace.picked(self.state) or 0
        analysis, used = detail.analysis, detail.used if detail.stage is Stage.RECONSTRUCTED else 0
        prepared, values = analysis.prepared, analysis.prepared.points[point]
        original, reconstructed = map(
            prepared.to_original, (values, analysis.reconstructed(values, used))
        )
        low, span = original.min(), np.ptp(original) or 1.0

        def inked(image: Floats) -> np.ndarray:
            return blend(theme().surface, theme().ink, (image - low) / span)

        made_from = plural("{n} component", "{n} components", n=used)
        pictures: list[tuple[Text, np.ndarray]] = [
            (msg("Row {row}", row=prepared.rows[point] + 1), inked(original)),
            (made_from if used else msg("Mean"), inked(reconstructed)),
        ]
        if used and prepared.keeps_columns:
            pictures.append((f"PC{used}", signed_colours(analysis.axes.components[used - 1])))
        return pictures

    def hover(self, pointer: Pointer | None) -> Text | None:
        return msg("Point at or select a point on the canvas to see its picture")

    def draw(self, sketch: Sketch) -> None:
        if self.places is None:
            return
        shape = self.places.max(axis=0) + 1
        half = shape[::-1] / shape.max() / 2
        for index, (title, colours) in enumerate(self.pictures()):
            image, middle = np.zeros(shape, np.uint32), np.array([0.65 + 1.3 * index, 0.5])
            image[*self.places.T] = colours
            sketch.image(image, middle - half, middle + half)
            sketch.rectangle(middle - half, middle + half, "transparent", theme().line)
            sketch.text([middle[0], -0.13], title)


class ReconstructionPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.pictures, self.errors = Pictures(workspace), ErrorChart(workspace)
        self.setLayout(column(self.pictures, self.errors, spacing=0))

    def refresh(self, state: PlayerState) -> None:
        self.errors.refresh(state)
        self.pictures.refresh(state)
        self.pictures.setVisible(self.pictures.places is not None)
