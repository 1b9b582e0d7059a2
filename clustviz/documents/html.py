"""A document as one HTML file, which has no scripts and needs no other file."""

import base64
import re
import secrets
from collections.abc import Iterable
from html import escape

import numpy as np

from clustviz.core.document import Block, Content, Document, Figure, Formula, Heading, Table, Text
from clustviz.core.jobs import checkpoint
from clustviz.core.mathematics import Math
from clustviz.core.messages import RESOURCES, language
from clustviz.documents.breaking import Piece, ems_of, lines_of
from clustviz.documents.spans import is_numeric, is_strong, plain, spans
from clustviz.documents.typesetting import EM, Drawing, typeset

_FONT = re.compile(rb'(?<=font-family=")([^"<>]*)(?=" font-size=)')
_SHORT_TABLE = 16  # rows; such a table is printed on one page
_SHORT_NAME = 14  # characters; such a row name is never broken
# In ems of a table's text, as document.css sets them.
_PAGE_WIDTH, _CELL_PADDING, _MATH_SIZE = 54, 1.2, 1.15
_NOTEBOOK_STYLE = (
    ".clustviz { max-width: 720px } .clustviz figure { margin: 0.5em 0 }"
    ".clustviz img { max-width: 560px } .clustviz .whole { white-space: nowrap }"
    ".clustviz table :is(th, td):not(.number) { text-align: left }"
)


def to_html(document: Document) -> str:
    writer = _Writer()
    body = "\n".join(map(writer.block, document.with_title))
    return f"""<!DOCTYPE html>
<html lang="{language()}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(plain(document.title))}</title>
<style>
{(RESOURCES / "document.css").read_text("utf-8")}</style>
</head>
<body>
{body}
<svg class="shapes" aria-hidden="true"><defs>{writer.definitions}</defs></svg>
</body>
</html>
"""


def to_fragment(blocks: Iterable[Block]) -> str:
    """For a notebook, which has its own styles, and would read $…$ in a name as mathematics."""
    writer = _Writer(prefix=f"m{secrets.token_hex(4)}-")  # a page holds many fragments
    body = "\n".join(map(writer.block, blocks))
    shapes = f'<svg width="0" height="0"><defs>{writer.definitions}</defs></svg>'
    return (
        f'<div class="clustviz tex2jax_ignore mathjax_ignore"><style>{_NOTEBOOK_STYLE}</style>'
        f"{body}{shapes if writer.shapes else ''}</div>"
    )


def data_address(figure: Figure) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(for_browsers(figure.svg)).decode()}"


def for_browsers(svg: bytes) -> bytes:
    """A browser that lacks Qt's font, or calls it something else, would use one with serifs."""
    return _FONT.sub(rb"'\1', system-ui, sans-serif", svg)


