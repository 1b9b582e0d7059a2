"""The first rows of a grid, each compared with what its columns usually hold."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

from clustviz.data.reading import vocabulary
from clustviz.data.reading.parse_cell import amount, is_date, is_drawn_line, means_missing
from clustviz.data.written import as_text, tidy

Row = Sequence[Any]

_WORD, _DATE = "a word", "a date"  # the other forms of a cell are the units of numbers
_VALUE_LIST = re.compile(r"[-\d.]+( [-\d.]+)+")
_CELLS_TO_JUDGE = 10_000


class Tally(NamedTuple):
    """A row's cells in the columns of numbers or dates."""

    fitting: int
    odd: int


def filled(row: Row) -> list[Any]:
    return [cell for cell in row if cell != ""]


def is_remark(cell: Any) -> bool:
    """Like "# note", "Exported:" or "(단위: 명)"."""
    return (
        isinstance(cell, str)
        and bool(re.search(r"^[#※].|:( |$)|단위", cell))
        and not means_missing(cell)
    )


def _form(cell: Any) -> str | None:
    if means_missing(cell) or is_drawn_line(cell):
        return None
    if found := amount(cell):
        return found.unit
    return _DATE if is_date(cell) else _WORD


def is_month(value: float) -> bool:
    """As statistics offices write them: 2023.01 or 202301."""
    return bool(re.fullmatch(r"(19|20)\d\d(\.?(0[1-9]|1[0-2])|\.1)", as_text(value)))


