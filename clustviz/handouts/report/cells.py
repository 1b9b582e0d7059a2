"""Numbers for a report's tables, which show a few significant digits at any magnitude."""

import re
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.messages import msg
from clustviz.core.number_style import MOST_DECIMALS
from clustviz.documents import Content, Math, NumberStyle, Table, Text

MOST_ROWS = 60

_DIGITS = 4
_NUMBER = re.compile(r"(-?[\d,]+(?:\.\d+)?)( \*)?")  # a star marks a choice


def number_cells(values: ArrayLike, decimals: int | None = None) -> list[Content]:
    """With one number of decimals, which by default is enough to tell them apart."""
    numbers = np.asarray(values, float)
    known = numbers[np.isfinite(numbers)]
    if decimals is None:
        size = np.ptp(known) or np.abs(known).max() if len(known) else 0
        is_whole = not (known % 1).any()
        decimals = 0 if is_whole else _DIGITS - 1 - int(np.floor(np.log10(size)))
    return [_cell(value, max(decimals, 0)) for value in numbers.tolist()]


def _cell(value: float, decimals: int) -> Content:
    if np.isnan(value):
        return "–"
    if decimals > MOST_DECIMALS or abs(value) >= 1e12:
        return NumberStyle(_DIGITS - 1).decimal(value)  # with a power of ten
    return Math(f"{round(value, decimals) + 0.0:.{decimals}f}", value)


def with_number_cells(table: Table) -> Table:
    """A table that was written for the terminal, with its numbers set like those of the others."""

    def cell(text: Content) -> Content:
        if not (isinstance(text, str) and (found := _NUMBER.fullmatch(text))):
            return text
        digits = found[1].replace(",", "")
        number = Math(digits, float(digits))
        return ("* ", number) if found[2] else number

    return replace(table, rows=[[name, *map(cell, cells)] for name, *cells in table.rows])


def rows_note(count: int, shown: int = MOST_ROWS) -> Iterator[Text]:
    if count > shown:
        note = msg("The table shows the first {shown} of its {n} rows.", shown=shown, n=count)
        yield Text(note, note=True)
