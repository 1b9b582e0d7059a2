"""Writing a document in the form that its file's name asks for."""

import os
from pathlib import Path

from clustviz.core.document import Document
from clustviz.documents.files import write_html, write_markdown
from clustviz.handouts.draft import SUFFIXES, check_document_name
from clustviz.ui.documents.pdf import write_pdf

_WRITERS = dict(zip(SUFFIXES, (write_pdf, write_html, write_markdown), strict=True))


def write_document(document: Document, path: str | os.PathLike[str]) -> None:
    """It can run in a Worker, and be cancelled there. A PDF needs a QApplication."""
    target = Path(path)
    check_document_name(target)
    _WRITERS[target.suffix.lower()](document, target)
