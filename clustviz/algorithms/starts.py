"""Finding the points that a user has chosen to start from."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import msg
from clustviz.data.preparation import Prepared
from clustviz.data.row_choice import rows_named

AUTOMATIC_START = Remedy(msg("Choose the start automatically"), {"init": None})


def starting_point(prepared: Prepared, row: str | int) -> int:
    """The point of the row with this name, or at this position from 0."""
    if prepared.by_columns:
        points = [i for i, column in enumerate(prepared.columns) if row in (i, column.name)]
    else:
        try:
            rows = np.array(rows_named(prepared.table, [row]))
        except InputError as error:
            raise InputError(error.message, AUTOMATIC_START) from error
        points = prepared.points_of(rows).tolist()
    if len(points) == 1:
        return points[0]
    name = row if isinstance(row, str) or prepared.by_columns else prepared.table.row_name(row)
    if points:
        reason = msg("Several rows are named “{name}”, so it cannot be a start.", name=name)
    else:
        reason = msg("“{name}” is not among the points in use, so it cannot be a start.", name=name)
    raise InputError(reason, AUTOMATIC_START)


def prepared_centre(prepared: Prepared, centre: str | tuple[float, ...]) -> Floats:
    """Where a centre is among the prepared points, from a name or from the original units."""
    if isinstance(centre, str):
        return np.asarray(prepared.points[starting_point(prepared, centre)])
    return np.asarray(prepared.from_original(np.array([centre]))[0])
