"""A quantity that each step improves, drawn as far as the run has come. A click seeks."""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg, number
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch

_MOST_DOTS = 60


class Series(NamedTuple):
    x_title: Message
    y_title: Message
    x: Floats
    y: Floats
    frames: Ints  # the frame at which each value is reached
    shapes: np.ndarray | int = 0


class ProgressChart(Chart):
    def series(self) -> Series:
        raise NotImplementedError

    def arrange(self) -> None:
        series = self._series = self.series()
        self.set_titles(series.x_title, series.y_title)
        self.x_axis.whole_numbers = True
        low, high = series.y.min(), series.y.max()
        margin = (high - low) * 0.08 or abs(high) * 0.1 or 1
        self.set_view([series.x[0], low - margin], [series.x[-1] + 1e-9, high + margin * 1.5])

    def draw(self, sketch: Sketch) -> None:
        series = self._series
        places = np.column_stack([series.x, series.y])
        reached = int(np.searchsorted(series.frames, self.state.index, side="right"))
        sketch.curve(places, theme().line, 2)
        sketch.curve(places[:reached], theme().accent, 2)
        marks = np.full(len(places), series.shapes)
        if len(places) <= _MOST_DOTS:
            for part, colour in (
                (slice(reached, None), theme().faint),
                (slice(reached), theme().accent),
            ):
                sketch.marks(places[part], theme().surface, size=7)
                sketch.marks(places[part], colour, marks[part], 8)
        if reached:
            now = places[reached - 1]
            sketch.marks(now, theme().surface, size=13)
            sketch.marks(now, theme().accent, marks[reached - 1], 12)
            sketch.text(now, number(now[1]), anchor=(0, 1), offset=(14, -10), bold=True, boxed=True)

    def hover(self, pointer: Pointer | None) -> Text | None:
        if pointer is None:
            return None
        return msg("{value}: click to go there", value=self._series.y[self._nearest(pointer)])

    def grab_at(self, pointer: Pointer) -> Drag:
        return Drag(self._seek, at_once=True)

    def _seek(self, pointer: Pointer) -> None:
        self.workspace.pause()
        self.workspace.player.seek(int(self._series.frames[self._nearest(pointer)]))

    def _nearest(self, pointer: Pointer) -> int:
        return int(np.abs(self._series.x - pointer.place[0]).argmin())
