"""Writing a document in the form that its file's name asks for."""

import os
from pathlib import Path

from clustviz.core.document import Document
from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.documents.files import write_html, write_markdown
from clustviz.ui.documents.pdf import write_pdf

WRITERS = {".pdf": write_pdf, ".html": write_html, ".md": write_markdown}


def check_document_name(path: Path) -> None:
    if path.suffix.lower() not in WRITERS:
        raise InputError(msg("A document's name must end in .pdf, .html or .md: {path}", path=path))


def write_document(document: Document, path: str | os.PathLike[str]) -> None:
    """It can run in a Worker, and be cancelled there. A PDF needs a QApplication."""
    target = Path(path)
    check_document_name(target)
    WRITERS[target.suffix.lower()](document, target)
