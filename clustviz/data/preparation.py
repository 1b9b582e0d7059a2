"""From a table's columns to points: missing values, sampling, transforms, scaling and PCA."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.blocks import copied, row_major
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Choice, Integer, Number
from clustviz.core.reprs import brief
from clustviz.data.column_transforms import (
    NO_TRANSFORM,
    TRANSFORM,
    Setting,
    apply_transforms,
    describe_transforms,
)
from clustviz.data.magnitudes import checked, clean_matrix
from clustviz.data.principal import Axes, principal_axes
from clustviz.data.scaling import Scaling
from clustviz.data.table import Column, Kind, Table

SCALE = Choice(
    "scale",
    msg("Scaling"),
    msg("Without scaling, the column with the largest range dominates every distance."),
    None,
    {
        "none": msg("None"),
        "zscore": msg("Z-score"),
        "zscore-sample": msg("Z-score (n − 1)"),
        "robust": msg("Robust"),
        "minmax": msg("Min–max"),
    },
)
MISSING = Choice(
    "missing",
    msg("Missing"),
    msg("What to do with a row that has a missing value. Only Gower distance can skip the value."),
    None,
    {"drop": msg("Drop the row"), "median": msg("Use the median"), "skip": msg("Skip the value")},
)
CLUSTER = Choice(
    "cluster",
    msg("Points are"),
    msg("Cluster the rows, or cluster the columns to find those that vary together."),
    "rows",
    {"rows": msg("Rows"), "columns": msg("Columns")},
    advanced=True,
)
REDUCE = Integer(
    "reduce",
    msg("First PCs"),
    msg("Use this many principal components instead of the columns."),
    None,
    advanced=True,
)
SAMPLE = Integer(
    "sample",
    msg("Sample"),
    msg("Use a random sample of this many rows. The other rows are left out."),
    None,
    high=10**9,
    advanced=True,
)
ADDED_NOISE = Number(
    "added_noise",
    msg("Noise σ"),
    msg("The standard deviation of Gaussian noise to add to every value, in the table's units."),
    None,
    high=1e100,
)
PARAMETERS = (TRANSFORM, SCALE, MISSING, CLUSTER, REDUCE, SAMPLE, ADDED_NOISE)

_FILL_IN = Remedy(MISSING.options["median"], {"missing": "median"}, typed=True)


@dataclass(frozen=True, eq=False)
class Prepared:
    """The points that get clustered, and the way back to the table."""

    table: Table
    columns: tuple[Column, ...]
    rows: Ints  # the table's rows that are used, in order
    points: Floats  # one per used row, or one per column if `by_columns`
    scale: str
    scaling: Scaling
    axes: Axes | None  # set when the points are scores on principal components
    by_columns: bool
    notes: tuple[Message, ...]
    dropped: int = 0  # how many rows are left out for their missing values
    added_noise: float = 0.0

    __repr__ = brief

    @property
    def names(self) -> list[str]:
        """The names of the points' coordinates."""
        return [self.coordinate_name(i) for i in range(self.points.shape[1])]

    @property
    def keeps_columns(self) -> bool:
        """Whether each point is a row, and each coordinate a column."""
        return not (self.axes or self.by_columns)

    @property
    def is_standardised(self) -> bool:
        return self.scale in ("zscore", "zscore-sample")

    @cached_property
    def widths(self) -> Floats:
        """The range of each coordinate, ignoring missing values."""
        return np.array([np.fmax.reduce(x) - np.fmin.reduce(x) for x in self.points.T])

    @cached_property
    def middle(self) -> Floats:
        return np.array([x.mean() for x in self.points.T])

    def coordinate_name(self, index: int) -> str:
        if self.axes:
            return f"PC{index + 1}"
        if self.by_columns:
            return self.table.row_name(int(self.rows[index]))
        return self.columns[index].name

    def point_name(self, point: int) -> str:
        if self.by_columns:
            return self.columns[point].name
        return self.table.row_name(int(self.rows[point]))

    def to_original(self, points: Floats) -> Floats:
        """Points in the table's units."""
        points = self.axes.reconstruct(points) if self.axes else points
        return points if self.by_columns else self.scaling.to_units(points)

    def from_original(self, values: Floats) -> Floats:
        points = values if self.by_columns else self.scaling.from_units(values)
        return self.axes.scores(points, self.points.shape[1]) if self.axes else points

    def per_row(self, values: np.ndarray, filler: Any) -> np.ndarray:
        """One value per point, lined up with the table's rows."""
        if self.by_columns or len(self.rows) == len(self.table):
            return values
        lined_up = np.full((len(self.table), *values.shape[1:]), filler, values.dtype)
        lined_up[self.rows] = values
        return lined_up

    def too_few(self, reason: Message, remedy: Remedy | None = None) -> InputError:
        """The error for too few points. It mentions missing values if those removed rows."""
        if not self.dropped or self.by_columns:
            return InputError(reason, remedy)
        message = msg(
            "{reason} Missing values in {names} leave only {kept} of the {all} rows. "
            "Fill them in, or choose fewer columns.",
            reason=reason,
            names=[column.name for column in self.columns if column.missing],
            kept=len(self.table) - self.dropped,
            all=len(self.table),
        )
        return InputError(message, _FILL_IN)

    def points_of(self, rows: Ints) -> Ints:
        """The points that stand for these rows of the table; rows left out have none."""
        if self.by_columns or not len(self.rows):
            return np.empty(0, np.intp)
        found = np.searchsorted(self.rows, rows).clip(max=len(self.rows) - 1)
        return np.asarray(found[self.rows[found] == rows])


