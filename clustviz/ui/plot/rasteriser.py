"""Drawing a million marks: a kernel stamps them into one image."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter

from clustviz.core.arrays import Floats
from clustviz.core.jit.kernel import kernel
from clustviz.ui.plot import shapes

FORMAT = QImage.Format.Format_ARGB32_Premultiplied

_compiled = False


def is_compiled() -> bool:
    return _compiled


def compile_now() -> None:
    """Slow the first time, so for a worker thread."""
    global _compiled
    nothing = np.empty((0, 2)), np.empty(0, np.uint32), np.empty(0, np.uint8)
    sprites = np.zeros(1, np.int64), np.empty((0, 2), np.int64)
    _stamp(np.empty((1, 1), np.uint32), 0, *nothing, np.zeros(4), *sprites)
    _compiled = True


def stamp(
    places: Floats,
    colours: np.ndarray,
    marks: np.ndarray,
    size: float,
    frame: Floats,
    width: int,
    height: int,
) -> QImage:
    """`frame` holds the place of the top left corner, then the pixels per unit along x and y."""
    margin = math.ceil(size * 0.7) + 1  # sprites may hang over the edge with no check per pixel
    stride = width + 4 * margin
    starts, dots = _sprites(round(size * 2) / 2, margin, stride)
    image = QImage(stride, height + 4 * margin, FORMAT)
    image.fill(0)
    pixels = np.frombuffer(image.bits(), np.uint32).reshape(-1, stride)
    padded = np.concatenate([frame[:2] - 2 * margin / frame[2:], frame[2:]])
    _stamp(pixels, margin, places, colours, marks, padded, starts, dots)
    return image.copy(2 * margin, 2 * margin, width, height)


@lru_cache(16)
def _sprites(size: float, margin: int, stride: int) -> tuple[np.ndarray, np.ndarray]:
    """For each shape, where its dots start; and each dot's offset and coverage."""
    dots = []
    for shape in range(shapes.HIDDEN + 1):
        image = QImage(2 * margin + 1, 2 * margin + 1, FORMAT)
        image.fill(0)
        with QPainter(image) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, size > 2)
            middle = margin + (1 if size == 2 else 0.5)  # two pixels across have no middle one
            painter.translate(middle, middle)
            painter.scale(size, size)
            tiny = size < 4 and shape != shapes.HIDDEN  # too small to tell shapes apart
            painter.fillPath(shapes.outline(shapes.CIRCLE if tiny else shape), Qt.GlobalColor.black)
        coverage = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1) >> 24
        rows, columns = np.nonzero(coverage > 16)
        offsets = (rows - margin) * stride + columns - margin
        dots.append(np.column_stack([offsets, coverage[rows, columns].astype(np.int64) + 1]))
    return np.cumsum([0, *map(len, dots)]), np.concatenate(dots)


@kernel
def _stamp(
    pixels: np.ndarray,
    margin: int,
    places: Floats,
    colours: np.ndarray,
    marks: np.ndarray,
    frame: Floats,
    starts: np.ndarray,
    dots: np.ndarray,
) -> None:
    (height, stride), flat = pixels.shape, pixels.reshape(-1)
    for i in range(len(places)):
        x, y = (places[i, 0] - frame[0]) * frame[2], (places[i, 1] - frame[1]) * frame[3]
        if not (margin <= x < stride - margin and margin <= y < height - margin):
            continue
        centre, opacity = int(y) * stride + int(x), (int(colours[i]) >> 24) + 1
        # Two channels to a multiplication: red with blue, and alpha with green.
        red_blue, alpha_green = colours[i] & 0xFF00FF, (colours[i] >> 8) & 0xFF | 0xFF0000
        for dot in range(starts[marks[i]], starts[marks[i] + 1]):
            at, cover = np.uint64(centre + dots[dot, 0]), dots[dot, 1] * opacity >> 8
            if cover == 256:
                flat[at] = colours[i]
                continue
            under, rest = flat[at], 256 - cover
            low = (red_blue * cover + (under & 0xFF00FF) * rest) >> 8
            high = alpha_green * cover + (under >> 8 & 0xFF00FF) * rest
            flat[at] = low & 0xFF00FF | high & 0xFF00FF00
