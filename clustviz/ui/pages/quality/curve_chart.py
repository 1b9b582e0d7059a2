"""One criterion's score for each K."""

import textwrap
from typing import Any, cast

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.quality.choose_k import Curves
from clustviz.quality.criteria import GAP, Criterion, score_text
from clustviz.scene.run import Run
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import END, Workspace

_HEADING = 27  # pixels above a curve
_TICK_ROOM = 190  # pixels that the axis is told it has, so that even a low chart gets two ticks
_ROOM_FOR_A_K, _ROOM_FOR_A_TICK = 22, 13  # pixels


def count_in_use(run: Run) -> int | None:
    return cast(int | None, run.setup.values[run.setup.algorithm.count or ""])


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
        self.setAccessibleName(str(criterion.label))
        self.refresh(self.workspace.state)

    def arrange(self) -> None:
        every = 1 + int(len(self._span) * theme().pixels(_ROOM_FOR_A_K) / max(self.box.width(), 1))
        self.x_axis.setTicks([[(k, str(k)) for k in self._span if k % every == 0]])
        known = self._error_bars()[..., 1].ravel()
        known = np.append(known, self.criterion.least_range) if len(known) else known
        low, high = (known.min(), known.max()) if len(known) else (0, 1)
        spare = max(self.criterion.least_extent - (high - low), 0) / 2 if len(known) else 0
        low, high = low - spare, high + spare
        extent = (high - low) or abs(high) or 1
        heading, foot = theme().pixels(_HEADING), theme().pixels(9)
        per_pixel = extent / max(self.box.height() - heading - foot, 1)
        for step, all_ticks in self.y_axis.tickValues(
            low, low + extent, theme().pixels(_TICK_ROOM)
        ):
            ticks = all_ticks[:: 1 + int(theme().pixels(_ROOM_FOR_A_TICK) * per_pixel / step)]
            texts = self.y_axis.tickStrings(ticks, 1, step)
            self.y_axis.setTicks([list(zip(ticks, texts, strict=True)) if len(known) else []])
        self.set_view(
            [self._span[0] - 0.5, low - foot * per_pixel],
            [self._span[-1] + 0.3 * every + 0.3, low + extent + heading * per_pixel],
            padding=0,
        )

    def draw(self, sketch: Sketch) -> None:
        if not self.curves.counts:
            return
        view, places, colours = sketch.view, self._places(), theme()
        if (count := count_in_use(self.state.run)) is not None:
            sketch.rectangle([count - 0.4, view.low[1]], [count + 0.4, view.high[1]], colours.tint)
        if self.pointer and not sketch.exporting:
            sketch.vertical(self._count_at(self.pointer), colours.faint, 1, dashed=True)
        sketch.curve(places, colours.accent, 2)
        if self.criterion is GAP:
            ends, half = self._error_bars(), [3 / view.scale[0], 0]
            sketch.lines(ends[0], ends[1], colours.ink)
            sketch.lines(ends - half, ends + half, colours.ink)
        sketch.marks(
            places, colours.accent, size=4 if self.criterion is GAP else 7, rim=colours.surface
        )
        self._draw_heading(sketch)
        if not self.curves.doubt or self.criterion is GAP:
            self._mark_choice(sketch, places[places[:, 0] == self.curves.best(self.criterion)])

    def _mark_choice(self, sketch: Sketch, best: Floats) -> None:
        if not len(best):
            return
        colours, count = theme(), int(best[0, 0])
        if self.criterion is self.curves.judge:
            sketch.marks(best, colours.red, shapes.STAR, 15, rim=colours.surface)
        else:
            sketch.marks(best, colours.ink, shapes.RING, 15)
        if self.criterion.name == "cost":  # above the curve, which falls to the right
            text, offset = msg("Elbow: K = {k}", k=count), (colours.pixels(6), -colours.pixels(6))
            width = sketch.text_width(text, 11) + offset[0]
            x = min(count, sketch.view.high[0] - width / sketch.view.scale[0])
            sketch.text([x, best[0, 1]], text, anchor=(0, 1), offset=offset, size=11)

    def _draw_heading(self, sketch: Sketch) -> None:
        view, name, reading = sketch.view, str(self.criterion.label), str(self.criterion.reading)
        room = view.box.width() - 6
        size = next((n for n in (12, 11, 10) if sketch.text_width(name, n, True) <= room), 9)
        if (width := sketch.text_width(name, size, True)) > room:
            letters = max(int(len(name) * room / width), 1)
            name = textwrap.fill(name, letters, break_long_words=False)
        taken = sketch.text(view.corner, name, anchor=(0, 0), offset=(4, 0), size=size, bold=True)
        needed = sketch.text_width(reading, 11) + theme().pixels(8)
        if taken.right() + needed <= view.box.right():
            sketch.text(view.high, reading, theme().muted, anchor=(1, 0), offset=(-2, 1), size=11)

    def hover(self, pointer: Pointer | None) -> Text | None:
        if pointer is None or not self.curves.counts:
            return None
        count = self._count_at(pointer)
        scores = dict(self._places().tolist())
        value = score_text(scores.get(count, np.nan))
        if self.criterion is GAP and self.curves.gap and count in scores:
            value += f" ± {self.curves.gap.errors[self.curves.counts.index(count)]:.2g}"
        offer = msg("K = {k}: {value}. Click to use it.", k=count, value=value)
        return f"{offer}\n{self.criterion.reading}"

    def click(self, pointer: Pointer) -> None:
        if name := self.state.run.setup.algorithm.count:
            settings: dict[str, Any] = {name: self._count_at(pointer)}
            self.workspace.change(at=END, **settings)

    def _places(self) -> Floats:
        return np.asarray(self._error_bars().mean(axis=0))

    def _error_bars(self) -> Floats:
        """The lower ends, then the upper ends. Only the gap's are apart."""
        curves = self.curves
        scores = np.array(curves.scores.get(self.criterion, ()) if curves.counts else ())
        errors = curves.gap.errors if curves.gap and self.criterion is GAP else 0
        counts = curves.counts[: len(scores)]
        ends = np.array([np.column_stack([counts, scores + side * errors]) for side in (-1, 1)])
        return np.asarray(ends[:, np.isfinite(ends[0, :, 1])])

    def _count_at(self, pointer: Pointer) -> int:
        return pointer.whole_x(self._span[0], self._span[-1])
