"""From a column's cells to its values and its kind."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Values
from clustviz.data.reading import vocabulary
from clustviz.data.reading.cells import Cells, cancellable, objects, renumbered
from clustviz.data.reading.options import DECIMALS, SPELLINGS, spellings
from clustviz.data.reading.parse_cell import (
    MISSING_WORDS,
    Amount,
    amount,
    bound,
    is_date,
    means_missing,
    only_look_like_numbers,
    proven_mark,
    seconds,
)
from clustviz.data.reading.rating_scales import rating
from clustviz.data.table import Column, Kind, in_natural_order
from clustviz.data.written import as_text

FEW_LEVELS = 12
_MOST_LEVELS = 200
_SAMPLE = 300
_PLAIN_UNITS = vocabulary.UNITS | {""}
_TRUTH = {"true": 1.0, "false": 0.0}


@dataclass(frozen=True)
class Notation:
    """How a whole file writes its cells."""

    mark: str = "."  # the decimal mark, for the numbers that do not show their own
    forced: bool = False  # whether the user chose the mark
    missing: Sequence[str] = ()
    zeros: Sequence[str] = ()

    @classmethod
    def of(cls, options: Values) -> Self:
        mark = DECIMALS.get(options["decimal"])
        missing, zeros = (spellings(options[o.name]) for o in SPELLINGS)
        return cls(mark or ".", bool(mark), missing, zeros)


def column_of(name: str, cells: Cells, notation: Notation, notes: list[Message]) -> Column:
    if notation.missing:
        cells = cells.with_spellings(notation.missing, np.nan)
    zeroed = cells.with_spellings(notation.zeros, 0) if notation.zeros else cells
    return (
        numbers_of(name, zeroed, notation, notes)
        or _truths_or_times(name, cells, notes)
        or _words_of(name, cells, notes)
    )


def of_numbers(name: str, values: Floats) -> Column:
    parts = (values[:100], values)  # the first rows settle most columns
    binary = (
        all(((p == 0) | (p == 1) | np.isnan(p)).all() for p in parts)
        and 0 in values
        and 1 in values
    )
    return Column(name, values, Kind.BINARY if binary else Kind.NUMERIC)


def numbers_of(name: str, cells: Cells, notation: Notation, notes: list[Message]) -> Column | None:
    """The column as numbers, with its few bad cells as missing values. None if it holds words."""
    if not len(cells.distinct):
        return of_numbers(name, cells.numbers)
    sample = cells.distinct[:: 1 + len(cells.distinct) // _SAMPLE]
    if np.isnan(cells.numbers).all() and (
        not any(amount(cell) or rating(cell) for cell in sample) or only_look_like_numbers(sample)
    ):
        return None
    amounts = [amount(cell) for cell in cancellable(cells.distinct)]
    bounds = [
        None if found and found.unit in _PLAIN_UNITS else bound(cell) or amount(rating(cell))
        for cell, found in zip(cancellable(cells.distinct), amounts, strict=True)
    ]
    amounts = [limit or found for limit, found in zip(bounds, amounts, strict=True)]
    unit = _usual_unit(amounts, cells)
    units = {unit} if unit in vocabulary.MULTIPLIERS else {unit, ""}
    amounts = [found if found and found.unit in units else None for found in amounts]
    mark = notation.mark if notation.forced else proven_mark(amounts) or notation.mark
    parsed = np.array([_value(found, mark, notation.forced) for found in cancellable(amounts)])
    bad = np.isnan(parsed)
    bad[bad] = [not means_missing(cell) for cell in cancellable(cells.distinct[bad])]
    values = np.where(cells.codes < 0, cells.numbers, cells.spread(parsed, np.nan))
    if not _are_measurements(values, cells.counts[bad], unit):
        return None

    converted = cells.spread([limit is not None for limit in bounds], False) & ~np.isnan(values)
    if unit == "%":
        percentages = cells.spread([bool(found and found.unit) for found in amounts], False)
        if _are_fractions(values[~percentages], values[percentages]):
            values[percentages] /= 100
            converted |= percentages
    if converted.any():
        notes.append(_read_as(name, cells, values, int(converted.argmax())))
    if bad.any():
        rows = np.flatnonzero(cells.spread(bad, False))
        notes.append(
            plural(
                "In “{name}”, row {rows} holds “{cell}”, which is read as a missing value.",
                "In “{name}”, {n} cells such as “{cell}” are read as missing values: rows {rows}.",
                n=len(rows),
                name=name,
                rows=[str(row + 1) for row in rows.tolist()],
                cell=as_text(cells[rows[0]])[:40],
            )
        )
    return of_numbers(name, values)


def _read_as(name: str, cells: Cells, values: Floats, row: int) -> Message:
    return msg(
        "In “{name}”, “{cell}” is read as {value}. Similar cells are read in the same way.",
        name=name,
        cell=as_text(cells[row]),
        value=as_text(float(values[row])),
    )


def _are_fractions(bare: Floats, percentages: Floats) -> bool:
    """Whether the numbers without a % sign are on the scale of 0.45, and not of 45."""
    bare, percentages = (np.abs(each[np.abs(each) > 0]) for each in (bare, percentages))
    if not len(bare) or not len(percentages):
        return False
    return bool(np.median(bare) <= min(2, np.median(percentages) / 10))


def _truths_or_times(name: str, cells: Cells, notes: list[Message]) -> Column | None:
    """TRUE and FALSE as 1 and 0, or times such as 26:44 as numbers."""
    words = [cell for cell in cells.distinct[:_SAMPLE] if not means_missing(cell)]
    if words and all(as_text(word).lower() in _TRUTH for word in words):
        truths = [_TRUTH.get(as_text(cell).lower(), np.nan) for cell in cells.distinct]
        return of_numbers(name, np.where(cells.codes < 0, cells.numbers, cells.spread(truths, 0)))
    if sum(seconds(word) is not None for word in words) <= len(words) / 2:
        return None
    times = objects(
        cell if (s := seconds(cell)) is None else s for cell in cancellable(cells.distinct)
    )
    timed = cells.spread([isinstance(time, float) for time in times], False)
    counted = Cells.of([np.where(cells.codes < 0, cells.numbers, cells.spread(times, "", object))])
    if column := numbers_of(name, counted, Notation(), notes):
        notes.append(_read_as(name, cells, column.values, int(timed.argmax())))
    return column


def _usual_unit(amounts: list[Amount | None], cells: Cells) -> str:
    """The unit that the column is written in; one that few cells carry is a mistake."""
    counts: Counter[str] = Counter()
    for found, count in zip(amounts, cells.counts.tolist(), strict=True):
        if found:
            counts[found.unit] += count
    bare = counts.pop("", 0) + np.count_nonzero(~np.isnan(cells.numbers))
    unit, count = next(iter(counts.most_common(1)), ("", 0))
    familiar = _is_familiar(unit) and unit not in vocabulary.MULTIPLIERS
    return unit if familiar or count > bare else ""


def _is_familiar(unit: str) -> bool:
    return not vocabulary.UNITS.isdisjoint((unit.lower(), f"{unit.lower()}s"))


def _value(found: Amount | None, mark: str, forced: bool) -> float:
    if found is None:
        return np.nan
    return found.value(mark if forced else found.mark or mark)


def _are_measurements(values: Floats, bad_counts: np.ndarray, unit: str) -> bool:
    known = values[~np.isnan(values)]
    bad = bad_counts.sum()
    if not len(known) or bad > len(known):
        return False
    sample = known[:: 1 + len(known) // 10_000]
    like_codes = (sample % 1 == 0).all() and len(np.unique(sample)) <= FEW_LEVELS
    if like_codes and unit and not _is_familiar(unit) and sample.max() <= FEW_LEVELS:
        return False  # 1반, 2반, 3반
    # A word that recurs is a category beside 1, 2, 3, but a remark among measurements.
    return bool(bad <= max(3, len(known) / 10) or (len(bad_counts) <= 3 and not like_codes))


def _words_of(name: str, cells: Cells, notes: list[Message]) -> Column:
    if not np.isnan(cells.numbers).all():
        texts = objects(as_text(cells[row]) for row in cancellable(range(len(cells))))
        cells = Cells.of([texts])
    words = cells.distinct
    if pd.api.types.infer_dtype(words, skipna=False) != "string":
        words = objects(map(str, cancellable(words)))
    is_missing = _missing_among(words)
    levels = words[~is_missing].tolist()
    filled = cells.counts[~is_missing].sum()
    many = len(levels) > FEW_LEVELS and len(levels) > min(filled / 2, _MOST_LEVELS)
    if many or are_dates(levels):
        kind, codes = Kind.TEXT, np.where(is_missing, np.nan, renumbered(~is_missing))
    else:
        usual = _usual_spellings(name, levels, cells.counts[~is_missing], notes)
        words = objects(map(usual.get, words))
        kind, levels = kind_and_order(in_natural_order(set(usual.values())))
        codes = np.array([levels.index(word) if word in levels else np.nan for word in words])
    return Column(name, cells.spread(codes, np.nan), kind, levels=tuple(levels))


def _usual_spellings(
    name: str, words: list[str], counts: Ints, notes: list[Message]
) -> dict[str, str]:
    """Male, male and MALE. are one category. Codes such as Aa and aa, or AaBb and aabb, are not."""
    groups: dict[str, list[str]] = defaultdict(list)
    for place in np.argsort(-counts, kind="stable"):
        groups[_normalised(words[place]).casefold()].append(words[place])
    usual = {word: word for word in words}
    for key, group in groups.items():
        if len(group) == 1:
            continue
        plain = set(map(_normalised, group))
        forms = {key, key.upper(), key.title(), key.capitalize()}
        if len(plain) == 1 or ((len(key) > 2 or key == "no") and plain <= forms):
            usual |= dict.fromkeys(group, group[0])
            note = msg("In “{name}”, these count as one category: {all}.", name=name, all=group)
        else:
            note = msg(
                "In “{name}”, these count as different categories: {all}.", name=name, all=group
            )
        notes.append(note)
    return usual


def _normalised(word: str) -> str:
    """Without full-width letters or a final full stop."""
    return unicodedata.normalize("NFKC", word).rstrip(".")


def are_dates(levels: list[str] | tuple[str, ...]) -> bool:
    sample = levels[:: 1 + len(levels) // _SAMPLE]
    return sum(map(is_date, sample)) > len(sample) / 2


def kind_and_order(levels: list[str]) -> tuple[Kind, list[str]]:
    if len(levels) == 2:
        return Kind.BINARY, sorted(levels, key=lambda word: word.lower() in vocabulary.PRESENT)
    return Kind.CATEGORICAL, levels


def _missing_among(words: np.ndarray) -> Flags:
    """A word for a missing value is a category if the others are alike: NA and KR, - and +."""
    is_missing = np.fromiter(
        map(MISSING_WORDS.__contains__, map(str.lower, cancellable(words))), bool
    )
    others = [
        word for word in words[np.flatnonzero(~is_missing)[:_SAMPLE]] if not means_missing(word)
    ]
    for look in (r"[A-Z]{2}", r"[A-Z][a-z]?", r"[-+]+"):
        if sum(bool(re.fullmatch(look, word)) for word in others) > len(others) * 0.9:
            is_missing[is_missing] = [not re.fullmatch(look, word) for word in words[is_missing]]
    if {"EU", "EMEA", "APAC"}.intersection(others):  # North America
        is_missing &= words != "NA"
    return is_missing
