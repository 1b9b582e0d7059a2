"""Starting centres and medoids as text, in which rows have the names that the window shows."""

from typing import Any

from clustviz.algorithms.starts import starting_point
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.core.parameters import ChoiceOrPoints, ChoiceOrRows, split_points
from clustviz.data.preparation import Prepared
from clustviz.data.table import Table
from clustviz.scene.setup import Setup


def start_parameter(setup: Setup) -> ChoiceOrPoints | None:
    return next((p for p in setup.algorithm.parameters if isinstance(p, ChoiceOrPoints)), None)


def given_start(setup: Setup) -> tuple[Any, ...]:
    """The starting points that the user has chosen, if any."""
    parameter = start_parameter(setup)
    value = setup.values[parameter.name] if parameter else None
    return value if isinstance(value, tuple) else ()


def start_at(prepared: Prepared, point: int, as_row: bool) -> str | int | tuple[float, ...]:
    """A start on this point. It goes by name where it can, so that it follows edits of the row."""
    name, row = prepared.point_name(point), int(prepared.rows[point % len(prepared.rows)])
    if prepared.by_columns or (not name.isdecimal() and len(prepared.table.rows_called(name)) == 1):
        return name
    if as_row:
        return row
    return tuple(float(f"{x:.15g}") for x in prepared.to_original(prepared.points[point]))


def following_names(setup: Setup, before: Table, after: Table) -> Setup:
    """With the new name of each starting point that an edit of the table has renamed."""
    parameter, start = start_parameter(setup), given_start(setup)
    same_shape = (len(before), len(before.columns)) == (len(after), len(after.columns))
    if parameter is None or not same_shape:
        return setup

    def follow(name: str) -> str:
        if setup.by_columns:
            pairs = zip(before.columns, after.columns, strict=True)
            return next((new.name for old, new in pairs if old.name == name), name)
        rows = before.rows_called(name)
        new = after.row_name(int(rows[0])) if len(rows) == 1 else name
        return new if len(after.rows_called(new)) == 1 else name

    moved = tuple(follow(each) if isinstance(each, str) else each for each in start)
    settings: dict[str, Any] = {parameter.name: list(moved)}
    return setup if moved == start else setup.changed(**settings)


def start_without_names(prepared: Prepared, setup: Setup) -> dict[str, list[Any]]:
    """The setting for a bare array of the points in use, whose rows have no names."""
    parameter, start = start_parameter(setup), given_start(setup)
    if parameter is None or not start:
        return {}

    def bare(each: Any) -> Any:
        if isinstance(parameter, ChoiceOrRows):
            return starting_point(prepared, each)
        if isinstance(each, str):
            return prepared.to_original(prepared.points[starting_point(prepared, each)]).tolist()
        return list(each)

    return {parameter.name: list(map(bare, start))}


def write_start(table: Table, setup: Setup) -> str:
    def as_text(start: Any) -> str:
        if isinstance(start, tuple):
            return f"({', '.join(f'{x:.6g}' for x in start)})"
        return (
            table.row_name(start) if isinstance(start, int) and start < len(table) else str(start)
        )

    return ", ".join(map(as_text, given_start(setup)))


def read_start(text: str, prepared: Prepared, setup: Setup) -> list[Any]:
    """Numbers without brackets are the numbers of rows, or else places along the only column."""
    as_rows = isinstance(start_parameter(setup), ChoiceOrRows)
    is_line = prepared.points.shape[1] == 1 and not as_rows
    start: list[Any] = []
    for item in split_points(text):
        if isinstance(item, list) and not as_rows and any(mark in text for mark in "([;"):
            start.append(item)
        elif isinstance(item, list) and is_line:
            start += [[cell] for cell in item]
        else:
            for name in [item] if isinstance(item, str) else item:
                start += [start_at(prepared, p, as_rows) for p in _points_called(prepared, name)]
    return start


def _points_called(prepared: Prepared, name: str) -> list[int]:
    """Spaces may stand for commas, as in `A D`."""
    if prepared.by_columns:
        points = [i for i, column in enumerate(prepared.columns) if column.name == name]
    else:
        points = prepared.points_of(prepared.table.rows_called(name)).tolist()
    if not points and len(words := name.split()) > 1:
        return [point for word in words for point in _points_called(prepared, word)]
    if not points:
        raise InputError(msg("None of the points being clustered is called “{name}”.", name=name))
    return points[:1]
