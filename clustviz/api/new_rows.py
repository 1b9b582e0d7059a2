"""New rows from whatever a caller passes."""

from dataclasses import replace
from typing import Any

import numpy as np

from clustviz.api.inputs import as_table
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.table import Table
from clustviz.scene.run import Run


def as_new_rows(run: Run, data: Any) -> Table:
    """An array has no names, so its columns are taken in the order of the run's columns."""
    if not isinstance(data, np.ndarray | list | tuple):
        return as_table(data)
    names = [column.name for column in run.prepare().prepared.columns]
    table = as_table(data)
    if len(table.columns) == 1 and len(table) == len(names):  # one row, given as a flat list
        table = as_table(table.columns[0].values[None])
    if names and len(table.columns) != len(names):
        raise InputError(
            msg(
                "Each new row must have {n} values, for {names}, but it has {given}.",
                n=len(names),
                names=names,
                given=len(table.columns),
            )
        )
    columns = zip(table.columns, names, strict=False)
    return Table(tuple(replace(column, name=name) for column, name in columns))
