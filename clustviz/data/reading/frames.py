"""Data frames, which get the kinds and roles that the same cells in a file would."""

import datetime
from dataclasses import replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.data.reading.cells import Cells, objects
from clustviz.data.reading.grids import names_for, table_of
from clustviz.data.reading.kinds import Notation, column_of
from clustviz.data.reading.limits import check_shape
from clustviz.data.table import Column, Kind, Role, Table, distinct_names
from clustviz.data.written import Written


def from_frame(frame: Any, notation: Notation | None = None) -> Table:
    try:
        frame = pd.DataFrame(frame)
    except (TypeError, ValueError):
        raise InputError(msg("The columns must be lists of the same length.")) from None
    if frame.empty:
        raise InputError(msg("The data is empty."))
    check_shape(*frame.shape)
    levels = [frame.index.get_level_values(level) for level in range(frame.index.nlevels)]
    index = [level for level in levels if level.name is not None or level.dtype.kind not in "iuf"]
    headings = [_heading(label) for label in frame.columns]
    index_headings = ["index" if level.name is None else str(level.name) for level in index]
    # The frame's own columns keep their names, should the index share one.
    names = distinct_names([*names_for(headings), *index_headings])
    notes: list[Message] = []
    series = [*(cells for _, cells in frame.items()), *map(pd.Series, index)]
    columns = [
        _column(name, cells, notation or Notation(), notes)
        for name, cells in zip(names, series, strict=True)
    ]
    count = len(headings)
    identifiers = [replace(column, role=Role.IDENTIFIER) for column in columns[count:]]
    return table_of(identifiers + columns[:count], index_headings + headings, notes, by_place=False)


def _heading(label: Any) -> str:
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)


def _column(name: str, series: Any, notation: Notation, notes: list[Message]) -> Column:
    if isinstance(series.dtype, pd.CategoricalDtype):
        codes = series.cat.codes.to_numpy()
        levels = tuple(map(str, series.cat.categories))
        if series.cat.ordered or series.cat.categories.dtype.kind in "iuf":
            kind = Kind.ORDINAL if series.cat.ordered else Kind.CATEGORICAL
            return Column(name, np.where(codes < 0, np.nan, codes), kind, levels=levels)
    if series.dtype.kind in "iub" and not series.hasnans:
        cells = series.to_numpy()
    elif series.dtype.kind == "f":
        cells = series.to_numpy(float, na_value=np.nan)
    else:
        cells = objects(map(_plain, series.astype(object).where(series.notna(), "")))
    parsed = Cells.of([cells.astype(float) if cells.dtype == bool else cells])
    column = column_of(name, parsed, notation, notes)
    exact = (
        cells.dtype.kind in "fiu"
        and not len(parsed.distinct)
        and not (notation.missing or notation.zeros)
    )
    return column if exact else replace(column, written=Written.of(cells.copy()))


def _plain(cell: Any) -> Any:
    if isinstance(cell, pd.Timestamp):
        return cell.date() if cell == cell.normalize() else cell.to_pydatetime(warn=False)
    if isinstance(cell, pd.Timedelta):
        return cell.to_pytimedelta()
    if isinstance(cell, str | bool | datetime.date | datetime.time | datetime.timedelta):
        return cell
    if isinstance(cell, Real):
        return int(cell) if isinstance(cell, Integral) else float(cell)
    return str(cell)
