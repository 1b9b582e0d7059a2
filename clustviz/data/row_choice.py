"""Finding the rows that a user names, by position, by name or by a condition."""

from collections.abc import Iterable
from functools import cache
from numbers import Integral
from operator import eq, ge, gt, le, lt, ne

import numpy as np

from clustviz.core.arrays import Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.table import Column, Role, Table
from clustviz.data.typed_cells import number_for

TESTS = {
    "above": msg("is greater than"),
    "at least": msg("is at least"),
    "below": msg("is less than"),
    "at most": msg("is at most"),
    "is": msg("is"),
    "is not": msg("is not"),
    "missing": msg("is missing"),
}
ORDER_TESTS = {"above": gt, "at least": ge, "below": lt, "at most": le}  # only for quantities


def rows_where(column: Column, test: str, text: str) -> Ints:
    """The rows whose cell passes one of the `TESTS`. A missing value passes only "missing"."""
    known = ~np.isnan(column.values)
    if test == "missing":
        return np.flatnonzero(~known)
    if column.levels and text not in column.levels:
        raise InputError(
            msg("No row has the value “{text}” in “{name}”.", name=column.name, text=text)
        )
    value = column.levels.index(text) if column.levels else number_for(column, text)
    if np.isnan(value):
        raise InputError(msg("“{text}” is not a number.", text=text))
    compare = (ORDER_TESTS | {"is": eq, "is not": ne})[test]
    return np.flatnonzero(compare(column.values, value) & known)


def rows_named(table: Table, wanted: Iterable[object] | str | int) -> list[int]:
    """Each item is a position from 0 or a row's name. Text may list several, with commas between.

    A name that several rows share stands for all of them.
    """

    @cache
    def by_name() -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row in range(len(table) if table.with_role(Role.IDENTIFIER) else 0):
            rows.setdefault(table.row_name(row), []).append(row)
        return rows

    def find(item: object) -> list[int]:
        if isinstance(item, str) and not item.strip().isdecimal():
            if found := by_name().get(item.strip()):
                return found
            raise InputError(msg("No row is named “{name}”.", name=item))
        if isinstance(item, str) and is_one_text:
            item = int(item)
        elif isinstance(item, str):  # in a list, quotes make it a name, such as a student number
            return by_name().get(item) or find(int(item))
        if (
            isinstance(item, Integral)
            and not isinstance(item, bool)
            and 0 <= int(item) < len(table)
        ):
            return [int(item)]
        raise InputError(
            msg(
                "There is no row at position {position}. Positions go from 0 to {last}.",
                position=str(item),
                last=len(table) - 1,
            )
        )

    is_one_text = isinstance(wanted, str)
    if isinstance(wanted, str):
        whole = not wanted.isdecimal() and wanted in by_name()
        wanted = [wanted] if whole else [part for part in wanted.split(",") if part.strip()]
    items = wanted if isinstance(wanted, Iterable) else [wanted]
    return [row for item in items for row in find(item)]
