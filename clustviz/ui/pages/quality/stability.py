"""Each cluster's mean Jaccard index over bootstrap samples."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontMetricsF
from PySide6.QtWidgets import QWidget

from clustviz.analysis.rerunning import stability_of
from clustviz.core.arrays import Ints
from clustviz.core.document import Table
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.quality.stability import DOUBTFUL, STABLE, Bootstrap
from clustviz.scene.run import Run
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import label, show_lines
from clustviz.ui.pages.cells import offer_cells
from clustviz.ui.pages.page import is_on_screen
from clustviz.ui.pages.quality.cluster_table import (
    MOST_ROWS,
    PageChart,
    clusters_omitted,
    largest,
    scrolled,
)
from clustviz.ui.pages.quality.long_work import LongWork
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace

_ROW, _AXIS = 40, 50  # heights in pixels
_MOST_UNASKED = 20_000  # coordinates, for an algorithm that is quick to repeat
_FEW_POINTS = 50  # so that any of our algorithms is quick
_INVITATION = msg(
    "To see whether the same clusters appear in other samples, the algorithm is run again many "
    "times. This may take a while."
)


class StabilityChart(PageChart):
    """Bar i spans y from -i down to -i - 1, with its name and reading above it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.found: Bootstrap | None = None
        self._shown = np.empty(0, np.intp)
        self.y_axis.hide()
        self.x_axis.set_title(msg("Mean Jaccard index"))
        self.x_axis.setTicks([[(x, f"{x:g}") for x in (0, 0.25, DOUBTFUL, STABLE, 1)]])

    def needed_height(self, width: float) -> float:
        return _AXIS + _ROW * len(self._shown)

    def show_bars(self, state: PlayerState, found: Bootstrap) -> None:
        self.found, self._shown = found, largest(found.sizes, MOST_ROWS)
        self.set_view([-0.02, -len(self._shown)], [1.02, 0], padding=0)
        self.refresh(state)

    def draw(self, sketch: Sketch) -> None:
        found, colours, palette = self.found, theme(), self.looks
        if found is None:
            return
        means, readings = found.jaccard, found.readings
        for line, index in enumerate(self._shown.tolist()):
            k, mean = int(found.labels[index]), means[index]
            top, bottom = -line - 0.55, -line - 0.9
            sketch.rectangle([0, top], [1, bottom], colours.window)
            sketch.rectangle([0, top], [np.nan_to_num(mean), bottom], palette.colour(k))
            for x in (DOUBTFUL, STABLE):
                sketch.lines([x, top + 0.04], [x, bottom - 0.06], colours.ink)
            reading = readings[index] if np.isnan(mean) else f"{mean:.2f}, {readings[index]}"
            taken = sketch.text([1, top], reading, anchor=(1, 1), offset=(0, -2))
            room = taken.left() - sketch.view.box.left() - colours.pixels(16)
            metrics = QFontMetricsF(sketch.font(bold=True))
            name = metrics.elidedText(str(palette.name(k)), Qt.TextElideMode.ElideRight, room)
            sketch.text([0, top], name, anchor=(0, 1), offset=(0, -2), bold=True)

    def hover(self, pointer: Pointer | None) -> Text | None:
        self.workspace.highlight.set_points(self.state, self._members(pointer))
        if not (self.found and pointer):
            return None
        return msg(
            "It was not found again (Jaccard index 0.5 or less) in {n} of {all} samples.",
            n=self.found.dissolved[self._index_at(pointer)],
            all=len(self.found.indices),
        )

    def click(self, pointer: Pointer) -> None:
        self.workspace.selection.set_points(self.state, self._members(pointer))

    def _index_at(self, pointer: Pointer) -> int:
        return int(self._shown[int(np.clip(-pointer.place[1], 0, len(self._shown) - 1))])

    def _members(self, pointer: Pointer | None) -> Ints:
        if not (self.found and pointer):
            return np.empty(0, np.intp)
        return np.flatnonzero(
            self.state.run.compute().labels == self.found.labels[self._index_at(pointer)]
        )


def _is_quick(run: Run) -> bool:
    space = run.prepare()
    if run.setup.algorithm.is_light:
        return space.points.size <= _MOST_UNASKED
    return run.setup.custom is None and len(space) <= _FEW_POINTS


class StabilityPage(QWidget):
    """It is about the end of the run, whichever step the canvas shows."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._run: Run | None = None
        self._found: Bootstrap | None = None
        self.work = LongWork(
            msg("Clustering bootstrap samples…"),
            msg("The stability check was cancelled."),
            self._take,
        )
        self.verdict, self.notes = label(), label(style="note")
        self.chart = StabilityChart(workspace)
        offer_cells(self.chart, self._cells)
        self.setLayout(scrolled(self.work, self.verdict, self.chart, self.notes))
        workspace.frameChanged.connect(self._drop_if_outdated)

    def refresh(self, state: PlayerState) -> None:
        self._drop_if_outdated(state)
        run = state.run
        if self._run is None and run.outcome:
            self._run, work = run, partial(stability_of, run)
            if _is_quick(run) or not is_on_screen(self):
                self.work.run(work)
            else:
                self.work.offer(work, _INVITATION)
        self._show()

    def imitate(self, live: "StabilityPage") -> None:
        """For an export, which need not cluster the samples again."""
        if live._found and live._run is self._run:
            self.work.drop()
            self._take(live._found)

    def _drop_if_outdated(self, state: PlayerState) -> None:
        if state.run is not self._run:
            self._run = self._found = None
            self.work.drop()

    def _take(self, found: Bootstrap) -> None:
        self._found = found
        self._show()

    def _show(self) -> None:
        found, state = self._found, self._workspace.state
        self.chart.setVisible(found is not None)
        if found is None:
            show_lines(self.verdict, [] if self._run else [msg("Working…")])
            show_lines(self.notes, [])
            return
        last = len(state.run.timeline) - 1
        if state.index != last:
            state = replace(state, frame=state.run.timeline[last], index=last)
        self.chart.show_bars(state, found)
        show_lines(self.verdict, [found.verdict(self.chart.looks.names)])
        omitted = clusters_omitted(len(found.labels), MOST_ROWS)
        show_lines(self.notes, [found.method, *found.notes, *omitted])

    def _cells(self) -> Table | None:
        return self._found.table(self.chart.looks.names) if self._found else None
