"""Checking a zipped workbook before calamine opens it: its size, hidden cells and formulas.

calamine lays a sheet out as one block, so a tiny file with a cell far away can exhaust the memory.
It also copies a text into every cell that repeats it.
"""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any
from xml.etree import ElementTree

from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg
from clustviz.data.reading.limits import check_shape, check_size

_CHUNK = 1_000_000
_XLSX_CELL = re.compile(rb"""\sr=["']([A-Za-z]*)(\d+)["'][^<>/]*>""")  # unless it is empty
_XLSX_TEXT = re.compile(rb"""t=["']s["'][^<>]*>\s*<[\w:]*v>(\d+)""")
_UNSEEN = {  # what calamine does not report: a quick test, the full pattern, and the note
    (b"hidden=", re.compile(rb"""<[\w:]*row\s[^<>]*hidden=["'](?:1|true)""")): msg(
        "The sheet has hidden or filtered rows ({n}). They are read like the others."
    ),
    (b"hidden=", re.compile(rb"""<[\w:]*col\s[^<>]*hidden=["'](?:1|true)""")): msg(
        "The sheet has hidden columns. They are read like the others."
    ),
    (b"f>", re.compile(rb"</(?:\w+:)?f>\s*(?:<[\w:]*v\s*/>|<[\w:]*v></|</)")): msg(
        "The sheet has formulas with no saved value ({n}), which are read as missing. "
        "To calculate them, open the file in a spreadsheet and save it."
    ),
}
_EMPTY_TEXT = re.compile(rb"""t=["']str["'][^<>]*>\s*<[\w:]*f[^<]*</[\w:]*f>""")
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(\s[^<>]*|)/?>")
_ODS_REPEATS = re.compile(rb"""-repeated=["'](\d+)""")


def inspect_archive(data: bytes) -> dict[str, list[Message]]:
    """Refuses a workbook that is too large. Gives the notes on each sheet, by its name."""
    unseen: dict[str, Counter[Any]] = defaultdict(Counter)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(sum(member.file_size for member in archive.infolist()))
        text_sizes = [0]
        for member in sorted(archive.infolist(), key=lambda m: not _holds_texts(m)):
            chunks = _chunks(archive, member)
            if _holds_texts(member):
                text_sizes = list(map(len, re.split(rb"</(?:\w+:)?si>", b"".join(chunks))))
            elif "worksheets/" in member.filename.lower():
                _check_xlsx(chunks, text_sizes, unseen[PurePosixPath(member.filename).name])
            elif member.filename == "content.xml":
                _check_ods(chunks)
            for _ in chunks:  # reading to the end proves the size that it states
                pass
        names = _sheet_names(archive) if any(map(Counter.total, unseen.values())) else {}
    return {
        name: [replace(_UNSEEN[kind], values={"n": n}) for kind, n in unseen[file].items() if n]
        for file, name in names.items()
    }


def _sheet_names(archive: zipfile.ZipFile) -> dict[str, str]:
    """By the name of the file that holds the sheet."""
    book, links = (
        ElementTree.fromstring(archive.read(f"xl/{name}"))
        for name in ("workbook.xml", "_rels/workbook.xml.rels")
    )
    files = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
    return {
        files[value]: sheet.attrib["name"]
        for sheet in book.iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id")
    }


def _holds_texts(member: zipfile.ZipInfo) -> bool:
    return member.filename.lower().endswith("sharedstrings.xml")


def _chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    """Pieces of the member that end between tags."""
    rest = b""
    with archive.open(member) as stream:
        while chunk := stream.read(_CHUNK):
            checkpoint()
            whole, end, rest = (rest[-_CHUNK:] + chunk).rpartition(b">")
            yield whole + end


def _check_xlsx(chunks: Iterator[bytes], text_sizes: list[int], unseen: Counter[Any]) -> None:
    rows = columns = size = 0
    for chunk in chunks:
        cells = [cell for cell in _XLSX_CELL.findall(chunk) if cell[0]]
        rows = max([rows, *map(int, {row for _, row in cells})])
        columns = max([columns, *map(_column_number, {letters for letters, _ in cells})])
        check_shape(rows, columns)
        size += sum(text_sizes[int(i) % len(text_sizes)] for i in _XLSX_TEXT.findall(chunk))
        check_size(size)
        for sign, pattern in _UNSEEN:
            if sign in chunk:  # a formula that gives "" has its value
                unseen[sign, pattern] += len(pattern.findall(_EMPTY_TEXT.sub(b"", chunk)))


def _column_number(letters: bytes) -> int:
    """A is 1, and AB is 28."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(letters.upper()[:-9:-1]))


def _check_ods(chunks: Iterator[bytes]) -> None:
    row = column = widest = earlier = cells = 0  # calamine opens all the sheets at once
    height, size = 1, 0
    for chunk in chunks:
        parts = _ODS_TAG.split(chunk)
        for tag, attributes, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
            repeats = _ODS_REPEATS.search(attributes)
            count = int(repeats[1]) if repeats else 1
            if not tag:
                row, widest, earlier = 0, 0, cells
            elif tag == b"-row":
                row, column, height = row + count, 0, count
            else:
                column += count
                if b"value" in attributes or b"formula" in attributes:
                    widest = max(widest, column)
                    cells = earlier + row * widest
                    check_shape(row, widest, earlier)
                    size += height * count * len(text)
                    check_size(size)
