"""Rows among the data that are not data: blank, a header again, footnotes and totals."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.messages import Message, plural
from clustviz.data.reading import vocabulary
from clustviz.data.reading.cells import Cells, cancellable
from clustviz.data.reading.kinds import Notation, numbers_of
from clustviz.data.reading.parse_cell import amount, is_drawn_line, means_missing
from clustviz.data.written import as_text

_LONGEST_FOOTER = 30
_MANY_NAMES = 10_000
_MOST_ITEMS = 30
_NAMING_COLUMNS = 4  # the word "total" stands in one of the first few
_TRIMMINGS = re.compile(r"(?<=.)\(.*\)|[\s:.*<>()\[\]_]")
_FOOTNOTE = re.compile(
    r"[#※*(\[©]|.*\w ?[:)] |(notes?|sources?|end|출처|자료|주|단위)\b|(\S+ ){4}|\d+ rows?\b",
    re.IGNORECASE,
)


def data_rows(
    columns: Sequence[Cells], header: Sequence[Any], notation: Notation, notes: list[Message]
) -> Flags:
    """Which rows to keep. `header` is the header's last row, if there is one."""
    filled = np.zeros(len(columns[0]), np.int32)
    for cells in columns:
        filled += cells.filled
    kept = (filled > 0) & ~_drawn_lines(columns)
    remarks = kept & (_repeats(columns, header) | _footnotes(columns, filled))
    if remarks.any():
        kept &= ~remarks
        notes.append(
            plural(
                "Skipped {n} row that is a note or repeats the header: “{text}”.",
                "Skipped {n} rows that are notes or repeat the header, such as “{text}”.",
                n=int(remarks.sum()),
                text=_first_cell(columns, remarks.argmax())[:60],
            )
        )
    totals = _totals(columns, kept, notation)
    if totals:
        kept[list(totals)] = False
        notes.append(
            plural(
                "Skipped {n} row of totals: {names}.",
                "Skipped {n} rows of totals: {names}.",
                n=len(totals),
                names=list(dict.fromkeys(totals.values())),
            )
        )
    return kept


def _first_cell(columns: Sequence[Cells], row: Any) -> str:
    return next(as_text(cells[row]) for cells in columns if cells[row] != "")


def _drawn_lines(columns: Sequence[Cells]) -> Flags:
    """Rows that are drawn lines, and a row of units that has only dashes in it."""
    lines = np.full(len(columns[0]), len(columns) > 1)
    for cells in sorted(columns, key=lambda cells: len(cells.distinct)):  # the quickest first
        if not lines.any():
            break
        lines &= ~cells.filled | cells.where(is_drawn_line)
    if len(lines) and len(columns) > 1 and not any(as_text(c[0]).strip("-–—") for c in columns):
        lines[0] = True
    return lines


def _repeats(columns: Sequence[Cells], header: Sequence[Any]) -> Flags:
    """Files that were joined end to end carry their header again."""
    named = [
        pair for pair in zip(columns, header, strict=False) if isinstance(pair[1], str) and pair[1]
    ]
    repeats = np.full(len(columns[0]), bool(named))
    for cells, name in named:
        matches = cells.distinct == name
        if not matches.any():
            return np.zeros_like(repeats)
        repeats &= cells.spread(matches, False)
    return repeats


def _footnotes(columns: Sequence[Cells], filled: Ints) -> Flags:
    """Lone words at the end that no record would hold, and lines commented out."""
    first = columns[0]
    notes = (filled == 1) & (first.codes >= 0)
    if notes.any():
        notes &= first.where(lambda cell: str(cell).startswith("#") and not means_missing(cell))
    rows = np.flatnonzero(filled > 0)
    typical = np.median(filled[rows[:1000]]) if len(rows) else 0
    among_numbers = any(amount(first[row]) for row in rows[:3])
    for row in rows[: -_LONGEST_FOOTER - 1 : -1]:
        text = _first_cell(columns, row)
        sparse = filled[row] <= min(2, typical / 2) or (typical == 1 and among_numbers)
        if not sparse or amount(text) or means_missing(text) or row == rows[0]:
            break
        apart = not filled[row - 1] or (among_numbers and typical > 1)
        if _FOOTNOTE.match(text) or (apart and filled[row] == 1):
            notes[row : rows[-1] + 1] |= not _is_summary(text)
    return np.asarray(notes)


