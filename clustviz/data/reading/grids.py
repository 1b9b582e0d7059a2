"""From a grid of cells, whether text or a sheet, to a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from typing import Any, NamedTuple, Protocol

import numpy as np

from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint, progress_between
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Values
from clustviz.data.claims import claims_in
from clustviz.data.reading.cells import Cells, objects
from clustviz.data.reading.first_rows import Row
from clustviz.data.reading.kinds import Notation, column_of
from clustviz.data.reading.layout import Layout, find_layout
from clustviz.data.reading.limits import check_shape
from clustviz.data.reading.non_data_rows import data_rows
from clustviz.data.reading.options import DECIMAL, LAST_HEADER_ROW, header_text
from clustviz.data.reading.parse_cell import (
    amount,
    means_missing,
    only_look_like_numbers,
    proven_mark,
)
from clustviz.data.reading.rating_scales import with_rating_scales
from clustviz.data.reading.roles import with_roles
from clustviz.data.table import Column, Role, Table, distinct_names
from clustviz.data.written import Part, Written, as_text, tidy

_HEAD_CELLS = 50_000
_SHOWN_COLUMNS = 50
_COLUMNS_FOR_MARK = 1000  # enough to show the decimal mark


class RowBatch(NamedTuple):
    """Some consecutive rows, with one item for each column."""

    cells: list[np.ndarray]
    written: list[Part]


class Reading(NamedTuple):
    table: Table
    options: dict[str, Any]  # those that it was read with
    head: tuple[tuple[str, ...], ...] = ()


class Grid(Protocol):
    head: list[Row]  # the first rows, blank ones included
    likely_mark: str  # the decimal mark that goes with this kind of file
    notes: list[Message]  # on what its cells do not show

    def body(self, layout: Layout, notation: Notation) -> list[RowBatch]: ...

    def lines_in_cells(self) -> Iterator[str]:
        """The text of each row, for a grid whose rows are each one cell."""


def head_is_complete(rows: int, cells: int) -> bool:
    """Whether these first rows are enough to judge a grid by."""
    return rows >= 2 * LAST_HEADER_ROW or (rows >= 30 and cells >= _HEAD_CELLS)


def rows_by_column(rows: Sequence[Row], width: int) -> RowBatch:
    columns = [objects(cells) for cells in zip_longest(*rows, fillvalue="")][:width]
    columns += [np.full(len(rows), "", object)] * (width - len(columns))
    return RowBatch(columns, list(map(Part.of, columns)))


def read_grid(grid: Grid, options: Values) -> Reading:
    layout = find_layout(grid.head, options["header"])
    if not layout.width:
        raise InputError(msg("There is no table to read: the first rows are all empty."))
    check_shape(0, layout.width)
    notes: list[Message] = []
    notation = Notation.of(options)
    if not notation.forced:
        notation = replace(notation, mark=_guess_mark(grid, layout, notes))
    with progress_between(0, 0.6):
        batches = grid.body(layout, notation)
    columns = []
    for index in range(layout.width):
        checkpoint(0.6 + 0.2 * index / layout.width)
        columns.append(Cells.of(batch.cells.pop(0) for batch in batches))

    if layout.skipped:
        notes.append(
            plural(
                "Skipped {n} row above the table.",
                "Skipped {n} rows above the table.",
                n=layout.skipped,
            )
        )
    header = list(map(tidy, grid.head[layout.header[-1]])) if layout.header else []
    kept = data_rows(columns, header, notation, notes)
    if not kept.any():
        raise InputError(msg("There is a header, but no rows of data under it."))
    places = None if kept.all() else np.flatnonzero(kept)
    used = [i for i, cells in enumerate(columns) if layout.headings[i] or cells.filled[kept].any()]
    headings = [layout.headings[index] for index in used]
    made: list[Column] = []
    for name, index in zip(names_for(headings), used, strict=True):
        checkpoint(0.8 + 0.2 * len(made) / len(used))
        column = column_of(name, columns[index].taken(kept), notation, notes)
        written = Written(tuple(batch.written[index] for batch in batches), places)
        role = layout.roles[index] if index < len(layout.roles) else Role.FEATURE
        heading = _as_written(layout.headings[index], grid, layout, index)
        made.append(replace(column, role=role, written=written, heading=heading))
    table = table_of(made, headings, [*grid.notes, *notes], by_place=not layout.header)
    found = {"header": header_text(layout.header), "decimal": DECIMAL.parse(notation.mark)}
    shown = grid.head[:LAST_HEADER_ROW]
    head = tuple(tuple(as_text(cell)[:100] for cell in row[:_SHOWN_COLUMNS]) for row in shown)
    return Reading(table, found, head)


def _as_written(heading: str, grid: Grid, layout: Layout, index: int) -> str:
    """The heading with the spaces and line breaks that it had in its cell."""
    cells = grid.head[layout.header[-1]][max(0, index - 1) : index + 1] if layout.header else []
    return next((c for c in reversed(cells) if heading and tidy(c) == heading), heading)


def names_for(headings: Sequence[str]) -> list[str]:
    return distinct_names([heading or f"x{i}" for i, heading in enumerate(headings, 1)])


def table_of(
    columns: Sequence[Column], headings: Sequence[str], notes: list[Message], *, by_place: bool
) -> Table:
    """The columns with their roles. The notes on roles come before those given."""
    on_roles: list[Message] = []
    columns = list(map(_headed, with_rating_scales(columns, notes), headings))
    assigned = with_roles(columns, headings, on_roles, by_place=by_place)
    claims = *claims_in(on_roles, assigned, about_roles=True), *claims_in(notes, assigned)
    return Table(assigned, notes=(*on_roles, *notes), claims=claims)


def _headed(column: Column, heading: str) -> Column:
    written = column.heading or heading
    return replace(column, heading=None if written == column.name else written)


def _guess_mark(grid: Grid, layout: Layout, notes: list[Message]) -> str:
    """The decimal mark that the first rows prove, or else the likeliest, with a note."""
    columns = []
    for cells in islice(zip_longest(*grid.head[layout.start :]), _COLUMNS_FOR_MARK):
        texts = [tidy(cell) for cell in cells if isinstance(cell, str) and not means_missing(cell)]
        numbers = {text: found for text in texts if (found := amount(text))}
        mostly_numbers = sum(text in numbers for text in texts) >= len(texts) / 2
        if mostly_numbers and not only_look_like_numbers(texts):
            columns.append(numbers)
    if mark := proven_mark(found for numbers in columns for found in numbers.values()):
        return mark
    for numbers in columns:
        text = next((text for text, found in numbers.items() if found.is_ambiguous), None)
        if text is None:
            continue
        mark = "."
        if grid.likely_mark == ",":
            # Beside 477, the mark in 1.234 or 1,234 groups thousands.
            groups = any(
                not n.is_ambiguous and 100 <= n.with_point < 1000 for n in numbers.values()
            )
            mark = "," if ("." in text) == groups else "."
        if mark == "," or "," in text:
            notes.append(
                msg(
                    "The decimal mark was guessed, so “{cell}” is read as {value}.",
                    cell=text,
                    value=as_text(numbers[text].value(mark)),
                )
            )
        return mark
    return "."
