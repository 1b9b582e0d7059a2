"""Tables that hold a matrix of distances, similarities, correlations or covariances."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

import numpy as np

from clustviz.core.arrays import Flags, Floats
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg
from clustviz.data.magnitudes import largest_value
from clustviz.data.matrix_layout import Square, find_square
from clustviz.data.table import Table

_AS_POINTS = Remedy(msg("Take the rows as points"), {"metric": "euclidean"}, typed=True)

_FEWEST_UNNAMED_ROWS = 4  # a smaller table can be symmetric by chance
_ROUNDING = 1e-6  # relative; a matrix may have been computed in single precision


class Content(Enum):
    DISTANCES = auto()
    SIMILARITIES = auto()  # correlations are one kind
    COVARIANCES = auto()


_HOW_TAKEN = {
    Content.DISTANCES: msg("The table is taken as a matrix of distances."),
    Content.SIMILARITIES: msg(
        "The table is taken as a matrix of correlations or similarities s. The distance is 1 − s."
    ),
    Content.COVARIANCES: msg(
        "The table is taken as a covariance matrix. The distance is 1 − r, for the correlation r."
    ),
}
_TOO_LARGE = {
    Content.SIMILARITIES: msg("With 1 on the diagonal, every value must lie between −1 and 1."),
    Content.COVARIANCES: msg(
        "A covariance cannot be larger than the product of the two standard deviations."
    ),
}


@dataclass(frozen=True, eq=False)
class Matrix:
    """Complete and symmetric."""

    content: Content
    values: Floats
    notes: tuple[Message, ...]

    def distances(self) -> Floats:
        if self.content is Content.DISTANCES:
            return self.values
        distances = (1 - _correlations(self.values)).clip(min=0)
        np.fill_diagonal(distances, 0)
        return distances


def is_matrix(table: Table) -> bool:
    """Whether the table is taken as a matrix when no metric is named."""
    return content_of(table) is not None


def content_of(table: Table) -> Content | None:
    """What the table holds, if it is recognised as a matrix.

    A few cells that break the symmetry are typing mistakes, which `read_matrix` then names.
    """
    if (square := _whole_square(table)) is None:
        return None
    if not square.is_named and (
        len(table) < _FEWEST_UNNAMED_ROWS or not _has_zero_diagonal(square)
    ):
        return None
    cells = square.cells()
    count = len(cells)
    empty = np.isnan(cells)
    if empty.any() and 2 * (empty & empty.T).sum() > count * (count + 1):  # most pairs are missing
        return None
    nonzero = (
        np.count_nonzero(cells) - empty.sum() - np.count_nonzero(np.nan_to_num(cells.diagonal()))
    )
    if not (square.is_named or nonzero):
        return None
    content = _content(cells)
    most_mistakes = 0 if content is Content.COVARIANCES else nonzero / 4  # half of the pairs
    return content if _asymmetric(cells).sum() <= most_mistakes else None


def about_points(table: Table) -> tuple[Message, ...]:
    """For a table that is measured as points although it has the shape of a matrix."""
    if is_matrix(table):
        return (msg("The table looks like a matrix, but this metric takes its rows as points."),)
    if (square := _whole_square(table)) and square.is_named and _asymmetric(square.cells()).any():
        return (msg("The table is square but not symmetric, so its rows are taken as points."),)
    return ()


def require_square(table: Table) -> Square:
    if square := find_square(table):
        return square
    raise InputError(
        msg(
            "A matrix must be square, "
            "but this table has {rows} rows and {columns} numeric columns.",
            rows=len(table),
            columns=sum(column.holds_numbers for column in table.features),
        ),
        _AS_POINTS,
    )


def read_matrix(table: Table, square: Square) -> Matrix:
    """The square's values, completed from either triangle. A wrong cell is refused by name."""
    cells = square.cells()
    content = _content(cells)
    values = np.fmax(cells, cells.T, order="C")  # each triangle fills the other
    if content is Content.DISTANCES:
        np.fill_diagonal(values, 0)

    def name_cell(i: int, j: int) -> dict[str, Any]:
        column, row = square.columns[j], table.row_name(int(square.rows[i]))
        value = column.spell(cells[i, j]) or msg("no value")
        return {"row": row, "column": column.name, "value": value}

    for wrong, reason in _checks(content, cells, values):
        if wrong.any():
            i, j = divmod(int(wrong.argmax()), len(cells))
            mirror = msg(
                "A matrix must be symmetric, but row “{row}”, column “{column}” holds {value}.",
                **name_cell(j, i),
            )
            message = msg(
                "The cell in row “{row}”, column “{column}” holds {value}. {reason}",
                reason=reason or mirror,
                **name_cell(i, j),
            )
            raise InputError(message, _AS_POINTS)

    notes = [_HOW_TAKEN[content]]
    if np.isnan(cells).sum() > np.isnan(cells.diagonal()).sum():
        notes.append(
            msg("The matrix is symmetric, so each empty cell gets the value across the diagonal.")
        )
    if content is Content.DISTANCES:
        values.clip(min=0, out=values)  # rounding errors
    return Matrix(content, values, tuple(notes))


