"""Which column holds the known classes, and which hold groups written as numbers."""

import re

from clustviz.data.reading import vocabulary as words
from clustviz.data.reading.kinds import FEW_LEVELS
from clustviz.data.reading.profile import ENOUGH_ROWS, MOST_CLASSES, Profile


def find_label(features: list[Profile], by_place: bool) -> Profile | None:
    if len(features) < 2:
        return None
    enough = len(features[0].column.values) >= ENOUGH_ROWS
    for names in (words.LABELS, words.GROUPS) if enough else (words.LABELS,):
        named = [p for p in features if _names_a_class(p, names) and _holds_classes(p, features)]
        # Several ratings that all end in "quality" are the measurements.
        if named and (len(named) < len(features) / 2 or len(named) == 1):
            return min(reversed(named), key=_heading_rank)
    if by_place and enough:
        return next(
            (p for p in (features[-1], features[0]) if _alone_looks_like_classes(p, features)), None
        )
    return None


def _heading_rank(profile: Profile) -> tuple[int, list[str]]:
    """Puts "type" before "soil type", and "type 1" before "type 2"."""
    return len(words.tokens(profile.heading)), re.findall(r"\d+", profile.heading)


def _holds_classes(profile: Profile, features: list[Profile]) -> bool:
    """A label is nearly complete and has few classes, and is no rating or count among others."""
    rows = len(profile.column.values)
    if profile.distinct < 2 or profile.column.missing > max(1, rows / 5):
        return False
    if not profile.column.is_quantity:
        return not profile.is_phrase or len(words.tokens(profile.heading)) <= 3
    if len(words.tokens(profile.heading)) == 1:
        return profile.distinct <= max(3, rows / 2)

    def alike(other: Profile) -> bool:
        if other.column.kind is not profile.column.kind:
            return False
        return not other.column.holds_numbers or other.within(
            profile.known.min() - 1, profile.known.max() + 1
        )

    few = profile.distinct <= max(3, rows**0.5)
    return few and not profile.is_phrase and sum(map(alike, features)) - 1 < len(features) / 2


def _names_a_class(profile: Profile, names: frozenset[str]) -> bool:
    """As "species" and "class_name" do."""
    heading = re.sub(r"(?i)[ _.]?(name|명)$", "", profile.heading)
    return words.ends_with(heading, names) and profile.groups_rows and not _is_measured(profile)


def _is_measured(profile: Profile) -> bool:
    """Numbers too scattered to be the codes of classes."""
    return profile.column.holds_numbers and not (profile.dense or profile.distinct <= 3)


def _alone_looks_like_classes(profile: Profile, features: list[Profile]) -> bool:
    """Whether it looks like classes where most columns do not."""

    def look(p: Profile) -> tuple[bool, bool] | None:
        coded = not p.column.holds_numbers or (p.within(-1, MOST_CLASSES) and p.known.min() <= 2)
        if not (coded and p.groups_rows and 1 < p.distinct <= len(p.known) / 3) or _is_measured(p):
            return None
        return p.column.holds_numbers, p.column.holds_numbers and p.distinct == 2

    mine = look(profile)
    if mine is None or not profile.column.holds_numbers:
        return mine is not None
    return sum(look(other) == mine for other in features) < len(features) / 2


def is_coded(profile: Profile) -> bool:
    """Groups written as numbers, such as region 1, 2 and 3."""
    return (
        len(words.tokens(profile.heading)) == 1
        and profile.named(words.CODED | words.LABELS | words.GROUPS)
        and profile.whole
        and profile.groups_rows
        and profile.distinct <= 2 * FEW_LEVELS
        and not _is_measured(profile)
    )
