"""Points that have no coordinates, because the table gives their distances."""

from dataclasses import replace
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import Values
from clustviz.data import preparation
from clustviz.data.matrix import Matrix, read_matrix, require_square
from clustviz.data.preparation import CLUSTER, MISSING, REDUCE, SCALE, Prepared, prepare
from clustviz.data.table import Table

USE_AVERAGE_LINKAGE = Remedy(
    msg("Use average linkage"), {"algorithm": "agglomerative", "linkage": "average"}
)
NO_COORDINATES = msg("This needs coordinates, but a matrix gives only distances.")
# The settings that work on coordinates, each with the value that leaves them as they are.
ON_COORDINATES: dict[str, Any] = {
    SCALE.name: "none",
    MISSING.name: "drop",
    CLUSTER.name: "rows",
    preparation.ADDED_NOISE.name: None,
    REDUCE.name: None,
}

_USE_MEDOIDS = Remedy(msg("Use K-medoids"), {"algorithm": "kmedoids"})


def prepare_matrix(table: Table, values: Values) -> tuple[Prepared, Matrix]:
    """The rows that are used, with no coordinates, and the part of the matrix between them."""
    settings = {parameter.name: values[parameter.name] for parameter in preparation.PARAMETERS}
    unused = [
        parameter.label
        for parameter in preparation.PARAMETERS
        if parameter.name in ON_COORDINATES
        and settings[parameter.name] not in (None, ON_COORDINATES[parameter.name])
    ]
    prepared = prepare(table, (), **(settings | ON_COORDINATES))
    square = require_square(table).among(prepared.rows)
    rows, notes = square.rows, prepared.notes
    if unused:
        notes += (msg("These settings do not apply to a matrix: {names}.", names=unused),)
    if unticked := np.setdiff1d(prepared.rows, rows).tolist():
        names = [table.row_name(row) for row in unticked]
        notes += (
            msg(
                "These rows are left out, because their columns are left out: {names}.", names=names
            ),
        )
    prepared = replace(prepared, rows=rows, points=np.empty((len(rows), 0)), notes=notes)
    return prepared, read_matrix(table, square)


def row_numbers(distances: Floats) -> Floats:
    """What stands for each point in the formulas. Equal rows share a number, as equal points."""
    numbers = np.arange(len(distances), dtype=float)
    first_seen: dict[bytes, int] = {}
    for row in np.flatnonzero((distances == 0).sum(axis=1) > 1).tolist():
        numbers[row] = first_seen.setdefault(distances[row].tobytes(), row)
    return numbers.reshape(-1, 1)


def needs_coordinates(method: Message, instead: Remedy = _USE_MEDOIDS) -> InputError:
    """The refusal of a matrix, with the nearest method that takes one."""
    reason = msg("{method} needs coordinates, but a matrix gives only distances.", method=method)
    return InputError(
        reason, instead, typed=msg("{reason} {advice}.", reason=reason, advice=instead.label)
    )
