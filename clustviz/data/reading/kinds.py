"""From a column's cells to its values and its kind."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass

import numpy as np
from pandas.api.types import infer_dtype

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg, plural
from clustviz.data.reading import vocabulary
from clustviz.data.reading.cells import Cells, cancellable, objects, renumbered
from clustviz.data.reading.parse_cell import (
    GAPS,
    Amount,
    amount,
    as_text,
    is_date,
    is_gap,
    loses_digits,
    proven_mark,
)
from clustviz.data.table import Column, Kind, in_natural_order

FEW_LEVELS = 12
_MOST_LEVELS = 200
_SAMPLE = 300


@dataclass(frozen=True)
class Decimal:
    """The decimal mark of a whole file, for the numbers that do not show their own."""

    mark: str = "."
    forced: bool = False  # by the user


def column_of(name: str, cells: Cells, decimal: Decimal, notes: list[Message]) -> Column:
    column = numbers_of(name, cells, decimal, notes) or _words_of(name, cells)
    if column.kind is not Kind.TEXT and (alike := _spelt_alike(column.levels)):
        notes.append(
            msg("In “{name}”, these count as different categories: {all}.", name=name, all=alike)
        )
    return column


def _spelt_alike(levels: tuple[str, ...]) -> list[str]:
    """Such as Male and male. They are not merged, since Aa and aa do differ."""
    bare = [unicodedata.normalize("NFKC", level).casefold().rstrip(".") for level in levels]
    return [level for level, key in zip(levels, bare, strict=True) if bare.count(key) > 1]


def of_numbers(name: str, values: Floats, written: np.ndarray | None = None) -> Column:
    parts = (values[:100], values)  # the first rows settle most columns
    binary = (
        all(((p == 0) | (p == 1) | np.isnan(p)).all() for p in parts)
        and 0 in values
        and 1 in values
    )
    return Column(name, values, Kind.BINARY if binary else Kind.NUMERIC, written=written)


def numbers_of(name: str, cells: Cells, decimal: Decimal, notes: list[Message]) -> Column | None:
    """The column as numbers, with its few bad cells as gaps. None if it holds words."""
    if not len(cells.distinct):
        return of_numbers(name, cells.numbers)
    sample = cells.distinct[:: 1 + len(cells.distinct) // _SAMPLE]
    if np.isnan(cells.numbers).all() and not any(map(amount, sample)):
        return None
    amounts = [amount(cell) for cell in cancellable(cells.distinct)]
    unit = _usual_unit(amounts, cells)
    units = {unit} if unit in vocabulary.MULTIPLIERS else {unit, ""}
    amounts = [found if found and found.unit in units else None for found in amounts]
    mark = decimal.mark if decimal.forced else proven_mark(amounts) or decimal.mark
    parsed = np.array([_value(found, mark, decimal.forced) for found in cancellable(amounts)])
    bad = np.isnan(parsed)
    bad[bad] = [not is_gap(cell) for cell in cancellable(cells.distinct[bad])]
    values = np.where(cells.codes < 0, cells.numbers, cells.spread(parsed, np.nan))
    if not _are_measurements(values, cells.counts[bad], unit):
        return None

    if bad.any():
        rows = np.flatnonzero(cells.spread(bad, False))
        notes.append(
            plural(
                "In “{name}”, row {rows} holds “{cell}”, which is read as a gap.",
                "In “{name}”, {n} cells such as “{cell}” are read as gaps: rows {rows}.",
                n=len(rows),
                name=name,
                rows=[str(row + 1) for row in rows.tolist()],
                cell=as_text(cells[rows[0]])[:40],
            )
        )
    kept = bad | [
        bool(found and (found.unit or loses_digits(cell)))
        for cell, found in zip(cells.distinct, amounts, strict=True)
    ]
    return of_numbers(name, values, cells.written(kept))


def _usual_unit(amounts: list[Amount | None], cells: Cells) -> str:
    """The unit that the column is written in; one that few cells carry is a slip."""
    counts: Counter[str] = Counter()
    for found, count in zip(amounts, cells.counts.tolist(), strict=True):
        if found:
            counts[found.unit] += count
    bare = counts.pop("", 0) + np.count_nonzero(~np.isnan(cells.numbers))
    unit, count = next(iter(counts.most_common(1)), ("", 0))
    familiar = unit.lower() in vocabulary.UNITS and unit not in vocabulary.MULTIPLIERS
    return unit if familiar or count > bare else ""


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
    if like_codes and unit and unit.lower() not in vocabulary.UNITS and sample.max() <= FEW_LEVELS:
        return False  # 1반, 2반, 3반
    # A word that recurs is a category beside 1, 2, 3, but a remark among measurements.
    return bool(bad <= max(3, len(known) / 10) or (len(bad_counts) <= 3 and not like_codes))


def _words_of(name: str, cells: Cells) -> Column:
    if not np.isnan(cells.numbers).all():
        spelt = objects(as_text(cells[row]) for row in cancellable(range(len(cells))))
        cells = Cells.of([spelt])
    words = cells.distinct
    if infer_dtype(words, skipna=False) != "string":
        words = objects(map(str, cancellable(words)))
    gaps = _gaps_among(words)
    levels = words[~gaps].tolist()
    filled = cells.counts[~gaps].sum()
    many = len(levels) > FEW_LEVELS and len(levels) > min(filled / 2, _MOST_LEVELS)
    if many or are_dates(levels):
        kind, codes = Kind.TEXT, np.where(gaps, np.nan, renumbered(~gaps))
    else:
        kind, levels = kind_and_order(in_natural_order(set(levels)))
        codes = np.array([levels.index(word) if word in levels else np.nan for word in words])
    kept = gaps | (words != cells.distinct)
    written = cells.written(kept)
    return Column(name, cells.spread(codes, np.nan), kind, levels=tuple(levels), written=written)


def are_dates(levels: list[str] | tuple[str, ...]) -> bool:
    sample = levels[:: 1 + len(levels) // _SAMPLE]
    return sum(map(is_date, sample)) > len(sample) / 2


def kind_and_order(levels: list[str]) -> tuple[Kind, list[str]]:
    if len(levels) == 2:
        return Kind.BINARY, sorted(levels, key=lambda word: word.lower() in vocabulary.PRESENT)
    for scale in vocabulary.SCALES:
        if len(levels) > 2 and all(word.lower() in scale for word in levels):
            return Kind.ORDINAL, sorted(levels, key=lambda word: scale.index(word.lower()))
    return Kind.CATEGORICAL, levels


def _gaps_among(words: np.ndarray) -> np.ndarray:
    """A word for a gap is a category where the others look like it: NA beside KR, - beside +."""
    gaps = np.fromiter(map(GAPS.__contains__, map(str.lower, cancellable(words))), bool)
    others = words[np.flatnonzero(~gaps)[:_SAMPLE]]
    for look in (r"[A-Z]{2}", r"[A-Z][a-z]?", r"[-+]+"):
        if sum(bool(re.fullmatch(look, word)) for word in others) > len(others) * 0.9:
            gaps[gaps] = [not re.fullmatch(look, word) for word in words[gaps]]
    return gaps
