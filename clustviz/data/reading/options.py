"""What the user can tell the reader. An option left at None is worked out from the file."""

import csv
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Choice, Integer, Parameter, Values
from clustviz.data.reading.limits import MOST_PIXEL_ROWS
from clustviz.data.written import as_text, tidy

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMALS = {"point": ".", "comma": ","}
NO_HEADER = "none"
LAST_HEADER_ROW = 100
WINDOW_PIXELS = 20_000  # enough to choose a photo's colours, and few enough to respond at once


@dataclass(frozen=True)
class Encoding(Choice):
    """One of the usual encodings, or any other that Python knows."""

    def parse(self, value: Any) -> str:
        try:
            "a".encode(value)
        except (LookupError, TypeError, ValueError):
            raise self.refusal(value, msg("an encoding such as utf-8 or cp949")) from None
        return str(value).lower()


@dataclass(frozen=True)
class Mark(Choice):
    """A character, given as itself or by its name."""

    characters: dict[str, str]

    def parse(self, value: Any) -> str:
        names = {character: name for name, character in self.characters.items()}
        return str(super().parse(names.get(str(value).replace("\\t", "\t"), value)))


@dataclass(frozen=True)
class HeaderRows(Parameter):
    """Text such as "4", "2-3" or "none". Zero is refused: to some it is the first row."""

    def parse(self, value: Any) -> str:
        text = str(value).lower().replace(" ", "").replace("–", "-")
        text = {"true": "1", "false": NO_HEADER}.get(text, text)
        if text == NO_HEADER:
            return text
        if re.fullmatch(r"[1-9]\d{0,5}(-\d{1,6})?", text):
            rows = header_rows(text)
            if rows and rows.stop <= LAST_HEADER_ROW:
                return header_text(rows)
        expected = msg("a row from 1 to {last}, a range such as 2-3, or none", last=LAST_HEADER_ROW)
        raise self.refusal(value, expected)


def header_rows(text: str) -> range:
    """The rows that a value of the header option stands for, counted from 0."""
    if text == NO_HEADER:
        return range(0)
    first, _, last = text.partition("-")
    return range(int(first) - 1, int(last or first))


def header_text(rows: range) -> str:
    if not rows:
        return NO_HEADER
    return f"{rows.start + 1}-{rows.stop}" if len(rows) > 1 else str(rows.stop)


@dataclass(frozen=True)
class SheetName(Parameter):
    def parse(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Spellings(Parameter):
    """A list of words or numbers, or one text with commas between them."""

    def parse(self, value: Any) -> str:
        if isinstance(value, str):
            return value
        items = value if isinstance(value, Iterable) else [value]
        texts = (as_text(item).replace('"', '""') for item in items)
        return ",".join(f'"{text}"' if re.search('[,"]', text) else text for text in texts)


def spellings(text: str | None) -> list[str]:
    """The items in a value of `Spellings`."""
    rows = csv.reader([tidy(text or "")], skipinitialspace=True)
    return [item for row in rows for item in map(tidy, row) if item]


ENCODING = Encoding(
    "encoding",
    msg("Encoding"),
    msg("The character encoding of the file. Change it if the text looks wrong."),
    None,
    {
        "utf-8": msg("UTF-8"),
        "utf-16": msg("UTF-16"),
        "cp949": msg("Korean (CP949)"),
        "cp1252": msg("Western (Windows-1252)"),
    },
)
SEPARATOR = Mark(
    "separator",
    msg("Separator"),
    msg("The character that separates the cells of a row."),
    None,
    {
        "comma": msg("Commas"),
        "semicolon": msg("Semicolons"),
        "tab": msg("Tabs"),
        "bar": msg("Vertical bars"),
        "space": msg("Spaces"),
    },
    SEPARATORS,
)
_SEPARATED = {
    "comma": msg("comma-separated"),
    "semicolon": msg("semicolon-separated"),
    "tab": msg("tab-separated"),
    "bar": msg("bar-separated"),
    "space": msg("space-separated"),
}
DECIMAL = Mark(
    "decimal",
    msg("Decimal mark"),
    msg("Whether decimals are written with a point (1.5) or a comma (1,5)."),
    None,
    {"point": msg("Point (1.5)"), "comma": msg("Comma (1,5)")},
    DECIMALS,
)
HEADER = HeaderRows(
    "header",
    msg("Header row"),
    msg(
        "The row that holds the column names. Give its number from 1, a range such as "
        "2-3, or “none”."
    ),
    None,
)
SHEET = SheetName(
    "sheet",
    msg("Sheet"),
    msg("The sheet of a workbook, by its name or its number from 1."),
    None,
)
MISSING_VALUES = Spellings(
    "missing_values",
    msg("Missing values"),
    msg("Other values to read as missing, separated by commas, such as 999,-99."),
    None,
)
ZERO_VALUES = Spellings(
    "zero_values",
    msg("Read as 0"),
    msg("Values to read as 0 in numeric columns, separated by commas, such as a dash (-)."),
    None,
)
PIXELS = Integer(
    "pixels",
    msg("Pixels"),
    msg("How many pixels to sample at random from a photo. Each pixel becomes a row."),
    None,
    high=MOST_PIXEL_ROWS,
)
SPELLINGS = (MISSING_VALUES, ZERO_VALUES)
OPTIONS = (ENCODING, SEPARATOR, DECIMAL, HEADER, SHEET, *SPELLINGS, PIXELS)


@dataclass(frozen=True)
class Source:
    """What a table was read from and how, so that it can be read again in another way."""

    origin: Path | str  # a file, or pasted text
    given: Values = field(default_factory=dict)  # the options that the user set
    options: Values = field(default_factory=dict)  # all that apply, as set or as detected
    sheets: tuple[str, ...] = ()
    head: tuple[tuple[str, ...], ...] = ()  # the first rows, as the file has them
    usual_pixels: int | None = None  # how many a photo gives unless the user says; None is all

    @property
    def name(self) -> str | Message:
        if isinstance(self.origin, str):
            return msg("Pasted cells")
        return os.fsencode(self.origin.name).decode(errors="replace")

    @property
    def how(self) -> list[Message | str]:
        """The options that it was read with, in a few words each."""
        options = self.options
        words: list[Message | str] = []
        if "sheet" in options:
            words.append(msg("sheet “{name}”", name=options["sheet"]))
        if PIXELS.name in options:
            words.append(plural("{n} pixel", "{n} pixels", n=options[PIXELS.name]))
        if "encoding" in options:
            words.append(options["encoding"].upper())
        if "separator" in options and any(len(row) > 1 for row in self.head):
            words.append(_SEPARATED[options["separator"]])
        if options.get("decimal") == "comma":
            words.append(msg("decimal comma"))
        if rows := header_rows(options.get("header", NO_HEADER)):
            shown = options["header"].replace("-", "–")
            words.append(
                plural("header in row {rows}", "header in rows {rows}", n=len(rows), rows=shown)
            )
        elif "header" in options:
            words.append(msg("no header"))
        if missing := spellings(options.get(MISSING_VALUES.name)):
            words.append(msg("missing: {values}", values=missing))
        if zeros := spellings(options.get(ZERO_VALUES.name)):
            words.append(msg("read as 0: {values}", values=zeros))
        return words or [msg("no options needed")]
