"""Making a square table of a matrix, in whichever shape it was written."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.data.matrix import is_matrix
from clustviz.data.table import Column, Kind, Role, Table, distinct_names

_MOST_PRINTED_ROWS = 2000
_SPARE_COLUMNS = 3  # row names, a known label, and an empty last column
_GROWN = msg(
    "The matrix was written as a triangle without its diagonal, "
    "so one row and one column were added."
)


def squared_if_matrix(table: Table) -> Table:
    """A freshly read matrix with a row and a feature for every item. Other tables stay the same.

    The reader judges each column alone, so it may take the nearly empty end of a triangle, or a
    variable called “year”, for something that is not a feature.
    """
    for candidate in _candidates(table):
        if not is_matrix(candidate):
            continue
        has_grown = len(candidate) > len(table)
        same_features = [c.name for c in candidate.features] == [c.name for c in table.features]
        if same_features and len(candidate) == len(table):
            return table
        # The reader's notes are dropped, since they explain roles that have been replaced.
        return replace(candidate, notes=(_GROWN,) if has_grown else ())
    return table


def _candidates(table: Table) -> Iterator[Table]:
    """Each way in which the table could be a matrix."""
    if len(table.columns) == 1 and len(table) <= _MOST_PRINTED_ROWS:
        table = _split_at_spaces(table)
    if not 1 < len(table) <= len(table.columns) <= len(table) + _SPARE_COLUMNS:
        return
    yield (table := _under_numbered_headings(table))
    first, *others = table.columns
    numbers = [replace(c, kind=Kind.NUMERIC, role=Role.FEATURE) for c in others if c.holds_numbers]
    named = table.with_columns([replace(first, role=Role.IDENTIFIER), *numbers])
    yield named
    if len(numbers) == len(others):
        yield _with_missing_item(named)
        yield _with_empty_diagonal(named)
        if first.holds_numbers:
            yield named.with_columns([replace(first, kind=Kind.NUMERIC, role=Role.FEATURE)])


def _with_missing_item(table: Table) -> Table:
    """A triangle without its diagonal lacks the row of one item, and the column of another."""
    first, *columns = table.columns
    rows, headings = [first.text(row) for row in range(len(table))], [c.name for c in columns]
    if rows[:-1] == headings[1 : len(rows)] and headings[len(rows) :] in ([], rows[-1:]):
        names, shift = [headings[0], *rows], 1  # below the diagonal, as R prints it
    elif rows[1:] == headings[-len(rows) : -1] and headings[: -len(rows)] in ([], rows[:1]):
        names, shift = [*rows, headings[-1]], 0
    else:
        return table
    if len(rows) < 2 or len({first.name, *names}) <= len(names):
        return table
    by_name = {column.name: column for column in columns}
    grown = []
    for name in names:
        column = by_name.get(name, Column(name, np.full(len(rows), np.nan)))
        column = column.overwritten(np.array([len(rows)]), np.nan, len(names))
        grown.append(column.taken(np.roll(np.arange(len(names)), shift)))
    return replace(table, columns=(Column.of_names(first.name, names), *grown))


def _with_empty_diagonal(table: Table) -> Table:
    """R can print both triangles with spaces for the diagonal, so each line is one cell short."""
    names = [column.name for column in table.columns]
    if names != [table.row_name(row) for row in range(len(table))] or len(names) < 3:
        return table
    cells = np.full((len(names), len(names)), np.nan)
    cells[~np.eye(len(names), dtype=bool)] = np.column_stack(
        [c.values for c in table.columns[1:]]
    ).ravel()
    return _named(table, names, names, cells)


def _split_at_spaces(table: Table) -> Table:
    """The lines of a printed triangle differ in length, so they may be read as one column."""
    (column,) = table.columns
    if column.holds_numbers:
        return table
    headings, lines = column.name.split(), [column.text(row).split() for row in range(len(table))]
    if (cells := _triangle([line[1:] for line in lines], len(headings))) is None or not all(lines):
        return table
    return _named(table, [line[0] for line in lines], headings, cells)


def _under_numbered_headings(table: Table) -> Table:
    """R heads a triangle of unnamed items 1, 2, 3…, which the reader may take for a first row."""
    first, *columns = table.columns
    top = [column.values[0] for column in table.columns]
    numbers = np.arange(1.0, len(top))
    if len(table) < 3 or not np.array_equal(top, [*numbers, np.nan], equal_nan=True):
        return table
    cells = np.column_stack([column.values[1:] for column in columns])
    rows = [first.spell(value) for value in first.values[1:]]
    return _named(table, rows, [f"{number:g}" for number in numbers], cells)


def _triangle(lines: list[list[str]], width: int) -> Floats | None:
    """Lines that grow start at the left edge, and lines that shrink end at the right edge."""
    lengths = np.array([len(line) for line in lines])
    steps = set(np.diff(lengths).tolist())
    if steps not in ({1}, {-1}) or lengths.max() > width:
        return None
    cells = np.full((len(lines), width), np.nan)
    for row, line in zip(cells, lines, strict=True):
        start = 0 if steps == {1} else width - len(line)
        try:
            row[start : start + len(line)] = [float(cell) for cell in line]
        except ValueError:
            return None
    return cells


def _named(table: Table, rows: list[str], headings: list[str], cells: Floats) -> Table:
    *headings, corner = distinct_names([*headings, "name"])
    return replace(table, columns=(Column.of_names(corner, rows), *map(Column, headings, cells.T)))
