"""Text with one row to a line, held as UTF-8.

The csv module reads the first rows. A longer text goes to a faster parser in blocks, and a block
that it cannot take comes back to the csv module.
"""

import csv
import re
import statistics
from collections.abc import Iterator
from functools import partial
from itertools import chain, pairwise

from clustviz.core.errors import InputError
from clustviz.core.jobs import CORES, checkpoint, in_slices
from clustviz.core.messages import Message, msg
from clustviz.data.reading.first_rows import Row
from clustviz.data.reading.grids import RowBatch, head_is_complete, rows_by_column
from clustviz.data.reading.kinds import Notation
from clustviz.data.reading.layout import Layout
from clustviz.data.reading.limits import MOST_CELLS, MOST_COLUMNS, MOST_ROWS, check_shape
from clustviz.data.reading.options import SEPARATORS
from clustviz.data.reading.parse_cell import amount
from clustviz.data.reading.separators import find_separator, is_triangle, split
from clustviz.data.reading.text_blocks import BlockParser

_LINE = re.compile(rb"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DECLARATION = re.compile(rb'"?sep=([,;|\t ])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)
_BLOCK = 3_000_000  # bytes
_BATCH = 2 * CORES  # blocks
_LONGEST_LINE = 100 * MOST_COLUMNS
_FOOTER = 2_000  # characters


