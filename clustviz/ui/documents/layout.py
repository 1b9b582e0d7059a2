"""Blocks laid out as strips: full lines and rows, between which a page may end."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtGui import QFontDatabase

from clustviz.core.document import Block, Content, Figure, Formula, Heading, Table, Text
from clustviz.core.jobs import checkpoint
from clustviz.documents.spans import plain
from clustviz.ui.documents.boxes import Box, filled
from clustviz.ui.documents.paragraphs import Type, set_lines
from clustviz.ui.documents.pictures import picture
from clustviz.ui.documents.tables import table_parts
from clustviz.ui.kit.theme import Theme

_HEADING_SIZES = 1.7, 1.3, 1.1, 1.0
_SMALL = 0.92
_SHORT = 16  # a table or formula of so few rows stays on one page
_TALLEST_FIGURE = 1.35  # against the width of the text, so that it fits a page


@dataclass(frozen=True)
class Strip:
    box: Box
    block: Block
    space: float = 0  # above it, unless it begins a page
    keep: bool = False  # on the same page as the next strip
    header: Box | None = None  # repeated above it, if it begins a page


@dataclass(frozen=True)
class Layout:
    look: Theme
    size: float  # of the text, in pixels
    width: float
    indent: float = 1.2  # of a formula, in ems

    def strips(self, blocks: Iterable[Block]) -> list[Strip]:
        strips: list[Strip] = []
        for block in blocks:
            checkpoint()
            before = strips[-1].block if strips else None
            is_code = isinstance(block, Text) and block.code
            if isinstance(before, Text) and (is_code or isinstance(block, Formula | Table)):
                strips[-1] = replace(strips[-1], keep=True)  # the sentence that introduces it
            new = list(self._block(block))
            if new and isinstance(before, Table | Figure):
                new[0] = replace(new[0], space=max(new[0].space, 0.9 * self.size))
            if len(new) == 1 and isinstance(before, Heading):
                new[0] = replace(new[0], keep=True)  # one line under a heading is too little
            strips += new
        return strips

    def _block(self, block: Block) -> Iterator[Strip]:
        body = Type(self.size, self.look.ink)
        match block:
            case Heading(content, level):
                type_ = Type(self.size * _HEADING_SIZES[level], self.look.ink, bold=True)
                lines = set_lines(content, type_, self.width)
                yield from (replace(s, keep=True) for s in self._together(lines, block, 1.2))
            case Text(content, code=True):
                yield from self._together(list(self._code(plain(content))), block, 0.5)
            case Text(content, note):
                lines = self._small(content) if note else set_lines(content, body, self.width)
                yield from self._together(lines, block, 0.5, whole=3)
            case Formula():
                yield from self._together(self._formula(block, body), block, 0.4)
            case Table():
                yield from self._table(block)
            case Figure():
                yield from self._together(self._figure(block), block, 0.9)

    def _together(
        self, boxes: Sequence[Box], block: Block, space: float, whole: int = _SHORT
    ) -> Iterator[Strip]:
        """Up to `whole` boxes share a page. Of more, the first two do, and the last two."""
        for index, box in enumerate(boxes):
            left = len(boxes) - 1 - index
            keep = left > 0 and (len(boxes) <= whole or index == 0 or left == 1)
            yield Strip(box, block, 0 if index else space * self.size, keep)

    def _small(self, content: Content) -> list[Box]:
        return set_lines(content, Type(self.size * _SMALL, self.look.muted), self.width)

    def _code(self, text: str) -> Iterator[Box]:
        family = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
        type_ = Type(self.size * _SMALL, self.look.ink, family=family)
        for line in text.splitlines():
            indent = self.indent * self.size + type_.written(line[: -len(line.lstrip())]).width
            for box in set_lines(line.lstrip(), type_, self.width - indent):
                yield Box(indent + box.width, box.height, children=[(indent, 0, box)])

    def _formula(self, formula: Formula, type_: Type) -> list[Box]:
        indent, margin = self.indent * self.size, 0.18 * self.size
        lines = set_lines(
            formula.math, type_, self.width - 1.3 * indent, display=True, hanging=1.5 * self.size
        )
        boxes = []
        for line in lines:
            width, height = line.width + 1.3 * indent, line.height + 2 * margin
            shade = filled(line.width + 0.6 * indent, height, self.look.tint)
            children = [(0.7 * indent, 0.0, shade)] * formula.strong + [(indent, margin, line)]
            boxes.append(Box(width, height, children=children, points=tuple(formula.points)))
        return boxes

    def _table(self, table: Table) -> Iterator[Strip]:
        caption = self._small(table.caption)
        yield from (replace(strip, keep=True) for strip in self._together(caption, table, 0.8))
        type_ = Type(self.size * _SMALL, self.look.ink)
        for part, (header, *rows) in enumerate(table_parts(table, type_, self.look, self.width)):
            yield Strip(
                header, table, self.size * (0.8 if part or not caption else 0.3), bool(rows)
            )
            yield from (replace(strip, header=header) for strip in self._together(rows, table, 0))

    def _figure(self, figure: Figure) -> list[Box]:
        drawn = picture(figure.svg, self.width * figure.width, self.width * _TALLEST_FIGURE)
        boxes = [drawn, *self._small(figure.caption)]
        return [
            Box(self.width, box.height, children=[((self.width - box.width) / 2, 0, box)])
            for box in boxes
        ]
