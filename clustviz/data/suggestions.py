"""Doubts about a table that only its user can settle, each with the way to settle it."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.data.preparation import Prepared
from clustviz.data.table import Column, Kind, Table
from clustviz.data.written import tidy

_MOST_COLUMNS = 300  # a wider table comes from a machine, and examining it would delay every run
_FEWEST_ROWS = 8
_SAMPLE = 1000
_MOST_FAR_ROWS = 20
_FAR = 10  # times the distance of the next value from the median
_CODES = (
    *(-99999, -9999, -999, -99, -98, -88, -77, -9, -8, -1),
    *(9, 77, 88, 97, 98, 99, 777, 888, 997, 998, 999, 9998, 9999, 99999, 999999, 9999999),
    *(-999.9, -99.9, 99.9, 999.9),
)
_DASHES = ("-", "–", "—", "－")
_RECENT_DAYS, _PAST_DAYS = (40_179, 48_214), (7_306, 48_214)  # 2010 or 1920, to 2032
_ABOUT_A_DAY = re.compile(r"birth|dob|born|date|joined|since|생일|생년|[가-힣]일$", re.IGNORECASE)


@dataclass(frozen=True)
class Fix:
    """A change to the table, to the settings, or to both."""

    label: Message
    edit: Callable[[Table], Table] = lambda table: table
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Suggestion:
    message: Message
    fixes: tuple[Fix, ...]
    how_to_type: Message

    @property
    def typed(self) -> Message:
        """For the command line and Python, which have no button."""
        return msg("{cause} {fix}", cause=self.message, fix=self.how_to_type)


def suggestions(prepared: Prepared) -> list[Suggestion]:
    table = prepared.table
    if table.same_units or len(prepared.columns) > _MOST_COLUMNS:  # drawn or generated on purpose
        return []
    columns = [c for c in prepared.columns if c.holds_numbers and c.kind is Kind.NUMERIC]
    found = list(_dashes(prepared)) if prepared.dropped else []
    codes: dict[str, list[float]] = {}
    far: dict[str, Ints] = {}
    rows = prepared.rows
    for column in columns:
        checkpoint()
        values = column.values if len(rows) == len(table) else column.values[rows]
        sample = values[:: 1 + len(values) // _SAMPLE]
        sample = np.sort(sample[~np.isnan(sample)])
        if len(sample) and _may_be_dates(column.name, sample):
            found.append(_about_dates(column, prepared))
        elif len(sample) >= _FEWEST_ROWS:
            if own := _codes_in(values):
                codes[column.name] = own
            elif len(places := _far_values(values, sample)):
                far[column.name] = rows[places]
    if codes:
        found.append(_about_codes(codes))
    if far:
        found.append(_about_far_rows(table, far))
    return found


def _codes_in(values: Floats) -> list[float]:
    """The usual codes for "no answer", where they lie well outside the other values."""
    codes: tuple[float, ...] = _CODES
    if (least := np.fmin.reduce(values)) < 0 and least % 100 == 0 and (values == least).sum() > 2:
        codes += (least,)  # instruments often report a round number, such as -200
    if least not in codes and np.fmax.reduce(values) not in codes:
        return []
    coded = np.isin(values, codes)
    others = values[~coded & ~np.isnan(values)]
    if not len(others) or (low := others.min()) == (high := others.max()):
        return []

    def stands_apart(code: float) -> bool:
        if code == 9:  # beside a count that starts at 0, it is just a large count
            return bool(low >= 1 and high <= 5 and (values == code).sum() > 1)
        if code == -1:
            return bool(low >= 1 and (others % 1 == 0).all())
        return bool((code < 0 <= low) or max(low - code, code - high) >= high - low)

    return [code for code in np.unique(values[coded])[::-1].tolist() if stands_apart(code)]


def _about_codes(codes: Mapping[str, list[float]]) -> Suggestion:
    spelt = list(dict.fromkeys(f"{code:.10g}" for own in codes.values() for code in own))

    def treat_as_missing(table: Table) -> Table:
        return table.with_columns(
            _replaced(table[name], np.flatnonzero(np.isin(table[name].values, own)), np.nan)
            for name, own in codes.items()
        )

    return Suggestion(
        plural(
            "In {names}, {codes} looks like a code for “no answer”.",
            "In {names}, {codes} look like codes for “no answer”.",
            n=len(spelt),
            names=list(codes),
            codes=spelt,
        ),
        (Fix(msg("Treat as missing"), treat_as_missing),),
        msg("If so, read the file with missing_values={codes}.", codes=",".join(spelt)),
    )


def _replaced(column: Column, rows: Ints, value: float) -> Column:
    values = column.values.copy()
    values[rows] = value
    return column.reinterpreted(values)


def _far_values(values: Floats, sample: Floats) -> Ints:
    """The places of a few values that a wide empty stretch separates from all the others."""
    tenth = max(1, len(sample) // 10)
    median, spread = sample[len(sample) // 2], sample[-1 - tenth] - sample[tenth]
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    if not 0 < _FAR * spread / 2 < max(high - median, median - low):
        return np.empty(0, np.intp)
    distances = np.nan_to_num(np.abs(values - median))
    most = min(_MOST_FAR_ROWS, tenth)
    farthest = np.argpartition(distances, -most - 1)[-most - 1 :]
    farthest = farthest[np.argsort(distances[farthest])]
    jumps = np.flatnonzero(distances[farthest[1:]] > _FAR * distances[farthest[:-1]])
    return farthest[jumps[0] + 1 :] if len(jumps) else farthest[:0]


def _about_far_rows(table: Table, far: Mapping[str, Ints]) -> Suggestion:
    rows = np.unique(np.concatenate(list(far.values()))).tolist()
    return Suggestion(
        plural(
            "Row {rows} is far from all the others in {names}, so it may get its own cluster.",
            "Rows {rows} are far from all the others in {names}, so they may form a cluster.",
            n=len(rows),
            rows=list(map(table.row_name, rows)),
            names=list(far),
        ),
        (
            Fix(
                plural("Leave out {n} row", "Leave out {n} rows", n=len(rows)),
                lambda table: table.with_excluded([*table.excluded, *rows]),
            ),
        ),
        msg(
            "If that is a mistake in the data, leave it out with exclude={rows}.",
            rows=",".join(map(str, sorted([*table.excluded, *rows]))),
        ),
    )


def _may_be_dates(name: str, sample: Floats) -> bool:
    """A spreadsheet counts days from 1900. Amounts of money in that range are mostly round."""
    named = bool(_ABOUT_A_DAY.search(name))
    first, last = _PAST_DAYS if named else _RECENT_DAYS
    if not first <= sample[0] < sample[-1] <= last or len(sample) < 4:
        return False
    return named or bool((sample % 1 == 0).all() and (sample % 10 == 0).mean() <= 0.5)


def _about_dates(column: Column, prepared: Prepared) -> Suggestion:
    serial = int(np.fmin.reduce(column.values[prepared.rows]))
    others = [other.name for other in prepared.columns if other is not column]

    def leave_out(table: Table) -> Table:
        return table.with_features([c.name for c in table.features if c.name != column.name])

    return Suggestion(
        msg(
            "“{name}” may hold dates: a spreadsheet stores {date} as {serial}.",
            name=column.name,
            date=str(np.datetime64("1899-12-30") + np.timedelta64(serial, "D")),
            serial=str(serial),
        ),
        (Fix(msg("Leave out the column"), leave_out),),
        msg("If so, leave it out with columns={names}.", names=",".join(others)),
    )


def _dashes(prepared: Prepared) -> Iterator[Suggestion]:
    """Statistics offices write a dash for zero, and others write it for a missing value."""
    dashes = {
        column.name: found[0][1]
        for column in prepared.columns
        if column.holds_numbers and column.missing and (found := _dashes_in(column, _SAMPLE // 10))
    }
    if dashes:
        dash = next(iter(dashes.values()))
        yield Suggestion(
            msg(
                "Rows are left out because they hold “{dash}” in {names}, which may mean 0.",
                dash=dash,
                names=list(dashes),
            ),
            (
                Fix(msg("Read as 0"), partial(_with_zeros, list(dashes))),
                Fix(msg("Fill with the median"), settings={"missing": "median"}),
            ),
            msg(
                "If so, read the file with zero_values={dash}. To fill them, use missing=median.",
                dash=dash,
            ),
        )


def _dashes_in(column: Column, most: int | None = None) -> list[tuple[int, str]]:
    """The row and the text of each dash among the first missing values."""
    if column.written is None:
        return []
    rows = np.flatnonzero(np.isnan(column.values))[:most]
    if most:  # fetching cells from all over a long text would take as long as reading it
        rows = rows[rows < rows[0] + 10 * _SAMPLE]
    cells = map(tidy, column.written.cells(rows))
    return [pair for pair in zip(rows.tolist(), cells, strict=True) if pair[1] in _DASHES]


def _with_zeros(names: Sequence[str], table: Table) -> Table:
    return table.with_columns(
        _replaced(table[name], np.array([row for row, _ in _dashes_in(table[name])], int), 0)
        for name in names
    )
