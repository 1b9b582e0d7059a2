"""How a scene file describes its table. See docs/scenes.md."""

import datetime
import math
from dataclasses import replace
from typing import Annotated, Any
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from clustviz.core.messages import Message, msg, verbatim
from clustviz.data import generators
from clustviz.data.claims import Claim
from clustviz.data.export import in_batches, spelt_values
from clustviz.data.photo import Photo
from clustviz.data.reading import limits
from clustviz.data.reading.photos import from_photo
from clustviz.data.samples import SAMPLES, Sample
from clustviz.data.table import Column, Kind, Role, Table
from clustviz.data.written import Written

NUMBER = np.dtype("<f8")
_DATES: dict[str, type] = {
    "datetime": datetime.datetime,  # before date, which it is a kind of
    "date": datetime.date,
    "time": datetime.time,
    "duration": datetime.timedelta,
}

_Cell = None | bool | int | float | str | tuple[str, str]  # a pair is a date: its kind and text

# Comparing a million rows takes a second, and the recovery copy is saved after every change.
_compared: WeakKeyDictionary[Column, list[_Cell] | None] = WeakKeyDictionary()


class _Column(msgspec.Struct, omit_defaults=True):
    name: str
    kind: Kind
    role: Role
    levels: tuple[str, ...] = ()
    written: list[_Cell] | None = None
    heading: str | None = None


class _Claim(msgspec.Struct, omit_defaults=True):
    note: int
    columns: list[str] = []  # none, once the note is no longer true
    roles: bool = False


class StoredTable(msgspec.Struct, omit_defaults=True):
    name: str
    rows: Annotated[int, msgspec.Meta(ge=0)]
    columns: Annotated[list[_Column], msgspec.Meta(min_length=1)]
    notes: list[str] = []
    same_units: bool = False
    sample: str | None = None
    generated: tuple[str, dict[str, Any]] | None = None
    feature_order: tuple[str, ...] = ()
    excluded: list[int] = []
    claims: list[_Claim] | None = None


def describe_table(table: Table) -> StoredTable:
    """Without the path that it was read from, because scenes are shared with other people."""
    source, claims = table.source, _stored_claims(table)
    columns = [
        _Column(c.name, c.kind, c.role, c.levels, written, c.heading)
        for c, written in zip(table.columns, _written(table), strict=True)
    ]
    return StoredTable(
        str(table.name).encode(errors="replace").decode(),
        len(table),
        columns,
        [str(note) for note in table.notes],
        table.same_units,
        next((name for name, sample in SAMPLES.items() if sample is source), None),
        (source.shape, dict(source.values)) if isinstance(source, generators.Generated) else None,
        table.feature_order,
        list(table.excluded),
        claims if claims != _unchecked(len(table.notes)) else None,
    )


def _stored_claims(table: Table) -> list[_Claim]:
    places = {note: place for place, note in enumerate(table.notes)}
    return [
        _Claim(places[claim.note], [c.name for c in claim.columns], claim.is_about_roles)
        if claim.holds_for(table)
        else _Claim(places[claim.note])
        for claim in table.claims
        if claim.note in places
    ]


def _unchecked(notes: int) -> list[_Claim]:
    """Unless a scene says more, only its first note, on how it was read, is known to be true."""
    return [_Claim(place) for place in range(1, notes)]


def _written(table: Table) -> list[list[_Cell] | None]:
    """For each column, the cells that its values would not give back, and None for the others."""
    new = {c: c.written for c in table.columns if c.written and c not in _compared}
    stored: dict[Column, list[_Cell]] = {}
    for rows in in_batches(list(new)):
        numbers = np.arange(rows.start, rows.stop)
        for column, written in new.items():
            cells = written.cells(numbers)
            differs = cells != np.array(spelt_values(column, rows), object)
            for at in np.flatnonzero(differs).tolist():
                if (cell := _stored(cells[at], column, rows.start + at)) is not None:
                    if column not in stored:
                        stored[column] = [None] * len(table)
                    stored[column][rows.start + at] = cell
    _compared.update({column: stored.get(column) for column in new})
    return list(map(_compared.get, table.columns))


def _stored(cell: Any, column: Column, row: int) -> _Cell:
    if cell is None or isinstance(cell, str | int):
        return cell
    if isinstance(cell, float):
        same = math.isnan(cell) or (column.holds_numbers and cell == column.values[row])
        return None if same else str(cell) if math.isinf(cell) else float(cell)
    kind = next((name for name, kind in _DATES.items() if type(cell) is kind), None)
    return (kind, msgspec.to_builtins(cell)) if kind else str(cell)


def restore_table(saved: StoredTable, numbers: bytes | None, photo: Photo | None = None) -> Table:
    """Without numbers, the values are all the pixels of the photo."""
    if len({column.name for column in saved.columns}) < len(saved.columns):
        raise ValueError(msg("two columns share a name"))
    if numbers is None and photo:
        values = np.array([column.values for column in from_photo(photo).columns])
    else:
        limits.check_shape(saved.rows, len(saved.columns))
        values = np.frombuffer(numbers or b"", NUMBER)
    values = values.reshape(len(saved.columns), saved.rows)
    columns = tuple(map(_column, saved.columns, values))
    name: str | Message = saved.name
    source: Sample | generators.Generated | None = None
    if saved.sample in SAMPLES:
        name, source = SAMPLES[saved.sample].label, SAMPLES[saved.sample]
    elif saved.generated:
        made = generators.recipe(saved.generated[0], saved.generated[1])
        name, source = generators.SHAPES[made.shape].label, made
    notes = tuple(map(verbatim, saved.notes))
    table = Table(columns, name, notes, saved.same_units, source, feature_order=saved.feature_order)
    table = replace(table, photo=photo, claims=_claims(saved, table))
    return table.with_excluded(row for row in saved.excluded if 0 <= row < saved.rows)


def _claims(saved: StoredTable, table: Table) -> tuple[Claim, ...]:
    claims = _unchecked(len(table.notes)) if saved.claims is None else saved.claims
    columns = {column.name: column for column in table.columns}
    return tuple(
        Claim(table.notes[claim.note], tuple(columns[name] for name in claim.columns), claim.roles)
        for claim in claims
        if 0 <= claim.note < len(table.notes) and columns.keys() >= set(claim.columns)
    )


def _column(saved: _Column, values: np.ndarray) -> Column:
    known = values[~np.isnan(values)]
    if saved.levels and (known != np.rint(known).clip(0, len(saved.levels) - 1)).any():
        raise ValueError(
            msg("column “{name}” holds a category that it does not list", name=saved.name)
        )
    written = None
    if saved.written is not None:
        cells = np.fromiter(saved.written, object, len(values))
        for row in np.flatnonzero(cells).tolist():  # most are None
            if isinstance(cell := cells[row], tuple):
                cells[row] = msgspec.convert(cell[1], _DATES[cell[0]])
        written = Written.of(cells)
    return Column(saved.name, values, saved.kind, saved.role, saved.levels, written, saved.heading)
