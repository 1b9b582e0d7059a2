"""A quantity that each step improves, drawn as far as the run has come. A click goes back."""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.document import Table
from clustviz.core.messages import Message, msg, number
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.cells import matrix_cells, offer_cells
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace

_MOST_DOTS = 60
_LABEL_HEIGHT = 32  # pixels
_FIRST_SPAN = 4  # of the horizontal axis, which doubles whenever the run outgrows it


class Series(NamedTuple):
    x_title: Message
    y_title: Message
    x: Floats
    y: Floats
    frames: Ints  # the frame at which each value is reached
    shapes: np.ndarray | int = 0


class ProgressChart(Chart):
    """Nothing on it, the axes included, depends on the steps to come."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.x_axis.whole_numbers = True
        self._reached = 0  # how many of the values
        self._sought: tuple[object, int] | None = None  # the run and frame that a click went to
        offer_cells(self, self.cells)

    def series(self) -> Series:
        raise NotImplementedError

    @property
    def places(self) -> Floats:
        """Of the values so far."""
        return np.column_stack([self._series.x, self._series.y])[: self._reached]

    def arrange(self) -> None:
        series = self._series = self.series()
        self.set_titles(series.x_title, series.y_title)
        # After a click goes back, what was drawn stays in grey, so that another can go forward.
        if self._sought != (self.state.run, self.state.index):
            self._sought, self._reached = None, self._count_reached()
            self._fit()

    def draw(self, sketch: Sketch) -> None:
        view, places, reached = sketch.view, self.places, self._count_reached()
        if not len(places):
            sketch.notice(msg("Step forward to draw this chart."))
            return
        sketch.curve(places, theme().line, 2)
        sketch.curve(places[:reached], theme().accent, 2)
        marks = np.full(len(self._series.x), self._series.shapes)
        if len(places) <= _MOST_DOTS:
            sketch.marks(places[:reached], theme().surface, size=7)
            sketch.marks(places[:reached], theme().accent, marks[: len(places)][:reached], 8)
        if 0 < reached <= len(places):
            now = places[reached - 1]
            sketch.marks(now, theme().surface, size=13)
            sketch.marks(now, theme().accent, marks[reached - 1], 12)
            is_at_top = view.to_pixels(now)[1] - view.box.top() < theme().pixels(_LABEL_HEIGHT)
            anchor, offset = ((0, 0), (14, 14)) if is_at_top else ((0, 1), (14, -10))
            sketch.text(now, number(now[1]), anchor=anchor, offset=offset, bold=True, boxed=True)

    def cells(self) -> Table:
        series, (x, y) = self._series, self.places.T
        return matrix_cells(y[:, None], [f"{at:g}" for at in x], [series.y_title], series.x_title)

    def hover(self, pointer: Pointer | None) -> Text | None:
        if pointer is None or not self._reached:
            return None
        return msg(
            "{value}: click to go to this step", value=self._series.y[self._nearest(pointer)]
        )

    def grab_at(self, pointer: Pointer) -> Drag | None:
        return Drag(self._seek, at_once=True) if self._reached else None

    def _count_reached(self) -> int:
        reached = np.searchsorted(self._series.frames, self.state.index, side="right")
        return min(int(reached), len(self._series.x))

    def _fit(self) -> None:
        x, y = self.places.T if self._reached else (self._series.x[:1], np.ones(1))
        span = _FIRST_SPAN * 2 ** np.ceil(np.log2(max(np.ptp(x) / _FIRST_SPAN, 1)))
        if self._reached == len(self._series.x) > 1 and self.state.is_last:
            span = np.ptp(x)
        margin = np.ptp(y) * 0.08 or abs(y[0]) * 0.1 or 1
        self.y_axis.setStyle(showValues=self._reached > 0)
        self.set_view([x[0], y.min() - margin], [x[0] + span, y.max() + margin * 1.5])

    def _seek(self, pointer: Pointer) -> None:
        if not self._reached:  # a key has gone back to the start during the drag
            return
        self.workspace.pause()
        self._sought = self.state.run, int(self._series.frames[self._nearest(pointer)])
        self.workspace.player.seek(self._sought[1])

    def _nearest(self, pointer: Pointer) -> int:
        return int(np.abs(self.places[:, 0] - pointer.place[0]).argmin())
