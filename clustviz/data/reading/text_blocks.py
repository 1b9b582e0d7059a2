"""The fast way through a long text: pandas splits a block, and parses its plain numbers."""

import io
import re
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from clustviz.core.arrays import Ints
from clustviz.data.reading.cells import all_fit_floats, objects
from clustviz.data.reading.grids import RowBatch
from clustviz.data.reading.kinds import Notation
from clustviz.data.reading.limits import MOST_CELLS
from clustviz.data.reading.parse_cell import loses_digits, means_missing, only_look_like_numbers
from clustviz.data.written import Part

_NARROW = 20  # columns; a block of these cannot hold too many cells


class _Span(NamedTuple):
    """Where a block lies in the text, and how many rows it holds."""

    start: int
    stop: int
    rows: int


class BlockParser:
    """Learns from the first rows which columns hold only plain numbers and missing values."""

    def __init__(
        self, text: bytes, first: RowBatch, separator: str, notation: Notation, padded: bool
    ) -> None:
        self._separator, self._mark, self._width = separator, notation.mark, len(first.cells)
        self._text, self._padded = text, padded
        number = re.compile(rf"[-+]?\d*[{self._mark}]?\d+([eE][-+]?\d+)?")
        self._has_integers = False
        self._missing_words: dict[int, set[str]] = {}  # of each column of plain numbers
        for index, cells in enumerate(first.cells):
            texts = set(map(str.strip, cells))
            others = {text for text in texts if not number.fullmatch(text) or loses_digits(text)}
            if (
                others != texts
                and all(map(means_missing, others))
                and not only_look_like_numbers(texts)
            ):
                self._missing_words[index] = (others | {"", "NA"}) - set(notation.zeros)
                self._has_integers |= all(map(str.isdigit, texts - others))

    def parse(self, start: int, stop: int) -> RowBatch | None:
        """None where pandas would fail, or lose something that the csv module keeps."""
        block = self._text[start:stop]
        if self._mark == self._separator or self._may_be_huge(block):
            return None
        columns = range(self._width)
        try:
            batch = self._split(
                block,
                decimal=self._mark,
                dtype={index: object for index in columns if index not in self._missing_words}
                or None,
                na_values={index: self._missing_words.get(index, {""}) for index in columns},
                keep_default_na=False,
                skipinitialspace=b" " in block,
            )
        except (ValueError, OverflowError):
            return None
        first, *others = sorted(batch[1:], key=lambda cells: cells.dtype == object) or batch
        lone = np.flatnonzero(pd.isna(first))  # the rows with nothing after their first cell
        for cells in others:
            lone = lone[pd.isna(cells[lone])]
        # A blank row is dropped and a row of NA is kept, but here they would look the same.
        # And a lone cell may be a whole line in quotation marks.
        odd = any(pd.isna(cell) or self._separator in str(cell) for cell in batch[0][lone])
        if odd or self._may_lose_zeros(block):
            return None
        span = _Span(start, stop, len(batch[0]))
        shown = (
            None if cells.dtype == float or all_fit_floats(cells) else cells for cells in batch
        )
        written = (partial(self._written, span, *column) for column in enumerate(shown))
        return RowBatch(batch, [Part(span.rows, cells) for cells in written])

    def _split(self, block: bytes, **options: Any) -> list[np.ndarray]:
        # A first row of the right width makes pandas refuse longer ones, and not cut them short.
        ruler = self._separator.join("0" * self._width)
        frame = pd.read_csv(
            io.BytesIO(f"{ruler}\n".encode() + block),
            sep=r"\s+" if self._separator == " " else self._separator,
            header=None,
            low_memory=False,
            **options,
        )
        return [cells.to_numpy()[1:] for _, cells in frame.items()]

    def texts(self, span: _Span) -> list[np.ndarray]:
        """Every cell of a block that `parse` has taken, as it is written."""
        block = self._text[span.start : span.stop]
        lines = block.decode().replace("\r\n", "\n").removesuffix("\n")
        if not (self._padded or '"' in lines or "\r" in lines):  # Python splits these far faster
            cells = lines.replace("\n", self._separator).split(self._separator)
            if lines.count("\n") + 1 == span.rows == len(cells) / self._width:  # no blank or short
                return list(objects(cells).reshape(span.rows, -1).T)
        return self._split(block, dtype=object, na_filter=False, skipinitialspace=self._padded)

    def _written(
        self, span: _Span, column: int, shown: np.ndarray | None, rows: Ints, exact: bool
    ) -> np.ndarray | None:
        cells = _recent_texts(self, span)[column] if exact else shown
        return None if cells is None else cells[rows]

    def _may_be_huge(self, block: bytes) -> bool:
        """Short rows are filled out to the table's width."""
        if self._width <= _NARROW:
            return False
        return max(map(block.count, b"\r\n")) * self._width > MOST_CELLS

    def _may_lose_zeros(self, block: bytes) -> bool:
        """Whether a code such as 007 may have been parsed as a number."""
        if not self._has_integers:
            return False
        content = b"\n" + block + b"\n"
        letters = np.frombuffer(content, np.uint8)
        before, zero, after = letters[:-2], letters[1:-1], letters[2:]
        found = (zero == ord("0")) & (before - ord("0") >= 10) & (before != ord(self._mark))
        starts = np.flatnonzero(found & (after - ord("0") < 10))
        starts = starts[np.isin(before[starts], list(f'\r\n"{self._separator}'.encode()))] + 1
        code = re.compile(rf'\d+["\r\n{self._separator}]'.encode())
        return any(code.match(content, start) for start in starts.tolist())


_recent_texts = lru_cache(2)(BlockParser.texts)  # a batch of rows may span two blocks
