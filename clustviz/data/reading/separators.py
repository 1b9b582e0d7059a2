"""Which character stands between the cells of a text."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import Any

from clustviz.data.reading import vocabulary
from clustviz.data.reading.parse_cell import amount, is_date, means_missing
from clustviz.data.written import tidy

# A comma or a space often stands inside a cell; a tab hardly ever does.
_PREFERENCE = {"\t": 0.3, ";": 0.1, "|": 0.1, ",": 0.05, " ": 0.0}
_SAMPLE_ROWS = 120


def split(lines: Iterable[str], separator: str, padded: bool = True) -> Iterator[list[str]]:
    """A space stands for any run of spaces and tabs. `padded` drops the spaces before a cell."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=padded)


def find_separator(lines: list[str]) -> str:
    """The one that gives rows of equal length with the most numbers in them."""
    lines = [line for line in lines if line.strip()]
    lines = [line for line in lines if not line.startswith("#")] or lines
    trials = {separator: _Trial(lines, separator) for separator in _PREFERENCE}
    scores = {
        separator: trial.evenness + 0.6 * trial.typed + _PREFERENCE[separator]
        for separator, trial in trials.items()
        if trial.width > 1 and (separator != " " or trial.is_aligned)
    }
    best = max(scores, key=scores.__getitem__, default=None)
    if best is None or _is_one_column(lines, trials[best]):
        return next((s for s in ",\t;|" if trials[s].longest == 1), "\t")
    tabs, spaces = trials["\t"], trials[" "]
    if best == "\t" and spaces.width == tabs.width and spaces.evenness > tabs.evenness:
        return " "  # tabs doubled here and there to line the columns up
    return best


def holds_whole_lines(rows: Sequence[Sequence[Any]], separator: str | None) -> bool:
    """Whether each row is one cell, in which a line of a table is still to be split."""
    cells = [filled for row in rows if (filled := [cell for cell in row if cell != ""])]
    if len(cells) < 2 or any(len(row) > 1 or not isinstance(row[0], str) for row in cells):
        return False
    lines = [row[0] for row in cells]
    separator = separator or find_separator(lines)
    trial = _Trial(lines, separator)
    return separator != " " and trial.typed > 0 and len(trial.rows[0]) == trial.width > 1


def is_triangle(rows: Sequence[Sequence[Any]]) -> bool:
    """Whether each row has one cell more than the last, as in half a matrix. A header may not."""
    return len(rows) > 3 and all(len(b) == len(a) + 1 for a, b in pairwise(rows[1:]))


class _Trial:
    """How well one separator splits the first lines."""

    def __init__(self, lines: list[str], separator: str) -> None:
        try:
            self.rows = list(islice(split(lines, separator), _SAMPLE_ROWS))
        except csv.Error:
            self.rows = []
        lengths = Counter(map(len, self.rows))
        # Rows of one cell are titles and notes, so long as they do not outnumber the rest by far.
        several = {n: count for n, count in lengths.items() if n > 1 and count > lengths[1] / 3}
        self.width = max(several, key=lambda n: (several[n], n), default=1)
        self.longest = max(lengths, default=0)
        self.evenness = lengths[self.width] / max(1, len(self.rows))
        if is_triangle(self.rows):
            self.width, self.evenness = self.longest, 1.0
        cells = [tidy(cell) for row in self.rows[-30:] for cell in row[:30]]
        cells = [cell for cell in cells if not means_missing(cell)]
        self.typed = sum(bool(amount(c) or is_date(c)) for c in cells) / max(1, len(cells))
        # Spaces also stand between the words of one cell, so they need more evidence.
        quoted = any('" "' in line for line in lines[:3])
        self.is_aligned = quoted or (self.typed > 0 and self.evenness > 0.5)


def _is_one_column(lines: list[str], trial: _Trial) -> bool:
    """Whether the separator lies inside numbers such as 1,5 or 170 cm under a single heading."""
    cells = [tidy(line) for line in lines[1:_SAMPLE_ROWS]]
    if any("\t" in line for line in lines[:_SAMPLE_ROWS]):
        return False
    if not all(amount(cell) or is_date(cell) or means_missing(cell) for cell in cells):
        return False
    last = amount(cells[-1]) if cells else None
    with_unit = last is not None and last.unit.lower() in vocabulary.UNITS and " " in cells[-1]
    return len(trial.rows[0]) == 1 or trial.evenness < 1 or with_unit
