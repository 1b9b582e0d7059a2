"""Which columns are measurements, and which only name, date or classify the rows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.data.reading import vocabulary as words
from clustviz.data.reading.first_rows import is_month
from clustviz.data.reading.identifiers import has_code_digits, is_code, numbers_the_rows
from clustviz.data.reading.kinds import FEW_LEVELS, are_dates
from clustviz.data.reading.known_labels import find_label, is_coded
from clustviz.data.reading.parse_cell import is_date
from clustviz.data.reading.profile import MANY_ROWS, Profile
from clustviz.data.table import Column, Kind, Role


def with_roles(
    columns: Sequence[Column], headings: Sequence[str], notes: list[Message], *, by_place: bool
) -> tuple[Column, ...]:
    """With `by_place`, a first or last column may be the known label whatever its name."""
    profiles = list(map(Profile, columns, headings))
    roles: dict[Profile, Role] = {}
    for profile in profiles:
        checkpoint()
        if _are_short_codes(profile) and Role.FEATURE in roles.values():  # names would come first
            profile.column = replace(profile.column, kind=Kind.CATEGORICAL)
        roles[profile] = _evident_role(profile)
    for date, profile in pairwise(profiles):
        if _is_time_of(date, profile):
            roles[profile] = Role.IGNORED

    def features() -> list[Profile]:
        return [profile for profile in profiles if roles[profile] is Role.FEATURE]

    # Each guess from here on leaves something to cluster.
    for profile in features()[:3]:
        others = [p for p in features() if p is not profile]
        if others and numbers_the_rows(profile, others, first=profile is profiles[0]):
            roles[profile] = Role.IDENTIFIER
    if Role.LABEL not in roles.values() and (label := find_label(features(), by_place)):
        roles[label] = Role.LABEL
    coded = [profile for profile in features() if is_coded(profile)]
    if len(coded) < len(features()):
        roles |= dict.fromkeys(coded, Role.IGNORED)
    sparse = _mostly_empty(features())
    roles |= dict.fromkeys(sparse, Role.IGNORED)

    assigned = tuple(replace(profile.column, role=role) for profile, role in roles.items())
    names = [profile.column.name for profile in sparse]
    notes += _notes([column for column in assigned if column.name not in names])
    if names:
        notes.append(
            msg(
                "These columns are not used, "
                "because over half of their values are missing: {names}.",
                names=names,
            )
        )
    return assigned


def _mostly_empty(features: list[Profile]) -> list[Profile]:
    """The columns that would take most rows away, unless they are a triangle of a matrix."""
    sparse = [p for p in features if p.column.missing > len(p.known)]
    measured = [p for p in features if p.column.is_quantity]
    steps = set(np.diff([p.column.missing for p in measured]).tolist())
    triangle = steps in ({1}, {-1}) and len(measured) >= len(measured[0].column.values) - 1
    return [] if triangle or set(measured or features) <= set(sparse) else sparse


def _is_time_of(date: Profile, profile: Profile) -> bool:
    """Whether a column holds the time of day that goes with the dates before it."""
    named = profile.heading.lower() in words.CLOCK or not profile.heading
    clock = named and profile.column.holds_numbers and is_date(profile.column.text(0))
    return clock and len(date.known) > 0 and _is_date(date)


def _are_short_codes(profile: Profile) -> bool:
    """Such as c1 to c18, in so few rows that categories need not recur."""
    column = profile.column
    few = column.kind is Kind.TEXT and len(column.values) <= MANY_ROWS
    return few and all(len(level) <= 3 and level.isascii() for level in column.levels)


def _evident_role(profile: Profile) -> Role:
    column = profile.column
    if column.role is not Role.FEATURE:
        return column.role
    if not len(profile.known) or _is_date(profile):
        return Role.IGNORED
    if column.holds_numbers:
        if has_code_digits(profile):
            return Role.IDENTIFIER
        if not is_code(profile):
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


def _is_date(profile: Profile) -> bool:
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


def _in_calendar(profile: Profile) -> bool:
    return profile.named(words.CALENDAR) and profile.within(1, 31)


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
                "These columns are not used, because they are empty or hold dates, codes or "
                "text: {names}.",
                names=found,
            )
        )
    return notes
