"""Gower's measure for mixed columns: how each is compared, and how much it counts."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import msg
from clustviz.core.parameters import Number, Parameter, Values
from clustviz.core.typed_lists import TypedList, items_of, split_pairs
from clustviz.data.preparation import Prepared
from clustviz.data.table import Column, Kind
from clustviz.distance.formulas import ASYMMETRIC, INTERVAL, NOMINAL
from clustviz.distance.transforms import USE_CORRELATION, Transform, about_presence, present_value

EVERY_BINARY = "all"
WEIGHT = Number(
    "weight", msg("Weight"), msg("How much this column contributes to the distance."), 1.0, high=1e6
)


@dataclass(frozen=True)
class ColumnNames(Parameter):
    """Names, as a list or as text like `a,b`; or `all`."""

    def parse(self, value: Any) -> tuple[str, ...] | str:
        if value is True or (isinstance(value, str) and value == EVERY_BINARY):
            return EVERY_BINARY
        names = [] if value is False else items_of(value)
        if not all(isinstance(name, str) for name in names):
            raise self.refusal(value, msg("column names, or “all”"))
        return TypedList(names)


@dataclass(frozen=True)
class ColumnWeights(Parameter):
    """By name, as a mapping or text like `a:2,b:0.5`; or one number for each column, in order."""

    def parse(self, value: Any) -> tuple[tuple[str, float], ...] | tuple[float, ...]:
        weight = WEIGHT.parse
        items = split_pairs(items_of(value))
        pairs = [item for item in items if isinstance(item, list | tuple) and len(item) == 2]
        if not pairs:
            return TypedList(map(weight, items))
        if len(pairs) < len(items):
            raise self.refusal(value, msg("NAME:WEIGHT pairs, or one number for each column"))
        return TypedList((str(name).strip(), weight(number)) for name, number in pairs)


WEIGHTS = ColumnWeights(
    "weights",
    msg("Weights"),
    msg("The weight of each column, such as mass:2,sex:0.5. Other columns have weight 1."),
    None,
)
ASYMMETRIC_COLUMNS = ColumnNames(
    "asymmetric",
    msg("Asymmetric"),
    msg(
        "The binary columns in which two 0s (both absent) do not make two rows more similar. Give "
        "column names, or “all”."
    ),
    None,
)


def ranges(prepared: Prepared, options: Values) -> Transform:
    """Numbers and ranks run from 0 to 1, presence is 0 or 1, and categories are whole numbers."""
    if prepared.by_columns:
        raise InputError(
            msg(
                "Gower treats each column according to its kind, so it cannot compare one column "
                "with another."
            ),
            USE_CORRELATION,
        )
    columns = prepared.columns
    with _offering_reset(ASYMMETRIC_COLUMNS):
        asymmetric = _asymmetric_names(prepared, options[ASYMMETRIC_COLUMNS.name])
    with _offering_reset(WEIGHTS):
        weights = _column_weights(prepared, options[WEIGHTS.name])
    kinds = np.array([_kind(column, asymmetric) for column in columns], np.int64)
    scales = [
        _scale(column, values, kind)
        for column, values, kind in zip(columns, prepared.points.T, kinds, strict=True)
    ]

    def forward(points: Floats) -> Floats:
        return np.column_stack([scale(x) for scale, x in zip(scales, points.T, strict=True)])

    notes = about_presence({c: present_value(c) for c in columns if c.name in asymmetric})
    missing = np.isnan(prepared.points.sum(axis=0))
    if missing.any():
        names = [column.name for column in compress(columns, missing)]
        notes += (msg("Missing values in {names} are skipped, pair by pair.", names=names),)
    if missing[weights > 0].all():
        notes += (
            msg("If no column has a value in both of two rows, their distance is taken as 1."),
        )
    return Transform(forward, notes=notes, weights=weights, kinds=kinds)


def _asymmetric_names(prepared: Prepared, given: Any) -> set[str]:
    if given == EVERY_BINARY:
        return {column.name for column in prepared.columns if is_binary(column)}
    for name in given or ():
        present_value(prepared.table[name])  # refuses a column that is not binary
    return set(given or ())


def _column_weights(prepared: Prepared, given: Any) -> Floats:
    names = [column.name for column in prepared.columns]
    if given and not isinstance(given[0], tuple):
        if len(given) != len(names):
            raise WEIGHTS.complaint(
                msg(
                    "{name} must have one number for each of {names}, but has {n}.",
                    names=names,
                    n=len(given),
                )
            )
        given = zip(names, given, strict=True)
    by_name: Mapping[str, float] = dict(given or ())
    for name in by_name:
        prepared.table[name]  # refuses a name that is not there
    weights = np.array([by_name.get(name, 1.0) for name in names])
    if not weights.any():
        raise InputError(msg("At least one column needs a weight above 0."))
    return weights


@contextmanager
def _offering_reset(parameter: Parameter) -> Iterator[None]:
    """Offer to reset a setting that does not fit the columns, as after a change of data."""
    try:
        yield
    except InputError as error:
        reset = Remedy(msg("Reset “{setting}”", setting=parameter.label), {parameter.name: None})
        raise InputError(error.message, reset, typed=error.typed) from None


def is_binary(column: Column) -> bool:
    zeros_and_ones = np.isin(column.values[~np.isnan(column.values)], (0, 1)).all()
    return column.kind is Kind.BINARY or (column.kind is Kind.NUMERIC and bool(zeros_and_ones))


def _kind(column: Column, asymmetric: set[str]) -> int:
    if column.name in asymmetric:
        return ASYMMETRIC
    return INTERVAL if column.kind in (Kind.NUMERIC, Kind.ORDINAL) else NOMINAL


def _scale(column: Column, values: Floats, kind: int) -> Callable[[Floats], Floats]:
    known = values[~np.isnan(values)]
    if not len(known):
        return lambda x: x
    if kind == ASYMMETRIC:
        present = present_value(column)
        return lambda x: np.where(np.isnan(x), np.nan, x == present)
    if column.holds_numbers and column.kind is not Kind.NUMERIC:  # words are numbered already
        levels = np.unique(known)
        last = max(len(levels) - 1, 1) if kind == INTERVAL else 1
        return lambda x: np.where(np.isnan(x), np.nan, np.searchsorted(levels, x) / last)
    low, width = known.min(), (np.ptp(known) if kind == INTERVAL else 0) or 1.0
    return lambda x: (x - low) / width