def prepare(
    table: Table,
    columns: Sequence[Column],
    *,
    scale: str,
    transform: Setting = None,
    missing: str = "drop",
    cluster: str = "rows",
    reduce: int | None = None,
    sample: int | None = None,
    added_noise: float | None = None,
) -> Prepared:
    notes: list[Message] = []
    rows = np.delete(np.arange(len(table)), np.array(table.excluded, np.intp))
    if (matrix := clean_matrix(table, columns)) is not None:
        values = matrix.T if scale == "none" and not transform else copied(matrix.T)
    else:
        values = checked(table, columns)
    if table.excluded:
        values = values[:, rows]
        notes.append(_about_excluded(table))
    chosen = len(rows)
    if matrix is None and any(column.missing for column in columns):
        if missing == "skip":
            kept = _not_blank(values, notes)
        else:
            kept = _without_missing(values, columns, missing, notes)
        rows, values = rows[kept], values[:, kept]
    dropped = chosen - len(rows)
    if sample is not None and sample < len(rows):
        notes.append(msg("Using a random sample of {n} of {all} rows.", n=sample, all=len(rows)))
        kept = sample_of(len(rows), sample)
        rows, values = rows[kept], values[:, kept]
    if noise := added_noise or 0.0:
        notes.append(msg("Noise with σ = {sigma} is added to every value.", sigma=noise))
        values = values + _noise(noise, values.shape)

    transforms = apply_transforms(values, table, columns, rows, transform) if transform else ()
    scaling = Scaling.fit(values, scale)
    if set(transforms) - {NO_TRANSFORM}:
        notes += describe_transforms(columns, transforms)
        scaling = replace(scaling, transforms=transforms)
    if scale != "none":
        scaling.apply(values)
        undivided = np.flatnonzero(scaling.spread == 1).tolist()
        constant = [columns[i].name for i in undivided if not values[i].any()]
        if constant and len(rows) > 1:
            notes.append(
                msg("These columns are constant, so scaling makes them 0: {names}.", names=constant)
            )

    by_columns = cluster == "columns" and len(rows) > 0  # empty columns are not points
    points = values if by_columns else values.T
    if by_columns:
        notes.append(msg("Each point is a column of the table, compared across its rows."))
    axes = None
    if reduce is not None and len(points):
        axes = principal_axes(points)
        points = axes.scores(points, reduce)
        notes.append(
            plural(
                "Using the first principal component, which keeps {share:.1%} of the variance.",
                "Using the first {n} principal components, which keep {share:.1%} of the variance.",
                n=points.shape[1],
                share=axes.shares[:reduce].sum(),
            )
        )
    points = row_major(points)
    return Prepared(
        table,
        tuple(columns),
        rows,
        points,
        scale,
        scaling,
        axes,
        by_columns,
        tuple(notes),
        dropped,
        noise,
    )


