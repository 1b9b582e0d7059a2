"""Writing tables as CSV or xlsx, so that a spreadsheet never takes their text for a formula."""

import codecs
import csv
import datetime
import io
import math
import os
import re
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, TextIO

import msgspec
import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError
from clustviz.core.files import replacing
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.data.table import Column, Table, distinct_names

Cells = Column | np.ndarray | Sequence[Any]

_CELLS_AT_ONCE, _FEWEST_ROWS_AT_ONCE = 20_000, 128
_SHEET_ROWS, _SHEET_COLUMNS, _SHEET_CELL_LENGTH = 1_048_576, 16_384, 32_767
_UNWRITTEN_SUFFIXES = (".xls", ".xlsm", ".ods", ".arff", ".npy", ".gz")
_FORMULA = re.compile(r"\s*[-=+@]|[\t\r]")
_SIGNED_AMOUNT = re.compile(r"-+|[-+][$€£¥₩]?[\d.,]+ ?(%|[$€£¥₩]|°?[^\W\d_]*)")


def write_table(
    path: str | os.PathLike[str], table: Table, extra: Mapping[str, np.ndarray]
) -> None:
    """The table's rows and columns, then `extra`. Where names clash, the extra column gives way."""
    names = distinct_names([*(column.name for column in table.columns), *extra])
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
            _write_xlsx(stream, header, columns)
        else:
            stream.write(codecs.BOM_UTF8)  # without it, Excel garbles Korean
            text = io.TextIOWrapper(stream, "utf-8", errors="replace", newline="")
            _write_csv(text, header, columns, "\t" if suffix == ".tsv" else ",", "\r\n")
            text.detach()


def _length(columns: Sequence[Cells]) -> int:
    return max((len(c.values if isinstance(c, Column) else c) for c in columns), default=0)


def _rows(
    columns: Sequence[Cells], cells_of: Callable[[Cells, slice], list[Any]]
) -> Iterator[tuple[Any, ...]]:
    length = _length(columns)
    step = max(_FEWEST_ROWS_AT_ONCE, _CELLS_AT_ONCE // max(1, len(columns)))
    for start in range(0, length, step):
        parts = []
        for column in columns:
            checkpoint(start / length)
            parts.append(cells_of(column, slice(start, start + step)))
        for row in zip(*parts, strict=True):
            checkpoint()
            yield row


def _cells(column: Cells, rows: slice) -> list[Any]:
    """Python's own numbers, text and dates, with None for a gap."""
    if not isinstance(column, Column):
        cells = column[rows]
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "fi":
            return _numbers(cells) if cells.dtype.kind == "f" else cells.tolist()
        return [_plain(cell) for cell in np.asarray(cells, object).tolist()]
    cells = _cells(column.values, rows)
    if column.levels:
        cells = [None if code is None else column.levels[code] for code in cells]
    if column.written is None:
        return cells
    written = column.written[rows]
    return [cell if was is None else _plain(was) for cell, was in zip(cells, written, strict=True)]


def _numbers(values: Floats) -> list[Any]:
    """Most are fractions, which are plain as they are."""
    cells = values.tolist()
    for row in np.flatnonzero(~(np.abs(np.modf(values)[0]) > 0)).tolist():
        cells[row] = _plain(cells[row])
    return list(cells)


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
    writer.writerow(map(_defused, header))
    writer.writerows(_rows(columns, _spelt))


def _spelt(column: Cells, rows: slice) -> list[Any]:
    cells = _cells(column, rows)
    if set(map(type, cells)) <= {float, int, type(None)}:  # msgspec spells them ten times as fast
        return msgspec.json.encode(cells).decode()[1:-1].replace("null", "").split(",")
    return [_defused(cell) if isinstance(cell, str) else cell for cell in cells]


def _defused(text: str) -> str:
    """CSV has no types, so an apostrophe marks the text that a spreadsheet would run."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_AMOUNT.fullmatch(text) else text


def _write_xlsx(stream: BinaryIO, header: Sequence[str], columns: Sequence[Cells]) -> None:
    import xlsxwriter

    if _length(columns) >= _SHEET_ROWS or len(columns) > _SHEET_COLUMNS:
        raise InputError(
            msg(
                "A sheet holds at most {rows} rows and {columns} columns. Export as CSV instead.",
                rows=_SHEET_ROWS - 1,
                columns=_SHEET_COLUMNS,
            )
        )
    packed = io.BytesIO()
    # The rows pass through scratch files, which must not outlive a cancelled export.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        options = {"constant_memory": True, "tmpdir": scratch, "remove_timezone": True}
        book = xlsxwriter.Workbook(packed, options)
        sheet = book.add_worksheet()
        sheet.add_write_handler(str, _write_text)
        for kind, pattern in (
            (datetime.date, "yyyy-mm-dd"),
            (datetime.datetime, "yyyy-mm-dd hh:mm:ss"),
            (datetime.time, "hh:mm:ss"),
        ):
            sheet.add_write_handler(kind, _date_writer(book.add_format({"num_format": pattern})))
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(columns) - 1, 14)
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        for index, row in enumerate(_rows(columns, _cells), 1):
            sheet.write_row(index, 0, row)
        book.close()
    stream.write(packed.getbuffer())


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> int:
    if len(text) > _SHEET_CELL_LENGTH:
        raise InputError(
            msg("Row {row} holds text too long for a sheet. Export as CSV instead.", row=row)
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take this for markup
        return int(sheet.write_rich_string(row, column, text[0], text[1], text[2:]))
    return int(sheet.write_string(row, column, text, style))


def _date_writer(style: Any) -> Any:
    return lambda sheet, row, column, date, _: sheet.write_datetime(row, column, date, style)
