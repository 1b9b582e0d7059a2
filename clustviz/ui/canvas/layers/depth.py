"""What makes points look near or far in 3D, and turning them with the pointer."""

from dataclasses import replace

import numpy as np

from clustviz.scene.projection import Projection
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Cloud
from clustviz.ui.state.workspace import Workspace

_LAYERS = 16
_MOST_SIZED = 1000  # more points are too small for their sizes to show
_SIZES = 0.75, 1.2  # of the farthest layer and the nearest
_FAINTEST = 0.45  # the opacity of the farthest layer
_DEGREES_PER_PIXEL = 0.4


def in_depth(points: Cloud, projection: Projection) -> list[Cloud]:
    """The points from back to front. Far ones are fainter and smaller."""
    if projection.box is None:
        return [points]
    depths = projection.box.offsets @ projection.angles.rotation[:, 2]
    depths -= depths.min()
    layers = (depths * ((_LAYERS - 0.01) / (depths.max() or 1))).astype(np.uint8)
    order = np.argsort(layers, kind="stable")  # for bytes, this takes linear time
    counts = np.bincount(layers, minlength=_LAYERS)
    opacities = (np.linspace(_FAINTEST, 1, _LAYERS) * 256).astype(np.uint32).repeat(counts)
    colours = points.colours[order].astype(np.uint32, copy=False)
    alphas = (colours >> 24) * opacities >> 8
    colours &= 0xFFFFFF
    colours |= (alphas << 24).astype(np.uint32, copy=False)
    places, shapes = points.places.take(order, axis=0), points.shapes[order]
    if len(order) > _MOST_SIZED:
        return [replace(points, places=places, colours=colours, shapes=shapes)]
    parts = (np.split(values, counts.cumsum()[:-1]) for values in (places, colours, shapes))
    sizes = (np.linspace(*_SIZES, _LAYERS) * points.size).tolist()
    return [
        Cloud(places, colours, shapes, size, points.rim)
        for places, colours, shapes, size in zip(*parts, sizes, strict=True)
    ]


def turning(workspace: Workspace, press: Pointer) -> Drag:
    """The near side of the box follows the pointer."""
    start = workspace.angles

    def turn(now: Pointer) -> None:
        right, down = (now.pixel - press.pixel) * _DEGREES_PER_PIXEL / theme().zoom
        workspace.turn_to(start.turned(-float(right), float(down)))

    return Drag(turn)
