"""The numbers behind a heat map: the points by their coordinates, and a tree for either side."""

import warnings
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.algorithms.agglomerative.algorithm import merge_all
from clustviz.algorithms.agglomerative.linkages import LINKAGES
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.algorithms.tree.linkage import lay_out, linkage_from_edges
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.data.preparation import Prepared, sample_of
from clustviz.data.table import Column, Kind, Table
from clustviz.scene.run import space_for
from clustviz.scene.setup import Setup

MOST_ACROSS = 1000  # coordinates; of more, a random sample is shown
MOST_IN_TREE = 3000  # points, for a tree that is built only to order them

_MOST_SUMMARISED = 20_000  # rows, for the means and standard deviations behind the colours


@dataclass(frozen=True, eq=False)
class Cells:
    """Points run down and their coordinates across: rows by columns, unless columns are clustered.

    Cells are looked up as they are drawn, so a large table is never copied.
    """

    prepared: Prepared
    across: Ints  # the coordinates that are shown
    means: Floats  # of each of the table's chosen columns
    deviations: Floats

    @staticmethod
    def of(prepared: Prepared) -> "Cells":
        rows = sample_of(len(prepared.rows), _MOST_SUMMARISED)
        means, deviations = np.zeros((2, len(prepared.columns)))
        with warnings.catch_warnings(action="ignore"):  # a column may have no values at all
            for index in range(len(prepared.columns)):
                checkpoint()
                values = _as_clustered(prepared, rows, index)
                means[index], deviations[index] = np.nanmean(values), np.nanstd(values)
        width = len(prepared.rows if prepared.by_columns else prepared.columns)
        deviations[deviations <= np.abs(means) * 1e-12] = np.inf  # constant
        return Cells(prepared, sample_of(width, MOST_ACROSS), means, deviations)

    @property
    def width(self) -> int:
        """How many coordinates there are, shown or not."""
        return len(self.prepared.rows if self.prepared.by_columns else self.prepared.columns)

    @cached_property
    def has_missing(self) -> bool:
        """Whether missing values are left in, rather than dropped or filled."""
        columns, points = self.prepared.columns, self.prepared.points
        return any(column.missing for column in columns) and bool(np.isnan(points).any())

    def source(self, point: int, coordinate: int) -> tuple[Column, int]:
        """A cell's column and row in the table."""
        row, column = (coordinate, point) if self.prepared.by_columns else (point, coordinate)
        return self.prepared.columns[column], int(self.prepared.rows[row])

    def name_across(self, coordinate: int) -> str:
        column, row = self.source(0, coordinate)
        return self.prepared.table.row_name(row) if self.prepared.by_columns else column.name

    def values(self, points: Ints, across: Ints) -> Floats:
        """In the table's own units; NaN where a cell is missing or holds a word."""
        rows, columns = self._rows_and_columns(points, across)
        rows, chosen = self.prepared.rows[rows], (self.prepared.columns[j] for j in columns)
        blank = np.full(len(rows), np.nan)
        return self._by_points([c.values[rows] if c.holds_numbers else blank for c in chosen])

    def scores(self, points: Ints, across: Ints) -> Floats:
        """Standard deviations from the mean of each cell's column, after any transform."""
        rows, columns = self._rows_and_columns(points, across)
        prepared, means, deviations = self.prepared, self.means, self.deviations
        return self._by_points(
            [(_as_clustered(prepared, rows, j) - means[j]) / deviations[j] for j in columns]
        )

    def are_categories(self, points: Ints, across: Ints) -> Flags:
        """The cells whose values have no order, so that none is high or low."""
        rows, columns = self._rows_and_columns(points, across)
        kinds = (self.prepared.columns[j].kind for j in columns)
        return self._by_points([np.full(len(rows), kind is Kind.CATEGORICAL) for kind in kinds])

    def _rows_and_columns(self, points: Ints, across: Ints) -> tuple[Ints, list[int]]:
        rows, columns = (across, points) if self.prepared.by_columns else (points, across)
        return rows, columns.tolist()

    def _by_points(self, columns: list[np.ndarray]) -> np.ndarray:
        return np.array(columns) if self.prepared.by_columns else np.array(columns).T


@dataclass(frozen=True, eq=False)
class Trees:
    points: Ints  # the leaves of `down`
    down: Hierarchy | None  # None for a single leaf
    across: Hierarchy | None

    @staticmethod
    def of(cells: Cells, own: Hierarchy | None) -> "Trees":
        """The run's own tree orders the points, if it has one. Others are Ward's, on the scores."""
        points = sample_of(len(cells.prepared.points), MOST_IN_TREE)
        scores = np.nan_to_num(cells.scores(points, cells.across))
        if own:
            return Trees(np.arange(len(own)), own, _ward(scores.T))
        return Trees(points, _ward(scores), _ward(scores.T))


def leaves_of(tree: Hierarchy | None, items: Ints) -> Ints:
    return items[tree.layout.order] if tree else items


def _as_clustered(prepared: Prepared, rows: Ints, column: int) -> Floats:
    if prepared.axes:  # the points are scores on components
        return np.asarray(prepared.columns[column].values[prepared.rows[rows]])
    table = prepared.points.T if prepared.by_columns else prepared.points
    return np.asarray(table[rows, column])


def _ward(points: Floats) -> Hierarchy | None:
    if len(points) < 2:
        return None
    table = Table(tuple(Column(str(j), values) for j, values in enumerate(points.T)))
    space, ward = space_for(table, Setup().changed(scale="none")), LINKAGES["ward"]
    linkage = linkage_from_edges(*merge_all(space, ward))
    return Hierarchy(space, linkage, lay_out(linkage), ward.height_name, None, len(space))
