"""Names beside points, each where it hides nothing."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFontMetricsF

from clustviz.core.messages import msg
from clustviz.data.table import Role
from clustviz.scene.projection import Projection
from clustviz.ui.canvas.overlay import DrawContext
from clustviz.ui.kit.text import shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.workspace import Switch

NAMES = Switch("names", msg("Names of points"), default=True)

_MOST_NUMBERS, _MOST_NAMES = 30, 60
_A_HANDFUL = 12  # points, whose names are read out in class and must carry to the back row


def has_room_for_names(projection: Projection) -> bool:
    """Real names earn more of the canvas than row numbers do."""
    prepared = projection.space.prepared
    named = prepared.by_columns or any(c.levels for c in prepared.table.with_role(Role.IDENTIFIER))
    return 0 < len(projection.positions) <= (_MOST_NAMES if named else _MOST_NUMBERS)


def draw_names(sketch: Sketch, context: DrawContext, points: Cloud) -> None:
    """Each goes on the first side of its point where it meets no other words or point."""
    if not (has_room_for_names(context.projection) and context.shows(NAMES)):
        return
    size, colour = (14, theme().ink) if len(points.places) <= _A_HANDFUL else (11, theme().muted)
    metrics, reach = QFontMetricsF(sketch.font(size)), theme().pixels(points.size / 2 + size - 3)
    pixels = sketch.view.to_pixels(points.places).tolist()
    sketch.taken += [QRectF(x - 4, y - 4, 8, 8) for x, y in pixels]
    if len(pair := context.workspace.selection.points(context.state)) == 2:  # paths may join them
        start, end = pixels[pair[0]], pixels[pair[1]]
        for target in (end, [end[0], start[1]]):  # straight, and the taxi's first leg
            sketch.taken += [
                QRectF(x - 1, y - 1, 2, 2) for x, y in np.linspace(start, target, 40).tolist()
            ]
    sketch.painter.setPen(colour)
    for point, (x, y) in enumerate(pixels):
        name = shortened(context.projection.space.prepared.point_name(point))
        width, height = metrics.horizontalAdvance(name) + 2, metrics.height()
        spots = [
            QRectF(left, y + (line - 0.5) * height, width, height)
            for line in (0, -1, 1)
            for left in (x + reach, x - reach - width)
        ]
        if spot := sketch.claim(spots):  # or else it is left to the hover
            sketch.painter.drawText(spot, Qt.TextFlag.TextDontClip, name)
