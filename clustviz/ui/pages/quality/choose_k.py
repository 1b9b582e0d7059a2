"""The elbow, the mean silhouette and BIC over K, filled in as they are computed."""

from functools import partial
from itertools import zip_longest
from typing import Any, cast

import numpy as np
from PySide6.QtGui import QFontMetricsF, QHideEvent
from PySide6.QtWidgets import QWidget

from clustviz.algorithms.contract import N_CLUSTERS
from clustviz.api.judging import K_MAX, sweep_of, with_count
from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.playback.state import PlayerState
from clustviz.quality.choose_k import Criterion, Curves, score_text
from clustviz.scene.run import Run
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.latest_worker import LatestWorker
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, label, row, show_lines
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import END, Workspace

_MOST_CHARTS = 3
_BEYOND = 2  # how far the sweep goes past the K in use
_LONGEST_CATCH_UP = 30  # for a K farther from the sweep than this, another begins near it
_HEADING = 27  # pixels above a curve
_TICK_ROOM = 190  # pixels that the axis is told it has, so that even a low chart gets two ticks


def _count_in_use(run: Run) -> int | None:
    return cast(int | None, run.setup.values[run.setup.algorithm.count or ""])


def _question(run: Run) -> tuple[object, ...]:
    """All that the scores depend on."""
    setup = with_count(run.setup, 1)
    return run.table, setup.algorithm, setup.metric, setup.values


class CurveChart(Chart):
    """One criterion over K. A click shows the result for that K."""

    criterion: Criterion

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.curves = Curves()
        self.x_axis.whole_numbers = True
        self.frame.setContentsMargins(2, 0, 4, 0)
        self._span = range(1, 2)
        self.box.sigResized.connect(self.arrange)

    def show_curve(self, curves: Curves, criterion: Criterion, span: range, lowest: bool) -> None:
        self.curves, self.criterion, self._span = curves, criterion, span
        self.x_axis.setStyle(showValues=lowest)
        step = 1 + (len(span) - 1) // 12
        self.x_axis.setTicks([[(k, str(k)) for k in span if k % step == 0]])
        self.refresh(self.workspace.state)

    def arrange(self) -> None:
        known = self._places()[:, 1]
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        extent = (high - low) or abs(high) or 1
        for step, ticks in self.y_axis.tickValues(low, low + extent, theme().pixels(_TICK_ROOM)):
            texts = self.y_axis.tickStrings(ticks, 1, step)
            self.y_axis.setTicks([list(zip(ticks, texts, strict=True)) if len(known) else []])
        heading, foot = theme().pixels(_HEADING), theme().pixels(9)
        per_pixel = extent / max(self.box.height() - heading - foot, 1)
        self.set_view(
            [self._span[0] - 0.5, low - foot * per_pixel],
            [self._span[-1] + 0.5, low + extent + heading * per_pixel],
            padding=0,
        )

    def draw(self, sketch: Sketch) -> None:
        if not self.curves.counts:
            return
        view, places, colours = sketch.view, self._places(), theme()
        if (count := _count_in_use(self.state.run)) is not None:
            sketch.rectangle([count - 0.4, view.low[1]], [count + 0.4, view.high[1]], colours.tint)
        if self.pointer and not sketch.exporting:
            sketch.upright(self._count_at(self.pointer), colours.faint, 1, dashed=True)
        sketch.curve(places, colours.accent, 2)
        sketch.marks(places, colours.accent, size=7, rim=colours.surface)
        best = places[places[:, 0] == self.curves.best(self.criterion)]
        if self.criterion is self.curves.judge:
            sketch.marks(best, colours.red, shapes.STAR, 15, rim=colours.surface)
        else:
            sketch.marks(best, colours.ink, shapes.RING, 15)
        self._draw_heading(sketch)

    def _draw_heading(self, sketch: Sketch) -> None:
        view, name, reading = sketch.view, self.criterion.label, str(self.criterion.reading)
        taken = sketch.text(view.corner, name, anchor=(0, 0), offset=(6, 0), bold=True)
        needed = QFontMetricsF(sketch.font(11)).horizontalAdvance(reading) + theme().pixels(8)
        if taken.right() + needed <= view.box.right():
            sketch.text(view.high, reading, theme().muted, anchor=(1, 0), offset=(-2, 1), size=11)

    def hover(self, pointer: Pointer | None) -> Text | None:
        if pointer is None or not self.curves.counts:
            return None
        count = self._count_at(pointer)
        scores = dict(zip(self.curves.counts, self.curves.scores[self.criterion], strict=True))
        value = score_text(scores.get(count, np.nan))
        return msg("K = {k}: {value}. Click to use it.", k=count, value=value)

    def click(self, pointer: Pointer) -> None:
        if name := self.state.run.setup.algorithm.count:
            settings: dict[str, Any] = {name: self._count_at(pointer)}
            self.workspace.change(at=END, **settings)

    def _places(self) -> Floats:
        scores = self.curves.scores[self.criterion] if self.curves.counts else ()
        places = np.column_stack([self.curves.counts, scores])
        return np.asarray(places[np.isfinite(places[:, 1])])

    def _count_at(self, pointer: Pointer) -> int:
        return int(np.clip(round(pointer.place[0]), self._span[0], self._span[-1]))