def _bare(cell: str) -> str:
    """Without spaces, punctuation or a remark in brackets, as in "합 계" and "Total (%):"."""
    return _TRIMMINGS.sub("", cell[:40]).lower()


def _is_summary(cell: Any) -> bool:
    return isinstance(cell, str) and _bare(cell) in vocabulary.SUMMARIES


def _called_totals(cells: Cells) -> Flags:
    """Among very many names, only those that recur or stand near an end are worth a look."""
    if len(cells.distinct) < _MANY_NAMES:
        return cells.where(_is_summary)
    likely = cells.counts > 1
    likely[:_LONGEST_FOOTER] = likely[-_LONGEST_FOOTER:] = True  # they come in order of appearance
    likely[likely] = list(map(_is_summary, cancellable(cells.distinct[likely])))
    return cells.spread(likely, False)


def _totals(columns: Sequence[Cells], kept: Flags, notation: Notation) -> dict[int, str]:
    """The rows of totals, with their names. A name proves little: Total is also a company."""
    rows = np.flatnonzero(kept)
    called = np.zeros(len(rows), bool)
    words: dict[int, str] = {}
    for place, cells in enumerate(columns[:_NAMING_COLUMNS], 1):
        if len(cells.distinct) and (totals := _called_totals(cells)[rows]).any():
            labelled = np.any([each.filled[rows] for each in columns[:place]], axis=0)
            # A label is often written once, above the blank cells that it also stands for.
            owners = np.maximum.accumulate(np.where(labelled, np.arange(len(rows)), 0))
            fresh = totals[owners] & ~called
            words |= {
                row: cells[own] for row, own in zip(rows[fresh], rows[owners[fresh]], strict=True)
            }
            called |= fresh
    names = columns[0].filled[rows]
    unnamed = not called.any() and len(rows) > 3 and names[:-1].all() and not names[-1]
    called[-1:] |= unnamed
    if not called.any() or called.all():
        return {}

    found, plain = np.flatnonzero(called), np.flatnonzero(~called)
    columns = [cells.taken(kept) for cells in columns[:20]]
    numbers = [c.values for cells in columns if (c := numbers_of("", cells, notation, []))]
    agreement = _agreement(numbers, called)
    for cells in columns[: _NAMING_COLUMNS + 1]:  # there may be a total for each sex, or each item
        for code in range(len(cells.distinct)) if len(cells.distinct) <= _MOST_ITEMS else ():
            if (own := (item := cells.codes == code)[found]).any() and not called[item].all():
                within = _agreement([values[item] for values in numbers], called[item])
                agreement[own] = np.maximum(agreement[own], within)
    adds_up = agreement >= (1 if unnamed else 1 / 3)  # rates do not add up
    at_an_end = (found < plain[0]) | (found > plain[-1])
    bare = np.array([_bare(words.get(row, "Σ")) for row in cancellable(rows[found])])
    totals = np.zeros(len(found), bool)
    for word in set(bare):
        same = bare == word
        alone_at_an_end = same.sum() == 1 and at_an_end[same].all()
        trusted = word in vocabulary.TOTALS or same.sum() < at_an_end.sum()
        totals[same] = (alone_at_an_end and trusted) or adds_up[same].mean() >= 0.5
    return {row: words.get(row, "Σ") for row in rows[found[totals]].tolist()}


def _agreement(numbers: Sequence[Floats], called: Flags) -> Floats:
    """For each row that is named like a total, the share of its numbers that sum up the other rows.

    Those are the run of rows above it, the run below it, or all of them; or it is their mean.
    """
    found = np.flatnonzero(called)
    agreeing = []
    for values in numbers:
        if not np.isnan(stated := values[found]).all():
            with np.errstate(all="ignore"):
                running = np.cumsum(np.where(called, 0, np.nan_to_num(values)))
                runs = np.diff(running[found], prepend=0, append=running[-1])
                mean = running[-1] / np.count_nonzero(~called & ~np.isnan(values))
                sums = np.broadcast_arrays(runs[:-1], runs[1:], running[-1], mean)
                agreeing.append(np.isclose(sums, stated, rtol=2e-3) & (stated != 0))
    return np.mean(agreeing, axis=0).max(axis=0) if agreeing else np.zeros(len(found))
