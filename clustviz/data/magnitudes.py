"""Distances square the differences between values, which must neither overflow nor vanish."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.blocks import in_blocks
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import msg
from clustviz.data.table import Column, Table

LARGEST_VALUE = 1e152
_NARROWEST_RANGE = 1e-152


def largest_value(cells: int) -> float:
    """A cost sums a square for every cell, so the more cells there are, the less each may hold."""
    return float(LARGEST_VALUE / max(cells / 100, 1) ** 0.5)


def clean_matrix(table: Table, columns: Sequence[Column]) -> Floats | None:
    """The array behind exactly these columns, uncopied, if no value in it is missing or huge."""
    if table.matrix is None or table.matrix[0] != tuple(columns):
        return None
    matrix = table.matrix[1]
    squares = sum(in_blocks(lambda rows: _squares(matrix[rows]), *matrix.shape))
    return matrix if squares <= largest_value(matrix.size) ** 2 else None


def _squares(values: Floats) -> float:
    with np.errstate(all="ignore"):
        return float(np.einsum("ij,ij->", values, values))


def checked(table: Table, columns: Sequence[Column]) -> Floats:
    """A copy of the values, with one row for each column. A huge value is refused."""
    limit = largest_value(len(table) * len(columns))
    for column in columns:
        huge = np.flatnonzero(np.abs(column.values) > limit)
        if len(huge := np.setdiff1d(huge, table.excluded).astype(int)):
            raise InputError(
                msg(
                    "Column “{name}” holds {value} in row {row}; values must stay within ±{limit}.",
                    name=column.name,
                    value=column.values[huge[0]],
                    row=huge[0] + 1,
                    limit=limit,
                )
            )
    return np.array([column.values for column in columns]).reshape(len(columns), len(table))


def require_measurable(columns: Sequence[Column]) -> None:
    """Refuse an unscaled column whose range is tiny. The first rows rule out most columns."""
    heads = np.array([column.values[:100] for column in columns])
    for column in compress(columns, ~(_range(heads) >= _NARROWEST_RANGE)):
        if 0 < _range(column.values) < _NARROWEST_RANGE:
            raise InputError(
                msg(
                    "The values in “{name}” differ by less than {limit}, "
                    "which is too little to measure without scaling.",
                    name=column.name,
                    limit=_NARROWEST_RANGE,
                ),
                Remedy(msg("Use z-scores"), {"scale": "zscore"}),
            )


def _range(values: Floats) -> Floats:
    """Along the last axis, ignoring missing values."""
    with np.errstate(all="ignore"):
        return np.asarray(
            np.fmax.reduce(values, -1, initial=-np.inf) - np.fmin.reduce(values, -1, initial=np.inf)
        )