class Delimited:
    def __init__(self, text: bytes, separator: str | None) -> None:
        declared = _DECLARATION.match(text)
        self._text = (text[declared.end() :] if declared else text).removesuffix(b"\x1a")
        self._position = 0
        if separator:
            self.separator = SEPARATORS[separator]
        elif declared:
            self.separator = declared[1].decode()
        else:
            self.separator = find_separator(self._first_lines())
        # Spaces before a cell belong to it, unless they stand before its quotation mark.
        before_quote = re.compile(rf'[{self.separator}] +"(?!["\r\n{self.separator}])'.encode())
        self._padded = self.separator == " " or bool(
            before_quote.search(self._text, 0, _BLOCK // 10)
        )
        self.notes: list[Message] = []
        self.likely_mark = "," if self.separator == ";" else "."
        self.head: list[Row] = []
        self._starts = []  # where each row of the head begins
        cells = 0
        for start, row in self._rows(0):
            self.head.append(row)
            self._starts.append(start)
            cells += len(row)
            check_shape(0, len(row), cells)
            if head_is_complete(len(self.head), cells) and not is_triangle(self.head[-30:]):
                break
        if self.separator == " ":
            self._split_headings_again()

    def body(self, layout: Layout, notation: Notation) -> list[RowBatch]:
        width, rows, starts = layout.width, self.head[layout.start :], self._starts[layout.start :]
        check_shape(len(rows), width)
        first = rows_by_column(list(map(partial(self._fitted, width), starts, rows)), width)
        if not rows or self._position == len(self._text):
            return [first if rows else self._with_csv_module(len(self._text), width)]
        self._refuse_early(width)
        parser = BlockParser(self._text, first, self.separator, notation, self._padded)
        batches: list[RowBatch] = []
        count, self._position = 0, starts[0]
        while self._position < len(self._text):
            checkpoint(self._position / len(self._text))
            for stop, batch in self._next_blocks(parser, width):
                self._position = stop if batch else self._position
                batches.append(batch or self._with_csv_module(stop, width))
                count += len(batches[-1].cells[0])
                check_shape(count, width)
                if self._position != stop:  # it was cut inside quotes, so later blocks are wrong
                    break
        return batches

    def lines_in_cells(self) -> Iterator[str]:
        return ("".join(row) for _, row in self._rows(0))

    def _next_blocks(self, parser: BlockParser, width: int) -> list[tuple[int, RowBatch | None]]:
        """Where each block ends, and its rows if the parser could take it."""
        cuts = [self._position]
        while len(cuts) <= _BATCH and cuts[-1] < len(self._text):
            line = _LINE.match(self._text, cuts[-1] + max(_BLOCK, _BLOCK * width // 200))
            cuts.append(line.end() if line else len(self._text))

        def parse(first: int, last: int) -> list[tuple[int, RowBatch | None]]:
            spans = pairwise(cuts[first : last + 1])
            return [(stop, parser.parse(start, stop)) for start, stop in spans]

        return list(chain.from_iterable(in_slices(parse, len(cuts) - 1, _BLOCK)))

    def _split_headings_again(self) -> None:
        """Above columns lined up with spaces, a single space may lie inside a name or a title."""
        width = statistics.mode([len(row) for row in reversed(self.head) if row] or [0])
        for index, row in enumerate(self.head):
            if len(row) >= width and sum(bool(amount(cell)) for cell in row) >= len(row) / 2:
                break
            if len(row) == width + 1 and row[0] == "#":
                self.head[index] = row[1:]
            elif len(row) > width and (line := _LINE.match(self._text, self._starts[index])):
                self.head[index] = re.split(r"\s\s+|\t", line[0].decode().strip())

    def _refuse_early(self, width: int) -> None:
        """If the first rows suggest that there are too many, count the lines before reading on."""
        expected = len(self.head) * len(self._text) / self._position
        if expected > MOST_ROWS or expected * width > MOST_CELLS:
            hidden = self._text.count(b'"') // 2  # a quoted cell may hold a line end
            blank = max(self._text.count(end * 2) for end in (b"\n", b"\r\n"))
            check_shape(self._text.count(b"\n") - hidden - blank - len(self.head), width)

    def _first_lines(self) -> list[str]:
        lines: list[str] = []
        for line in self._lines(0):
            lines += [line] if line.strip() else []
            if len(lines) == 200 or self._position > _BLOCK // 10:
                break
        return lines

    def _lines(self, start: int) -> Iterator[str]:
        self._position = start
        for line in _LINE.finditer(self._text, start):
            checkpoint()
            if len(decoded := line[0].decode()) > _LONGEST_LINE:
                raise InputError(
                    msg("Line {n} is too long to be a row of a table.", n=self._line(line.start()))
                )
            self._position = line.end()
            yield decoded

    def _line(self, position: int) -> str:
        ends = max(self._text.count(end, 0, position) for end in b"\r\n")
        return str(ends + 1)

    def _rows(self, start: int) -> Iterator[tuple[int, list[str]]]:
        """Each row from here on, with the place where it begins."""
        ran_out = False

        def lines() -> Iterator[str]:
            nonlocal ran_out
            yield from self._lines(start)
            ran_out = True

        try:
            for row in split(lines(), self.separator, self._padded):
                if ran_out:  # the reader wanted more to finish this row
                    raise csv.Error
                yield start, row
                start = self._position
        except csv.Error:
            raise InputError(
                msg(
                    "Line {n} has a quotation mark that is never closed, "
                    "or a cell that is too long.",
                    n=self._line(start),
                )
            ) from None

    def _fitted(self, width: int, start: int, row: Row) -> Row:
        """The row at the table's width. One with extra cells is refused, as they may be shifted."""
        if width > 1 and row and self.separator in row[0] and not any(row[1:]):
            inner = next(split([" ".join(row[0].splitlines())], self.separator))
            if len(inner) == width and any(map(amount, inner[1:])):
                return inner  # a spreadsheet has put this whole line in quotation marks
        if len(row) <= width or not "".join(row[width:]).strip():
            return row[:width]
        at_the_end = len(self._text[start : start + 4 * _FOOTER].decode(errors="ignore")) < _FOOTER
        if row[0].startswith("#") or (at_the_end and sum(bool(amount(c)) for c in row) < width / 2):
            return [self.separator.join(row)]  # a remark with separators in it
        raise InputError(
            msg(
                "Line {n} has {cells} cells, but the table has {width} columns. Put quotation "
                "marks around any cell that contains the separator, or choose another "
                "separator.",
                n=self._line(start),
                cells=len(row),
                width=width,
            )
        )

    def _with_csv_module(self, stop: int, width: int) -> RowBatch:
        rows = []
        for start, row in self._rows(self._position):
            if row:
                rows.append(self._fitted(width, start, row))
                check_shape(len(rows), width)
            if self._position >= stop:
                break
        return rows_by_column(rows, width)