class _Writer:
    """Each piece of mathematics is drawn once, however often it is used."""

    def __init__(self, prefix: str = "m") -> None:
        self._prefix = prefix
        self.shapes: dict[Drawing, str] = {}  # with their ids

    @property
    def definitions(self) -> str:
        return "".join(f'<g id="{n}">{d.outlines}{d.rest}</g>' for d, n in self.shapes.items())

    def block(self, block: Block) -> str:
        checkpoint()
        match block:
            case Heading(content, level):
                return f"<h{level + 1}>{self._content(content)}</h{level + 1}>"
            case Text(content, code=True):
                return f"<pre>{escape(plain(content))}</pre>"
            case Text(content, note):
                return f"<p{_classes(note=note)}>{self._content(content)}</p>"
            case Formula(math, _, strong):
                style = _classes(formula=True, strong=strong)
                return "".join(f"<p{style}>{self._line(line, True)}</p>" for line in lines_of(math))
            case Table():
                return "\n".join(self._table(block, columns) for columns in _parts_of(block))
            case Figure(_, caption, width):
                return (
                    f'<figure><img src="{data_address(block)}" alt="{escape(plain(caption))}" '
                    f'style="width:{width:.0%}">'
                    f"<figcaption>{self._content(caption)}</figcaption></figure>"
                )

    def _table(self, table: Table, columns: list[int]) -> str:
        numeric = {column: is_numeric(table, column) for column in columns}

        def cell(tag: str, content: Content, column: int) -> str:
            is_whole = column == 0 and _is_short_name(content)
            style = _classes(number=numeric[column], strong=is_strong(content), whole=is_whole)
            return f"<{tag}{style}>{self._content(content)}</{tag}>"

        head = "".join(cell("th", table.header[k], k) for k in columns)
        body = ["".join(cell("td", row[k], k) for k in columns) for row in table.rows]
        is_first_part = columns[-1] < len(columns)
        caption = self._content(table.caption) if is_first_part else ""
        rows = "\n".join(f"<tr>{cells}</tr>" for cells in body)
        return (
            f"<div{_classes(table=True, short=len(body) <= _SHORT_TABLE)}>"
            + (f'<p class="caption">{caption}</p>' if caption else "")
            + f"<table><thead><tr>{head}</tr></thead>\n<tbody>{rows}</tbody></table></div>"
        )

    def _content(self, content: Content) -> str:
        parts = []
        for span in spans(content):
            if isinstance(span.content, Math):
                text = "<br>".join(self._line(line, False) for line in lines_of(span.content))
            else:
                text = escape(span.content).replace("\n", "<br>")
            parts.append(f"<strong>{text}</strong>" if span.strong else text)
        return "".join(parts)

    def _line(self, line: tuple[Piece, ...], display: bool) -> str:
        """Pieces that must stay together share an inline block."""
        html = ""
        for piece in line:
            if html:
                if piece.breaks:
                    html += "</span><wbr><span>"
                html += f'<i style="margin-left:{piece.space:g}em"></i>'
            html += escape(piece.text) if piece.text else self._drawn(piece.math, display)
        return f'<span class="math"><span>{html}</span></span>'

    def _drawn(self, math: Math, display: bool) -> str:
        shape = typeset(math, display)
        name = self.shapes.setdefault(shape, f"{self._prefix}{len(self.shapes)}")
        return (
            f'<svg role="img" aria-label="{escape(plain(math))}" viewBox="{shape.view_box}" '
            f'style="width:{shape.width / EM:g}em;vertical-align:{-shape.descent / EM:g}em">'
            f'<use href="#{name}"/></svg>'
        )


def _parts_of(table: Table) -> list[list[int]]:
    """Its columns, in as few parts as fit a printed page. Each part begins with the first."""
    columns = zip(table.header, *table.rows, strict=True)
    widths = np.array([max(map(_least_width, cells)) + _CELL_PADDING for cells in columns])
    for count in range(1, max(len(widths), 2)):
        parts = np.array_split(np.arange(1, len(widths)), count)
        if all(len(part) < 2 or widths[0] + widths[part].sum() <= _PAGE_WIDTH for part in parts):
            break
    return [[0, *part.tolist()] for part in parts]


def _least_width(cell: Content) -> float:
    """About that of the longest part that cannot be broken, in ems."""
    widths = [ems_of(plain(cell))] if _is_short_name(cell) else [0.0]
    for span in spans(cell):
        if isinstance(span.content, str):
            widths += map(ems_of, span.content.split())
            continue
        for piece in (piece for line in lines_of(span.content) for piece in line):
            ems = ems_of(piece.text) if piece.text else typeset(piece.math, False).width / EM
            widths.append(ems * _MATH_SIZE)
    return max(widths)


def _is_short_name(cell: Content) -> bool:
    is_text = all(isinstance(span.content, str) for span in spans(cell))
    return is_text and len(plain(cell)) <= _SHORT_NAME


def _classes(**chosen: bool) -> str:
    names = " ".join(name for name, is_on in chosen.items() if is_on)
    return f' class="{names}"' if names else ""
