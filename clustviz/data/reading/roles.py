"""Which columns are measurements, and which only name, date or classify the rows."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.data.reading import vocabulary as words
from clustviz.data.reading.first_rows import is_month
from clustviz.data.reading.kinds import FEW_LEVELS, are_dates
from clustviz.data.reading.parse_cell import is_date, loses_digits
from clustviz.data.table import Column, Kind, Role
from clustviz.data.written import tidy

_MOST_CLASSES = 100
_ENOUGH_ROWS = 10  # in fewer, a pattern may be chance: a textbook's x is often 1, 2, 3
_MANY_ROWS = 20


class _Profile:
    """A column with the heading that its source gave it, which may be empty."""

    def __init__(self, column: Column, heading: str) -> None:
        self.column, self.heading = column, heading
        self.known = column.values[~np.isnan(column.values)] if column.missing else column.values

    def named(self, names: frozenset[str]) -> bool:
        return words.ends_with(self.heading, names)

    @cached_property
    def is_phrase(self) -> bool:
        """Whether the heading is a question or a phrase, whose last word proves little."""
        tokens = words.tokens(self.heading)
        return len(tokens) > 3 or (len(tokens) > 1 and not words.LINKS.isdisjoint(tokens[:-1]))

    @cached_property
    def whole(self) -> bool:
        parts = (self.known[:100], self.known)
        return self.column.holds_numbers and all((np.rint(part) == part).all() for part in parts)

    @cached_property
    def distinct(self) -> int:
        return len(self.column.levels) or len(np.unique(self.known))

    def within(self, low: float, high: float) -> bool:
        return self.whole and low <= self.known.min() and self.known.max() <= high

    @property
    def unique(self) -> bool:
        return self.distinct >= 0.9 * len(self.known)

    @property
    def varied(self) -> bool:
        """Whether it could name rows, if each name may stand in a few of them."""
        return self.distinct > len(self.known) / 3

    @property
    def dense(self) -> bool:
        """Whether its whole numbers leave hardly any out."""
        return self.whole and self.known.max() <= self.known.min() + 1.25 * (self.distinct - 1)

    @property
    def rising(self) -> bool:
        return bool((self.known[1:] >= self.known[:-1]).all())

    @property
    def groups_rows(self) -> bool:
        countable = self.whole or not self.column.holds_numbers
        return countable and self.distinct <= min(_MOST_CLASSES, len(self.known) - 1)


def with_roles(
    columns: Sequence[Column], headings: Sequence[str], notes: list[Message], *, by_place: bool
) -> tuple[Column, ...]:
    """With `by_place`, a first or last column may be the known label whatever its name."""
    profiles = list(map(_Profile, columns, headings))
    roles: dict[_Profile, Role] = {}
    for profile in profiles:
        checkpoint()
        if _are_short_codes(profile) and Role.FEATURE in roles.values():  # names would come first
            profile.column = replace(profile.column, kind=Kind.CATEGORICAL)
        roles[profile] = _evident_role(profile)
    for date, profile in pairwise(profiles):
        if _is_time_of(date, profile):
            roles[profile] = Role.IGNORED

    def features() -> list[_Profile]:
        return [profile for profile in profiles if roles[profile] is Role.FEATURE]

    # Each guess from here on leaves something to cluster.
    for profile in features()[:3]:
        others = [p for p in features() if p is not profile]
        if others and _numbers_the_rows(profile, others, first=profile is profiles[0]):
            roles[profile] = Role.IDENTIFIER
    if Role.LABEL not in roles.values() and (label := _label(features(), by_place)):
        roles[label] = Role.LABEL
    coded = [profile for profile in features() if _is_coded(profile)]
    if len(coded) < len(features()):
        roles |= dict.fromkeys(coded, Role.IGNORED)
    sparse = _mostly_empty(features())
    roles |= dict.fromkeys(sparse, Role.IGNORED)

    assigned = tuple(replace(profile.column, role=role) for profile, role in roles.items())
    names = [profile.column.name for profile in sparse]
    notes += _notes([column for column in assigned if column.name not in names])
    if names:
        notes.append(
            msg("Not clustered, since over half of the cells are empty: {names}.", names=names)
        )
    return assigned


def _mostly_empty(features: list[_Profile]) -> list[_Profile]:
    """The columns that would take most rows away, unless they are a triangle of a matrix."""
    sparse = [p for p in features if p.column.missing > len(p.known)]
    measured = [p for p in features if p.column.is_quantity]
    steps = set(np.diff([p.column.missing for p in measured]).tolist())
    triangle = steps in ({1}, {-1}) and len(measured) >= len(measured[0].column.values) - 1
    return [] if triangle or set(measured or features) <= set(sparse) else sparse


def _is_time_of(date: _Profile, profile: _Profile) -> bool:
    """Whether a column holds the time of day that goes with the dates before it."""
    named = profile.heading.lower() in words.CLOCK or not profile.heading
    clock = named and profile.column.holds_numbers and is_date(profile.column.text(0))
    return clock and len(date.known) > 0 and _is_date(date)


def _are_short_codes(profile: _Profile) -> bool:
    """Such as c1 to c18, in so few rows that categories need not recur."""
    column = profile.column
    few = column.kind is Kind.TEXT and len(column.values) <= _MANY_ROWS
    return few and all(len(level) <= 3 and level.isascii() for level in column.levels)


def _evident_role(profile: _Profile) -> Role:
    column = profile.column
    if column.role is not Role.FEATURE:
        return column.role
    if not len(profile.known) or _is_date(profile):
        return Role.IGNORED
    if column.holds_numbers:
        if _has_code_digits(profile):
            return Role.IDENTIFIER
        if not _is_code(profile):
            return Role.FEATURE
        numbers_groups = not profile.varied and profile.within(0, 2 * FEW_LEVELS)
        return Role.IGNORED if numbers_groups else Role.IDENTIFIER
    named = profile.named(words.IDENTIFIERS | words.LONG_CODES) and not profile.is_phrase
    if (named and profile.varied) or (profile.named(words.NAMES) and profile.unique):
        return Role.IDENTIFIER
    if column.kind is Kind.TEXT:
        names_rows = profile.distinct > len(column.values) / 2
        return Role.IDENTIFIER if names_rows and not _is_prose(column) else Role.IGNORED
    return (
        Role.IGNORED if _is_prose(column) and column.missing > len(profile.known) else Role.FEATURE
    )


def _is_prose(column: Column) -> bool:
    return bool(np.mean([level.count(" ") for level in column.levels[:100]]) >= 4)


def _is_date(profile: _Profile) -> bool:
    if not profile.column.holds_numbers:
        return are_dates(profile.column.levels) or (
            profile.named(words.DATES) and not profile.is_phrase
        )
    if profile.within(1900_01_01, 2100_12_31) and not profile.named(words.IDENTIFIERS):
        month, day = profile.known // 100 % 100, profile.known % 100
        if ((month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)).all():
            return True
    tokens = words.tokens(profile.heading)
    dated = profile.named(words.DATES) or tokens[:1] == ["date"]
    return (
        (dated and "to" not in tokens and profile.known.min() >= 1000)
        or (profile.named(words.YEARS) and profile.within(1000, 2200))
        or (bool(words.YEAR_PARTS.search(profile.heading)) and profile.within(1850, 2100))
        or (profile.named(words.CALENDAR) and all(map(is_month, profile.known[:100].tolist())))
        or (len(tokens) == 1 and tokens[0] == profile.heading.lower() and _in_calendar(profile))
    )


def _in_calendar(profile: _Profile) -> bool:
    return profile.named(words.CALENDAR) and profile.within(1, 31)


def _has_code_digits(profile: _Profile) -> bool:
    """Whether it holds numbers such as 007, which no measurement is written like."""
    column = profile.column
    if not (profile.whole and column.written):
        return False
    cells = column.written.cells(np.arange(min(len(column.values), 200)), exact=False)
    return any(loses_digits(cell) and len(str(cell)) > 2 for cell in map(tidy, cells))


def _is_code(profile: _Profile) -> bool:
    """Whether its heading suggests a code, and its values agree."""
    if not profile.whole:
        return False
    long = profile.known.min() >= 1000
    if words.tokens(profile.heading)[:1] == ["id"]:
        return True
    if profile.named(words.IDENTIFIERS):
        same_length = long and profile.within(0, 10 ** len(f"{profile.known.min():.0f}"))
        return not profile.is_phrase or same_length or (profile.unique and profile.rising)
    if profile.named(words.LONG_CODES):
        return bool(long and profile.varied)
    return profile.named(words.COUNTERS | words.NAMES) and (
        (profile.dense and profile.varied and (profile.unique or not profile.is_phrase))
        or (profile.unique and (profile.rising or _are_serials(profile, digits=5)))
    )


def _are_serials(profile: _Profile, digits: int) -> bool:
    """Long numbers that all begin much alike, as student numbers do."""
    low = profile.known.min()
    return low >= 10 ** (digits - 1) and profile.within(low, low * 1.01) and profile.unique


def _numbers_the_rows(profile: _Profile, others: list[_Profile], first: bool) -> bool:
    """Whether the values alone show that this column tells the rows apart."""
    rows = len(profile.known)
    if not profile.column.holds_numbers:
        return first and profile.distinct == rows and profile.column.kind is not Kind.ORDINAL
    if not profile.whole or not any(other.column.is_quantity for other in others):
        return False
    if not profile.heading and any(other.heading for other in others):
        return first  # as R and pandas write their row numbers, shuffled or not
    if first and profile.unique and _dwarfs(profile, others):
        return _are_serials(profile, digits=8) or (not profile.heading and rows >= _MANY_ROWS)
    if not (profile.rising and profile.distinct == rows and profile.dense):
        return False
    if profile.named(words.AGES) or (_is_coordinate(profile) and any(map(_is_coordinate, others))):
        return False
    from_the_start = first and profile.known[0] in (0, 1)
    return rows >= _MANY_ROWS or (from_the_start and rows >= _ENOUGH_ROWS / 2 and len(others) > 1)


def _dwarfs(profile: _Profile, others: list[_Profile]) -> bool:
    """Whether its numbers are long, and far longer than those of any other column."""
    largest = [np.abs(each.known[:1000]).max() for each in (profile, *others)]
    return bool(largest[0] >= 10**6 and largest[0] / 100 >= max(largest[1:]))


def _is_coordinate(profile: _Profile) -> bool:
    return bool(re.fullmatch(r"[xyXY]|x\d", profile.heading))


def _label(features: list[_Profile], by_place: bool) -> _Profile | None:
    if len(features) < 2:
        return None
    enough = len(features[0].column.values) >= _ENOUGH_ROWS
    for names in (words.LABELS, words.GROUPS) if enough else (words.LABELS,):
        named = [p for p in features if _names_a_class(p, names) and _holds_classes(p, features)]
        # Several ratings that all end in "quality" are the measurements.
        if named and (len(named) < len(features) / 2 or len(named) == 1):
            return min(reversed(named), key=_plainness)
    if by_place and enough:
        return next((p for p in (features[-1], features[0]) if _stands_out(p, features)), None)
    return None


def _plainness(profile: _Profile) -> tuple[int, list[str]]:
    """Puts "type" before "soil type", and "type 1" before "type 2"."""
    return len(words.tokens(profile.heading)), re.findall(r"\d+", profile.heading)


def _holds_classes(profile: _Profile, features: list[_Profile]) -> bool:
    """A label is nearly complete and has few classes, and is no rating or count among others."""
    rows = len(profile.column.values)
    if profile.distinct < 2 or profile.column.missing > max(1, rows / 5):
        return False
    if not profile.column.is_quantity:
        return not profile.is_phrase or len(words.tokens(profile.heading)) <= 3
    if len(words.tokens(profile.heading)) == 1:
        return profile.distinct <= max(3, rows / 2)

    def alike(other: _Profile) -> bool:
        if other.column.kind is not profile.column.kind:
            return False
        return not other.column.holds_numbers or other.within(
            profile.known.min() - 1, profile.known.max() + 1
        )

    few = profile.distinct <= max(3, rows**0.5)
    return few and not profile.is_phrase and sum(map(alike, features)) - 1 < len(features) / 2


def _names_a_class(profile: _Profile, names: frozenset[str]) -> bool:
    """As "species" and "class_name" do."""
    heading = re.sub(r"(?i)[ _.]?(name|명)$", "", profile.heading)
    return words.ends_with(heading, names) and profile.groups_rows and not _is_measured(profile)


def _is_measured(profile: _Profile) -> bool:
    """Numbers too scattered to be the codes of classes."""
    return profile.column.holds_numbers and not (profile.dense or profile.distinct <= 3)


def _stands_out(profile: _Profile, features: list[_Profile]) -> bool:
    """Whether it looks like classes where most columns do not."""

    def look(p: _Profile) -> tuple[bool, bool] | None:
        coded = not p.column.holds_numbers or (p.within(-1, _MOST_CLASSES) and p.known.min() <= 2)
        if not (coded and p.groups_rows and 1 < p.distinct <= len(p.known) / 3) or _is_measured(p):
            return None
        return p.column.holds_numbers, p.column.holds_numbers and p.distinct == 2

    mine = look(profile)
    if mine is None or not profile.column.holds_numbers:
        return mine is not None
    return sum(look(other) == mine for other in features) < len(features) / 2


def _is_coded(profile: _Profile) -> bool:
    """Groups written as numbers, such as region 1, 2 and 3."""
    return (
        len(words.tokens(profile.heading)) == 1
        and profile.named(words.CODED | words.LABELS | words.GROUPS)
        and profile.whole
        and profile.groups_rows
        and profile.distinct <= 2 * FEW_LEVELS
        and not _is_measured(profile)
    )


def _notes(columns: Sequence[Column]) -> list[Message]:
    names = {role: [column.name for column in columns if column.role is role] for role in Role}
    notes = []
    if found := names[Role.IDENTIFIER]:
        notes.append(
            plural(
                "{names} identifies the rows, so it is not clustered.",
                "{names} identify the rows, so they are not clustered.",
                n=len(found),
                names=found,
            )
        )
    if found := names[Role.LABEL]:
        notes.append(msg("{name} is the known label, so it is not clustered.", name=found[0]))
    if found := names[Role.IGNORED]:
        notes.append(
            msg(
                "Not clustered, since they hold dates, codes, text or nothing: {names}.",
                names=found,
            )
        )
    return notes
