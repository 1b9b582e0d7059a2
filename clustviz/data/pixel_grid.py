"""Telling whether each row of a table is a picture, and where each column lies in it."""

import math
import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.data.preparation import Prepared
from clustviz.data.table import Column

_PIXEL = r"(?:pixel|pix|px|픽셀)[ _.]?"
_PLACED = re.compile(rf"{_PIXEL}(\d{{1,3}})[ _.](\d{{1,3}})|(\d{{1,3}})x(\d{{1,3}})", re.I | re.A)
_NUMBERED = re.compile(r"(\D*)([0-9]{1,5})")
_ROWS_EXAMINED = 300
_LEAST_SIDE = 2
_LEAST_UNNAMED_SIDE = 8


@dataclass(frozen=True, eq=False)
class PixelGrid:
    prepared: Prepared
    columns: list[Column]  # every pixel, whether or not it is a feature
    places: Ints  # the row and the column of each in the picture
    examples: Floats  # the pixels of some rows

    @staticmethod
    def of(prepared: Prepared) -> "PixelGrid | None":
        """None unless every feature is a pixel."""
        if prepared.by_columns or not prepared.points.size:
            return None
        numeric = [column for column in prepared.table.columns if column.holds_numbers]
        rows = prepared.rows[:: 1 + len(prepared.rows) // _ROWS_EXAMINED]
        columns, places = _by_place(numeric) or _by_number(numeric, rows) or ([], np.empty(0, int))
        if not set(prepared.columns) <= set(columns):
            return None
        return PixelGrid(prepared, columns, places, _values(columns, rows))

    @property
    def span(self) -> tuple[float, float]:
        """The lowest value and the highest."""
        return float(self.examples.min()), float(self.examples.max())

    def of_row(self, row: int) -> Floats:
        """The pixels as the table has them."""
        return _values(self.columns, np.array([row])).ravel()

    def of_points(self, points: Floats) -> Floats:
        """The pixels of prepared points. One that is not a feature has its usual value."""
        return self.spread(self.prepared.to_original(points), self.examples.mean(axis=0))

    def spread(self, values: Floats, others: Floats | float = 0) -> Floats:
        """From a value for each feature to one for each pixel."""
        position = {column: index for index, column in enumerate(self.columns)}
        pixels = np.full((len(values), len(self.columns)), others, float)
        pixels[:, [position[column] for column in self.prepared.columns]] = values
        return np.asarray(np.nan_to_num(pixels))

    def arranged(self, pixels: np.ndarray) -> np.ndarray:
        """One picture, by row and column."""
        picture = np.zeros(tuple(self.places.max(axis=0) + 1), pixels.dtype)
        picture[*self.places.T] = pixels
        return picture


def _values(columns: list[Column], rows: Ints) -> Floats:
    return np.nan_to_num(np.column_stack([column.values[rows] for column in columns]))


def _by_place(columns: list[Column]) -> tuple[list[Column], Ints] | None:
    """Headings such as `pixel_3_4` or `3x4`."""
    found = {c: match for c in columns if (match := _PLACED.fullmatch(c.name))}
    if len(found) < _LEAST_SIDE**2:
        return None
    places = np.array([list(filter(None, match.groups())) for match in found.values()], int)
    return list(found), places - places.min(axis=0)


def _by_number(columns: list[Column], rows: Ints) -> tuple[list[Column], Ints] | None:
    """Headings such as `pixel0` to `pixel783`, which fill a square row by row."""
    numbered = [(c, match) for c in columns if (match := _NUMBERED.fullmatch(c.name))]
    runs = [list(run) for _, run in groupby(numbered, lambda pair: pair[1][1])]
    longest = max(runs, key=len, default=[])
    run = sorted(longest, key=lambda pair: int(pair[1][2]))
    side, pixels = math.isqrt(len(run)), [column for column, _ in run]
    if side < _LEAST_SIDE or side**2 != len(run):
        return None
    if re.fullmatch(_PIXEL, run[0][1][1], re.I) or (
        side >= _LEAST_UNNAMED_SIDE and _looks_square(_values(pixels, rows), side)
    ):
        return pixels, np.column_stack(np.divmod(np.arange(len(run)), side))
    return None


def _looks_square(values: Floats, side: int) -> bool:
    """In a picture, a pixel is much more like the one below it than one half a row away."""
    centred = values - values.mean(axis=0)
    below, across = (np.abs(centred[:, n:] - centred[:, :-n]).mean() for n in (side, side // 2))
    return bool(below < 0.8 * across)
