"""Bare arrays of numbers, from Python or from a .npy file."""

import sys
from dataclasses import replace
from numbers import Real
from typing import Any, cast

import numpy as np

from clustviz.core.blocks import copied
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.reading.limits import check_shape
from clustviz.data.table import Column, Kind, Table, in_natural_order
from clustviz.data.written import Written


def from_array(points: Any) -> Table:
    if hasattr(points, "toarray"):  # a SciPy sparse matrix
        check_shape(points.shape[0], points.shape[-1])
        points = points.toarray()
    try:
        array = np.asarray(points)
    except (TypeError, ValueError):
        raise InputError(msg("The rows must all have the same length.")) from None
    if array.ndim not in (1, 2):
        raise InputError(
            msg("The data must have 1 or 2 dimensions, but this array has {n}.", n=array.ndim)
        )
    if not array.size:
        raise InputError(msg("The data is empty."))
    array = array.reshape(len(array), -1)
    check_shape(*array.shape)
    try:
        if array.dtype.kind not in "biufOUS":
            raise TypeError
        # A copy, so that the caller's later edits cannot reach the table.
        values = copied(array)
    except (TypeError, ValueError, OverflowError):
        return _with_words(np.array(points, object).reshape(array.shape))
    if isinstance(points, np.ma.MaskedArray):
        values[np.ma.getmaskarray(points).reshape(values.shape)] = np.nan
    table = Table.of_points(values)
    if array.dtype.kind in "iu" and max(int(array.max()), -int(array.min())) > 2**53:
        written = map(Written.of, array.T.copy())  # a float would round them
        pairs = zip(table.columns, written, strict=True)
        return table.with_columns(replace(column, written=cells) for column, cells in pairs)
    return table


def _with_words(cells: np.ndarray) -> Table:
    """Rows such as (1, "a"). A word among numbers is more likely a mistake than a category."""
    import pandas as pd

    is_missing = pd.isna(cells)
    table = Table.of_points(np.zeros(cells.shape))
    columns = []
    for column, own, absent in zip(table.columns, cells.T, is_missing.T, strict=True):
        known, values, levels = own[~absent].tolist(), np.full(len(own), np.nan), []
        if all(isinstance(cell, str) for cell in known):
            levels = in_natural_order(set(known))
            known = list(map({word: code for code, word in enumerate(levels)}.get, known))
        if not all(
            isinstance(cell, Real) and abs(cast(float, cell)) <= sys.float_info.max
            for cell in known
        ):
            raise InputError(
                msg("Column “{name}” must hold only real numbers or only words.", name=column.name)
            )
        values[~absent] = known
        kind = Kind.CATEGORICAL if levels else Kind.NUMERIC
        columns.append(Column(column.name, values, kind, levels=tuple(levels)))
    return Table(tuple(columns), same_units=True)