class FirstRows:
    """`rows` holds those that are not blank, by their place in the grid."""

    def __init__(self, head: Sequence[Row]) -> None:
        tidied = ((index, list(map(tidy, row))) for index, row in enumerate(head))
        self.rows = {index: row for index, row in tidied if filled(row)}
        lower = list(self.rows.values())[len(self.rows) // 2 :]
        lower = lower[:: 1 + min(sum(map(len, lower)) // _CELLS_TO_JUDGE, len(lower) // 4)]
        self.columns = list(zip_longest(*lower, fillvalue=""))
        self.usual: dict[int, str] = {}  # the form of each column of numbers or dates
        for column, cells in enumerate(self.columns):
            forms = Counter(form for form in map(_form, cells) if form is not None)
            if forms and forms.pop(_WORD, 0) <= forms.total():
                self.usual[column] = forms.most_common(1)[0][0]
        counts = sorted(len(filled(row)) for row in lower)
        self._typical = counts[len(counts) // 2] if counts else 0

    def over_numbers(self, index: int) -> dict[int, Any]:
        """A row's cells in the columns of numbers or dates, unless they are missing."""
        cells = enumerate(self.rows[index])
        return {c: cell for c, cell in cells if c in self.usual and _form(cell) is not None}

    def tally(self, index: int) -> Tally:
        forms = [(_form(cell), self.usual[c]) for c, cell in self.over_numbers(index).items()]
        fitting = sum(form == usual or (form == "" and usual != _DATE) for form, usual in forms)
        return Tally(fitting, len(forms) - fitting)

    def is_full(self, index: int) -> bool:
        return len(filled(self.rows[index])) > self._typical / 2

    def is_title(self, index: int) -> bool:
        first, *others = filled(self.rows[index])
        if others or self._typical == 1:
            return is_remark(first) and not self.is_full(index)
        return _form(first) in (_WORD, _DATE) and not self.tally(index).fitting

    def is_heading(self, index: int) -> bool:
        fitting, odd = self.tally(index)
        if self.is_title(index):  # unless it heads the only column of numbers
            return odd == len(self.usual) == 1 and self.rows[index][0] == ""
        return odd >= max(1, fitting) or self.is_series(index)

    def is_record(self, index: int) -> bool:
        return self.is_full(index) and self.tally(index).fitting > 0 and not self.is_heading(index)

    def names_every_column(self, index: int) -> bool:
        """Whether a row could be a header on its own. The column of row names needs no name."""
        pairs = zip_longest(self.rows[index], self.columns, fillvalue="")
        names = [name for name, cells in pairs if filled(cells)]
        return "" not in names[1:] and len(set(names)) == len(names)

    def holds_units(self, index: int) -> bool:
        cells = [as_text(cell).lower() for cell in self.over_numbers(index).values()]
        units = sum(c in vocabulary.UNITS or bool(re.search(r"^[(\[]|/", c)) for c in cells)
        return units >= max(1, len(cells) / 2)

    def holds_types(self, index: int) -> bool:
        """Whether the row says "continuous", "float" or the like under each heading of numbers."""
        if index not in self.rows:
            return False
        flags = filled(self.rows.get(index + 1, []))
        if flags and all(flag in vocabulary.FLAGS and len(flag) > 1 for flag in flags):
            row = map(as_text, filled(self.rows[index]))  # Orange's types, above its roles
            if all(cell in vocabulary.TYPES or " " in cell for cell in row):
                return True
        cells = self.over_numbers(index).values()
        # Orange may list the values of a discrete column, with spaces between.
        said = {as_text(cell).lower() for cell in cells if not _VALUE_LIST.fullmatch(str(cell))}
        typed = said <= vocabulary.TYPES and not said <= vocabulary.UNITS
        return typed and len(cells) == len(self.usual)

    def is_series(self, index: int) -> bool:
        """Whether numbers such as 2021, 2022, 2023 or 0, 1, 2 are the names of their columns."""
        cells = self.over_numbers(index)
        numbers = {c: found.with_point for c, cell in cells.items() if (found := amount(cell))}
        values = list(numbers.values())
        if len(values) < 2:
            return False
        if self._is_axis(index, numbers):
            return True
        below = [n.with_point for c in numbers for n in map(amount, self.columns[c][-20:]) if n]
        if all(map(is_month, values)):
            near = sum(abs(value / values[0] - 1) < 0.1 for value in below)
            return near <= len(below) / 2 and values in (sorted(values), sorted(values)[::-1])
        if any(value % 1 for value in values):
            return False
        steps = {after - before for before, after in pairwise(values)}
        if all(1900 <= value <= 2100 for value in values):
            alike = sum(1800 <= value <= 2200 for value in below) > len(below) / 2
            # Years repeat only above a further row of names. Two bare numbers must be neighbours.
            grouped = index + 1 in self.rows and not self.tally(index + 1).fitting
            widest = 1 if len(self.rows[index]) == 2 else 10
            return not alike and all(1 - grouped <= abs(step) <= widest for step in steps)
        corner = self.rows[index][0] == "" and bool(filled(self.columns[0]))
        named = len(numbers) < len(cells) or corner
        if steps != {1} or values[0] not in (0, 1):
            return named and len(values) > 2 and len(steps) == 1 and min(steps) > 0
        # As pandas names them. Among fractions, a first point at 0, 1, 2 would be a strange one.
        fractions = len(self.rows) > 10 and all(value % 1 for value in below)
        as_integers = not any("." in as_text(cell) for cell in cells.values())
        return named or len(values) > 5 or (values[0] == 0 and fractions and as_integers)

    def _is_axis(self, index: int, numbers: dict[int, float]) -> bool:
        """Whether the top row holds wavelengths, doses or item numbers.

        They must be in order, and show two more signs, since a record may show one by chance.
        """
        values = list(numbers.values())
        steps = [after - before for before, after in pairwise(values)]
        if min(steps) * max(steps) <= 0 or any(i < index and self.is_full(i) for i in self.rows):
            return False
        later = [row for i, row in self.rows.items() if i > index][:50]
        columns = list(zip_longest(*later, self.rows[index], fillvalue=""))
        far = sum(_is_far(value, columns[c][:-1]) for c, value in numbers.items())
        names = [cells for c, cells in enumerate(columns) if c not in self.usual and filled(cells)]
        signs = (
            len(values) > 2 and max(steps) - min(steps) <= 0.02 * abs(steps[0]),
            len(values) > 3 and bool(names) and values == list(range(1, len(values) + 1)),
            len(values) > 9 and far == len(values),
            far > len(values) / 2,
            any(_heads(as_text(cells[-1]), list(map(as_text, cells[:-1]))) for cells in names),
        )
        return sum(signs) >= 2


def _is_far(value: float, cells: Row) -> bool:
    below = [found.with_point for found in map(amount, cells) if found]
    if len(below) < 4:
        return False
    low, high = min(below), max(below)
    return not low - (high - low) <= value <= high + (high - low)


def _heads(word: str, names: list[str]) -> bool:
    """Whether a word reads as the heading of these names, and not as one more of them."""

    def look(text: str) -> tuple[bool, bool]:
        return text[:1].isupper(), any(map(str.isdigit, text))

    if word in names:
        return False
    usual = vocabulary.NAMES | vocabulary.IDENTIFIERS | vocabulary.COUNTERS | vocabulary.SUBJECTS
    looks = set(map(look, names))
    return word.lower() in usual or (len(names) > 3 and len(looks) == 1 and look(word) not in looks)
