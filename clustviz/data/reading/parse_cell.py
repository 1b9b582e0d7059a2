"""What one cell says: a missing value, a number in some spelling, a date or a word."""

import datetime
import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from clustviz.data.written import as_text, tidy

MISSING_WORDS = frozenset(
    {"na", "n/a", "n.a.", "n.a", "nan", "null", "<na>", "nat", "missing", "\\n", "결측"}
    | {"?", "-", "--", "---", "–", "—", ".", "..", "...", "…"}
    | {"#div/0!", "#n/a", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
# In a column of words, these would be answers.
_MISSING_AMONG_NUMBERS = MISSING_WORDS | {"none", "nil", "없음", ":"}

_TO_ASCII = (
    {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
    | dict.fromkeys(map(ord, "−–—‐"), "-")
    | {ord("’"): "'", ord("￦"): "₩"}
)
_CURRENCY = r"[A-Z]{0,2}[$€£¥₩₹\\]|(?:USD|EUR|GBP|KRW|JPY|CHF)"
_AMOUNT = re.compile(
    rf"""(?P<open>\()?(?P<sign>[-+]?)\ ?(?P<currency>{_CURRENCY})?\ ?(?P<late_sign>-?)
    (?P<digits>[.,]?\d(?:[\d.,']|\ (?=\d{{3}}))*)(?P<exponent>[eE][-+]?\d+)?(?P<last_sign>-$)?\ ?
    (?P<unit>(?:[^\W\d_]|[%‰°℃℉$€£¥₩\u3380-\u33df])[^\s()]{{0,9}})?(?(open)\))""",
    re.VERBOSE,
)
_DIGITS = {
    ".": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:,\d\d)*(?:[, ']\d{3})+)(?:\.\d*)?"),
    ",": re.compile(r"(?:\d*|[1-9]\d{0,2}(?:[. ']\d{3})+)(?:,\d+)?"),
}
_AS_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}
_CODE = re.compile(r"0\d+|\d{16,}|\+\d{10,}")
_ADDRESS = re.compile(r"(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)(?:\.|$)){4}")
_MONTH_NUMBER = re.compile(r"(19|20)\d\d\.(0[1-9]|1[0-2])")
_TIME = re.compile(r"(-?)(?:(\d{1,5}):(?=\d\d:))?(\d{1,5}):([0-5]\d(?:[.,]\d+)?)")
_NUMBER = r"(-?\d[\d.,]*)"
_BEFORE = r"[<>]=?|[≤≥]|over|under|above|below|at (?:least|most)|up to|(?:more|less|fewer) than"
_AFTER = r"\+|이상|이하|미만|초과|(?:or|and) (?:more|less|fewer|over|under|above|below|older|up)"
_BOUND = re.compile(
    rf"(?:{_BEFORE}) ?{_NUMBER}(?: ?[^\W\d]+)?|{_NUMBER} ?[^\W\d]{{0,8}}? ?(?:{_AFTER})",
    re.IGNORECASE,
)
_DRAWN_LINE = re.compile(r"[-=+:_ ]{3,}|```\w*")
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    rf"""(?:\d{{4}}[-/.]\ ?\d\d?[-/.]\ ?\d\d?\.?|\d\d?[-/.]\d\d?[-/.](?:\d\d){{1,2}}
    |\d{{4}}[-/]\d\d?|(?:19|20)\d\d\.(?:0[1-9]|1[0-2])
    |\d{{4}}[-\ ]?q[1-4]|\d{{2,4}}년\ ?\d\d?월(?:\ ?\d\d?일)?|\d\d?월\ ?\d\d?일
    |\d\d?[-\ ]{_MONTH}(?:[-,\ ]+\d{{2,4}})?|{_MONTH}[-\ ]?\d{{1,4}}(?:,?\ \d{{4}})?)
    (?:[T\ ].{{0,4}}\d:\d\d.*)?|\d\d?:\d\d(?::[\d.]+)?(?:\ ?[ap]m)?""",
    re.VERBOSE | re.IGNORECASE,
)


class Amount(NamedTuple):
    """A number, read both ways: "1,234" is 1234 or 1.234. NaN where a mark does not fit."""

    with_point: float
    with_comma: float
    unit: str = ""

    def value(self, mark: str) -> float:
        return self.with_point if mark == "." else self.with_comma

    @property
    def mark(self) -> str | None:
        """The decimal mark that its spelling proves."""
        if math.isnan(self.with_comma):
            return "."
        return "," if math.isnan(self.with_point) else None

    @property
    def is_ambiguous(self) -> bool:
        return self.mark is None and self.with_point != self.with_comma


def are_tidy(texts: Iterable[str]) -> bool:
    """Whether `tidy` would leave all of them alone, found in one pass."""
    joined = f"|{'|'.join(texts)}|"
    return not any(edge in joined for edge in (" |", "| ", "|'")) and tidy(joined) == joined


def means_missing(cell: Any) -> bool:
    """Whether it is empty, or stands for a missing value in a column of numbers."""
    if not isinstance(cell, str):
        return False
    return not cell or cell.translate(_TO_ASCII).lower() in _MISSING_AMONG_NUMBERS


def is_drawn_line(cell: Any) -> bool:
    """Whether it is a line drawn with dashes, or the fence round a block of code."""
    return isinstance(cell, str) and bool(_DRAWN_LINE.fullmatch(cell))


def is_date(cell: Any) -> bool:
    if isinstance(cell, str):
        return bool(_DATE.fullmatch(cell))
    return isinstance(cell, datetime.date | datetime.time | datetime.timedelta)


@lru_cache(4096)  # the first rows are judged several times
def amount(cell: Any) -> Amount | None:
    """The number in a tidy cell, if it holds one."""
    if isinstance(cell, float | int):
        return Amount(float(cell), float(cell)) if math.isfinite(cell) else None
    if not isinstance(cell, str) or len(cell) > 400:
        return None
    text = cell if cell.isascii() else cell.translate(_TO_ASCII)
    match = _AMOUNT.fullmatch(text.removeprefix("'").removeprefix('="').removesuffix('"'))
    if not match or (match["unit"] and is_date(text)):
        return None
    bracket, sign, currency, late_sign, digits, exponent, last_sign, unit = match.groups("")
    sign = "-" if bracket or "-" in (sign, late_sign, last_sign) else ""
    point, comma = (
        float(sign + digits.translate(_AS_PYTHON[mark]) + exponent)
        if _DIGITS[mark].fullmatch(digits)
        else math.nan
        for mark in ".,"
    )
    if not (math.isfinite(point) or math.isfinite(comma)):
        return None
    unit = unit.removesuffix("s") if len(unit) > 3 else unit  # 1 hour, 2 hours
    return Amount(point, comma, currency.replace("\\", "₩") + unit)  # CP949 stores ₩ as \


def bound(cell: Any) -> Amount | None:
    """The number in an open-ended answer, such as "5 or more", "5+" or "<0.1"."""
    found = _BOUND.fullmatch(cell) if isinstance(cell, str) else None
    return amount(found[1] or found[2]) if found else None


def seconds(cell: Any) -> float | None:
    """A duration or a time of day, counted in its last part: 1:30 is 90, and 1:00:00 is 3600."""
    found = _TIME.fullmatch(as_text(cell)) if not isinstance(cell, float) else None
    if not found:
        return None
    sign, hours, minutes, rest = found.groups("0")
    total = 3600 * int(hours) + 60 * int(minutes) + float(rest.replace(",", "."))
    return -total if sign else total


def only_look_like_numbers(cells: Iterable[Any]) -> bool:
    """Whether they are all network addresses, or all months such as 2023.10."""
    texts = [cell for cell in cells if not means_missing(cell)]
    return len(texts) > 1 and any(
        all(isinstance(text, str) and pattern.fullmatch(text) for text in texts)
        for pattern in (_ADDRESS, _MONTH_NUMBER)
    )


def proven_mark(amounts: Iterable[Amount | None]) -> str | None:
    """The decimal mark that most numbers use, among those whose spelling proves one."""
    votes = Counter(found.mark for found in amounts if found and found.mark)
    return max(votes, key=votes.__getitem__, default=None)


def loses_digits(cell: Any) -> bool:
    """Whether a float would change this code: 007, +821012345678, or one of over 15 digits."""
    if isinstance(cell, str):
        return bool(_CODE.fullmatch(cell))
    return isinstance(cell, int) and abs(cell) >= 10**15
