"""A document as Markdown with LaTeX between dollar signs, as Jupyter, GitHub and Pandoc read it."""

import re
import textwrap
from collections.abc import Callable

from clustviz.core.document import Block, Content, Document, Figure, Formula, Heading, Table, Text
from clustviz.core.mathematics import Math
from clustviz.documents.breaking import lines_of
from clustviz.documents.html import data_address
from clustviz.documents.spans import is_numeric, plain, spans

_MARKUP = re.compile(r"[\\`*_\[\]<>|$&#~^{}@]|:(?=\S)|(?<=www)\.")
_LIST_MARK = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)](?!\d))")
# These are written outside \text, because MathJax and KaTeX disagree about escapes inside it.
_SYMBOLS = {
    **{character: f"\\{character}" for character in "_%&#${}"},
    **{character: f"{{{character}}}" for character in "<>[]"},
    "\\": r"\backslash ",
    "|": r"\vert ",
    "*": r"{\ast}",
    "~": r"{\sim}",
    "^": r"\hat{\ }",
    "`": r"\grave{\ }",
}
_SYMBOL = re.compile(f"([{re.escape(''.join(_SYMBOLS))}])")


def to_markdown(document: Document, address: Callable[[Figure], str] = data_address) -> str:
    """`address` says where a figure's picture is. Without it, the pictures are embedded."""
    return "\n\n".join(_block(block, address) for block in document.with_title) + "\n"


def _block(block: Block, address: Callable[[Figure], str]) -> str:
    match block:
        case Heading(content, level):
            return f"{'#' * (level + 1)} {_content(content)}"
        case Text(content, code=True):
            return textwrap.indent(plain(content), "    ")  # a name with ``` could end a fence
        case Text(content, note):
            return f"> {_paragraph(content)}" if note else _paragraph(content)
        case Formula(math, _, strong):
            latex = _latex(math)
            if len(lines_of(math)) > 1:
                latex = rf"\begin{{gathered}} {latex} \end{{gathered}}"
            return f"$$\n\\boxed{{{latex}}}\n$$" if strong else f"$$\n{latex}\n$$"
        case Table(header, rows, caption):
            rule = ["--:" if is_numeric(block, k) else ":--" for k in range(len(header))]
            head, *body = ([_content(cell) for cell in row] for row in (header, *rows))
            lines = "\n".join(f"| {' | '.join(cells)} |" for cells in (head, rule, *body))
            return f"{_paragraph(caption)}\n\n{lines}".lstrip()
        case Figure(_, caption):
            return f"![]({address(block)})\n\n{_paragraph(caption)}".rstrip()


def _paragraph(content: Content) -> str:
    """Its first characters must not begin a list."""
    return _LIST_MARK.sub(r"\1\\\2", _content(content))


def _content(content: Content) -> str:
    parts = []
    for span in spans(content):
        if isinstance(span.content, str):
            text = _MARKUP.sub(r"\\\g<0>", span.content).replace("\n", "<br>")
        elif not (text := span.content.digits or ""):
            latex = _latex(span.content)
            parts.append(rf"$\boldsymbol{{{latex}}}$" if span.strong else f"${latex}$")
            continue
        parts.append(re.sub(r"\S(.*\S)?", r"**\g<0>**", text) if span.strong else text)
    return "".join(parts).strip()


def _latex(math: Math) -> str:
    """Without the bars that would end a table's cell."""
    return math.with_names(_name).replace(r"\|", r"\Vert ").replace("|", r"\vert ").strip()


def _name(name: str) -> str:
    parts = [_SYMBOLS.get(part, rf"\text{{{part}}}") for part in _SYMBOL.split(name) if part]
    return parts[0] if len(parts) == 1 and name not in _SYMBOLS else f"{{{''.join(parts)}}}"
