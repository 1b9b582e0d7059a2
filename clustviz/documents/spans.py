"""Content flattened into runs of text and mathematics, in the current language."""

import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from clustviz.core.document import Block, Content, Figure, Formula, Heading, Marked, Table, Text
from clustviz.core.mathematics import Math, printable
from clustviz.core.messages import Message

_SLOT = secrets.token_hex(8)  # stands for a value while a message is translated; no name holds it


@dataclass(frozen=True)
class Span:
    content: str | Math
    points: tuple[int, ...] = ()
    strong: bool = False


def spans(content: Content) -> list[Span]:
    match content:
        case Math():
            return [Span(content)]
        case Marked():
            return [
                Span(s.content, s.points or tuple(content.points), s.strong or content.strong)
                for s in spans(content.content)
            ]
        case Message():
            return spans(_translated(content))
        case tuple():
            return [span for part in content for span in spans(part)]
    return [Span("\n".join(map(printable, content.split("\n"))))] if content else []


def contents(block: Block) -> Iterator[Content]:
    """All that is written in a block."""
    match block:
        case Heading() | Text():
            yield block.content
        case Formula():
            yield block.math
        case Figure():
            yield block.caption
        case Table():
            yield block.caption
            yield from (cell for row in (block.header, *block.rows) for cell in row)


def is_strong(content: Content) -> bool:
    return isinstance(content, Marked) and content.strong


def is_numeric(table: Table, column: int) -> bool:
    """Whether a column holds numbers, which line up on the right."""
    cells = (span.content for row in table.rows for span in spans(row[column]))
    return column > 0 and any(isinstance(c, Math) and c.value is not None for c in cells)


def plain(content: Content) -> str:
    """Without typesetting, as for a spreadsheet's cell. A number keeps its full value."""
    parts = (span.content for span in spans(content))
    return "".join(part if isinstance(part, str) else _plain_math(part) for part in parts)


def _plain_math(math: Math) -> str:
    if math.value is not None:
        return f"{math.value + 0.0:.12g}"
    latex = re.sub(r"\\(left|right|mathrm|text|operatorname)\b|\\[,;!]", "", math.latex)
    latex = re.sub(r"\\frac\{(\w+)\}\{(\w+)\}", r"\1/\2", latex)
    latex = re.sub(r"\\sqrt\{(\w+)\}", r"√\1", latex)
    return Math(re.sub(r"\\([{}])", r"\1", latex)).with_names(str)


def _translated(message: Message) -> tuple[Content, ...]:
    held: list[Content] = []

    def hold(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [hold(item) for item in value]
        if not isinstance(value, Math | Marked | Message):
            return value
        held.append(value)
        return f"{_SLOT}{len(held) - 1}{_SLOT}"

    values = {key: hold(value) for key, value in message.values.items()}
    parts = str(replace(message, values=values)).split(_SLOT)
    return tuple(held[int(part)] if index % 2 else part for index, part in enumerate(parts))
