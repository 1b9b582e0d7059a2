"""Tables that hold a matrix of distances, similarities, correlations or covariances."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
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
    sizes = np.fmax(np.abs(cells), np.abs(cells.T))[np.triu(np.ones_like(cells, bool), 1)]
    if np.isnan(sizes).mean() > 0.5 or not (square.is_named or (sizes > 0).any()):
        return None
    content = _content(cells)
    most_mistakes = 0 if content is Content.COVARIANCES else (sizes > 0).sum() / 2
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
            "A matrix needs one column of numbers for each row, but this table has {rows} rows "
            "and {columns} such columns.",
            rows=len(table),
            columns=sum(column.holds_numbers for column in table.features),
        ),
        _AS_POINTS,
    )


def read_matrix(table: Table, square: Square, chosen: Ints) -> Matrix:
    """The chosen rows of the square, with their columns. A wrong cell is refused by name."""
    square = Square(square.rows[chosen], tuple(square.columns[i] for i in chosen), square.is_named)
    cells = square.cells().reshape(len(chosen), len(chosen))

    def refuse(wrong: Flags, reason: Message) -> None:
        if wrong.any():
            i, j = np.unravel_index(wrong.argmax(), wrong.shape)
            row, column = table.row_name(int(square.rows[i])), square.columns[j]
            message = msg(
                "The cell in row “{row}”, column “{column}” holds {value}. {reason}",
                row=row,
                column=column.name,
                value=column.spell(cells[i, j]) or msg("no value"),
                reason=reason,
            )
            raise InputError(message, _AS_POINTS)

    limit = largest_value(cells.size)
    refuse(np.abs(cells) > limit, msg("Values must stay within ±{limit}.", limit=limit))
    if (asymmetric := _asymmetric(cells)).any():
        i, j = np.unravel_index(asymmetric.argmax(), cells.shape)
        mirror = msg(
            "A matrix must be symmetric, but row “{row}”, column “{column}” holds {value}.",
            row=table.row_name(int(square.rows[j])),
            column=square.columns[i].name,
            value=square.columns[i].spell(cells[j, i]),
        )
        refuse(asymmetric, mirror)

    content, diagonal = _content(cells), np.eye(len(cells), dtype=bool)
    values = np.fmax(cells, cells.T, order="C")  # each triangle fills the other
    refuse(np.isnan(values) & ~diagonal, msg("A matrix needs a value for every pair of rows."))
    if content is Content.DISTANCES:
        np.fill_diagonal(values, 0)
        refuse(cells < -_largest(cells) * _ROUNDING**2, msg("A distance cannot be negative."))
        values = values.clip(min=0, out=values)
    else:
        neither = msg("The diagonal must be all 0, for distances, or else all positive.")
        odd = diagonal & ~(cells > 0)
        refuse(diagonal & (cells > 0) if 2 * odd.sum() > len(cells) else odd, neither)
        refuse(odd, neither)
        too_large = np.abs(_correlations(values)) > 1 + _ROUNDING
        refuse(too_large & ~np.isnan(cells), _TOO_LARGE[content])
    notes = [_HOW_TAKEN[content]]
    if np.isnan(cells[~diagonal]).any():
        notes.append(msg("Empty cells are filled from across the diagonal."))
    return Matrix(content, values, tuple(notes))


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
    return float(np.fmax.reduce(np.abs(cells), axis=None, initial=0))


def _asymmetric(cells: Floats) -> Flags:
    """The cells above the diagonal that differ from their mirror image. An empty one never does."""
    with np.errstate(all="ignore"):
        allowed = np.abs(cells) * _ROUNDING + _largest(cells) * _ROUNDING**2
        return np.triu(np.abs(cells - cells.T) > allowed, 1)


def _correlations(covariances: Floats) -> Floats:
    deviations = np.sqrt(covariances.diagonal())
    return np.asarray(covariances / deviations / deviations[:, None])
