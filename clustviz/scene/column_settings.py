"""Updating the settings that name columns or rows, when those are renamed or deleted."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from clustviz.data.column_transforms import TRANSFORM
from clustviz.data.table import Table
from clustviz.data.table_edits import with_headings
from clustviz.distance.gower import ASYMMETRIC_COLUMNS, WEIGHTS
from clustviz.scene.scene import Scene
from clustviz.scene.setup import Setup
from clustviz.scene.typed_start import following_names


def with_edited_table(scene: Scene, table: Table) -> Scene:
    edited = _following_columns(scene, table)
    return replace(
        edited, panes=tuple(following_names(p, scene.table, table) for p in edited.panes)
    )


def _following_columns(scene: Scene, table: Table) -> Scene:
    """For an edit that has renamed columns in their places, or else added or deleted some."""
    old, new = ([column.name for column in each.columns] for each in (scene.table, table))
    if old == new:
        return scene.with_table(table)
    edited, is_renamed = scene.with_table(table), len(old) == len(new)
    names = dict(zip(old, new, strict=True)) if is_renamed else {n: n for n in {*old} & {*new}}
    axes = scene.axes
    if isinstance(axes, tuple):  # a deleted column keeps its name, and the canvas passes over it
        axes = tuple(names.get(axis, axis) if isinstance(axis, str) else axis for axis in axes)
    setups = scene.panes if is_renamed else edited.panes  # renaming keeps a typed start valid
    panes = tuple(_renamed(setup, names, is_renamed) for setup in setups)
    colour_by = names.get(scene.colour_by or "")
    new_rows = scene.new_rows and _with_renamed_columns(scene.new_rows, names)
    return replace(edited, panes=panes, axes=axes, colour_by=colour_by, new_rows=new_rows)


def _with_renamed_columns(rows: Table, names: Mapping[str, str]) -> Table:
    """New rows are matched to the data by their headings, so those follow too."""
    old = [column.name for column in rows.columns]
    new = [names.get(name, name) for name in old]
    return with_headings(rows, 0, new) if new != old and len({*new}) == len(new) else rows


def _renamed(setup: Setup, names: Mapping[str, str], same_places: bool) -> Setup:
    def follow(item: Any) -> Any:
        if isinstance(item, tuple):
            return (names[item[0]], item[1]) if item[0] in names else None
        if isinstance(item, str):
            return names.get(item)
        return item if same_places else None  # a weight that goes by its column's place

    changes: dict[str, Any] = {
        parameter.name: [item for item in map(follow, items) if item is not None] or None
        for parameter in (TRANSFORM, WEIGHTS, ASYMMETRIC_COLUMNS)
        if parameter in setup.parameters
        and isinstance(items := setup.values[parameter.name], tuple)
    }
    return setup.changed(**changes)
