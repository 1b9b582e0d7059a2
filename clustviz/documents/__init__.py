"""Documents: everything needed to write one, and its HTML and Markdown forms.

The model itself is in `core`, because a frame carries its working.
"""

from clustviz.core.document import (
    Block,
    Content,
    Document,
    Figure,
    Formula,
    Heading,
    Marked,
    Request,
    Table,
    Text,
    Working,
)
from clustviz.core.mathematics import (
    Math,
    abridged,
    added,
    bracketed,
    divided,
    joined,
    matrix,
    set_of,
    tex,
    vector,
)
from clustviz.core.number_style import NumberStyle
from clustviz.documents.notes import selection_note

__all__ = [
    "Block",
    "Content",
    "Document",
    "Figure",
    "Formula",
    "Heading",
    "Marked",
    "Math",
    "NumberStyle",
    "Request",
    "Table",
    "Text",
    "Working",
    "abridged",
    "added",
    "bracketed",
    "divided",
    "joined",
    "matrix",
    "selection_note",
    "set_of",
    "tex",
    "vector",
]
