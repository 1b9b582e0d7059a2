"""Where the data starts, and what the rows above it call the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse, pairwise, zip_longest

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.data.reading import vocabulary
from clustviz.data.reading.first_rows import FirstRows, Row, filled, is_remark
from clustviz.data.reading.options import header_rows
from clustviz.data.reading.parse_cell import is_date
from clustviz.data.table import Role
from clustviz.data.written import as_text

_LONGEST_PREAMBLE = 40
_TALLEST_HEADER = 4
_NO_NAME = re.compile(r'-*|\{"\w+":.*\}')  # survey tools add a row of JSON


@dataclass(frozen=True)
class Layout:
    header: range  # rows, counted from 0
    start: int  # the first row of data
    headings: list[str]  # one for each column, empty where the header gives none
    skipped: int  # rows above the data that hold something else
    roles: list[Role]  # as far as the file declares them

    @property
    def width(self) -> int:
        return len(self.headings)


def find_layout(head: Sequence[Row], option: str | None) -> Layout:
    """`head` is the first rows of the grid, and `option` the user's choice of header."""
    sample = FirstRows(head)
    header = header_rows(option) if option else _header(sample)
    if header and header[-1] not in sample.rows:
        raise InputError(
            msg("Row {row} is empty or too far down to be the header.", row=header.stop)
        )
    start, roles = header.stop or _after_titles(sample), []
    if header and sample.holds_types(start):
        roles = _declared_roles(sample.rows.get(start + 1, []))
        start += 1 + bool(roles)
    records = [row for index, row in sample.rows.items() if index >= start]
    lengths = Counter(map(len, records))
    # A length that few rows have is a mistake, which the grid reports.
    often = max(lengths.values(), default=0) / (1 if header else 4)
    width = max((length for length, count in lengths.items() if count >= often), default=0)
    above = [list(map(as_text, sample.rows[index])) for index in header if index in sample.rows]
    # R writes a name before each row, and no heading for those. An empty last cell is no column.
    if above and len(above[-1]) == width - 1 and any(filled(row[width - 1 :]) for row in records):
        above, roles = [["", *row] for row in above], [Role.IDENTIFIER]
    headings = _joined(above)
    skipped = sum(index < start and index not in header for index in sample.rows)
    return Layout(header, start, headings + [""] * (width - len(headings)), skipped, roles)


def _declared_roles(row: Row) -> list[Role]:
    """From the third row of a header that Orange wrote, if this is one."""
    flags = [as_text(cell).partition(" ")[0] for cell in row]
    return [vocabulary.FLAGS[f] for f in flags] if set(flags) <= set(vocabulary.FLAGS) else []


def _after_titles(sample: FirstRows) -> int:
    return next((index for index in sample.rows if not sample.is_title(index)), 0)


def _header(sample: FirstRows) -> range:
    if not sample.usual:
        return _header_among_words(sample)
    first_record = _first_record(sample)
    above = [index for index in sample.rows if index < first_record]
    headings = [index for index in above if sample.is_heading(index)]
    if not headings:
        # No word stands over a number. A header may still name the other columns.
        start = _after_titles(sample)
        if above and len(sample.rows[above[-1]]) == 2 and above[-1] + 1 == first_record:
            start = min(start, above[-1])
        named = start in above and not sample.tally(start).fitting and 0 not in sample.usual
        return range(start, start + 1) if named else range(0)
    last = next((i for i in headings if sample.holds_types(i + 1)), headings[-1])
    while last - 1 in headings and _is_data_with_words(sample, last):
        last -= 1
    top = last
    while last - top + 1 < _TALLEST_HEADER and _joins_the_header(sample, top - 1):
        top -= 1
    # Under several rows of names, pandas gives the index's name a row of its own.
    below = sample.rows.get(last + 1, [])
    names_index = top < last and sample.rows[last][0] == "" and filled(below) == below[:1] != []
    return range(top, last + 1 + names_index)


