"""The colours of the points: those of their clusters, or of any column of the table."""

from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtGui import QColor

from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg, told_apart
from clustviz.core.timeline import UNASSIGNED
from clustviz.data.column_transforms import NO_TRANSFORM, ColumnTransform, untransformable
from clustviz.data.matrix import require_square
from clustviz.data.photo import OPAQUE, packed
from clustviz.data.preparation import Prepared
from clustviz.data.reading.photos import colours_of
from clustviz.data.table import Column, Kind, Table
from clustviz.space import Space
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import MOST_ENTRIES, Entry, more_entry, scale_entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.palette import Palette, ramp
from clustviz.ui.plot.sketch import Cloud
from clustviz.ui.state.switch import Switch
from clustviz.ui.state.workspace import Workspace

CLASSES = Switch("classes", msg("Known classes"))


@dataclass(frozen=True, eq=False)
class _Colouring:
    colours: np.ndarray
    shapes: np.ndarray | None  # None leaves them to the clusters
    legend: list[Entry]


def classes_switch(overlay: type[Overlay]) -> Switch:
    return replace(CLASSES, default=overlay.shows_classes)


def colour_column(workspace: Workspace, table: Table, overlay: type[Overlay]) -> Column | None:
    """The column that colours the rows, or None if their clusters do."""
    wanted = workspace.scene.colour_by
    classes = table.classes if workspace.is_on(classes_switch(overlay)) else None
    return next((column for column in table.columns if column.name == wanted), classes)


def coloured_by(context: DrawContext, overlay: Overlay) -> Column | None:
    prepared = context.projection.space.prepared
    if prepared.by_columns:
        return None
    return colour_column(context.workspace, prepared.table, type(overlay))


def style_points(
    context: DrawContext, overlay: Overlay, by_cluster: bool = False
) -> tuple[Cloud, list[Entry]]:
    """While a column gives the colours, shapes still tell the clusters, so both can be read."""
    labels, palette, space = context.labels, context.palette, context.projection.space
    places, rim = context.projection.positions, faded(theme().surface, 0.8)
    points = Cloud(places, palette.colours(labels), palette.shapes(labels), context.point_size, rim)
    _colour_as_pixels(points, labels, space.prepared)
    overlay.restyle(context, points)
    legend = overlay.legend(context)
    if by_cluster or (column := coloured_by(context, overlay)) is None:
        return points, legend
    has_clusters = context.state.run.setup.algorithm.finds_clusters
    key = column, has_clusters, theme()
    colouring = space.memo("colouring", key, lambda: _by(column, space, has_clusters))
    points.colours = colouring.colours
    if colouring.shapes is not None:
        points.shapes, legend = colouring.shapes, [] if has_clusters else legend
    return points, colouring.legend + [entry for entry in legend if not _is_about_colour(entry)]


def _colour_as_pixels(points: Cloud, labels: Ints, prepared: Prepared) -> None:
    """Until there are clusters, the pixels of a photo have their own colours."""
    is_due = prepared.table.photo and not prepared.by_columns and (labels == UNASSIGNED).all()
    if is_due and (colours := colours_of(prepared.table, prepared.rows)) is not None:
        points.colours = packed(colours) | OPAQUE


def _is_about_colour(entry: Entry) -> bool:
    """A scale, or the grey of points in no cluster. The column's colours have replaced these."""
    return entry.scale is not None or QColor(entry.colour) == QColor(theme().faint)


def _values_of(column: Column, space: Space) -> Floats:
    """In a matrix, an empty cell has the value across the diagonal."""
    prepared = space.prepared
    if space.given:
        columns = require_square(prepared.table).among(prepared.rows).columns
        if column in columns:
            return space.given.values[:, columns.index(column)]
    return column.values[prepared.rows]


def _by(column: Column, space: Space, has_clusters: bool) -> _Colouring:
    prepared, values = space.prepared, _values_of(column, space)
    missing = np.isnan(values)
    is_amount = column.holds_numbers and column.kind is Kind.NUMERIC and not missing.all()
    if is_amount and column is not prepared.table.classes:
        colouring = _by_amount(column, values, _transform_of(column, prepared))
    else:
        colouring = _by_category(column, values, has_clusters)
    if missing.any():
        colouring.colours[missing] = QColor(theme().faint).rgba()
        entry = Entry(msg("Missing value"), int(missing.sum()), theme().faint, shapes.CIRCLE)
        colouring.legend.append(entry)
    return colouring


def _transform_of(column: Column, prepared: Prepared) -> ColumnTransform:
    pairs = zip(prepared.columns, prepared.scaling.transforms, strict=False)
    return next((transform for each, transform in pairs if each.name == column.name), NO_TRANSFORM)


def _by_amount(column: Column, values: Floats, transform: ColumnTransform) -> _Colouring:
    """The colours are spaced as the column's axis is, and their ends read in its own units."""
    ends, name = told_apart(np.nanmin(values), np.nanmax(values)), column.name
    if transform is not NO_TRANSFORM and not len(untransformable(values, transform)):
        values = transform.forward(values)
        name = str(msg("{name} ({transform} scale)", name=name, transform=transform.label))
    low, high = np.nanmin(values), np.nanmax(values)
    shares = np.nan_to_num((values / 2 - low / 2) / (high / 2 - low / 2 or 1))  # halves stay finite
    return _Colouring(ramp(theme().ramp, shares), None, [scale_entry(name, theme().ramp, *ends)])


def _by_category(column: Column, values: Floats, has_clusters: bool) -> _Colouring:
    """They take the shapes too if no clusters need them, or if there are too few colours."""
    levels, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    codes, levels = np.where(np.isnan(values), UNASSIGNED, codes), levels[~np.isnan(levels)]
    palette, with_shapes = Palette(), not has_clusters or len(levels) > len(theme().clusters)
    legend = [Entry(f"{column.name}:", None, theme().ink, shapes.HIDDEN)]
    for code, level in enumerate(levels[:MOST_ENTRIES]):
        shape = palette.shape(code) if with_shapes else shapes.SWATCH
        name = column.spell(level)
        legend.append(Entry(name, counts[code], palette.colour(code), shape, name))
    if len(levels) > MOST_ENTRIES:
        legend.append(more_entry(len(levels) - MOST_ENTRIES))
    marks = palette.shapes(codes) if with_shapes else None
    return _Colouring(palette.colours(codes), marks, legend)
