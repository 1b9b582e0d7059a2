"""Writing rows as an xlsx workbook, where each cell has a type."""

import datetime
import io
import math
import re
import tempfile
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any, BinaryIO, NamedTuple

from clustviz.core.errors import InputError
from clustviz.core.messages import msg

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_TEXT = 1_048_576, 16_384, 32_767
_MOST_DIGITS = 15
_TIME_FORMATS = {
    datetime.date: "yyyy-mm-dd",
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}
_SCIENTIFIC = re.compile(r"-?\d(\.\d+)?[eE][-+]\d\d+")
_OTHER_MARKS = str.maketrans(",. \xa0\u202f'", ".,,,,,")


class Formatted(NamedTuple):
    """A number, with the format that makes a sheet show it as it was written."""

    value: float
    pattern: str


class _Exact(float):
    """xlsxwriter keeps 16 digits, and a float may need 17."""

    def __format__(self, _: str) -> str:
        return repr(float(self))


def as_numbers(cells: list[Any], values: list[float], are_codes: bool) -> list[Any]:
    """Text such as 1.50 becomes a number that looks the same, so that formulas can use it.

    If one cell is written as no sheet would show it, such as 2E3 or 007, the cells may be codes.
    Then only those that need no format become numbers.
    """
    patterns = {
        row: _pattern(cell.strip(), value)
        for row, (cell, value) in enumerate(zip(cells, values, strict=True))
        if isinstance(cell, str) and not math.isnan(value)
    }
    are_codes |= None in patterns.values()
    cells = cells.copy()
    for row, pattern in patterns.items():
        if pattern == "" or (pattern and not are_codes):
            cells[row] = Formatted(values[row], pattern)
    return cells


def _pattern(text: str, value: float) -> str | None:
    """The format that shows the value as this text: empty if it needs none, None if none does."""
    if abs(value) < 10**_MOST_DIGITS and text == repr(value).removesuffix(".0"):
        return ""
    if found := _SCIENTIFIC.fullmatch(text):
        return f"{0:.{len(found[1] or '.') - 1}f}E+00"
    for spelling in (text, text.translate(_OTHER_MARKS)):
        places = len(spelling.partition(".")[2])
        for grouping, prefix in (("", ""), (",", "#,##")):
            if abs(value) < 10**_MOST_DIGITS and spelling == f"{value:{grouping}.{places}f}":
                return f"{prefix}{0:.{places}f}"
    return None


def write_xlsx(
    stream: BinaryIO, header: Sequence[str], rows: Iterable[Sequence[Any]], count: int
) -> None:
    import xlsxwriter

    if count >= _MOST_ROWS or len(header) > _MOST_COLUMNS:
        raise InputError(
            msg(
                "A sheet holds at most {rows} rows and {columns} columns. Export as CSV instead.",
                rows=_MOST_ROWS - 1,
                columns=_MOST_COLUMNS,
            )
        )
    packed = io.BytesIO()
    # The rows pass through scratch files, which must not outlive a cancelled export.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        sheet = book.add_worksheet()
        style = cache(lambda pattern: book.add_format({"num_format": pattern}) if pattern else None)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(header) - 1, 14)
        bold = book.add_format({"bold": True})
        for column, name in enumerate(header):
            _write_text(sheet, 0, column, name, bold)
        for row, cells in enumerate(rows, 1):
            for column, cell in enumerate(cells):
                _write_cell(sheet, row, column, cell, style)
        book.close()
    stream.write(packed.getbuffer())


def _write_cell(sheet: Any, row: int, column: int, cell: Any, style: Callable[[str], Any]) -> None:
    match cell:
        case float():
            sheet.write_number(row, column, _Exact(cell))
        case None | "":
            pass
        case Formatted(value, pattern):
            sheet.write_number(row, column, _Exact(value), style(pattern))
        case int() if abs(cell) < 10**_MOST_DIGITS:
            sheet.write(row, column, cell)
        case _ if type(cell) in _TIME_FORMATS and _fits_a_sheet(cell):
            sheet.write_datetime(row, column, cell, style(_TIME_FORMATS[type(cell)]))
        case _:
            _write_text(sheet, row, column, str(cell))


def _fits_a_sheet(time: Any) -> bool:
    """A sheet has no time zones, and its calendar starts in 1900."""
    return getattr(time, "tzinfo", None) is None and getattr(time, "year", 1900) >= 1900


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> None:
    if len(text) > _LONGEST_TEXT:
        raise InputError(
            msg("Row {row} holds text too long for a sheet. Export as CSV instead.", row=row)
        )
    if text.startswith("<r>") and text.endswith("</r>"):  # xlsxwriter would take this for markup
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text, style)
