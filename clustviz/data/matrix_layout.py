"""Finding the square of numbers in a table: which column belongs to which row."""

import re
from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.data.table import Column, Role, Table, distinct_names


@dataclass(frozen=True, eq=False)
class Square:
    """The rows of a table that have a column of their own, and those columns in the same order."""

    rows: Ints
    columns: tuple[Column, ...]
    is_named: bool  # whether the row names repeat the headings

    def diagonal(self) -> Floats:
        return np.array([c.values[row] for c, row in zip(self.columns, self.rows, strict=True)])

    def cells(self) -> Floats:
        size = len(self.rows)
        return np.array([column.values[self.rows] for column in self.columns]).reshape(size, size).T

    def among(self, rows: Ints) -> "Square":
        """The part that belongs to these rows of the table."""
        kept = np.flatnonzero(np.isin(self.rows, rows))
        return Square(self.rows[kept], tuple(self.columns[i] for i in kept), self.is_named)


def find_square(table: Table) -> Square | None:
    """A deleted row leaves its column out, and an unticked column leaves its row out."""
    features = [column for column in table.features if column.holds_numbers]
    if not features or not 0 < len(table) <= len(table.columns):
        return None
    if named := _columns_by_name(table):
        rows = np.flatnonzero([column.role is Role.FEATURE for column in named])
        return Square(rows, tuple(named[row] for row in rows), True) if len(rows) else None
    if len(features) > len(table):
        features = _columns_by_zeros(features, len(table))
    if len(features) != len(table):
        return None
    return Square(np.arange(len(table)), tuple(features), False)


def _columns_by_name(table: Table) -> list[Column]:
    if not table.with_role(Role.IDENTIFIER):
        return []
    numbers = [c for c in table.columns if c.holds_numbers and c.role is not Role.IDENTIFIER]
    by_name = {_as_r_heading(c.name): c for c in numbers} | {c.name: c for c in numbers}
    names = distinct_names([table.row_name(row) for row in range(len(table))])
    found = [c for name in names if (c := by_name.get(name) or by_name.get(_as_r_heading(name)))]
    return found if len(set(found)) == len(table) else []


def _as_r_heading(name: str) -> str:
    """R heads the columns of the rows “New York” and “1” with “New.York” and “X1”."""
    return re.sub(r"\W", ".", f"X{name}" if name[:1].isdigit() else name)


def _columns_by_zeros(columns: list[Column], rows: int) -> list[Column]:
    """Where rows without names were deleted, the zeros of the diagonal show which remain."""
    found: list[Column] = []
    for column in columns:
        if len(found) < rows and column.values[len(found)] == 0:
            found.append(column)
    return found
