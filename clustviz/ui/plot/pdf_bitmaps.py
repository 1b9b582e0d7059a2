"""Large bitmaps in a PDF. Qt would compress them while holding the GIL, and freeze the window."""

import re
import zlib
from collections.abc import Callable, Iterator

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QImage, QPainter

# A placeholder is known by its size, which no real picture has. Its width is its number plus one.
_TALL = 9973
_PLACEHOLDER = re.compile(
    rb"(\d+) 0 obj\s+<<[^<>]*/Width (\d+)\s+/Height %d\s[^<>]*/SMask (\d+) 0 R" % _TALL
)
_TRAILER = re.compile(rb"trailer\s+<<(.*)>>\s+startxref\s+(\d+)", re.DOTALL)


class PdfBitmaps:
    """Painting leaves a placeholder for each bitmap. Any thread can then `fill_in`."""

    def __init__(self) -> None:
        self._makers: list[Callable[[], QImage]] = []

    def add(self, painter: QPainter, area: QRectF, make: Callable[[], QImage]) -> None:
        """`make` gives a premultiplied image."""
        self._makers.append(make)
        placeholder = QImage(len(self._makers), _TALL, QImage.Format.Format_ARGB32)
        placeholder.fill(QColor(255, 0, 0, 1))  # translucent, so that Qt gives it a mask
        painter.drawImage(area, placeholder)

    def fill_in(self, pdf: bytes) -> bytes:
        """Append an "incremental update", whose objects replace those with the same numbers."""
        if not self._makers:
            return pdf
        trailer, index = _TRAILER.search(pdf, pdf.rindex(b"trailer")), b""
        assert trailer is not None
        for found in _PLACEHOLDER.findall(pdf):
            colours, width, mask = map(int, found)
            for number, content in _objects(self._makers[width - 1](), colours, mask):
                index += b"%d 1\n%010d 00000 n \n" % (number, len(pdf))
                pdf += b"%d 0 obj\n%s\nendobj\n" % (number, content)
        ending = b"trailer\n<<%s/Prev %s\n>>\n" % trailer.groups()
        return pdf + b"xref\n" + index + ending + b"startxref\n%d\n%%%%EOF\n" % len(pdf)


def _objects(image: QImage, colours: int, mask: int) -> Iterator[tuple[int, bytes]]:
    """A PDF holds an image's colours and its opacity in two objects, which get these numbers."""
    from PIL import Image

    size = image.width(), image.height()
    pixels = Image.frombytes("RGBA", size, image.constBits(), "raw", "BGRa")
    for number, channels, space in (
        (mask, "A", b"/DeviceGray"),
        (colours, "RGB", b"/DeviceRGB /SMask %d 0 R" % mask),
    ):
        data = zlib.compress(pixels.tobytes("raw", channels))
        header = b"/Type /XObject /Subtype /Image /Width %d /Height %d /BitsPerComponent 8" % size
        encoding = b"/ColorSpace %s /Filter /FlateDecode /Length %d" % (space, len(data))
        yield number, b"<< %s %s >>\nstream\n%s\nendstream" % (header, encoding, data)
