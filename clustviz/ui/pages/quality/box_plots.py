"""For each column, a box plot of each cluster."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF

from clustviz.core.arrays import Floats, Ints
from clustviz.core.document import Content, Table
from clustviz.core.messages import msg
from clustviz.data.column_transforms import NO_TRANSFORM
from clustviz.playback.state import PlayerState
from clustviz.quality.criteria import score_text
from clustviz.quality.spread import Spread
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.pages.cells import in_full, offer_cells
from clustviz.ui.pages.quality.cluster_table import PageChart
from clustviz.ui.pages.quality.frame_page import labels_of
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.plot.ticks import in_units, round_ticks, tick_texts
from clustviz.ui.state.workspace import Workspace

Corner = tuple[float, float]  # the top left of a panel's boxes

_LINE = 15  # pixels, for a box; a column's heading and its ticks take the rest
_ABOVE, _BELOW = 1.4, 1.3  # lines
_ROOM_FOR_A_TICK, _RIGHT_MARGIN, _LEAST_WIDTH = 60, 22, 330  # pixels
_LONGEST_NAME = 16  # characters
_NUMBERS = (
    msg("Minimum"),
    msg("Lower quartile"),
    msg("Median"),
    msg("Upper quartile"),
    msg("Maximum"),
)


class BoxPlots(PageChart):
    """A panel for each column, side by side if they fit. It is 1 wide, and a line 1 high."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.spreads: list[Spread] = []
        self._labels: Ints = np.empty(0, np.intp)
        self._margin, self._pitch = 0.0, 1.0  # along x: for the names, and from panel to panel
        self.hide_axes()
        self.frame.setContentsMargins(0, 0, 0, 0)
        self.box.sigResized.connect(self.arrange)
        offer_cells(self, self._cells)

    def needed_height(self, width: float) -> float:
        return _LINE * self._panel * math.ceil(len(self.spreads) / self._fitting(width))

    def show_boxes(self, state: PlayerState, labels: Ints, spreads: list[Spread]) -> None:
        self._labels, self.spreads = labels, spreads
        self.setVisible(bool(spreads))
        self.refresh(state)

    def arrange(self) -> None:
        widest = max((self.text_width(name, 11) for name in self._names()), default=0)
        left, right = widest + theme().pixels(10), theme().pixels(_RIGHT_MARGIN)
        width = max(self.box.width() / self._across - left - right, 1)
        self._margin, self._pitch = left / width, 1 + (left + right) / width
        lines = max(self.needed_height(self.box.width()) / _LINE, 1)
        end = self._across * self._pitch - self._margin
        self.set_view([-self._margin, -lines], [end, 0], padding=0)

    def draw(self, sketch: Sketch) -> None:
        for index, spread in enumerate(self.spreads):
            down, along = divmod(index, self._across)
            corner = along * self._pitch, -down * self._panel - _ABOVE
            self._draw_heading(sketch, spread, corner)
            places = spread.axis.from_units(spread.summaries[..., None])[..., 0]
            low, high = np.fmin.reduce(places, axis=None), np.fmax.reduce(places, axis=None)
            if low == high:
                low, high = low - (abs(low) or 1), high + (abs(low) or 1)
            self._draw_ticks(sketch, spread, corner, low, high)
            self._draw_boxes(sketch, (places - low) / (high - low), corner)

    def hover(self, pointer: Pointer | None) -> Text | None:
        self.workspace.highlight.set_points(self.state, self._members(pointer))
        if (box := self._box_at(pointer)) is None:
            return None
        numbers = zip(_NUMBERS, self.spreads[box[0]].summaries[box[1]], strict=True)
        lines = [f"{name}: {score_text(value)}" for name, value in numbers]
        return "\n".join([str(self.looks.name(int(self._labels[box[1]]))), *lines])

    def click(self, pointer: Pointer) -> None:
        self.workspace.selection.set_points(self.state, self._members(pointer))

    def _fitting(self, width: float) -> int:
        return max(min(int(width / theme().pixels(_LEAST_WIDTH)), len(self.spreads)), 1)

    @property
    def _across(self) -> int:
        return self._fitting(self.box.width())

    @property
    def _panel(self) -> float:
        return _ABOVE + len(self._labels) + _BELOW

    def _names(self) -> list[str]:
        return [shortened(self.looks.short_name(k), _LONGEST_NAME) for k in self._labels.tolist()]

    def _draw_heading(self, sketch: Sketch, spread: Spread, corner: Corner) -> None:
        heading = shortened(spread.column.name)
        for transform in set(spread.axis.transforms) - {NO_TRANSFORM}:
            heading = str(
                msg("{name} ({transform} scale)", name=heading, transform=transform.label)
            )
        metrics = QFontMetricsF(sketch.font(11, bold=True))
        room = sketch.view.box.width() / self._across - 6
        heading = metrics.elidedText(heading, Qt.TextElideMode.ElideMiddle, room)
        place = corner[0] - self._margin, corner[1]
        sketch.text(place, heading, anchor=(0, 1), offset=(2, -1), size=11, bold=True)

    def _draw_ticks(
        self, sketch: Sketch, spread: Spread, corner: Corner, low: float, high: float
    ) -> None:
        left, top = corner
        count = max(sketch.view.scale[0] / theme().pixels(_ROOM_FOR_A_TICK), 2)
        step, ticks = round_ticks(spread.axis, low, high, count)
        bottom = top - len(self._labels)
        for tick, text in zip(ticks, tick_texts(in_units(spread.axis, ticks), step), strict=True):
            x = left + (tick - low) / (high - low)
            sketch.lines([x, top], [x, bottom], theme().line)
            sketch.text([x, bottom], text, theme().muted, anchor=(0.5, 0), size=10)

    def _draw_boxes(self, sketch: Sketch, places: Floats, corner: Corner) -> None:
        colours, palette, (left, top) = theme(), self.looks, corner
        for line, (name, k) in enumerate(zip(self._names(), self._labels.tolist(), strict=True)):
            y, colour = top - line - 0.5, palette.colour(k)
            sketch.text([left, y], name, colours.muted, anchor=(1, 0.5), offset=(-6, 0), size=11)
            low, lower, median, upper, high = left + places[line]
            if not np.isnan(median):
                sketch.lines([[low, y], [upper, y]], [[lower, y], [high, y]], colour, 1.5)
                sketch.rectangle([lower, y - 0.36], [upper, y + 0.36], faded(colour, 0.55), colour)
                sketch.lines([median, y - 0.32], [median, y + 0.32], colours.ink, 2)

    def _box_at(self, pointer: Pointer | None) -> tuple[int, int] | None:
        """Its column's place and its cluster's."""
        if pointer is None:
            return None
        down, line = divmod(-pointer.place[1] - _ABOVE, self._panel)
        along = np.clip((pointer.place[0] + self._margin) // self._pitch, 0, self._across - 1)
        index = down * self._across + along
        is_box = 0 <= index < len(self.spreads) and line < len(self._labels)
        return (int(index), int(line)) if is_box else None

    def _members(self, pointer: Pointer | None) -> Ints:
        box = self._box_at(pointer)
        if box is None:
            return np.empty(0, np.intp)
        return np.flatnonzero(labels_of(self.state) == self._labels[box[1]])

    def _cells(self) -> Table:
        rows: list[list[Content]] = [
            [spread.column.name, self.looks.name(k), *map(in_full, numbers)]
            for spread in self.spreads
            for k, numbers in zip(self._labels.tolist(), spread.summaries, strict=True)
        ]
        return Table([msg("Column"), msg("Cluster"), *_NUMBERS], rows)