def _checks(
    content: Content, cells: Floats, values: Floats
) -> Iterator[tuple[Flags, Message | None]]:
    """The cells that break each rule in turn, and the rule. None stands for symmetry."""
    limit, largest = largest_value(cells.size), _largest(cells)
    if largest > limit:
        yield np.abs(cells) > limit, msg("Values must stay within ±{limit}.", limit=limit)
    yield _asymmetric(cells), None
    if content is not Content.DISTANCES:
        positive = cells.diagonal() > 0
        odd = positive if positive.mean() < 0.5 and positive.any() else ~positive
        yield np.diag(odd), msg("The diagonal must be all 0, for distances, or else all positive.")
    yield np.isnan(values), msg("A matrix needs a value for every pair of rows.")
    if content is Content.DISTANCES:
        yield cells < -largest * _ROUNDING**2, msg("A distance cannot be negative.")
    else:
        too_large = np.abs(_correlations(values)) > 1 + _ROUNDING
        yield too_large & ~np.isnan(cells), _TOO_LARGE[content]


def _whole_square(table: Table) -> Square | None:
    """A square that takes up all the rows and features."""
    if not 2 <= len(table) == len(table.features):
        return None
    square = find_square(table)
    return square if square and len(square.rows) == len(table) else None


def _has_zero_diagonal(square: Square) -> bool:
    """The first column gives the scale, so that most tables are ruled out without a copy."""
    return bool((np.abs(square.diagonal()) <= _largest(square.columns[0].values) * _ROUNDING).all())


def _content(cells: Floats) -> Content:
    """The diagonal decides. An empty one counts as 0."""
    diagonal = cells.diagonal()
    if not (np.abs(diagonal) > _largest(cells) * _ROUNDING).any():
        return Content.DISTANCES
    is_one = np.abs(diagonal - 1) <= _ROUNDING
    return Content.SIMILARITIES if is_one.all() else Content.COVARIANCES


def _largest(cells: Floats) -> float:
    """The largest absolute value, ignoring empty cells."""
    return float(
        max(np.fmax.reduce(cells, None, initial=0), -np.fmin.reduce(cells, None, initial=0))
    )


def _asymmetric(cells: Floats) -> Flags:
    """The cells above the diagonal that differ from their mirror image. An empty one never does."""
    asymmetric = np.zeros(cells.shape, bool)
    if (larger := cells > cells.T).any():
        with np.errstate(all="ignore"):
            allowed = np.abs(cells) * _ROUNDING + _largest(cells) * _ROUNDING**2
            larger &= cells - cells.T > allowed
        asymmetric = np.triu(larger | larger.T)
    return asymmetric


def _correlations(covariances: Floats) -> Floats:
    deviations = np.sqrt(covariances.diagonal())
    return np.asarray(covariances / deviations / deviations[:, None])
