"""Voronoi cells: the part of the plane that is nearest to each centre."""

from functools import lru_cache

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.distance.formulas import EUCLIDEAN
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot.sketch import Sketch

Polygon = tuple[tuple[float, float], ...]

_OPACITY = 0.09
_MOST_POLYGONS = 120
_SAMPLED_DISTANCES = 600_000
_FINEST_SAMPLING = 2  # pixels


def draw_cells(sketch: Sketch, context: DrawContext, centres: Floats) -> None:
    """`centres` are in prepared coordinates; the plane must be the whole space."""
    if context.projection.space.rule.formula == EUCLIDEAN and len(centres) <= _MOST_POLYGONS:
        _draw_polygons(sketch, context, centres)
    else:
        _draw_sampled(sketch, context, centres)


def _draw_polygons(sketch: Sketch, context: DrawContext, centres: Floats) -> None:
    """Cut the view by the bisector with each other centre, in pixels, where sums are well sized."""
    view, projection, space = sketch.view, context.projection, context.projection.space
    left, top, right, bottom = view.edges(2)
    frame = (left, top), (right, top), (right, bottom), (left, bottom)
    origin, *steps = space.embed(projection.from_plane(view.to_places(1e3 * np.eye(3, 2, -1))))
    stretch = np.array(steps) - origin  # from pixels to the space, which Mahalanobis shears
    stretch /= np.abs(stretch).max() or 1
    sites = view.to_pixels(projection.to_plane(centres))
    cells = _cells(tuple(map(tuple, sites.tolist())), tuple((stretch @ stretch.T).flat), frame)
    for cell, colour in zip(cells, context.palette.colours(np.arange(len(sites))), strict=True):
        sketch.area(view.to_places(cell), faded(int(colour), _OPACITY))
    starts, ends = np.vstack(cells), np.vstack([np.roll(cell, 1, axis=0) for cell in cells])
    once = (starts - ends) @ [1, np.pi] > 0  # neighbours run along their shared edge both ways
    sketch.lines(
        view.to_places(starts[once]), view.to_places(ends[once]), faded(theme().muted, 0.7)
    )


@lru_cache(2)  # hovering repaints the same cells, in one pane or two
def _cells(sites: Polygon, metric: tuple[float, ...], frame: Polygon) -> list[Floats]:
    places = np.array(sites)
    offsets = places - places[:, None]
    normals = offsets @ np.reshape(metric, (2, 2))
    limits = (normals * (places + places[:, None]) / 2).sum(axis=2, keepdims=True)
    nearest_first = (normals * offsets).sum(axis=2, keepdims=True).argsort(axis=1)
    cells = []
    for bisectors in np.take_along_axis(np.dstack([normals, limits]), nearest_first, 1).tolist():
        cell = frame
        for a, b, limit in bisectors:
            cell = _clipped(cell, [a * x + b * y - limit for x, y in cell])
        cells.append(np.reshape(cell, (-1, 2)))
    return cells


def _clipped(polygon: Polygon, excess: list[float]) -> Polygon:
    """The part of a convex polygon where `excess`, given at its corners, is not above 0."""
    if max(excess, default=0) <= 0:
        return polygon
    kept = []
    for i, (x, y) in enumerate(polygon):
        (last_x, last_y), before, after = polygon[i - 1], excess[i - 1], excess[i]
        if (before > 0) != (after > 0):
            share = before / (before - after)
            kept.append((last_x + (x - last_x) * share, last_y + (y - last_y) * share))
        if after <= 0:
            kept.append((x, y))
    return tuple(kept)


def _draw_sampled(sketch: Sketch, context: DrawContext, centres: Floats) -> None:
    """Other measures bend the boundaries, so ask a grid of places for their nearest centre."""
    view, space = sketch.view, context.projection.space
    size = np.array(view.box.size().toTuple())
    spacing = max(_FINEST_SAMPLING, np.sqrt(size.prod() * len(centres) / _SAMPLED_DISTANCES))
    places = view.grid(spacing)
    grid = context.projection.from_plane(places.reshape(-1, 2))
    nearest = space.between(space.embed(centres), space.embed(grid)).argmin(axis=0)
    tints = (
        context.palette.colours(np.arange(len(centres))) & 0xFFFFFF | round(_OPACITY * 340) << 24
    )
    sketch.image(tints[nearest].reshape(places.shape[:2]), view.low, view.high, smooth=True)
