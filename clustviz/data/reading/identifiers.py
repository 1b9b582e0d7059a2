"""Which columns only tell the rows apart."""

import re

import numpy as np

from clustviz.data.reading import vocabulary as words
from clustviz.data.reading.parse_cell import loses_digits
from clustviz.data.reading.profile import ENOUGH_ROWS, MANY_ROWS, Profile
from clustviz.data.table import Kind
from clustviz.data.written import tidy


def has_code_digits(profile: Profile) -> bool:
    """Whether it holds numbers such as 007, which no measurement is written like."""
    column = profile.column
    if not (profile.whole and column.written):
        return False
    cells = column.written.cells(np.arange(min(len(column.values), 200)), exact=False)
    return any(loses_digits(cell) and len(str(cell)) > 2 for cell in map(tidy, cells))


def is_code(profile: Profile) -> bool:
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


def _are_serials(profile: Profile, digits: int) -> bool:
    """Long numbers that all begin much alike, as student numbers do."""
    low = profile.known.min()
    return low >= 10 ** (digits - 1) and profile.within(low, low * 1.01) and profile.unique


def numbers_the_rows(profile: Profile, others: list[Profile], first: bool) -> bool:
    """Whether the values alone show that this column tells the rows apart."""
    rows = len(profile.known)
    if not profile.column.holds_numbers:
        return first and profile.distinct == rows and profile.column.kind is not Kind.ORDINAL
    if not profile.whole or not any(other.column.is_quantity for other in others):
        return False
    if not profile.heading and any(other.heading for other in others):
        return first  # as R and pandas write their row numbers, shuffled or not
    if first and profile.unique and _is_far_larger(profile, others):
        return _are_serials(profile, digits=8) or (not profile.heading and rows >= MANY_ROWS)
    if not (profile.rising and profile.distinct == rows and profile.dense):
        return False
    if profile.named(words.AGES) or (_is_coordinate(profile) and any(map(_is_coordinate, others))):
        return False
    from_the_start = first and profile.known[0] in (0, 1)
    return rows >= MANY_ROWS or (from_the_start and rows >= ENOUGH_ROWS / 2 and len(others) > 1)


def _is_far_larger(profile: Profile, others: list[Profile]) -> bool:
    """Whether its numbers are long, and far longer than those of any other column."""
    largest = [np.abs(each.known[:1000]).max() for each in (profile, *others)]
    return bool(largest[0] >= 10**6 and largest[0] / 100 >= max(largest[1:]))


def _is_coordinate(profile: Profile) -> bool:
    return bool(re.fullmatch(r"[xyXY]|x\d", profile.heading))
