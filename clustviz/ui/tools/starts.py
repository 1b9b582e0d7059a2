"""Choosing the starting centres of K-means, or the starting medoids, by clicking or typing."""

from typing import Any

import numpy as np
from PySide6.QtWidgets import QWidget

from clustviz.algorithms.starts import prepared_centre, starting_point
from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import ChoiceOrRows
from clustviz.distance.precomputed import NO_COORDINATES
from clustviz.scene.projection import Projection
from clustviz.scene.typed_start import given_start, start_at, start_parameter
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tools.placing import cells_at
from clustviz.ui.tools.start_bar import StartBar, propose_start

_REACH = 12  # pixels
_MOST_TO_SNAP = 200  # among more points than this, a centre could be placed nowhere else


class PlaceCentres(Tool):
    name, label, picture, key, rank = "centres", msg("Centres"), "star-outline", "C", 50
    help = msg("Click to place each starting centre; click one again to remove it")
    hovers = False

    def check_compatible(self, context: DrawContext) -> Message | None:
        parameter = start_parameter(context.workspace.scene.setup)
        if isinstance(parameter, ChoiceOrRows):
            return None
        if parameter is None:
            return msg("Choose K-means or K-medoids to set where it starts.")
        return NO_COORDINATES if context.projection.space.given else None

    def click(self, context: DrawContext, pointer: Pointer) -> None:
        setup, projection = context.workspace.scene.setup, context.projection
        prepared, start = projection.space.prepared, list(given_start(setup))
        on_rows = isinstance(start_parameter(setup), ChoiceOrRows)
        try:
            places = [_place_of(projection, each) for each in start]
        except (ValueError, IndexError):  # they were given for other data, and the banner says so
            start, places = [], []
        must_snap = on_rows or projection.basis is None  # as in t-SNE
        snaps = must_snap or len(projection.positions) <= _MOST_TO_SNAP
        point = pointer.nearest(projection.positions, np.inf if must_snap else _REACH)
        if (hit := pointer.nearest(places, _REACH)) is not None:
            del start[hit]
        elif snaps and point is not None:
            if (chosen := start_at(prepared, point, on_rows)) not in start:
                start.append(chosen)
        elif not must_snap and projection.is_whole and projection.columns:
            cells = cells_at(context, pointer.place[None], pointer.view)
            start.append([cells[column.name][0] for column in prepared.columns])
        elif not must_snap:
            start.append(prepared.to_original(projection.from_plane(pointer.place)).tolist())
        propose_start(context.workspace, start)

    @staticmethod
    def bar(workspace: Workspace, area: QWidget) -> QWidget:
        return StartBar(workspace, area)


def _place_of(projection: Projection, start: Any) -> Floats:
    prepared = projection.space.prepared
    if isinstance(start, tuple):
        return projection.to_plane(prepared_centre(prepared, start))
    return np.asarray(projection.positions[starting_point(prepared, start)])


TOOLS = (PlaceCentres,)
