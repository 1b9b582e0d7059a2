"""SPSS and Stata files, whose numbers may stand for labels or for missing values."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from clustviz.core.arrays import Flags
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg
from clustviz.data.reading.cells import Cells, objects
from clustviz.data.reading.grids import names_for, table_of
from clustviz.data.reading.kinds import Notation, column_of
from clustviz.data.reading.limits import MOST_CELLS, check_shape
from clustviz.data.table import Column, Kind, Table, distinct_names
from clustviz.data.written import Written, tidy

_SPSS = re.compile(rb"\$FL[23]@\(#\)")
_STATA = re.compile(rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01")


def is_spss_or_stata(data: bytes) -> bool:
    return bool(_SPSS.match(data) or _STATA.match(data))


def read_spss_or_stata(data: bytes, notation: Notation) -> Table:
    _, about = _read(data, metadataonly=True)
    check_shape(about.number_rows or 0, about.number_columns)
    # A file need not state its length, so no more is read than would show that it is too long.
    most = MOST_CELLS // max(1, about.number_columns) + 1
    variables, about = _read(data, user_missing=True, row_limit=most)
    check_shape(about.number_rows, about.number_columns)
    if not about.number_rows:
        raise InputError(msg("There is a header, but no rows of data under it."))
    notes: list[Message] = []
    columns: list[Column] = []
    coded = []
    for name, (variable, values) in zip(names_for(list(variables)), variables.items(), strict=True):
        checkpoint(len(columns) / len(variables))
        written = objects("" if pd.isna(value) else value for value in values)
        missing = _declared_missing(written, variable, about)
        coded += [name] if missing.any() else []
        cells = Cells.of([np.where(missing, "", written)])
        column = _by_labels(name, cells.with_spellings(notation.missing, np.nan), variable, about)
        if column:  # its cells are the labels, which is how those programs show them
            written[~np.isnan(column.values)] = None
        column = column or column_of(name, cells, notation, notes)
        columns.append(replace(column, written=Written.of(written)))
    if coded:
        notes.append(
            msg(
                "In these columns, the codes that the file declares as missing are read as "
                "missing values: {names}.",
                names=coded,
            )
        )
    return table_of(columns, list(variables), notes, by_place=False)


def _read(data: bytes, **options: Any) -> Any:
    import pyreadstat

    read: Any = pyreadstat.read_sav if _SPSS.match(data) else pyreadstat.read_dta
    try:
        return read(io.BytesIO(data), output_format="dict", **options)
    except Exception as error:  # it raises many kinds
        raise InputError(
            msg("The SPSS or Stata file cannot be read: {reason}.", reason=str(error))
        ) from error


def _declared_missing(cells: np.ndarray, variable: str, about: Any) -> Flags:
    """SPSS declares ranges, and Stata has the letters .a to .z."""
    letters = about.missing_user_values.get(variable, ())
    ranges = [(each["lo"], each["hi"]) for each in about.missing_ranges.get(variable, ())]
    if not letters and not ranges:
        return np.zeros(len(cells), bool)
    return np.array([_is_missing(cell, letters, ranges) for cell in cells])


def _is_missing(cell: Any, letters: Sequence[str], ranges: Sequence[tuple[Any, Any]]) -> bool:
    return cell in letters or any(
        type(low) is type(cell) and low <= cell <= high for low, high in ranges
    )


def _by_labels(name: str, cells: Cells, variable: str, about: Any) -> Column | None:
    """None unless every value has a label. With only its ends labelled, a scale stays numbers."""
    labels = about.variable_value_labels.get(variable, {})
    present = {*cells.numbers[~np.isnan(cells.numbers)].tolist(), *cells.distinct} if labels else ()
    if not present or not all(code in labels for code in present):
        return None
    measure = about.variable_measure.get(variable)
    ordered = measure in ("ordinal", "scale") and not len(cells.distinct)
    codes = sorted(present)
    if ordered:  # an answer that nobody chose keeps its place
        known = objects(code for code in labels if not isinstance(code, str))
        valid = known[~_declared_missing(known, variable, about)]
        codes = sorted(valid)
    places = {code: place for place, code in enumerate(codes)}
    values = np.array([places.get(cells[row], np.nan) for row in range(len(cells))])
    levels = tuple(distinct_names([tidy(labels[code]) for code in codes]))
    kind = Kind.BINARY if len(codes) == 2 else Kind.ORDINAL if ordered else Kind.CATEGORICAL
    return Column(name, values, kind, levels=levels)
