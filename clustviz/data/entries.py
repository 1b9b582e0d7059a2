"""Where typed and pasted text goes in a table. A blank one takes an exercise as books print it."""

from dataclasses import replace
from itertools import count

from clustviz.core.arrays import Ints
from clustviz.data.table import Role, Table
from clustviz.data.table_edits import (
    blank_matrix,
    is_blank,
    is_named_matrix,
    with_block,
    with_headings,
    with_matrix_block,
    without_columns,
)
from clustviz.data.typed_cells import Block, is_number, named_points, split_block, split_entry


def with_typed_cell(table: Table, row: int, column: int, text: str) -> Table:
    """Among typed points, the text may be a whole point, with or without its name."""
    if table.same_units and (points := _points_in(table, text)):
        return with_block(table, range(row, row + len(points)), 0, points)
    is_name = column < len(table.columns) and not table.columns[column].holds_numbers
    block = split_entry(text) if table.same_units and not is_name else [[text]]
    return _with_entries(table, [row], column, block)


def with_pasted(table: Table, order: Ints, left: int, text: str) -> Table:
    """The lines go to the rows in `order`, and then to new rows."""
    points = _points_in(table, text)
    block = points or split_block(text, loosely=table.same_units)
    if is_blank(table) and len(block) > 1:
        return _filled(table, block)
    rows = order[: len(block)].tolist()
    rows += range(len(table), len(table) + len(block) - len(rows))
    return _with_entries(table, rows, 0 if points else left, block)


def _points_in(table: Table, text: str) -> Block:
    takes_names = table.columns[0].role is Role.IDENTIFIER and not is_named_matrix(table)
    return named_points(text) if takes_names else []


def _with_entries(table: Table, rows: list[int], left: int, block: Block) -> Table:
    return (with_matrix_block if is_named_matrix(table) else with_block)(table, rows, left, block)


def _filled(blank: Table, block: Block) -> Table:
    """The block may have a line of headings, and a name at the start of each other line."""
    lines = [cells for line in block if (cells := _trimmed(line))]
    has_headings = len(lines) > 1 and len(lines[0]) > 1 and not any(map(is_number, lines[0]))
    headings = [cell for cell in lines.pop(0) if cell] if has_headings else []
    has_names = all(line[0] and not is_number(line[0]) for line in lines)
    names = [line.pop(0) for line in lines] if has_names else []
    if headings[1:] == names != []:
        headings = names  # the first was that of the names
    if is_named_matrix(blank) or headings == names != []:
        return replace(_matrix(headings, names, lines), identity=blank.identity)
    return _points(blank, headings, names, lines)


def _trimmed(line: list[str]) -> list[str]:
    filled = [place for place, cell in enumerate(line, 1) if cell.strip()]
    return [cell.strip() for cell in line[: max(filled, default=0)]]


def _points(blank: Table, headings: list[str], names: list[str], lines: Block) -> Table:
    rows, width = range(len(lines)), max(map(len, lines))
    table = with_block(blank, rows, 1, lines)
    if names:
        table = with_block(table, rows, 0, [[name] for name in names])
    if width:
        table = without_columns(table, [column.name for column in table.columns[1 + width :]])
    headings = headings[-1 - width :]
    return with_headings(table, 0 if len(headings) > width else 1, headings)


def _matrix(headings: list[str], names: list[str], lines: Block) -> Table:
    """A triangle without headings has its diagonal only if that is all zeros, or all ones."""
    is_upper = len(lines[0]) > len(lines[-1]) or lines[-1][:1] == [""]
    items = list(dict.fromkeys([*names, *headings] if is_upper else [*headings, *names]))
    filled = [[cell for cell in line if cell] for line in lines]
    edge = {cells[0 if is_upper else -1] if cells else "0" for cells in filled}
    is_short = len(set(map(len, filled))) > 1 and all(filled) and edge not in ({"0"}, {"1"})
    size = max(len(items), len(lines) + (is_short and not headings))
    if items and len(items) < size:
        extra = next(name for n in count(ord("A")) if (name := chr(n)) not in items)
        items.insert(len(items) if is_upper else 0, extra)
    if is_upper:
        lines = [[""] * (size - len(cells)) + cells for cells in filled]
    top = 0 if is_upper else size - len(lines)
    table = with_matrix_block(blank_matrix(), range(top, top + len(lines)), 1, lines)
    if not items:
        return with_matrix_block(table, [size - 1], 1, [[]])
    return with_matrix_block(table, range(len(items)), 0, [[item] for item in items])
