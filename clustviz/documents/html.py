"""A document as one HTML file, which has no scripts and needs no other file."""

import base64
import secrets
from collections.abc import Iterable
from html import escape

import numpy as np

from clustviz.core.document import Block, Content, Document, Figure, Formula, Heading, Table, Text
from clustviz.core.jobs import checkpoint
from clustviz.core.mathematics import Math
from clustviz.core.messages import RESOURCES, language
from clustviz.documents.breaking import Piece, lines_of
from clustviz.documents.spans import is_numeric, is_strong, plain, spans
from clustviz.documents.typesetting import EM, Drawing, typeset

_SHORT_TABLE = 16  # rows; such a table is printed on one page
_MOST_COLUMNS = 12  # beside the first; a wider table is split, so that it can be printed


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
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width:560px">'
        f"{body}{shapes if writer.shapes else ''}</div>"
    )


def data_address(figure: Figure) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(figure.svg).decode()}"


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
                others = np.arange(1, len(block.header))
                parts = np.array_split(others, 1 + (len(others) - 1) // _MOST_COLUMNS or 1)
                return "\n".join(self._table(block, [0, *part.tolist()]) for part in parts)
            case Figure(_, caption, width):
                return (
                    f'<figure><img src="{data_address(block)}" alt="{escape(plain(caption))}" '
                    f'style="width:{width:.0%}">'
                    f"<figcaption>{self._content(caption)}</figcaption></figure>"
                )
        return '<hr class="page-break">'

    def _table(self, table: Table, columns: list[int]) -> str:
        numeric = {column: is_numeric(table, column) for column in columns}
        head, *body = (
            "".join(
                f"<{tag}{_classes(number=numeric[k], strong=is_strong(row[k]))}>"
                f"{self._content(row[k])}</{tag}>"
                for k in columns
            )
            for tag, row in [("th", table.header), *(("td", row) for row in table.rows)]
        )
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


def _classes(**chosen: bool) -> str:
    names = " ".join(name for name, is_on in chosen.items() if is_on)
    return f' class="{names}"' if names else ""
