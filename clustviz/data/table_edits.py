"""Tables that are typed in, and the edits that change a table's cells and shape."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from string import ascii_uppercase

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.data.matrix_layout import find_square
from clustviz.data.reading import limits
from clustviz.data.table import Column, Role, Table
from clustviz.data.typed_cells import Block, with_typed
from clustviz.data.written import tidy

_NUMBERED = re.compile(r"(.*?)(\d{1,9})")


def blank_points() -> Table:
    """Typed points share their units, so they are not scaled."""
    columns = Column.of_names("name", []), Column("x", np.empty(0)), Column("y", np.empty(0))
    return Table(columns, msg("Typed points"), same_units=True)


def blank_matrix() -> Table:
    columns = Column("A", np.array([0, np.nan])), Column("B", np.array([np.nan, 0]))
    names = Column.of_names("name", ["A", "B"])
    return Table((names, *columns), msg("Typed matrix"), same_units=True)


def is_blank(table: Table) -> bool:
    """Whether it is still as `blank_points` or `blank_matrix` made it."""
    if not table.same_units or table.columns[0].role is not Role.IDENTIFIER or len(table) > 2:
        return False
    cells = [column.values for column in table.columns[1:]]
    return not len(table) or np.array_equal(cells, [[0, np.nan], [np.nan, 0]], equal_nan=True)


def with_heading(table: Table, place: int, name: str) -> Table:
    """With one column renamed, or added at the end. In a matrix its row is renamed too."""
    if is_named_matrix(table) and (item := place + len(table) - len(table.columns)) >= 0:
        names = table.columns.index(table.with_role(Role.IDENTIFIER)[0])
        return with_matrix_block(table, [item], names, [[name]])
    return with_headings(_grown(table, len(table), place + 1), place, [tidy(name)])


def without_items(table: Table, rows: Ints) -> Table:
    """Without these rows, and in a matrix without their columns too."""
    names = [table.row_name(row) for row in rows] if is_named_matrix(table) else []
    return without_columns(table, names).without_rows(rows)


def with_block(table: Table, rows: Sequence[int], left: int, block: Block) -> Table:
    """With each line of the block in its row, from column `left` on. The table grows to fit."""
    width = max(map(len, block))
    limits.check_shape(max(len(table), max(rows) + 1), max(len(table.columns), left + width))
    table = _grown(table, max(rows) + 1, left + width)
    changed = []
    for offset, column in enumerate(table.columns[left : left + width]):
        checkpoint(offset / width)
        reaching = [i for i, cells in enumerate(block) if offset < len(cells)]
        texts = [block[i][offset] for i in reaching]
        changed.append(with_typed(column, np.array(rows)[reaching], texts))
    return table.with_columns(changed)


def with_matrix_block(table: Table, rows: Sequence[int], left: int, block: Block) -> Table:
    """Like `with_block`, for a matrix: a new row brings its column, and it stays symmetric."""
    first = len(table.columns) - len(table)  # the column of the first item
    size = max(len(table), max(rows) + 1, left + max(map(len, block)) - first)
    limits.check_shape(size, first + size)
    new, corner = range(len(table), size), table.columns[first].values[0]
    table = _grown(table, size, first + size, named=True)
    if corner in (0, 1):  # distances or correlations, whose diagonal is the same all along
        for item in new:
            table = with_block(table, [item], first + item, [[f"{corner:g}"]])
    table = with_block(table, rows, left, block)
    typed = {
        (row, left + offset - first)
        for row, cells in zip(rows, block, strict=True)
        for offset in range(len(cells))
    }
    for row, item in typed:
        mirror = table.columns[first + row]
        if item >= 0 and (item, row) not in typed and mirror.text(item):
            text = table.columns[first + item].text(row)
            table = table.with_columns([with_typed(mirror, np.array([item]), [text])])
    return with_headings(table, first, [table.row_name(row) for row in range(size)])


def is_named_matrix(table: Table) -> bool:
    """Whether its last columns repeat the rows' names, in the same order."""
    square = find_square(table)
    headings = [column.name for column in table.columns[-len(table) :]]
    is_named = square is not None and square.is_named
    return is_named and headings == [table.row_name(row) for row in range(len(table))]


def with_headings(table: Table, left: int, names: Sequence[str]) -> Table:
    """With new names for the columns from `left` on."""
    columns = list(table.columns)
    for place, name in enumerate(names, left):
        if name != columns[place].name:
            columns[place] = replace(columns[place], name=name, heading=None)
    renamed = {old.name: new.name for old, new in zip(table.columns, columns, strict=True)}
    if not all(names) or len(set(renamed.values())) < len(columns):
        raise InputError(msg("Each column needs a name that no other column has."))
    order = tuple(renamed[name] for name in table.feature_order if name in renamed)
    return replace(table, columns=tuple(columns), feature_order=order)


def without_columns(table: Table, names: Collection[str]) -> Table:
    if not (kept := tuple(column for column in table.columns if column.name not in names)):
        raise InputError(msg("A table needs at least one column."))
    return replace(table, columns=kept)


def with_names_column(table: Table) -> Table:
    """With a first column that names the rows A, B, C and so on."""
    names = list(islice(_names_after(""), len(table)))
    heading = _unused(table, (f"name{n if n > 1 else ''}" for n in count(1)))
    return replace(table, columns=(Column.of_names(heading, names), *table.columns))


def with_named_rows(table: Table, cells: dict[str, Floats]) -> Table:
    """With new rows that hold these values, and that are named like the rows before them."""
    grown = _grown(table, len(table) + len(next(iter(cells.values()))), 0)
    return grown.with_cells(np.arange(len(table), len(grown)), cells)


def _grown(table: Table, length: int, width: int, *, named: bool = False) -> Table:
    """New rows of typed points get names. Those of a loaded table do only if `named`."""
    if length > len(table):
        rows: Ints = np.arange(len(table), length)
        table = table.with_new_rows({table.columns[0].name: np.full(len(rows), np.nan)})
        for column in table.with_role(Role.IDENTIFIER) if named or table.same_units else ():
            taken, last = set(column.levels), column.text(rows[0] - 1) if rows[0] else ""
            unused = (name for name in _names_after(last) if name not in taken)
            table = table.with_columns([with_typed(column, rows, list(islice(unused, len(rows))))])
    while len(table.columns) < width:
        after_y = ["z"] if table.columns[-1].name == "y" else []
        numbered = (f"x{n}" for n in count(len(table.features) + 1))
        name = _unused(table, (name for names in (after_y, numbered) for name in names))
        table = replace(table, columns=(*table.columns, Column(name, np.full(len(table), np.nan))))
    return table


def _unused(table: Table, names: Iterator[str]) -> str:
    taken = {column.name for column in table.columns}
    return next(name for name in names if name not in taken)


def _names_after(last: str) -> Iterator[str]:
    """P2 follows P1, and Q follows P. Any other name is followed by A."""
    if numbered := _NUMBERED.fullmatch(last):
        yield from (f"{numbered[1]}{n}" for n in count(int(numbered[2]) + 1))
    letters = ascii_uppercase.lower() if len(last) == 1 and last.islower() else ascii_uppercase
    yield from letters[letters.find(last) + 1 if len(last) == 1 else 0 :]
    yield from (f"P{n}" for n in count(len(letters) + 1))
