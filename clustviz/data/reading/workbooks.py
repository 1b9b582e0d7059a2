"""Spreadsheets: xlsx, xls and ods."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from python_calamine import (
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from clustviz.core.errors import InputError
from clustviz.core.jobs import Cancelled
from clustviz.core.messages import Message, msg
from clustviz.data.reading.cells import cancellable
from clustviz.data.reading.first_rows import Row
from clustviz.data.reading.grids import RowBatch, head_is_complete, rows_by_column
from clustviz.data.reading.kinds import Notation
from clustviz.data.reading.layout import Layout
from clustviz.data.reading.limits import check_shape
from clustviz.data.reading.workbook_checks import inspect_archive


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt):
        raise
    except PasswordError:
        raise InputError(msg("The workbook has a password. Save a copy without one.")) from None
    except BaseException as error:  # a panic in calamine is no Exception
        raise InputError(
            msg(
                "The file cannot be read as a workbook. It is damaged, or is another kind of "
                "archive or document."
            )
        ) from error


class Workbook:
    def __init__(self, data: bytes) -> None:
        with _unless_damaged():
            self._notes = inspect_archive(data) if data.startswith(b"PK") else {}
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = tuple(sheet.name for sheet in sheets)
        self.visible = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible]
        self._has_merges = b"opendocument" not in data[:100]

    def name_of(self, wanted: str) -> str:
        numbered = {str(number): name for number, name in enumerate(self.names, 1)}
        known = numbered | {name.lower(): name for name in self.names}
        if wanted.lower() not in known:
            raise InputError(
                msg(
                    "There is no sheet “{name}”. The sheets are: {all}.",
                    name=wanted,
                    all=self.names,
                )
            )
        return known[wanted.lower()]

    def sheet(self, name: str) -> "Sheet":
        with _unless_damaged():
            sheet = self._book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
            last_row, last_column = sheet.end or (0, 0)
            check_shape(last_row, last_column + 1)
            cells = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            rows = [list(map(_plain, row)) for row in cancellable(cells)]
            merged = sheet.merged_cell_ranges if self._has_merges else None
        for (top, left), (bottom, _) in merged or ():
            # A word merged down several rows stands for each of them; a number would count twice.
            for row in rows[top + 1 : bottom + 1]:
                if left < len(row) and isinstance(rows[top][left], str):
                    row[left] = rows[top][left]
        return Sheet(rows, self._notes.get(name, []))


class Sheet:
    likely_mark = "."

    def __init__(self, rows: list[list[Any]], notes: list[Message]) -> None:
        self._rows, self.notes = rows, notes
        self.head: list[Row] = []
        for row in rows:
            self.head.append(row)
            if head_is_complete(len(self.head), len(self.head) * len(row)):
                break

    def lines_in_cells(self) -> Iterator[str]:
        return ("".join(map(str, row)) for row in self._rows)

    def body(self, layout: Layout, notation: Notation) -> list[RowBatch]:
        starts = range(layout.start, max(len(self._rows), layout.start + 1), 10_000)
        return [rows_by_column(self._rows[at : at + starts.step], layout.width) for at in starts]


def _plain(cell: Any) -> Any:
    return cell.value if isinstance(cell, CellError) else cell