def _header_among_words(sample: FirstRows) -> range:
    """With no numbers to go by, the first row is a header unless its words recur below."""
    first = _after_titles(sample)
    row = sample.rows.get(first, [])
    later = [other for index, other in sample.rows.items() if index > first and other != row]
    columns = zip_longest(*later)
    recurring = sum(cell in cells for cell, cells in zip(row, columns, strict=False))
    return range(first, first + 1) if row and recurring <= len(row) / 2 else range(0)


def _first_record(sample: FirstRows) -> int:
    """An export's "Rows: 150" can pass for a record, so look past any header still to come."""
    order = list(sample.rows)
    header = 0
    for index in order[: min(_LONGEST_PREAMBLE, len(order) // 2 + 1)]:
        if sample.is_full(index) and sample.is_heading(index) and not sample.tally(index).fitting:
            header = index
            break
    before = header - 1
    if before in sample.rows and sample.is_record(before):
        stamped = sample.tally(before).fitting < len(sample.usual) or len(sample.usual) == 1
        header = header if stamped and len(sample.columns) > 1 else 0
    records = (index for index in order if index >= header and sample.is_record(index))
    return next(records, order[-1] + 1)


def _is_data_with_words(sample: FirstRows, index: int) -> bool:
    """Whether a row under a heading is data with words for numbers, not more of the header."""
    upper, row = sample.rows[index - 1], sample.rows[index]
    complete = sample.names_every_column(index - 1)
    if sample.tally(index).fitting:
        return complete or not sample.is_series(index)
    if not complete or sample.holds_units(index) or row[0] == "" or is_remark(upper[0]):
        return False
    if len(sample.columns) == 1:  # a title is wordier than the heading under it
        return len(as_text(upper[0]).split()) <= len(as_text(row[0]).split())
    stamp = sample.tally(index - 1).fitting and not sample.is_series(index - 1)
    words = set(sample.over_numbers(index).values())
    has_name = len(filled(row)) > len(sample.usual)
    return not stamp and len(words) <= 1 + has_name


def _joins_the_header(sample: FirstRows, index: int) -> bool:
    """Whether a row belongs to the header under it, and is not a title or an export's stamp."""
    if index not in sample.rows:
        return False
    row, lower = sample.rows[index], sample.rows[index + 1]
    cells = filled(row)
    if sample.holds_units(index + 1) and sample.is_full(index):
        return True
    if len(row) < len(filled(lower)) or any(map(is_remark, cells)):
        return False
    if len(cells) == 1:
        return row[0] == "" and index - 1 in sample.rows and sample.is_heading(index - 1)
    if not sample.names_every_column(index + 1) or lower[0] == "":
        return True
    # The lower row would do alone, so this one must be merged cells or a header in its own right.
    merged = len(set(cells)) < len(cells) or "" in row[: len(cells)]
    names = sample.names_every_column(index) and not sample.tally(index).fitting
    return (merged or names) and not any(map(is_date, cells))


def _joined(rows: list[list[str]]) -> list[str]:
    """One heading for each column. A blank in an upper row continues the merged cell before it."""
    columns = [list(parts) for parts in zip_longest(*rows, fillvalue="")]
    for before, parts in pairwise(columns):
        for level in range(len(parts) - 1):
            if not parts[level] and any(parts[level:]) and any(before[level + 1 :]):
                parts[level] = before[level]
            if parts[level] != before[level]:
                break
    headings = list(map(_heading, columns))
    if headings:
        headings[0] = re.sub(r"^# ?(?=\w)(?!of )", "", headings[0])  # as numpy.savetxt writes it
    return headings


def _heading(parts: list[str]) -> str:
    """Each part once. A unit is not repeated after a name that has it, as "height (cm)" does."""
    names = list(dict.fromkeys(filterfalse(_NO_NAME.fullmatch, parts)))
    if len(names) > 1 and names[-2].endswith(f"({names[-1].strip('()')})"):
        names.pop()
    return " ".join(names)
