"""One bar for each point's silhouette, and the working for a picked point."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor

from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.quality.silhouette import SAMPLE_SIZE, Working, silhouette, work_out
from clustviz.space import Space
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import column, label, show_lines
from clustviz.ui.pages.page import Chart, is_on_screen
from clustviz.ui.pages.quality.frame_page import FramePage, labels_of, unfinished
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Colour, Sketch
from clustviz.ui.state.workspace import Workspace

_GAPS = 0.08  # of the height, shared out between the clusters
_MOST_BARS = 400  # drawn at once; more would be thinner than a pixel
_ROOM_FOR_A_NAME = 11  # pixels
_MARKS_AT = 1.05  # on the axis of s; the clusters' names and means follow
_LONGEST_NAME = 18  # characters
_INVITATION = msg("Point at or select a point to see how its silhouette s is calculated.")


@dataclass(frozen=True, eq=False)
class Bars:
    """From top to bottom: cluster by cluster, widest first. Bar i spans y from -tops[i] down 1."""

    points: Ints
    labels: Ints
    values: Floats
    tops: Floats
    mean: float
    cluster_means: dict[int, float]
    notes: list[Message]

    def at(self, y: float) -> int:
        return max(0, int(self.tops.searchsorted(-y, side="right")) - 1)


class SilhouetteChart(Chart):
    bars: Bars | None = None

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, zoom_y=True)
        self.y_axis.hide()
        self.box.sigResized.connect(self.arrange)

    def show_bars(self, state: PlayerState, bars: Bars) -> None:
        self.bars, height = bars, bars.tops[-1] + 1
        low, high = -1.02 * height, 0.15 * height
        self.box.setLimits(yMin=low, yMax=high, minYRange=min(height, 5))
        self.set_view([0, low], [1, high], padding=0)
        self.x_axis.setTicks([[(tick, f"{tick:g}") for tick in np.linspace(-1, 1, 9)]])
        self.refresh(state)

    def arrange(self) -> None:
        """Leave room on the right for the longest of the clusters' captions."""
        if self.bars is None:
            return
        captions = (self._caption(self.bars, k) for k in self.bars.cluster_means)
        room = max(self.text_width(caption, 11) for caption in captions) + theme().pixels(14)
        left, share = min(self.bars.values.min(), 0) - 0.05, room / max(self.box.width(), 2 * room)
        self.box.setXRange(left, left + (_MARKS_AT - left) / (1 - share), padding=0)

    def draw(self, sketch: Sketch) -> None:
        bars, view = self.bars, sketch.view
        if bars is None:
            return
        first, last = bars.at(view.high[1]), bars.at(view.low[1])
        spread = np.linspace(first, last, _MOST_BARS).round().astype(int)
        heads = bars.labels.searchsorted(bars.labels[spread])  # or a bar would reach across a gap
        shown = np.union1d(spread, heads.clip(first))
        colours = self.looks.colours(bars.labels[shown])
        # Each bar also stands for the undrawn ones below it.
        bottoms = bars.tops[np.append(shown[1:] - 1, last)] + 1
        for colour in np.unique(colours).tolist():
            alike = colours == colour
            self._fill(sketch, bars, shown[alike], bottoms[alike], QColor.fromRgba(colour))
        sketch.vertical(0, theme().faint, 1)
        for points, _ in self.workspace.marked_points(self.state):
            marked = np.flatnonzero(np.isin(bars.points, points))
            marked = marked[:: 1 + len(marked) // _MOST_BARS]
            ends = np.column_stack([bars.values[marked], -bars.tops[marked] - 0.5])
            sketch.lines(ends * [0, 1], ends, theme().ink, 2 if len(marked) == 1 else 1)
            if len(marked) == 1:
                sketch.marks(ends, theme().ink, size=7, rim=theme().surface)
        self._name_clusters(sketch, bars)
        sketch.vertical(bars.mean, theme().red, 1.5, dashed=True)
        text = msg("Mean s = {mean:.3f}", mean=bars.mean)
        place = [bars.mean, view.high[1]]
        sketch.text(place, text, theme().red, anchor=(0, 0), offset=(12, 0), bold=True, boxed=True)

    def hover(self, pointer: Pointer | None) -> Text | None:
        self.workspace.highlight.set_points(self.state, self._between(pointer, pointer))
        return None

    def click(self, pointer: Pointer) -> None:
        self._select(pointer, pointer)

    def grab_at(self, pointer: Pointer) -> Drag:
        return Drag(partial(self._select, pointer))

    def _select(self, press: Pointer, now: Pointer) -> None:
        self.workspace.selection.set_points(self.state, self._between(press, now))

    def _between(self, one: Pointer | None, other: Pointer | None) -> Ints:
        if not (self.bars and one and other):
            return np.empty(0, np.intp)
        first, last = sorted(self.bars.at(pointer.place[1]) for pointer in (one, other))
        return self.bars.points[first : last + 1]

    @staticmethod
    def _fill(sketch: Sketch, bars: Bars, chosen: Ints, bottoms: Floats, colour: Colour) -> None:
        tops, values = bars.tops[chosen], bars.values[chosen]
        joined = bottoms[:-1] >= tops[1:]  # the outline returns to 0 only at a gap
        before, after = values * np.append(False, joined), values * np.append(joined, False)
        x = np.column_stack([before, values, values, after])
        y = np.column_stack([tops, tops, bottoms, bottoms])
        sketch.curve(np.column_stack([x.ravel(), -y.ravel()]), None, fill=colour)

    def _name_clusters(self, sketch: Sketch, bars: Bars) -> None:
        clusters = np.array(list(bars.cluster_means))
        tops = bars.tops[bars.labels.searchsorted(clusters)]
        bottoms = bars.tops[bars.labels.searchsorted(clusters, side="right") - 1] + 1
        tops, bottoms = np.clip([-tops, -bottoms], sketch.view.low[1], sketch.view.high[1])
        roomy = (bottoms - tops) * sketch.view.scale[1] >= theme().pixels(_ROOM_FOR_A_NAME)
        palette, offset = self.looks, (theme().pixels(9), 0)
        for k, y in zip(clusters[roomy].tolist(), (tops + bottoms)[roomy] / 2, strict=True):
            place, text = [_MARKS_AT, y], self._caption(bars, k)
            sketch.marks(place, palette.colour(k), palette.shape(k), 8)
            sketch.text(place, text, theme().muted, anchor=(0, 0.5), offset=offset, size=11)

    def _caption(self, bars: Bars, k: int) -> str:
        return f"{shortened(self.looks.short_name(k), _LONGEST_NAME)}: {bars.cluster_means[k]:.2f}"


class SilhouettePage(FramePage[Bars]):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chart = SilhouetteChart(workspace)
        self.working, self.notes = label(_INVITATION), label(style="note")
        self.working.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.working.setFixedHeight(theme().pixels(52))
        layout = column(self.chart, self.working, self.notes, spacing=2)
        layout.setStretch(0, 1)
        self.content.setLayout(layout)
        self._explainer = Worker(self)
        workspace.selection.changed.connect(self._explain)
        workspace.highlight.changed.connect(self._explain)

    @staticmethod
    def judge(space: Space, labels: Ints) -> Bars:
        found = silhouette(space, labels, SAMPLE_SIZE)
        if np.isnan(found.mean):
            raise InputError(found.notes[0])
        values, means = found.values, found.cluster_means()
        order = np.lexsort((-values, found.labels))
        gaps_above = np.searchsorted(list(means), found.labels)
        tops = np.arange(len(order)) + gaps_above * _GAPS * len(order) / len(means)
        notes = [*found.notes, *unfinished(labels)]
        return Bars(
            found.points[order], found.labels, values[order], tops, found.mean, means, notes
        )

    def present(self, state: PlayerState, verdict: Bars) -> None:
        self.chart.show_bars(state, verdict)
        show_lines(self.notes, verdict.notes)
        self.working.setVisible(is_on_screen(self))
        self._explain()

    def _explain(self) -> None:
        state = self.chart.state
        if not (self.working.isVisible() and self.chart.bars and state.projection):
            return
        point, space = self.workspace.picked(state), state.run.prepare()
        if point is None:
            self._explainer.cancel()
            self._write(_INVITATION)
            return
        name = space.prepared.point_name(point)
        self._explainer.start(
            partial(work_out, space, labels_of(state), point),
            lambda working: self._write(*_spelt_out(name, working, self.chart.looks)),
            lambda error: self._write(error.message),
        )

    def _write(self, *lines: Text) -> None:
        """The text's room only ever grows, so that the chart does not jump under the pointer."""
        show_lines(self.working, lines)
        needed = self.working.heightForWidth(self.working.width())
        self.working.setFixedHeight(max(self.working.height(), needed))


def _spelt_out(name: str, working: Working | None, palette: Palette) -> list[Message]:
    if working is None:
        return [msg("Point {name} is in no cluster, so it has no silhouette.", name=name)]
    cluster, neighbour = map(palette.short_name, (working.cluster, working.neighbour))
    values = vars(working) | {"name": name, "cluster": cluster, "neighbour": neighbour}
    if np.isnan(working.a):
        return [msg("Point {name} is alone in cluster {cluster}, so its s is 0.", **values)]
    return [
        msg("a = {a}: mean distance in cluster {cluster}", **values),
        msg("b = {b}: mean distance to cluster {neighbour}", **values),
        msg("s = (b − a) / max(a, b) = {s:.3f} for point {name}", **values),
    ]
