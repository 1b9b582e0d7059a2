"""Placing the starting centres of K-means by hand."""

import numpy as np

from clustviz.algorithms.kmeans.algorithm import ALGORITHM
from clustviz.core.messages import Message, msg
from clustviz.distance.precomputed import NO_COORDINATES
from clustviz.ui.canvas.overlay import DrawContext
from clustviz.ui.canvas.tool import Tool
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.state.workspace import START


class PlaceCentres(Tool):
    name, label, picture, key, rank = "centres", msg("Centres"), "star-outline", "C", 50
    help = msg("Click to place each starting centre; click one again to remove it")
    hovers = False

    def check_compatible(self, context: DrawContext) -> Message | None:
        if context.projection.space.given:
            return NO_COORDINATES
        if (
            context.workspace.scene.setup.algorithm is not ALGORITHM
            or context.projection.basis is None
        ):
            return msg("Choose K-means to place its starting centres.")
        return None

    def click(self, context: DrawContext, pointer: Pointer) -> None:
        workspace, projection = context.workspace, context.projection
        prepared, start = projection.space.prepared, workspace.scene.setup.values["init"]
        centres = [] if isinstance(start, str) else list(start)
        hit = None
        if centres and len(centres[0]) != len(prepared.to_original(prepared.points[:1]).T):
            centres = []  # they were given for other columns, and the banner says so
        if centres:
            hit = pointer.nearest(
                projection.to_plane(prepared.from_original(np.array(centres))), 12
            )
        if hit is None:
            centres.append(prepared.to_original(projection.from_plane(pointer.place)))
        else:
            del centres[hit]
        workspace.change(init=centres or None, at=START)


TOOLS = (PlaceCentres,)
