"""A column's cells as their source wrote them, so that exports and scenes can give them back."""

import datetime
import math
import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from clustviz.core.arrays import Floats, Ints

FORMULA_STARTS = tuple("=+-@＝＋－＠")

_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u202a\u202c"))
_MARK = re.compile(rf"(?:^|(?<=;)|(?<=; ))' ?(?=[{re.escape(''.join(FORMULA_STARTS))}])")
_EDITED = -1


class Part(NamedTuple):
    """Consecutive rows. `cells(rows, exact)` may answer None for a plain number unless `exact`.

    Keeping the text of every number would slow reading, so a long text is split again on demand.
    """

    length: int
    cells: Callable[[Ints, bool], np.ndarray | None]

    @classmethod
    def of(cls, cells: np.ndarray) -> Self:
        return cls(len(cells), partial(_picked, cells))


def _picked(cells: np.ndarray, rows: Ints, exact: bool) -> np.ndarray:
    return np.asarray(cells[rows])


@dataclass(frozen=True, eq=False)
class Written:
    """A cell is None where the column's value says it all, as it does after an edit."""

    parts: tuple[Part, ...]
    places: Ints | None = None  # of the column's rows among the parts' rows, once they differ

    @classmethod
    def of(cls, cells: np.ndarray) -> Self:
        return cls((Part.of(cells),))

    @cached_property
    def _starts(self) -> Ints:
        return np.cumsum([0, *(part.length for part in self.parts)])

    def _places_of(self, rows: Ints) -> Ints:
        return rows if self.places is None else self.places[rows]

    def cells(self, rows: Ints, exact: bool = True) -> np.ndarray:
        """Unless `exact`, the answer is quick, and good enough to display."""
        places = self._places_of(rows)
        owners = np.searchsorted(self._starts, places, side="right") - 1
        cells = np.full(len(rows), None)
        for owner in np.flatnonzero(np.bincount(owners[places != _EDITED])):
            wanted = owners == owner
            cells[wanted] = self.parts[owner].cells(places[wanted] - self._starts[owner], exact)
        return cells

    def completed(self, values: Floats) -> "Written":
        """With these numbers where no cell is recorded, before the column's values change."""
        return Written((Part(len(values), partial(self._cells_or, values)),))

    def _cells_or(self, values: Floats, rows: Ints, exact: bool) -> np.ndarray:
        cells = self.cells(rows, exact)
        return np.where(np.equal(cells, np.array(None)), values[rows], cells)

    def taken(self, rows: Ints) -> Self:
        return replace(self, places=self._places_of(rows))

    def overwritten(self, rows: Ints, length: int) -> Self:
        """With these rows edited, after growing to `length`."""
        old = np.arange(self._starts[-1]) if self.places is None else self.places
        places = np.append(old, np.full(length - len(old), _EDITED))
        places[rows] = _EDITED
        return replace(self, places=places)

    def with_texts(self, rows: Ints, texts: Sequence[str]) -> "Written":
        """With these texts as the cells of these rows."""
        places = np.arange(self._starts[-1]) if self.places is None else self.places.copy()
        places[rows] = self._starts[-1] + np.arange(len(rows))
        return Written((*self.parts, Part.of(np.array(texts, object))), places)


def tidy(cell: Any) -> Any:
    """Text without stray spaces, decomposed accents or the apostrophe that defuses a formula."""
    if not isinstance(cell, str):
        return cell
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", cell).translate(_INVISIBLE)
    cell = " ".join(cell.split())
    return _MARK.sub("", cell) if "'" in cell else cell


def as_text(cell: Any) -> str:
    """A cell of any type, as a spreadsheet shows it."""
    if isinstance(cell, float):
        return "" if math.isnan(cell) else f"{cell:.15g}"
    if isinstance(cell, datetime.timedelta):
        hours, rest = divmod(abs(cell), datetime.timedelta(hours=1))
        return f"{'-' * (cell.days < 0)}{hours}{str(rest)[1:]}"
    return str(cell).upper() if isinstance(cell, bool) else str(cell)
