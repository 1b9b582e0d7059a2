"""A document as an A4 PDF. Any thread may write one, once there is a QApplication."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter

from clustviz.core.document import Block, Document, Heading
from clustviz.core.files import replacing
from clustviz.core.jobs import checkpoint
from clustviz.ui.documents.boxes import Box, stacked
from clustviz.ui.documents.layout import Layout, Strip
from clustviz.ui.documents.paragraphs import Type, set_lines
from clustviz.ui.kit.theme import LIGHT

# In pixels, at 96 to the inch.
_PAGE_WIDTH, _PAGE_HEIGHT, _MARGIN, _TEXT_SIZE = 794, 1123, 76, 13
_RESOLUTION = 96


def write_pdf(document: Document, path: Path) -> None:
    """Each title begins a part on a new page, and the pages of a part are numbered from 1."""
    parts = _parts(document)
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_RESOLUTION)
    writer.setTitle(str(document.title))
    writer.setCreator("clustviz")
    with QPainter(writer) as painter:
        for index, part in enumerate(parts):
            strips = Layout(LIGHT, _TEXT_SIZE, _PAGE_WIDTH - 2 * _MARGIN).strips(part)
            pages = paginate(strips, _PAGE_HEIGHT - 2 * _MARGIN)
            for number, page in enumerate(pages, 1):
                checkpoint((index + number / len(pages)) / len(parts))
                if index or number > 1:
                    writer.newPage()
                page.paint(painter, _MARGIN, _MARGIN)
                if len(pages) > 1:
                    _paint_footer(painter, part[0], f"{number} / {len(pages)}")
    with replacing(path) as stream:
        stream.write(buffer.data().data())


def _parts(document: Document) -> list[list[Block]]:
    """Each begins with its title. The document's own is left out if another follows at once."""
    parts: list[list[Block]] = []
    for block in document.with_title:
        if isinstance(block, Heading) and block.level == 0:
            parts.append([])
        parts[-1].append(block)
    return [part for part in parts if len(part) > 1] or parts


def _paint_footer(painter: QPainter, title: Block, page: str) -> None:
    """With the title, so that loose pages can be sorted."""
    assert isinstance(title, Heading)
    type_, top = Type(10, LIGHT.muted), _PAGE_HEIGHT - 0.65 * _MARGIN
    set_lines(title.content, type_, _PAGE_WIDTH - 3 * _MARGIN)[0].paint(painter, _MARGIN, top)
    number = set_lines(page, type_, _MARGIN)[0]
    number.paint(painter, _PAGE_WIDTH - _MARGIN - number.width, top)


def paginate(strips: Sequence[Strip], height: float) -> list[Box]:
    pages: list[list[Box]] = [[]]
    used = 0.0
    for group in _groups(strips, height):
        if pages[-1] and used + _height(group) > height:
            pages.append([])
            used = 0
        for strip in group:
            above = Box(0, strip.space) if pages[-1] else strip.header or Box(0, 0)
            room = height - above.height  # even a strip that is taller than a page is shown whole
            box = strip.box.fitted(strip.box.width * room / max(strip.box.height, room))
            pages[-1] += [above, box]
            used += above.height + box.height
    return [stacked(page) for page in pages if page]


def _groups(strips: Sequence[Strip], height: float) -> Iterator[list[Strip]]:
    """The strips that must share a page, as far as a page can hold them."""
    group: list[Strip] = []
    for strip in strips:
        if group and _height([*group, strip]) > height:
            yield group
            group = []
        group.append(strip)
        if not strip.keep:
            yield group
            group = []
    if group:
        yield group


def _height(strips: Sequence[Strip]) -> float:
    return sum(strip.space + strip.box.height for strip in strips)
