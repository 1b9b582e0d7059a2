"""Weka's attribute-relation files, dense or sparse."""

import re
from dataclasses import dataclass

import numpy as np

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.data.reading.cells import Cells, cancellable, objects
from clustviz.data.reading.grids import names_for, table_of
from clustviz.data.reading.kinds import Decimal, column_of, kind_and_order
from clustviz.data.reading.limits import check_shape
from clustviz.data.reading.parse_cell import tidy
from clustviz.data.table import Column, Kind, Role, Table

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^,\s]++(?: ++[^,\s%]++)*+")
_WORD = re.compile(rf"{_QUOTED}|%.*|[^,\s]+")
_START = re.compile(r"(?:\s*+%.*+)*+\s*+@(relation|attribute)\s", re.IGNORECASE)
_NUMERIC = ("numeric", "real", "integer")


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str
    levels: list[str]

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving this attribute out."""
        return self.levels[0] if self.levels else "0" if self.type in _NUMERIC else ""


def is_arff(text: str) -> bool:
    return bool(_START.match(text[:200_000].replace("\r", "\n")))


def read_arff(text: str) -> Table:
    attributes: list[_Attribute] = []
    rows: list[list[str]] = []
    zeros = None  # known once the data starts
    check_shape(text.count("\n") // 2, 1)
    for number, line in enumerate(cancellable(re.split(r"\r\n?|\n", text)), 1):
        line = line.strip()
        if not line or line.startswith("%"):
            continue
        if zeros is not None:
            rows.append(_row(line, zeros, number))
            check_shape(len(rows), len(zeros))
        elif line.lower().startswith("@data"):
            zeros = [attribute.zero for attribute in attributes]
        elif declared := _ATTRIBUTE.match(line):
            attributes.append(_attribute(*declared.groups()))
            check_shape(0, len(attributes))
    if not rows or not attributes:
        raise InputError(msg("There is a header, but no rows of data under it."))
    notes: list[Message] = []
    headings = [attribute.name for attribute in attributes]
    cells = (Cells.of([objects(column)]) for column in zip(*rows, strict=True))
    columns = [
        _column(*parts, notes) for parts in zip(names_for(headings), attributes, cells, strict=True)
    ]
    # By Weka's custom the class is the last attribute, and nominal.
    return table_of(columns, headings, notes, by_place=bool(attributes[-1].levels))


def _values(text: str, pattern: re.Pattern[str]) -> list[str]:
    return [_unquoted(value) for value in pattern.findall(text) if not value.startswith("%")]


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda m: " " if m[1] in "nrt" else m[1], value[1:-1])
    return "" if value == "?" else value


def _attribute(name: str, declaration: str) -> _Attribute:
    name = tidy(_unquoted(name))
    if declaration.startswith("{"):
        levels = _values(declaration[1:].rpartition("}")[0], _VALUE)
        return _Attribute(name, "nominal", list(dict.fromkeys(filter(None, map(tidy, levels)))))
    kind = re.split(r"\W", declaration.lower())[0]
    if kind not in (*_NUMERIC, "string", "date"):
        raise InputError(
            msg(
                "Attribute “{name}” is of the type “{type}”, which cannot be read.",
                name=name,
                type=kind,
            )
        )
    return _Attribute(name, kind, [])


def _row(line: str, zeros: list[str], number: int) -> list[str]:
    if line.startswith("{"):
        row, pairs = (
            zeros.copy(),
            _values(re.sub(r",\s*\{[\d.]+\}$", "", line)[1:].rpartition("}")[0], _WORD),
        )
        try:
            for index, value in zip(pairs[::2], pairs[1::2], strict=True):
                row[range(len(row)).index(int(index))] = value
        except ValueError:
            row = []
    else:
        line = re.sub(r",\s*\{[\d.]+\}$", "", line)  # the row's weight
        row = _values(line, _VALUE if "," in line else _WORD)
    if len(row) != len(zeros):
        raise InputError(
            msg("Line {n} does not fit the {count} attributes.", n=str(number), count=len(zeros))
        )
    return row


def _column(name: str, attribute: _Attribute, cells: Cells, notes: list[Message]) -> Column:
    if attribute.type in _NUMERIC or sorted(attribute.levels) == ["0", "1"]:
        return column_of(name, cells, Decimal(), notes)
    levels = list(dict.fromkeys([*attribute.levels, *cells.distinct]))
    kind = Kind.TEXT
    if attribute.levels:
        kind, levels = kind_and_order(levels)
    places = {level: place for place, level in enumerate(levels)}
    values = cells.spread([places[cell] for cell in cells.distinct], np.nan, float)
    role = Role.IGNORED if attribute.type == "date" else Role.FEATURE
    return Column(name, values, kind, role, tuple(levels))
