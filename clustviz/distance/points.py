"""Prepared points under one measure, and the distances between them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self, TypeVar

import numpy as np

from clustviz.core.arrays import Floats, Ints, frozen
from clustviz.core.blocks import evened, row_major
from clustviz.core.errors import InputError, Remedy
from clustviz.core.jit.kernel import kernel
from clustviz.core.jobs import in_slices
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import Values
from clustviz.core.reprs import brief
from clustviz.data import preparation
from clustviz.data.magnitudes import require_measurable
from clustviz.data.matrix import Matrix, about_points
from clustviz.data.preparation import Prepared, prepare
from clustviz.data.table import Column, Table
from clustviz.distance import formulas
from clustviz.distance.formulas import Rule, fill_row
from clustviz.distance.measures import Domain, Measure
from clustviz.distance.precomputed import prepare_matrix, row_numbers
from clustviz.distance.transforms import Transform

T = TypeVar("T")

TILE = 1024  # distances made at a time, so that they stay in the processor's first cache
_BAND = 64  # rows of a matrix made at a time
_COST_OF_MIRRORING = 5  # a distance this cheap is quicker to compute twice than to copy
_SCALE_INVARIANT = (formulas.HALF_SQUARED, formulas.CANBERRA)
_NO_MATRIX = frozen(np.empty((0, 0)))
_NAMED_ORDERS = {1: formulas.MANHATTAN, 2: formulas.EUCLIDEAN, np.inf: formulas.CHEBYSHEV}


@dataclass(frozen=True, eq=False)
class MeasuredPoints:
    """`points` are in the coordinates that the formulas take; frames use `prepared.points`."""

    prepared: Prepared
    measure: Measure
    transform: Transform
    rule: Rule
    points: Floats
    notes: tuple[Message, ...]
    given: Matrix | None = None  # the matrix that the table holds, in place of coordinates
    _memos: dict[str, tuple[Hashable, Any]] = field(default_factory=dict, repr=False)

    __repr__ = brief

    @classmethod
    def of(cls, table: Table, measure: Measure, values: Values) -> Self:
        """`values` holds the preparation's parameters and the measure's."""
        if not measure.has_coordinates:
            return cls._of_matrix(table, measure, values)
        columns = [column for column in table.features if usable(column, measure)]
        used = set(columns)
        skipped = [column.name for column in table.features if column not in used]
        if not columns:
            raise _nothing_to_measure(skipped)
        notes = (
            [
                msg(
                    "These columns are not used, because they are not numeric: {names}.",
                    names=skipped,
                )
            ]
            if skipped
            else []
        )
        settings = {parameter.name: values[parameter.name] for parameter in preparation.PARAMETERS}
        settings["scale"] = settings["scale"] or default_scale(table, measure)
        if measure.domain is not Domain.NUMBERS:
            if settings["scale"] != "none" or settings["reduce"]:
                notes.append(
                    msg(
                        "{metric} takes the columns as they are, without scaling or reducing them.",
                        metric=measure.label,
                    )
                )
            settings |= {"scale": "none", "reduce": None, "added_noise": None}
        elif settings["scale"] == "none" and measure.formula not in _SCALE_INVARIANT:
            require_measurable(columns)
        settings["missing"] = missing_rule(measure, settings["missing"])
        prepared = prepare(table, columns, **settings)

        transform = measure.embed(prepared, values) if prepared.points.size else Transform()
        order = values.get("p", 2.0)
        formula = measure.formula
        if formula == formulas.MINKOWSKI:
            formula = _NAMED_ORDERS.get(order, formula)
        points = np.ascontiguousarray(transform.forward(prepared.points))
        plane = formula == formulas.EUCLIDEAN and points.shape[1] == 2
        general = None if plane else True
        rule = Rule(formula, order, transform.weights, transform.kinds, _NO_MATRIX, general)
        notes += [*about_points(table), *prepared.notes, *transform.notes]
        return cls(prepared, measure, transform, rule, points, tuple(notes))

    @classmethod
    def _of_matrix(cls, table: Table, measure: Measure, values: Values) -> Self:
        prepared, given = prepare_matrix(table, values)
        distances, transform = frozen(given.distances()), Transform()
        rule = Rule(measure.formula, 2.0, transform.weights, transform.kinds, distances, True)
        notes = (*given.notes, *prepared.notes)
        return cls(prepared, measure, transform, rule, row_numbers(distances), notes, given)

    def __len__(self) -> int:
        return len(self.points)

    @cached_property
    def columns(self) -> Floats:
        return row_major(self.points.T)

    @property
    def dimensions(self) -> int:
        """For rules of thumb. A matrix has no coordinates, and counts as a plane."""
        return 2 if self.given else int(self.prepared.points.shape[1])

    @property
    def pair_cost(self) -> float:
        """The work of one distance, as `in_slices` counts it."""
        powers = self.rule.formula == formulas.MINKOWSKI
        return float((self.points.shape[1] + 2) * (10 if powers else 1))

    def embed(self, points: Floats) -> Floats:
        """From prepared coordinates to this space's."""
        return np.ascontiguousarray(self.transform.forward(points), float)

    def between(self, sources: Floats, targets: Floats | None = None) -> Floats:
        """Distances from each source to each target, or else to every point of the space."""
        columns = self.columns if targets is None else np.ascontiguousarray(targets.T)
        sources = np.ascontiguousarray(sources)
        out = np.empty((len(sources), columns.shape[1]))

        def fill(start: int, stop: int) -> None:
            _fill_block(self.rule, sources[start:stop], columns, out[start:stop], np.empty(TILE))

        in_slices(fill, len(sources), columns.shape[1] * self.pair_cost)
        return out

    def distances_from(self, point: int) -> Floats:
        """To every point of the space, with 0 to itself."""
        distances: Floats = self.between(self.points[point : point + 1])[0]
        distances[point] = 0.0
        return distances

    def matrix(self, chosen: Ints | None = None) -> Floats:
        """All the distances among the chosen points, or among all points."""
        points = self.points if chosen is None else self.points[chosen]
        if self.pair_cost <= _COST_OF_MIRRORING:
            out = self.between(points, points)
        else:
            out = self._mirrored(points)
        np.fill_diagonal(out, 0)  # even under Russell–Rao
        return out

    def _mirrored(self, points: Floats) -> Floats:
        columns, count = row_major(points.T), len(points)
        out = np.empty((count, count))
        tops = evened(np.arange(0, count, _BAND))

        def fill(start: int, stop: int) -> None:
            for top in tops[start:stop]:
                _fill_band(self.rule, points, columns, top, out, np.empty(TILE))

        in_slices(fill, len(tops), _BAND * count * self.pair_cost / 2)
        return out

    def memo(self, name: str, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep the latest result under `name`, so that a rerun with the same `key` reuses it."""
        kept = self._memos.get(name)
        if kept is None or kept[0] != key:
            kept = self._memos[name] = (key, compute())
        return kept[1]

    def forget(self) -> None:
        """Drop the memos when no rerun will come. They refer to the space, and delay freeing it."""
        self._memos.clear()


@kernel
def _fill_block(rule: Rule, sources: Floats, columns: Floats, out: Floats, spare: Floats) -> None:
    for start in range(0, columns.shape[1], TILE):
        for i in range(len(sources)):
            fill_row(rule, sources[i], columns, start, out[i][start : start + TILE], spare)


@kernel
def _fill_band(
    rule: Rule, points: Floats, columns: Floats, top: int, out: Floats, spare: Floats
) -> None:
    """A band of rows from the diagonal rightwards, and its mirror image below."""
    count = len(points)
    bottom = min(top + _BAND, count)
    for start in range(top, count, TILE):
        for i in range(top, bottom):
            fill_row(rule, points[i], columns, start, out[i][start : start + TILE], spare)
        for j in range(max(start, bottom), min(start + TILE, count)):
            for i in range(top, bottom):
                out[j, i] = out[i, j]


def usable(column: Column, measure: Measure) -> bool:
    return column.is_quantity or measure.domain is not Domain.NUMBERS


def default_scale(table: Table, measure: Measure) -> str:
    return "zscore" if table.needs_scaling and not measure.raw else "none"


def missing_rule(measure: Measure, chosen: str | None) -> str:
    """Unless told otherwise, a measure skips missing values if it can, or drops their rows."""
    if chosen is None or chosen == "skip":
        return "skip" if measure.domain is Domain.MIXED else "drop"
    return chosen


def _nothing_to_measure(skipped: list[str]) -> InputError:
    if not skipped:
        return InputError(msg("No column is chosen as a feature, so there is nothing to cluster."))
    return InputError(
        msg(
            "None of the chosen columns is numeric: {names}. The Gower metric can use them.",
            names=skipped,
        ),
        Remedy(msg("Use Gower"), {"metric": "gower"}),
    )
