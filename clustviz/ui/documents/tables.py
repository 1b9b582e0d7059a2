"""A table laid out in rows. One that is too wide shrinks a little, and is then split."""

from collections.abc import Iterator, Sequence

from clustviz.core.document import Content, Table
from clustviz.documents.spans import is_numeric, is_strong, spans
from clustviz.ui.documents.boxes import Box, filled, stacked
from clustviz.ui.documents.paragraphs import Type, set_lines
from clustviz.ui.kit.theme import Theme

_SMALLEST_SCALE = 0.8
_PADDING, _ROW_PADDING = 0.6, 0.1  # in ems


def table_parts(table: Table, type_: Type, look: Theme, width: float) -> Iterator[list[Box]]:
    """The rows of each part, beginning with its header."""
    grid, padding = [table.header, *table.rows], _PADDING * type_.size
    widest = width / 2 / _SMALLEST_SCALE  # a part needs room for two columns
    for share in (1, 0.5, 0.3):  # long cells wrap before anything shrinks
        room = width * share - 2 * padding
        cells = [
            [stacked(set_lines(cell, style, room, widest=widest)) for cell in row]
            for row, style in zip(grid, [type_.strong] + [type_] * len(table.rows), strict=True)
        ]
        widths = [max(c.width for c in column) + 2 * padding for column in zip(*cells, strict=True)]
        if sum(widths) <= width or max(widths) <= width * 0.3:
            break
    numeric = [is_numeric(table, column) for column in range(len(widths))]

    def lay_row(index: int, columns: Sequence[int]) -> Box:
        boxes = [cells[index][k] for k in columns]
        above = max(box.baseline for box in boxes) + _ROW_PADDING * type_.size
        height = above + max(box.height - box.baseline for box in boxes) + _ROW_PADDING * type_.size
        children, x = [], 0.0
        for k, box in zip(columns, boxes, strict=True):
            left = widths[k] - padding - box.width if numeric[k] else padding
            inside = left, above - box.baseline, box
            children.append((x, 0.0, _cell(grid[index][k], inside, widths[k], height, look)))
            x += widths[k]
        if index == 0:
            children.append((0, 0, filled(x, 1, look.ink)))
        rule = filled(x, 0.75, look.ink if index in (0, len(grid) - 1) else look.line)
        return Box(x, height, children=[*children, (0, height - rule.height, rule)]).fitted(width)

    for columns in _split(widths, width):
        yield [lay_row(index, columns) for index in range(len(grid))]


def _cell(
    content: Content, inside: tuple[float, float, Box], width: float, height: float, look: Theme
) -> Box:
    shade = filled(width, height, look.tint).draw if is_strong(content) else None
    points = tuple(dict.fromkeys(point for span in spans(content) for point in span.points))
    return Box(width, height, draw=shade, children=[inside], points=points)


def _split(widths: Sequence[float], room: float) -> list[list[int]]:
    """The columns of each part. Every part begins with the first column."""
    if sum(widths) * _SMALLEST_SCALE <= room:
        return [list(range(len(widths)))]
    parts = [[0]]
    for column in range(1, len(widths)):
        if len(parts[-1]) > 1 and sum(widths[k] for k in [*parts[-1], column]) > room:
            parts.append([0])
        parts[-1].append(column)
    return parts
