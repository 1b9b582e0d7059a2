"""The canvas at chosen frames of a run, as SVG for a document's figures."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from PySide6.QtCore import QSize

from clustviz.scene.snapshot import Snapshot
from clustviz.ui.export.offscreen import OffscreenRenderer
from clustviz.ui.kit.theme import LIGHT, set_theme, theme

_SIZE = QSize(540, 400)  # near its size on paper, so that its type matches the text's


def draw_frames(snapshot: Snapshot, frames: Iterable[int]) -> Iterator[bytes]:
    """Call it on the GUI thread, which can handle events between one figure and the next."""
    with _on_paper():
        renderer = OffscreenRenderer(snapshot, _SIZE, chart=False)
        renderer.setFixedSize(_SIZE)
    try:
        for frame in frames:
            with _on_paper():
                renderer.show_frame(frame)
                svg = _drawn(renderer)
            yield svg
    finally:
        renderer.dispose()


def _drawn(renderer: OffscreenRenderer) -> bytes:
    turns = renderer.svg()
    try:
        while True:
            next(turns)
    except StopIteration as end:
        return bytes(end.value())


@contextmanager
def _on_paper() -> Iterator[None]:
    chosen = theme()
    set_theme(LIGHT)
    try:
        yield
    finally:
        set_theme(chosen)
