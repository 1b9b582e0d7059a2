"""What a run was given: its data and its settings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clustviz.core.messages import Message, msg, number, plural
from clustviz.core.parameters import SEED, Choice, Parameter
from clustviz.data.preparation import SCALE, unscaled
from clustviz.data.table import Column
from clustviz.distance.measures import METRIC
from clustviz.documents import Block, Content, Math, Request, Table, Text
from clustviz.scene.run import Run

MOST_COLUMNS = 12

_LONGEST_LIST = 500


def listed(items: Sequence[Any], name: Callable[[Any], str] = str) -> Message | str:
    """For a document, which has room for a longer list than a message gives."""
    names, rest = ", ".join(map(name, items[:_LONGEST_LIST])), len(items) - _LONGEST_LIST
    return msg("{items} and {n} more", items=names, n=rest) if rest > 0 else names


def describe_data(run: Run) -> Message:
    prepared = run.prepare().prepared
    if not prepared.columns:
        return msg("The data is a matrix with {n} rows.", n=len(prepared.rows))
    return plural(
        "The data has {rows} rows, and {n} column is used: {names}.",
        "The data has {rows} rows, and {n} columns are used: {names}.",
        rows=len(run.table),
        n=len(prepared.columns),
        names=[column.name for column in prepared.columns],
    )


def data_table(run: Run, request: Request) -> Iterator[Block]:
    """The values that the run starts from. Of a large table, only some rows and columns."""
    space = run.prepare()
    prepared = space.prepared
    if prepared.by_columns:
        request = replace(request, selected=())
    shown = request.shown(len(prepared.rows))
    rows = prepared.rows[shown].tolist()
    names = [run.table.row_name(row) for row in rows]
    if space.given:
        values = space.given.values[np.ix_(shown, shown)]
        cells = [[_as_given(value) for value in line] for line in values]
        yield Table(["", *names], [[name, *line] for name, line in zip(names, cells, strict=True)])
    else:
        columns = prepared.columns[:MOST_COLUMNS]
        lines = [[_cell(column, row) for column in columns] for row in rows]
        if prepared.added_noise:
            noisy = unscaled(prepared, MOST_COLUMNS)[shown]
            lines = [[*map(request.numbers.suited_to(noisy.ravel()).decimal, x)] for x in noisy]
        corner = msg("Row") if prepared.by_columns else msg("Point")
        yield Table(
            [corner, *(column.name for column in columns)],
            [[name, *line] for name, line in zip(names, lines, strict=True)],
            msg("The values after the noise was added.") if prepared.added_noise else "",
        )
    if len(rows) < len(prepared.rows) or len(prepared.columns) > MOST_COLUMNS:
        yield Text(msg("Only a part of the data is shown."), note=True)


def _cell(column: Column, row: int) -> Content:
    value = column.values[row]
    return _as_given(value) if column.holds_numbers and np.isfinite(value) else column.text(row)


def _as_given(value: float) -> Math:
    return Math(np.format_float_positional(value, 10, fractional=False, trim="-"), float(value))


def settings_used(run: Run) -> list[tuple[Parameter, Any]]:
    """Every setting that had an effect, with automatic values as they were worked out."""
    setup = run.setup
    algorithm, values = setup.algorithm, setup.values
    found = {**run.compute().automatic, SCALE.name: run.prepare().prepared.scale}
    used: list[tuple[Parameter, Any]] = []
    if algorithm.takes_metric or not setup.measure.has_coordinates:
        used.append((METRIC, setup.metric))
    for parameter in setup.parameters:
        value = values[parameter.name]
        if value is None and not (parameter.replaces and values[parameter.replaces] is not None):
            value = found.get(parameter.name)
        is_unused_seed = parameter is SEED and not algorithm.is_random(values)
        if value is not None and parameter.applies(values) and not is_unused_seed:
            used.append((parameter, value))
    return used


def setting_text(parameter: Parameter, value: Any) -> Message | str:
    """A setting's value as the window shows it."""
    if isinstance(value, str):
        return parameter.options.get(value, value) if isinstance(parameter, Choice) else value
    if isinstance(value, bool):
        return msg("yes") if value else msg("no")
    if isinstance(value, tuple):
        return ", ".join(map(_item_text, value))
    return str(value) if parameter is SEED else _item_text(value)


def _item_text(item: Any) -> str:
    if isinstance(item, tuple):
        return f"({', '.join(map(_item_text, item))})"
    return number(item, 10).replace(",", "") if np.isreal(item) else str(item)


def settings_table(run: Run) -> Table:
    """Without the advanced settings that were left alone, which no textbook question states."""
    rows: list[list[Content]] = [
        [parameter.label, setting_text(parameter, value)]
        for parameter, value in settings_used(run)
        if not parameter.advanced or value != parameter.default
    ]
    return Table([msg("Algorithm"), run.setup.algorithm.label], rows)
