"""The user's changes to a column's kind and role. None of them loses a cell."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.reading.parse_cell import amount, means_missing, proven_mark
from clustviz.data.table import Column, Kind, Role, Table, in_natural_order
from clustviz.data.written import Written, as_text, tidy

MOST_ORDERED = 200


def with_role(table: Table, names: Sequence[str], role: Role) -> Table:
    """There is one known label at most, so a new one displaces the old."""
    if role is Role.LABEL and len(names) > 1:
        raise InputError(msg("Only one column can be the known label."))
    wanted = set(names)
    displaced = table.with_role(role) if role is Role.LABEL else ()
    changed = [replace(column, role=Role.IGNORED) for column in displaced]
    return table.with_columns(
        changed + [replace(c, role=role) for c in table.columns if c.name in wanted]
    )


def with_kind(column: Column, kind: Kind) -> Column:
    if kind is Kind.NUMERIC:
        return replace(_as_numbers(column), kind=kind)
    worded = _as_words(column)
    count = len(worded.levels)
    if kind is Kind.BINARY and count > 2:
        raise InputError(
            msg(
                "“{name}” has {n} different values, so it is not binary.", name=column.name, n=count
            )
        )
    if kind is Kind.ORDINAL and count > MOST_ORDERED:
        raise InputError(
            msg(
                "“{name}” has {n} different values, which is too many for an ordinal column.",
                name=column.name,
                n=count,
            )
        )
    if kind is Kind.BINARY and worded.levels == ("0", "1"):
        worded = _as_numbers(worded)
    return replace(worded, kind=kind)


def with_order(column: Column, levels: Sequence[str]) -> Column:
    """`levels` are the column's own, from lowest to highest."""
    places = {level: place for place, level in enumerate(levels)}
    values = looked_up(column, [places[level] for level in column.levels])
    return replace(column, values=values, levels=tuple(levels))


def looked_up(column: Column, per_level: Iterable[Any], missing: Any = np.nan) -> np.ndarray:
    """One value for each row, from one for each of the column's levels."""
    return np.asarray(
        np.array([*per_level, missing])[np.nan_to_num(column.values, nan=-1).astype(int)]
    )


def _as_numbers(column: Column) -> Column:
    if column.holds_numbers:
        return column
    amounts = list(map(amount, column.levels))
    mark = proven_mark(amounts) or "."
    numbers = np.array([found.value(found.mark or mark) if found else np.nan for found in amounts])
    if np.isnan(numbers).all():
        raise InputError(
            msg("“{name}” holds no numbers. To rank its words, make it ordinal.", name=column.name)
        )
    written = column.written or Written.of(looked_up(column, column.levels, None))
    return replace(column, values=looked_up(column, numbers), levels=(), written=written)


def _as_words(column: Column) -> Column:
    """Numbers become levels in their own order. Cells that were read as missing follow them."""
    if not column.holds_numbers:
        return column
    is_missing = np.isnan(column.values)
    numbers, codes = np.unique(column.values[~is_missing], return_inverse=True)
    levels = [repr(number).removesuffix(".0") for number in numbers.tolist()]
    values = np.full(len(is_missing), np.nan)
    values[~is_missing] = codes
    rows = np.flatnonzero(is_missing)
    cells = column.written.cells(rows, exact=False) if column.written else rows[:0]
    words = {row: as_text(tidy(c)) for row, c in zip(rows, cells, strict=False) if c is not None}
    ordered = in_natural_order(word for word in set(words.values()) if not means_missing(word))
    places = {word: place for place, word in enumerate(ordered, len(levels))}
    values[list(words)] = [places.get(word, np.nan) for word in words.values()]
    return replace(column.reinterpreted(values), levels=(*levels, *ordered))
