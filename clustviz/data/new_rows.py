"""Putting new rows through the preparation that was fitted to the data."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.column_transforms import about_bad_cell, untransformable
from clustviz.data.magnitudes import checked
from clustviz.data.preparation import Prepared, typical_value
from clustviz.data.table import Column, Table


def usable_new_rows(prepared: Prepared, new: Table, missing: str) -> tuple[Ints, Floats]:
    """The rows of `new` that can be used, and their values. Columns are matched by name."""
    if prepared.by_columns or not prepared.columns:
        raise InputError(
            msg(
                "New rows cannot be assigned when the data is a matrix, "
                "or when the points are columns."
            )
        )
    have = {column.name for column in new.columns}
    if lacking := [column.name for column in prepared.columns if column.name not in have]:
        raise InputError(
            msg(
                "The new rows lack these columns: {names}. Their columns are: {found}.",
                names=lacking,
                found=[column.name for column in new.columns],
            )
        )
    columns = [_coded_like(column, new) for column in prepared.columns]
    values = checked(new, columns)
    if missing == "median":
        for cells, column in zip(values, prepared.columns, strict=True):
            known = np.delete(column.values, np.array(prepared.table.excluded, np.intp))
            cells[np.isnan(cells)] = typical_value(column, known[~np.isnan(known)])
    is_missing = np.isnan(values)
    rows = np.flatnonzero(
        ~(is_missing.all(axis=0) if missing == "skip" else is_missing.any(axis=0))
    )
    values = values[:, rows]
    for cells, column, transform in zip(values, columns, prepared.scaling.transforms, strict=False):
        if len(bad := untransformable(cells, transform)):
            raise InputError(about_bad_cell(new, column, transform, int(rows[bad[0]])))
    return rows, np.ascontiguousarray(values.T)


def _coded_like(column: Column, new: Table) -> Column:
    """The new cells, numbered as in `column`. A few rows alone may have been read differently."""
    given = new[column.name]
    if column.holds_numbers and given.holds_numbers:
        return replace(column, values=given.values, written=None)
    codes = {level.casefold(): float(code) for code, level in enumerate(column.levels)}
    distinct, first_rows, which = np.unique(given.values, return_index=True, return_inverse=True)
    numbers = np.full(len(distinct), np.nan)
    for index in np.flatnonzero(~np.isnan(distinct)):
        texts = given.spell(distinct[index]), given.text(first_rows[index]).strip()
        for text in texts:
            with suppress(KeyError, ValueError):
                numbers[index] = codes[text.casefold()] if codes else float(text)
        if np.isnan(numbers[index]):
            raise _unknown_cell(column, texts[-1], new.row_name(int(first_rows[index])))
    return replace(column, values=numbers[which], written=None)


def _unknown_cell(column: Column, text: str, row: str) -> InputError:
    expected = msg("one of {options}", options=column.levels) if column.levels else msg("a number")
    return InputError(
        msg(
            "In the new rows, row {row} of “{name}” holds “{text}”, but it must be {expected}.",
            row=row,
            name=column.name,
            text=text,
            expected=expected,
        )
    )
