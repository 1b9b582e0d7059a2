"""Weka's attribute-relation files, dense or sparse."""

import re
from dataclasses import dataclass, replace

import numpy as np

from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.data.reading.cells import Cells, cancellable, objects
from clustviz.data.reading.grids import names_for, table_of
from clustviz.data.reading.kinds import Notation, column_of, kind_and_order
from clustviz.data.reading.limits import check_shape
from clustviz.data.table import Column, Kind, Role, Table
from clustviz.data.written import Written, tidy

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)", re.IGNORECASE)
_VALUE = re.compile(rf"{_QUOTED}|[^,\s]++(?: ++[^,\s]++)*+")
_WORD = re.compile(rf"{_QUOTED}|[^,\s]+")
_BEFORE_COMMENT = re.compile(rf"^(?:{_QUOTED}|[^%])*+")
_WEIGHT = re.compile(r"(?<=[^,\s])[,\s]*+\{\s*[\d.eE+-]+\s*\}$")
_START = re.compile(r"(?:\s*+%.*+)*+\s*+@(relation|attribute)\s", re.IGNORECASE)
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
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


def is_arff(opening: str) -> bool:
    return bool(_START.match(opening.replace("\r", "\n")))


def read_arff(text: str, notation: Notation) -> Table:
    attributes: list[_Attribute] = []
    rows: list[list[str]] = []
    weighted = False
    zeros = None  # known once the data starts
    check_shape(text.count("\n") // 2, 1)
    for number, line in enumerate(cancellable(re.split(r"\r\n?|\n", text)), 1):
        line = line.strip()
        if not line or line.startswith("%"):
            continue
        if zeros is not None:
            line, weights = _WEIGHT.subn("", _BEFORE_COMMENT.findall(line)[0].rstrip())
            weighted |= bool(weights)
            rows.append(_row(line, zeros, number))
            check_shape(len(rows), len(zeros))
        elif line.lower().startswith("@data"):
            zeros = [attribute.zero for attribute in attributes]
        elif declared := _ATTRIBUTE.match(_BEFORE_COMMENT.findall(line)[0]):
            attributes.append(_attribute(*declared.groups()))
            check_shape(0, len(attributes))
    if not rows or not attributes:
        raise InputError(msg("There is a header, but no rows of data under it."))
    notes = [msg("The rows have weights, which are not used.")] if weighted else []
    headings = [attribute.name for attribute in attributes]
    cells = map(objects, zip(*rows, strict=True))
    columns = [
        replace(_column(name, kind, Cells.of([own]), notation, notes), written=Written.of(own))
        for name, kind, own in zip(names_for(headings), attributes, cells, strict=True)
    ]
    # By Weka's custom the class is the last attribute, and nominal.
    return table_of(columns, headings, notes, by_place=bool(attributes[-1].levels))


def _values(text: str) -> list[str]:
    """Weka also takes spaces for commas. Where there are commas, a space is part of a value."""
    pattern = _VALUE if "," in re.sub(_QUOTED, "", text) else _WORD
    return list(map(_unquoted, pattern.findall(text)))


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] and value[0] in "'\"":
        return re.sub(r"\\(.)", lambda m: _ESCAPES.get(m[1], m[1]), value[1:-1])
    return "" if value == "?" else value


def _attribute(name: str, declaration: str) -> _Attribute:
    name = tidy(_unquoted(name))
    if declaration.startswith("{"):
        levels = _values(declaration[1:].rpartition("}")[0])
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
        row, pairs = zeros.copy(), list(map(_unquoted, _WORD.findall(line[1:].rpartition("}")[0])))
        try:
            for index, value in zip(pairs[::2], pairs[1::2], strict=True):
                row[range(len(row)).index(int(index))] = value
        except ValueError:
            row = []
    else:
        row = _values(line)
        if len(row) < len(zeros):  # both commas and spaces separate the values
            row = list(map(_unquoted, _WORD.findall(line)))
    if len(row) != len(zeros):
        raise InputError(
            msg(
                "Line {n} does not match the {count} attributes that the file declares.",
                n=str(number),
                count=len(zeros),
            )
        )
    return row


def _column(
    name: str, attribute: _Attribute, cells: Cells, notation: Notation, notes: list[Message]
) -> Column:
    if attribute.type in _NUMERIC or sorted(attribute.levels) == ["0", "1"]:
        return column_of(name, cells, notation, notes)
    cells = cells.with_spellings(notation.missing, np.nan)
    levels = list(dict.fromkeys([*attribute.levels, *cells.distinct]))
    kind = Kind.TEXT
    if attribute.levels:
        kind, levels = kind_and_order(levels)
    places = {level: place for place, level in enumerate(levels)}
    values = cells.spread([places[cell] for cell in cells.distinct], np.nan, float)
    role = Role.IGNORED if attribute.type == "date" else Role.FEATURE
    return Column(name, values, kind, role, tuple(levels))
