"""Write the icon files and the licence texts into the given folder."""

import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from clustviz.core.messages import RESOURCES
from clustviz.ui.app.about import libraries, notices
from clustviz.ui.kit.theme import LIGHT

_MACOS_MARGIN = 72  # its icons leave room for a shadow


def icon(side: int = 1024, margin: int = 0) -> Image.Image:
    image = QImage(side, side, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        area = image.rect().adjusted(margin, margin, -margin, -margin)
        QSvgRenderer(str(RESOURCES / "icons/clustviz.svg")).render(painter, area.toRectF())
    return Image.frombytes("RGBA", (side, side), bytes(image.constBits()))


def banner() -> Image.Image:
    """For the side of the Windows installer's last page."""
    page, small = Image.new("RGB", (328, 628), LIGHT.tint), icon(side=200)
    page.paste(small, (64, 64), small)
    return page


def licences() -> str:
    files = {file.name: file for file in sorted(RESOURCES.glob("licences/*"))}
    places = Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix)
    files["Python"] = next(file for place in places for file in place.glob("LICENSE*.txt"))
    for library in [*libraries(), metadata.distribution("pyinstaller")]:
        for file in library.files or []:
            name = str(file).upper()
            if ".DIST-INFO/" in name and any(w in name for w in ("LICEN", "COPYING", "NOTICE")):
                files[f"{library.name}: {Path(*file.parts[1:]).as_posix()}"] = Path(file.locate())
    texts = (f"{title}\n\n{file.read_text('utf-8', 'replace')}" for title, file in files.items())
    return f"\n\n{'=' * 78}\n".join([notices(), *texts])


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    icon(side=256).save(folder / "clustviz.png")
    icon().save(folder / "clustviz.ico")
    icon(margin=_MACOS_MARGIN).save(folder / "clustviz.icns")
    banner().save(folder / "banner.bmp")
    (folder / "licences.txt").write_text(licences(), "utf-8")
