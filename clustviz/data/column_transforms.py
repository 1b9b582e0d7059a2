"""Logarithms and square roots, which shorten the long tail of a skewed column before scaling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import Parameter
from clustviz.core.typed_lists import TypedList, items_of, split_pairs
from clustviz.data.table import Column, Kind, Table

Setting = str | tuple[tuple[str, str], ...] | None  # one name for all, or pairs of column and name


@dataclass(frozen=True)
class ColumnTransform:
    name: str  # also the NumPy function that applies it
    label: Message
    forward: Callable[[Floats], Floats]
    inverse: Callable[[Floats], Floats]
    takes: Callable[[Floats], Any]  # whether each value can be transformed


def _signed_square(roots: Floats) -> Floats:
    """The inverse of √x, which keeps the sign so that an axis can continue below zero."""
    return roots * np.abs(roots)


NO_TRANSFORM = ColumnTransform("none", msg("None"), np.positive, np.positive, np.isreal)
TRANSFORMS = {
    transform.name: transform
    for transform in (
        NO_TRANSFORM,
        ColumnTransform("log", msg("ln(x)"), np.log, np.exp, lambda x: x > 0),
        ColumnTransform("log1p", msg("ln(1 + x)"), np.log1p, np.expm1, lambda x: x > -1),
        ColumnTransform("sqrt", msg("√x"), np.sqrt, _signed_square, lambda x: x >= 0),
    )
}


@dataclass(frozen=True)
class TransformChoice(Parameter):
    """One name for every feature, or one for each column: a mapping or text like `a:log,b:sqrt`."""

    def parse(self, value: Any) -> Setting:
        if isinstance(value, str) and value.lower() in TRANSFORMS:
            return value.lower()
        pairs = split_pairs(items_of(value))
        are_pairs = all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs)
        if not are_pairs or any(str(name).strip().lower() not in TRANSFORMS for _, name in pairs):
            expected = msg("one of {options}, or COLUMN:NAME pairs", options=" | ".join(TRANSFORMS))
            raise self.refusal(value, expected)
        return TypedList((str(column).strip(), str(name).strip().lower()) for column, name in pairs)


TRANSFORM = TransformChoice(
    "transform",
    msg("Transform"),
    msg(
        "Apply log, log1p or sqrt before scaling. Give one for all features, or one "
        "for each column, as in income:log,age:sqrt."
    ),
    None,
)


def is_transformable(column: Column) -> bool:
    return column.kind is Kind.NUMERIC and column.holds_numbers


def transforms_of(columns: Sequence[Column], setting: Setting) -> tuple[ColumnTransform, ...]:
    """One for each column. Categories, ranks and binary columns are never transformed."""
    numeric = [c.name for c in columns if is_transformable(c)]
    names = dict.fromkeys(numeric, setting) if isinstance(setting, str) else dict(setting or ())
    chosen = {column: TRANSFORMS[names[column]] for column in numeric if column in names}
    return tuple(chosen.get(column.name, NO_TRANSFORM) for column in columns)


def with_transform(table: Table, setting: Setting, column: str, name: str) -> Setting:
    """The setting with one column's transform changed."""
    names = zip(table.columns, transforms_of(table.columns, setting), strict=True)
    chosen = {each.name: transform.name for each, transform in names} | {column: name}
    return TypedList(pair for pair in chosen.items() if pair[1] != NO_TRANSFORM.name) or None


def apply_transforms(
    values: Floats, table: Table, columns: Sequence[Column], rows: Ints, setting: Setting
) -> tuple[ColumnTransform, ...]:
    """In place. `values` has one row for each column, and holds these rows of the table."""
    for name, _ in () if isinstance(setting, str) else setting or ():
        table[name]  # refuses a column that does not exist
    transforms = transforms_of(columns, setting)
    for cells, column, transform in zip(values, columns, transforms, strict=True):
        if transform is not NO_TRANSFORM:
            if len(bad := untransformable(cells, transform)):
                raise _refusal(table, setting, column, transform, rows[bad])
            cells[:] = transform.forward(cells)
    return transforms


def describe_transforms(
    columns: Sequence[Column], transforms: Sequence[ColumnTransform]
) -> list[Message]:
    pairs = list(zip(columns, transforms, strict=True))
    return [
        msg(
            "These columns are transformed by {transform}: {names}.",
            transform=kind.label,
            names=[column.name for column, transform in pairs if transform is kind],
        )
        for kind in dict.fromkeys(transforms)
        if kind is not NO_TRANSFORM
    ]


def untransformable(cells: Floats, transform: ColumnTransform) -> Ints:
    return np.flatnonzero(~(transform.takes(cells) | np.isnan(cells)))


def about_bad_cell(table: Table, column: Column, transform: ColumnTransform, row: int) -> Message:
    return msg(
        "{transform} is not defined for {value}, which is in row {row} of “{name}”.",
        transform=transform.label,
        value=column.values[row],
        row=table.row_name(row),
        name=column.name,
    )


def _refusal(
    table: Table, setting: Setting, column: Column, transform: ColumnTransform, rows: Ints
) -> InputError:
    reason = about_bad_cell(table, column, transform, int(rows[0]))
    if column.values[rows].min() >= 0:
        instead, label = "log1p", msg("Use ln(1 + x)")
        advice = msg(
            "{reason} The transform log1p, which is ln(1 + x), accepts zeros.", reason=reason
        )
    else:
        instead, label = NO_TRANSFORM.name, msg("Do not transform this column")
        advice = msg(
            "{reason} Leave this column as it is, and use robust scaling if it has outliers.",
            reason=reason,
        )
    changed = with_transform(table, setting, column.name, instead)
    return InputError(advice, Remedy(label, {TRANSFORM.name: changed}))
