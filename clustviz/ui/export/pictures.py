"""Picture files: drawn on the GUI thread, then encoded and written on any."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from clustviz.core.errors import InputError
from clustviz.core.files import replacing
from clustviz.core.jobs import CORES
from clustviz.core.messages import msg
from clustviz.documents.html import for_browsers
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.export.illustrator import Drawing, at_once
from clustviz.ui.export.offscreen import OffscreenRenderer
from clustviz.ui.export.request import NARROW, WIDE
from clustviz.ui.kit.theme import DARK, LIGHT, PRINT, set_theme

_Encoder = Callable[[Any], object]  # writes the picture to a binary stream

_MOST_GIF_PIXELS = 1920 * 1200  # every frame is held in memory
_TURN = 0.01  # seconds for which the event loop is kept waiting


def picture_size(
    suffix: str, aspect: float, width: int | None = None, height: int | None = None
) -> QSize:
    """A side that is not given keeps the usual proportions."""
    height = height or (round(width / aspect) if width else 1200 if suffix == ".png" else 600)
    return QSize(width or round(height * aspect), height)


def draw_image(renderer: OffscreenRenderer) -> Drawing[QImage]:
    with renderer:
        yield from renderer.wait()
        return renderer.picture()


def draw_for_file(renderer: OffscreenRenderer, path: Path) -> Drawing[Callable[[], None]]:
    """Returns the work of writing the file, which any thread can do."""
    with renderer:
        yield 0  # building the renderer was enough for one turn
        yield from renderer.wait()
        encode = yield from _FORMATS[path.suffix.lower()](renderer)

    def write() -> None:
        with replacing(path) as stream:
            encode(stream)

    return write


def _png(renderer: OffscreenRenderer) -> Drawing[_Encoder]:
    image = renderer.picture()
    yield 0.5
    picture = _to_pillow(image)
    return lambda stream: picture().save(stream, "PNG")


def _svg(renderer: OffscreenRenderer) -> Drawing[_Encoder]:
    drawing = yield from renderer.svg()
    return lambda stream: stream.write(for_browsers(drawing()))


def _pdf(renderer: OffscreenRenderer) -> Drawing[_Encoder]:
    document = yield from renderer.pdf()
    return lambda stream: stream.write(document())


def _gif(renderer: OffscreenRenderer) -> Drawing[_Encoder]:
    reductions, durations = [], []
    with ThreadPoolExecutor(CORES) as threads:  # choosing 256 colours is far slower than drawing
        for image, milliseconds, progress in renderer.film():
            reductions.append(threads.submit(_in_256_colours, _to_pillow(image)))
            durations.append(milliseconds)
            yield progress
            while wait(reductions[:-CORES], _TURN).not_done:  # full-colour frames must not pile up
                yield progress
        while wait(reductions, _TURN).not_done:
            yield 1.0
    frames = [reduction.result() for reduction in reductions]
    options = {"save_all": True, "append_images": frames[1:], "duration": durations, "loop": 0}
    return lambda stream: frames[0].save(stream, "GIF", **options)


_FORMATS = {".png": _png, ".svg": _svg, ".pdf": _pdf, ".gif": _gif}


def check_target(path: Path, size: QSize) -> None:
    suffix = path.suffix.lower()
    if suffix not in _FORMATS:
        raise InputError(
            msg("A picture's name must end in .png, .svg, .pdf or .gif: {path}", path=path)
        )
    if suffix == ".gif" and size.width() * size.height() > _MOST_GIF_PIXELS:
        raise InputError(msg("A GIF can be at most 1920 by 1200 pixels."))


def render(
    snapshot: Snapshot,
    path: str | os.PathLike[str],
    width: int | None,
    height: int | None,
    *,
    chart: bool,
    dark: bool,
    view: str | None = None,
    black_and_white: bool = False,
) -> None:
    """All at once, for the command line. A QApplication must exist."""
    target = Path(path)
    wide = chart or view is not None or len(snapshot.scene.panes) > 1
    size = picture_size(target.suffix.lower(), WIDE if wide else NARROW, width, height)
    set_theme(PRINT if black_and_white else DARK if dark else LIGHT)
    check_target(target, size)
    may_grow = height is None and target.suffix.lower() != ".gif"
    renderer = OffscreenRenderer(snapshot, size, chart, alone=view, may_grow=may_grow)
    at_once(draw_for_file(renderer, target))()


def _to_pillow(image: QImage) -> Callable[[], Image.Image]:
    """The conversion, which is left to another thread. That thread holds no Qt object."""
    size = image.width(), image.height()
    return partial(Image.frombytes, "RGB", size, bytes(image.constBits()), "raw", "BGRX")


def _in_256_colours(picture: Callable[[], Image.Image]) -> Image.Image:
    return picture().quantize(method=Image.Quantize.MEDIANCUT)
