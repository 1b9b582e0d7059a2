"""Writing tables as CSV or xlsx, so that a spreadsheet never takes their text for a formula."""

import codecs
import csv
import io
import math
import os
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TextIO

import msgspec
import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError
from clustviz.core.files import replacing
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.data.table import Column, Role, Table, distinct_names
from clustviz.data.written import FORMULA_STARTS, as_text
from clustviz.data.xlsx_export import as_numbers, write_xlsx

Cells = Column | np.ndarray | Sequence[Any]

_CELLS_AT_ONCE, _FEWEST_ROWS_AT_ONCE = 20_000, 128
_UNWRITTEN_SUFFIXES = (".xls", ".xlsm", ".ods", ".arff", ".npy", ".gz", ".sav", ".zsav", ".dta")
_START = f"[{re.escape(''.join(FORMULA_STARTS))}]"
_FORMULA = re.compile(rf"\s*{_START}|[\t\r]")
_SIGNED_AMOUNT = re.compile(
    r" *(-+|\+|[-+－＋] ?[$€£¥₩]?\d*[\d.,' \xa0\u202f]+([eE][-+]?\d+)?(%|[$€£¥₩]|°?[^\W\d_]*)) *"
)
# A spreadsheet that splits on semicolons or tabs would start a new cell here.
_INNER_FORMULA = re.compile(rf'([;\t][ "]*)(?={_START})([^;\t]*)')
_PLAIN_NUMBERS = re.compile(r"(?:-?[\d.]*+(?:[eE][-+]?\d++)?\0)*+")


def write_table(
    path: str | os.PathLike[str], table: Table, extra: Mapping[str, np.ndarray]
) -> None:
    """The table's rows and columns, then `extra`. Where names clash, the extra one is renamed."""
    names = distinct_names([*(column.name for column in table.columns), *extra])
    if any(column.heading != "" for column in table.columns):  # the source had a header
        for place, column in enumerate(table.columns):
            names[place] = column.name if column.heading is None else column.heading
    write_rows(path, names, [*table.columns, *extra.values()])


def write_rows(
    target: str | os.PathLike[str] | TextIO, header: Sequence[str], columns: Sequence[Cells]
) -> None:
    """Columns of equal length, to a file in the format of its suffix or to a stream as CSV."""
    if not isinstance(target, str | os.PathLike):
        _write_csv(target, header, columns, ",", "\n")
        return
    suffix = Path(target).suffix.lower()
    if suffix in _UNWRITTEN_SUFFIXES:
        raise InputError(msg("Tables are written as .csv, .tsv or .xlsx, not {end}.", end=suffix))
    with replacing(target) as stream:
        if suffix == ".xlsx":
            write_xlsx(stream, header, _rows(columns, sheet_cells), _length(columns))
        else:
            stream.write(codecs.BOM_UTF8)  # without it, Excel garbles Korean
            text = io.TextIOWrapper(stream, "utf-8", errors="replace", newline="")
            _write_csv(text, header, columns, "\t" if suffix == ".tsv" else ",", "\r\n")
            text.detach()


def as_clipboard_text(header: Sequence[str], columns: Sequence[Cells]) -> str:
    """With tabs between the cells, as spreadsheets copy them."""
    text = io.StringIO()
    _write_csv(text, header, columns, "\t", "\n")
    return text.getvalue()


def _length(columns: Sequence[Cells]) -> int:
    return max((len(c.values if isinstance(c, Column) else c) for c in columns), default=0)


def in_batches(columns: Sequence[Cells]) -> Iterator[slice]:
    """A few rows at a time, so that a long text is split again only once for all its columns."""
    length = _length(columns)
    step = max(_FEWEST_ROWS_AT_ONCE, _CELLS_AT_ONCE // max(1, len(columns)))
    for start in range(0, length, step):
        checkpoint(start / length)
        yield slice(start, min(start + step, length))


def _rows(
    columns: Sequence[Cells], cells_of: Callable[[Cells, slice], list[Any]]
) -> Iterator[tuple[Any, ...]]:
    for rows in in_batches(columns):
        for row in zip(*(cells_of(column, rows) for column in columns), strict=True):
            checkpoint()
            yield row


def _cells(column: Cells, rows: slice) -> list[Any]:
    """Python's own numbers, text and dates, with None for a missing value."""
    if not isinstance(column, Column):
        cells = column[rows]
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "fi":
            return _numbers(cells) if cells.dtype.kind == "f" else cells.tolist()
        return [_plain(cell) for cell in np.asarray(cells, object).tolist()]
    if column.written is None:
        return _values(column, rows)
    written: list[Any] = column.written.cells(np.arange(rows.start, rows.stop)).tolist()
    if set(map(type, written)) == {str}:
        return written
    pairs = zip(_values(column, rows), written, strict=True)
    return [value if cell is None else _plain(cell) for value, cell in pairs]


def _values(column: Column, rows: slice) -> list[Any]:
    cells = _numbers(column.values[rows])
    return [None if c is None else column.levels[c] for c in cells] if column.levels else cells


def spelt_values(column: Column, rows: slice) -> list[str]:
    """The text that a CSV export gives to cells that have only their values."""
    cells = _values(column, rows)
    return [cell or "" for cell in cells] if column.levels else _numbers_as_text(cells)


def _numbers_as_text(cells: list[Any]) -> list[str]:
    """msgspec writes them ten times as fast as Python does."""
    return msgspec.json.encode(cells).decode()[1:-1].replace("null", "").split(",")


def sheet_cells(column: Cells, rows: slice) -> list[Any]:
    """The cells with the types that a spreadsheet gives them."""
    cells = _cells(column, rows)
    if isinstance(column, Column) and column.holds_numbers and column.written:
        are_codes = column.role is Role.IDENTIFIER
        return as_numbers(cells, column.values[rows].tolist(), are_codes)
    return cells


def _numbers(values: Floats) -> list[Any]:
    """As `_plain` gives them, for a whole array."""
    cells, odd = values.astype(object), ~np.isfinite(values)
    whole = (np.trunc(values) == values) & (np.abs(values) < 1e15)
    cells[whole] = values[whole].astype(np.int64)
    cells[odd] = list(map(_plain, cells[odd]))
    return list(cells.tolist())


def _plain(cell: Any) -> Any:
    if not isinstance(cell, float):
        return cell
    if math.isfinite(cell):
        return int(cell) if cell.is_integer() and abs(cell) < 1e15 else cell
    return None if math.isnan(cell) else str(cell)


def _write_csv(
    stream: TextIO, header: Sequence[str], columns: Sequence[Cells], separator: str, line_end: str
) -> None:
    writer = csv.writer(stream, delimiter=separator, lineterminator=line_end)
    writer.writerow(map(defused, header))
    writer.writerows(_rows(columns, _csv_cells))


def _csv_cells(column: Cells, rows: slice) -> list[Any]:
    cells = _cells(column, rows)
    types = set(map(type, cells))
    if types <= {float, int, type(None)}:
        return _numbers_as_text(cells)
    if types == {str} and _PLAIN_NUMBERS.fullmatch("\0".join(cells) + "\0"):
        return cells
    return [c if c is None or isinstance(c, float) else defused(as_text(c)) for c in cells]


def defused(text: str) -> str:
    """CSV has no types, so an apostrophe marks the text that a spreadsheet would run."""
    text = _INNER_FORMULA.sub(lambda found: found[1] + _with_apostrophe(found[2]), text)
    return _with_apostrophe(text)


def _with_apostrophe(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_AMOUNT.fullmatch(text) else text