def unscaled(prepared: Prepared, count: int) -> Floats:
    """The first `count` columns of the rows in use, as they are before transforms and scaling."""
    missing = "skip" if np.isnan(prepared.points).any() else "median"
    plain = prepare(prepared.table, prepared.columns[:count], scale="none", missing=missing)
    values = plain.points[np.searchsorted(plain.rows, prepared.rows).clip(max=len(plain.rows) - 1)]
    sigma = prepared.added_noise
    return np.asarray(values + _noise(sigma, values.T.shape).T if sigma else values)


def _noise(sigma: float, shape: tuple[int, ...]) -> Floats:
    """A column's noise does not depend on the columns after it."""
    return np.random.default_rng(0).normal(0, sigma, shape)


def sample_of(count: int, size: int) -> Ints:
    """At most `size` of `range(count)`, in order, and the same ones every time."""
    if count <= size:
        return np.arange(count)
    return np.sort(np.random.default_rng(0).choice(count, size, replace=False))


def _about_excluded(table: Table) -> Message:
    return plural(
        "{n} row is left out by choice: {names}.",
        "{n} rows are left out by choice: {names}.",
        n=len(table.excluded),
        names=[table.row_name(row) for row in table.excluded],
    )


def _not_blank(values: Floats, notes: list[Message]) -> Ints:
    rows = np.flatnonzero(~np.isnan(values).all(axis=0))
    if blank := values.shape[1] - len(rows):
        notes.append(
            plural(
                "{n} row is left out: it has no value in any chosen column.",
                "{n} rows are left out: they have no value in any chosen column.",
                n=blank,
            )
        )
    return rows


def _without_missing(
    values: Floats, columns: Sequence[Column], missing: str, notes: list[Message]
) -> Ints:
    """The rows that remain. Filling changes `values` in place."""
    is_missing = np.isnan(values)
    names = [column.name for column in compress(columns, map(np.any, is_missing))]
    if not names:
        return np.arange(values.shape[1])
    if empty := [column.name for column in compress(columns, map(np.all, is_missing))]:
        raise InputError(msg("These chosen columns hold no values: {names}.", names=empty))
    if missing == "median":
        for column, cells, absent in zip(columns, values, is_missing, strict=True):
            cells[absent] = typical_value(column, cells[~absent])
        notes.append(
            plural(
                "{n} missing value was filled with the median of its column: {names}.",
                "{n} missing values were filled with the median of their column: {names}.",
                n=int(is_missing.sum()),
                names=names,
            )
        )
        return np.arange(values.shape[1])
    rows = np.flatnonzero(~is_missing.any(axis=0))
    if not len(rows):
        raise InputError(
            msg(
                "Every row has a missing value in one of {names}. "
                "Fill them in, or choose fewer columns.",
                names=names,
            ),
            _FILL_IN,
        )
    notes.append(
        plural(
            "{n} row is left out because it has a missing value in {names}.",
            "{n} rows are left out because they have missing values in {names}.",
            n=values.shape[1] - len(rows),
            names=names,
        )
    )
    return rows


def typical_value(column: Column, known: Floats) -> float:
    """The median, or the commonest value where a value in between would mean nothing."""
    if column.is_quantity and column.kind is not Kind.BINARY:
        return float(np.median(known))
    levels, counts = np.unique(known, return_counts=True)
    return float(levels[counts.argmax()])
