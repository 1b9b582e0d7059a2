"""The immutable table that holds the user's data, whatever its source."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from clustviz.core.arrays import Floats, Ints, frozen
from clustviz.core.errors import InputError
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg
from clustviz.core.reprs import brief
from clustviz.data.written import Written, as_text, tidy

if TYPE_CHECKING:
    from clustviz.data.claims import Claim
    from clustviz.data.generators import Generated
    from clustviz.data.photo import Photo
    from clustviz.data.reading.options import Source
    from clustviz.data.samples import Sample

_DIGITS = re.compile(r"\d+")
_BARE_NUMBER = re.compile(r"[-+\d.,' eE]+")
_SHORT_NUMBER = re.compile(r"[-+]?(\d+\.?|\d*\.\d{1,13})([eE][-+]?\d+)?")
_COORDINATES = re.compile(  # each alternative is one family of names, whose columns share a unit
    r"(?P<axis>(?:(?:pos|coord)[ _.]?)?[xyz](?:[ _.-]?(?:coord|coordinate|좌표))?)"
    r"|(?P<numbered>x[ _.]?[1-3])"
    r"|(?P<place>(?:\w+[ _.])?(?:lat|latitude|lon|lng|long|longitude|위도|경도)(?: ?\(.*\))?)"
    r"|(?P<pixel>(?:pixel|pix|px|픽셀)[\d _.]+|\d+x\d+)",
    re.IGNORECASE,
)


class Kind(StrEnum):
    NUMERIC = "numeric"
    BINARY = "binary"
    CATEGORICAL = "categorical"
    ORDINAL = "ordinal"
    TEXT = "text"


class Role(StrEnum):
    FEATURE = "feature"
    LABEL = "label"
    IDENTIFIER = "identifier"
    IGNORED = "ignored"


KINDS = {
    Kind.NUMERIC: msg("Numeric"),
    Kind.BINARY: msg("Binary"),
    Kind.CATEGORICAL: msg("Categorical"),
    Kind.ORDINAL: msg("Ordinal"),
    Kind.TEXT: msg("Text"),
}
ROLES = {
    Role.FEATURE: msg("Feature"),
    Role.LABEL: msg("Known label"),
    Role.IDENTIFIER: msg("Identifier"),
    Role.IGNORED: msg("Ignored"),
}


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or positions in `levels` where the cells are words. A missing value is NaN.

    The levels of an ordinal column are in order; those of a binary one are (absent, present).
    """

    name: str
    values: Floats
    kind: Kind = Kind.NUMERIC
    role: Role = Role.FEATURE
    levels: tuple[str, ...] = ()
    written: Written | None = None  # the cells as the source had them
    heading: str | None = None  # as written, if that is not `name`; empty if the name is made up

    __repr__ = brief

    def __post_init__(self) -> None:
        object.__setattr__(self, "values", frozen(np.asarray(self.values, float)))

    @classmethod
    def of_names(cls, heading: str, names: Sequence[str]) -> Self:
        """A column that gives each row one of these names."""
        places = np.arange(len(names), dtype=float)
        return cls(heading, places, Kind.TEXT, Role.IDENTIFIER, tuple(names))

    @property
    def holds_numbers(self) -> bool:
        return not self.levels

    @property
    def is_quantity(self) -> bool:
        """Whether differences between its values mean something."""
        return self.kind is Kind.ORDINAL or (
            self.holds_numbers and self.kind in (Kind.NUMERIC, Kind.BINARY)
        )

    @cached_property
    def missing(self) -> int:
        return int(np.count_nonzero(np.isnan(self.values)))

    def text(self, row: int) -> str:
        """One cell, for display."""
        cell = self.written.cells(np.array([row]), exact=False)[0] if self.written else None
        text, value = as_text(tidy(cell)), self.values[row]
        if cell is None or (self.holds_numbers and _is_clearer_respelt(text, value)):
            return self.spell(value)
        return text

    def spell(self, value: float) -> str:
        if np.isnan(value):
            return ""
        return self.levels[int(value)] if self.levels else f"{value:.15g}"

    def taken(self, rows: Ints) -> Self:
        written = self.written.taken(rows) if self.written else None
        return replace(self, values=self.values[rows], written=written)

    def overwritten(self, rows: Ints, values: Floats | float, length: int) -> Self:
        """With new values in these rows, after growing to `length`."""
        extra = length - len(self.values)
        changed = np.append(self.values, np.full(extra, np.nan))
        changed[rows] = values
        written = self.written.overwritten(rows, length) if self.written else None
        return replace(self, values=changed, written=written)

    def reinterpreted(self, values: Floats) -> Self:
        """With other values for the same cells, which are still exported as they were written."""
        if not self.holds_numbers:
            return replace(self, values=values)
        written = self.written.completed(self.values) if self.written else Written.of(self.values)
        return replace(self, values=values, written=written)


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of equal length and distinct names. Edits return a new table."""

    columns: tuple[Column, ...]
    name: str | Message = ""
    notes: tuple[Message, ...] = ()  # how it was read, or whom to credit
    same_units: bool = False  # drawn, generated or a bare array: left unscaled by default
    source: "Source | Generated | Sample | None" = None  # how to make it again with other options
    matrix: tuple[tuple[Column, ...], Floats] | None = None  # columns that are views of one array
    feature_order: tuple[str, ...] = ()  # as the user listed them; others follow in table order
    excluded: tuple[int, ...] = ()  # the rows that the user has left out, in order
    photo: "Photo | None" = None  # whose pixels the rows are, or are a sample of
    claims: "tuple[Claim, ...]" = ()  # the notes that an edit can make untrue
    identity: object = field(default_factory=object)  # shared by the edited versions of one table

    @classmethod
    def of_points(cls, points: Floats, name: str | Message = "") -> Self:
        count = points.shape[1]
        names = ["x", "y"][:count] if count <= 2 else [f"x{i + 1}" for i in range(count)]
        points = np.ascontiguousarray(points, float)
        columns = tuple(map(Column, names, frozen(points).T))
        return cls(columns, name, same_units=True, matrix=(columns, points))

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def __repr__(self) -> str:
        return f"<Table {str(self.name)!r}: {len(self)} rows, {len(self.columns)} columns>"

    def __getitem__(self, name: str) -> Column:
        for column in self.columns:
            if column.name == name:
                return column
        names = [column.name for column in self.columns]
        raise InputError(
            msg("There is no column “{name}”. The columns are: {names}.", name=name, names=names)
        )

    def with_role(self, role: Role) -> tuple[Column, ...]:
        return tuple(column for column in self.columns if column.role is role)

    @cached_property
    def features(self) -> tuple[Column, ...]:
        rank = {name: place for place, name in enumerate(self.feature_order)}
        features = self.with_role(Role.FEATURE)
        return tuple(sorted(features, key=lambda column: rank.get(column.name, len(rank))))

    @property
    def needs_scaling(self) -> bool:
        """Whether its features are z-scored unless the user chooses otherwise."""
        return not (self.same_units or self._holds_coordinates)

    @cached_property
    def _holds_coordinates(self) -> bool:
        """Whether the measured features are all coordinates, or all pixels, by their headings."""
        measured = [column for column in self.features if column.is_quantity]
        matches = (c.heading != "" and _COORDINATES.fullmatch(c.name) for c in measured)
        families = {match.lastgroup if match else None for match in matches}
        return len(families) == 1 and None not in families

    @property
    def classes(self) -> Column | None:
        """The known label, which is never clustered."""
        return next(iter(self.with_role(Role.LABEL)), None)

    @cached_property
    def _names(self) -> Column | None:
        identifiers = self.with_role(Role.IDENTIFIER)
        return max(identifiers, key=lambda column: len(column.levels), default=None)

    def row_name(self, row: int) -> str:
        """What people call a row: its name if it has one, or else its number from 1."""
        if not (names := self._names):
            return str(row + 1)
        level = names.spell(names.values[row]) if names.levels else ""  # far quicker than the cell
        return level or names.text(row) or str(row + 1)

    def rows_called(self, name: str) -> Ints:
        """The rows for which `row_name` gives this."""
        names = self._names
        if names and name in names.levels:
            return np.flatnonzero(names.values == names.levels.index(name))
        rows = [int(name) - 1] if name.isdecimal() and 0 < int(name) <= len(self) else []
        if names and names.holds_numbers and name.isdecimal():
            rows = np.flatnonzero(names.values == float(name)).tolist() or rows
        return np.array([row for row in rows if self.row_name(row) == name], np.intp)

    def with_columns(self, changed: Iterable[Column]) -> Self:
        """With these columns in place of those of the same names."""
        by_name = {column.name: column for column in changed}
        return replace(self, columns=tuple(by_name.get(c.name, c) for c in self.columns))

    def with_features(self, names: Sequence[str]) -> Self:
        """With exactly these columns as the features, in this order."""
        dropped = [replace(column, role=Role.IGNORED) for column in self.features]
        chosen = [replace(self[name], role=Role.FEATURE) for name in names]
        return replace(self.with_columns(dropped + chosen), feature_order=tuple(names))

    def with_cells(self, rows: Ints, cells: Mapping[str, Floats]) -> Self:
        return self.with_columns(
            self[name].overwritten(rows, values, len(self)) for name, values in cells.items()
        )

    def with_new_rows(self, cells: Mapping[str, Floats]) -> Self:
        """With rows added at the end. Columns that are not given get missing values."""
        length = len(self) + len(next(iter(cells.values())))
        rows = np.arange(len(self), length)
        return self.with_columns(
            column.overwritten(rows, cells.get(column.name, np.nan), length)
            for column in self.columns
        )

    def without_rows(self, rows: Ints) -> Self:
        kept = np.delete(np.arange(len(self)), rows)
        table = self.with_columns(column.taken(kept) for column in self.columns)
        return table.with_excluded(np.flatnonzero(np.isin(kept, self.excluded)).tolist())

    def with_excluded(self, rows: Iterable[int]) -> Self:
        """With exactly these rows left out of the clustering. They stay in the table."""
        return replace(self, excluded=tuple(sorted(set(rows))))


def _is_clearer_respelt(text: str, value: float) -> bool:
    """Whether a number is very long, or leaves a doubt about how it was read, as 1,395 does."""
    if np.isnan(value) or not _BARE_NUMBER.fullmatch(text) or not _DIGITS.search(text):
        return False
    return not (_SHORT_NUMBER.fullmatch(text) and float(text) == value)


def distinct_names(names: Sequence[str]) -> list[str]:
    """The first of each name as it is, and its repeats numbered from 2."""
    taken = set(names)
    repeats: dict[str, int] = {}
    distinct = []
    for name in names:
        count = repeats.get(name, 0) + 1
        while count > 1 and f"{name} ({count})" in taken:
            count += 1
        repeats[name] = count
        distinct.append(f"{name} ({count})" if count > 1 else name)
    return distinct


def in_natural_order(words: Iterable[str]) -> list[str]:
    """Alphabetical, but with "group 2" before "group 10"."""

    def key(word: str) -> tuple[str, str]:
        checkpoint()
        return _DIGITS.sub(lambda digits: digits[0].zfill(20), word.casefold()), word

    return sorted(words, key=key)
