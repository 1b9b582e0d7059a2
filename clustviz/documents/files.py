"""Writing a document as HTML or Markdown, which needs no display."""

from pathlib import Path
from urllib.parse import quote

from clustviz.core.document import Document, Figure
from clustviz.core.errors import could_not_write
from clustviz.core.files import replacing
from clustviz.documents.html import for_browsers, to_html
from clustviz.documents.markdown import to_markdown


def write_html(document: Document, path: Path) -> None:
    write_bytes(path, to_html(document).encode())


def write_markdown(document: Document, path: Path) -> None:
    """The figures of report.md go in the folder report-figures, beside it."""
    folder = path.with_name(f"{path.stem}-figures")
    figures = [block for block in document.blocks if isinstance(block, Figure)]
    files = {figure.svg: f"figure-{number}.svg" for number, figure in enumerate(figures, 1)}
    for svg, name in files.items():
        make_folder(folder)
        write_bytes(folder / name, for_browsers(svg))
    text = to_markdown(document, lambda figure: quote(f"{folder.name}/{files[figure.svg]}"))
    write_bytes(path, text.encode())


def make_folder(folder: Path) -> bool:
    """Whether it is new."""
    try:
        is_new = not folder.is_dir()
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise could_not_write(folder, error) from error
    return is_new


def write_bytes(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)
