"""Reading what is typed or pasted into the cells of a column."""

import csv
import io
import math
import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.data.column_edits import with_kind
from clustviz.data.reading.parse_cell import amount, means_missing
from clustviz.data.table import Column, Kind, Role
from clustviz.data.written import Written, tidy

Block = list[list[str]]  # rows of cells

_NAMED_POINT = re.compile(r"(?<!\w)(\w{1,40}) ?[=:]? ?\(([-−+\d.,/ ]+)\)")
_BETWEEN_POINTS = re.compile(r"(?:[\s,;.]|and)*")


def number_in(text: str, unit: str = "") -> float:
    """A number or a fraction, which may carry this unit. Anything else is NaN."""
    above, slash, below = text.partition("/")
    if slash and not unit and "/" not in below:
        divisor = number_in(below.strip())
        return number_in(above.strip()) / divisor if divisor else math.nan
    found = amount(text)
    if found is None or found.unit not in ("", unit):
        return math.nan
    return found.value(found.mark or ".")


def number_for(column: Column, text: str) -> float:
    return number_in(tidy(text), _unit_of(column))


def is_number(text: str) -> bool:
    return not math.isnan(number_in(text.strip()))


def is_bad_entry(column: Column, row: int) -> bool:
    """Whether the cell holds text that its column cannot use, and so counts as missing."""
    return math.isnan(column.values[row]) and not means_missing(column.text(row))


def about_bad_entry(column: Column, text: str) -> Message:
    if column.holds_numbers:
        return msg("“{text}” is not a number, so it counts as missing.", text=text)
    return msg(
        "“{text}” is not one of {levels}, so it counts as missing.", text=text, levels=column.levels
    )


def with_typed(column: Column, rows: Ints, typed: Sequence[str]) -> Column:
    """A text that the column cannot use is kept as it was typed, and counts as missing."""
    texts = [tidy(text) for text in typed]
    column = _able_to_hold(column, texts)
    if column.levels or column.kind in (Kind.TEXT, Kind.CATEGORICAL):
        column, values = _with_levels_for(column, texts)
    else:
        unit = _unit_of(column)
        values = np.array([number_in(text, unit) for text in texts])
    column = column.overwritten(rows, values, len(column.values))
    if bad := [i for i in np.flatnonzero(np.isnan(values)).tolist() if texts[i]]:
        written = column.written or Written(()).overwritten(rows, len(column.values))
        column = replace(column, written=written.with_texts(rows[bad], [texts[i] for i in bad]))
    return _without_unused_levels(column)


def named_points(text: str) -> Block:
    """The rows of a list such as `A(2, 10), B = (2, 5)`, or none if the text is something else."""
    if not _BETWEEN_POINTS.fullmatch(_NAMED_POINT.sub("", text)):
        return []
    return [[name, *cells.split(",")] for name, cells in _NAMED_POINT.findall(text)]


def split_entry(text: str) -> Block:
    """A whole point may be typed into one cell, as `2 10` or as `(2, 10)`."""
    cells = re.split(r",?\s+", text.strip().removeprefix("(").removesuffix(")"))
    return [cells if len(cells) > 1 and all(map(is_number, cells)) else [text]]


def split_block(text: str, *, loosely: bool) -> Block:
    """At tabs, as spreadsheets copy cells; or `loosely`, at commas or spaces between numbers."""
    lines = text.strip().splitlines()
    if loosely and "\t" not in text and len(lines) > 1:
        for separator in (r"\s*;\s*|,?\s+", ","):
            block = [re.split(separator, line.strip()) for line in lines if line.strip()]
            rest = [cell for cells in block[1:] for cell in cells[1:]] or block[0][1:]
            if rest and all(map(is_number, rest)):
                return block
    try:
        return [cells or [""] for cells in csv.reader(io.StringIO(text, ""), delimiter="\t")]
    except csv.Error as error:
        raise InputError(msg("The text on the clipboard cannot be split into cells.")) from error


def _unit_of(column: Column) -> str:
    """Such as % or kg, if its first cell was written with one."""
    is_read = len(column.values) and not math.isnan(column.values[0])
    first = amount(column.text(0)) if is_read else None
    return first.unit if first else ""


def _able_to_hold(column: Column, texts: Sequence[str]) -> Column:
    """Any name suits a column of names, and several words suit a column that is still empty."""
    if not column.holds_numbers:
        return column
    if column.role is Role.IDENTIFIER or column.kind in (Kind.TEXT, Kind.CATEGORICAL):
        return with_kind(column, Kind.TEXT if column.role is Role.IDENTIFIER else column.kind)
    if column.missing < len(column.values):
        return column
    filled = [text for text in texts if not means_missing(text)]
    are_words = len(filled) > 1 and not any(map(is_number, filled))
    return replace(column, kind=Kind.CATEGORICAL) if are_words else column


def _with_levels_for(column: Column, texts: Sequence[str]) -> tuple[Column, Floats]:
    """An ordinal or a binary column takes no new level, which would have no place in its order."""
    levels = column.levels
    if column.kind not in (Kind.ORDINAL, Kind.BINARY):
        levels = tuple(dict.fromkeys([*levels, *filter(None, texts)]))
    places = {level: place for place, level in enumerate(levels)}
    return replace(column, levels=levels), np.array([places.get(text, np.nan) for text in texts])


def _without_unused_levels(column: Column) -> Column:
    """So that a corrected typing mistake leaves no empty category behind."""
    if not column.levels or column.kind in (Kind.ORDINAL, Kind.BINARY):
        return column
    values, known = column.values.copy(), ~np.isnan(column.values)
    used, values[known] = np.unique(values[known].astype(int), return_inverse=True)
    return replace(column, values=values, levels=tuple(column.levels[i] for i in used.tolist()))