class SweepPage(QWidget):
    """Each K is a job of its own, so hiding the page loses at most one."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.charts = [CurveChart(workspace) for _ in range(_MOST_CHARTS)]
        self.curves = Curves()
        self.verdict, self.notes = label(), label(style="note")
        self.more = button(msg("Try more"), self._extend)
        self._worker = LatestWorker(self)
        self._state = workspace.state
        self._asked: tuple[object, ...] = ()
        self._span = range(0)
        self._criteria: list[Criterion] = []
        self._refusal: Message | None = None
        footer = row(self.verdict, self.more)
        footer.setStretch(0, 1)
        layout = column(*self.charts, footer, self.notes, spacing=3)
        for index in range(_MOST_CHARTS):
            layout.setStretch(index, 1)
        self.setLayout(layout)

    def refresh(self, state: PlayerState) -> None:
        if (
            state.run is self._state.run
            and self._asked
            and (self._worker.busy or not self._remaining)
        ):
            return
        self._state = state
        count, asked = _count_in_use(state.run) or self._span.start or 1, _question(state.run)
        far = not self._span.start <= count <= self._span.stop + _LONGEST_CATCH_UP
        if far or asked != self._asked:
            self._worker.drop()
            first = 1 if count <= _LONGEST_CATCH_UP else count - K_MAX.default // 2
            self._asked, self._span = asked, range(first, first + K_MAX.default)
            self.curves, self._refusal = Curves(), None
        self._reach(count + _BEYOND)

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.drop()

    @property
    def _remaining(self) -> range:
        stopped = self.curves.ended or self._refusal
        return range(0) if stopped else self._span[len(self.curves.counts) :]

    def _extend(self) -> None:
        self._reach(self._span[-1] + K_MAX.default)

    def _reach(self, last: int) -> None:
        last = min(max(last, self._span[-1]), N_CLUSTERS.high)
        self._span = range(self._span.start, last + 1)
        self._carry_on()

    def _carry_on(self) -> None:
        state = self._state
        # The run on the canvas comes first.
        if self._remaining and (state.frame or state.error):
            arrivals = sweep_of(state.run, self._remaining[:1], self.curves)
            self._worker.request(
                self._remaining[0], partial(next, arrivals), self._arrive, self._refuse
            )
        self._show()

    def _arrive(self, curves: Curves) -> None:
        self.curves = curves
        self._carry_on()

    def _refuse(self, error: InputError) -> None:
        self._refusal = error.message
        self._show()

    def _show(self) -> None:
        curves, remaining = self.curves, self._remaining
        span = self._span[: len(curves.counts)] if curves.ended else self._span
        # Empty charts keep their places, or the page would flicker while a point is dragged.
        self._criteria = list(curves.scores) or self._criteria
        for chart, criterion in zip_longest(self.charts, self._criteria):
            chart.setVisible(criterion is not None)
            if criterion is not None:
                chart.show_curve(curves, criterion, span, criterion is self._criteria[-1])
        width = max(chart.y_axis.fixedWidth for chart in self.charts)
        for chart in self.charts:  # they share one row of ticks, so each K must line up
            chart.y_axis.setWidth(width)
        verdict = msg("Trying K = {k}…", k=remaining[0]) if remaining else self._refusal
        self.verdict.setText(str(verdict or curves.verdict))
        self.more.setVisible(bool(curves.counts) and not curves.ended)
        self.more.setEnabled(not remaining and span[-1] < N_CLUSTERS.high)
        show_lines(self.notes, curves.notes)
