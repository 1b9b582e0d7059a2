"""Choosing ε and minPts on the sorted k-distances."""

from functools import partial

import numpy as np
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QWidget

from clustviz.algorithms.dbscan.expansion import TOLERANCE
from clustviz.algorithms.dbscan.radius import Curve, k_distance_curve, short
from clustviz.algorithms.dbscan.story import Expansion, Replay
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.fields import Slider
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.kit.widgets import button, column, label, row
from clustviz.ui.pages.page import Chart, Page, Tab, with_detail
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import END, Workspace

_VERTICES = 300
_MOST_DOTS = 60
_MOST_RINGS = 200
_TALLEST = 4  # times the knee: a far outlier must not flatten the rest of the curve
_SLIDER_REACH = 40


class KDistanceChart(Chart):
    """The curve is measured in the background, since a run with a given ε has no need of it."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.curve: Curve | None = None
        self._top = 0.0
        self.x_axis.whole_numbers = True
        self.viewport().setCursor(Qt.CursorShape.SizeVerCursor)

    @property
    def _replay(self) -> Replay:
        return self.state.detail_as(Expansion).replay

    def arrange(self) -> None:
        space, k = self._replay.space, self._replay.min_samples
        y_title = msg("Radius that holds {k}, itself included", k=k)
        self.set_titles(msg("Points, from crowded to lonely"), y_title)
        self.fetch((space, k), partial(k_distance_curve, space, k), self._take)
        self._fit()

    def _take(self, curve: Curve) -> None:
        self.curve = curve
        self._fit()
        self.redraw()

    def _fit(self) -> None:
        if self.curve is None or self.is_pressed:  # the scale must hold still under a drag
            return
        distances, knee = self.curve.distances, self.curve.knee
        tallest = min(distances[-1], _TALLEST * distances[knee] or np.inf)
        top = max(tallest, 1.25 * min(self._replay.eps, 1e300))
        if not top <= self._top <= 2 * top:  # else the line would jump as it is let go
            self._top = top
        self.set_view([0, 0], [len(distances) + 1, self._top], padding=0.03)

    def draw(self, sketch: Sketch) -> None:
        view, replay = sketch.view, self._replay
        middle = (view.low + view.high) / 2
        if replay.min_samples > len(replay.space):
            sketch.text(middle, msg("No ball can hold minPts points."), theme().muted)
        elif self.curve is None:
            sketch.text(middle, msg("Working…"), theme().muted)
        else:
            sketch.painter.setOpacity(0.4 if self._worker.busy else 1)
            self._draw_curve(sketch, self.curve)
            sketch.painter.setOpacity(1)
            self._draw_line(sketch)

    def _draw_curve(self, sketch: Sketch, curve: Curve) -> None:
        distances, count = curve.distances, len(curve.distances)
        core = int(np.searchsorted(distances, self._replay.eps * TOLERANCE, side="right"))
        ceiling = 2 * sketch.view.high[1]
        # Evenly along both axes, so that the steep end keeps its shape.
        by_height = np.searchsorted(distances, np.linspace(0, ceiling, _VERTICES))
        by_rank = np.linspace(0, count, _VERTICES).astype(int)
        ranks = np.unique(np.r_[by_height, by_rank, core - 1, core].clip(0, count - 1))
        places = np.column_stack([ranks + 1, np.minimum(distances[ranks], ceiling)])
        under = places[ranks < core]
        if core:
            sketch.curve([[1, 0], *under, [core, 0]], None, fill=faded(theme().accent, 0.14))
        sketch.curve(places[max(len(under) - 1, 0) :], theme().faint, 2)
        sketch.curve(under, theme().accent, 2)
        if count <= _MOST_DOTS:
            sketch.marks(places[core:], theme().faint, size=7)
            sketch.marks(under, theme().accent, size=7)

        knee = [curve.knee + 1, distances[curve.knee]]
        sketch.marks(knee, theme().ink, shapes.DIAMOND, 9, rim=theme().surface)
        if self._replay.eps >= knee[1]:  # on the side that the line is not
            sketch.text(knee, msg("knee"), theme().muted, anchor=(0.3, 0), offset=(0, 8))
        else:
            sketch.text(knee, msg("knee"), theme().muted, anchor=(1, 1), offset=(-4, -4))
        if curve.space is self._replay.space:
            for points, colour in self.workspace.marked_points(self.state):
                heights = curve.by_point[points[:_MOST_RINGS]]
                spots = np.column_stack([np.searchsorted(distances, heights) + 1, heights])
                sketch.marks(spots, colour, shapes.RING, 14)

    def _draw_line(self, sketch: Sketch) -> None:
        view, replay = sketch.view, self._replay
        eps = min(replay.eps, view.high[1])
        sketch.level(eps, theme().red, 2)
        text = msg(
            "ε = {eps}: {core} of {n} are core",
            eps=replay.eps,
            core=np.count_nonzero(replay.sweep.core),
            n=len(replay.space),
        )
        sketch.text([view.low[0], eps], text, anchor=(0, 1), offset=(12, -9), bold=True, boxed=True)
        if not sketch.exporting:
            grip = [(view.low[0] + view.high[0]) / 2, eps]
            sketch.marks(grip, theme().red, size=11, rim=theme().surface)

    def hover(self, pointer: Pointer | None) -> Text | None:
        curve = self.curve
        self.workspace.highlight.clear()
        if pointer is None or curve is None or curve.space is not self._replay.space:
            return None
        rank = int(np.clip(round(pointer.place[0]), 1, len(curve.distances)))
        distance = curve.distances[rank - 1]
        if pointer.nearest([rank, distance], 12) is None:
            return None if self.workspace.scene.setup.values.get("eps") else msg("Drag to set ε")
        point = int(np.argmax(curve.by_point == distance))
        self.workspace.highlight.set_points(self.state, [point])
        name = curve.space.prepared.point_name(point)
        return msg("Point {name} is core from ε = {eps}", name=name, eps=distance)

    def grab_at(self, pointer: Pointer) -> Drag | None:
        def move(now: Pointer) -> None:
            eps = short(max(now.place[1], now.view.high[1] / 500))
            self.workspace.pause()
            self.workspace.change(eps=eps, gesture=drag, at=END)

        drag = Drag(move, self._fit, at_once=True)
        return drag if self.curve else None


class DBSCANPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.chart = KDistanceChart(workspace)
        self.slider = Slider(msg("minPts"))
        self.slider.valueChanged.connect(self._slide)
        self.suggest = button(msg("Suggest ε"), lambda: workspace.change(eps=None))
        self._least = label(wrap=False)
        self._least.setMinimumWidth(theme().pixels(76))
        self.setLayout(column(self.chart, row(self._least, self.slider, self.suggest), spacing=2))

    def refresh(self, state: PlayerState) -> None:
        least = state.detail_as(Expansion).replay.min_samples
        self.chart.refresh(state)
        self._least.setText(str(msg("minPts = {least}", least=least)))
        self.suggest.setEnabled(state.run.setup.values["eps"] is not None)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setRange(1, max(_SLIDER_REACH, 2 * least))
                self.slider.setValue(least)

    def _slide(self, least: int) -> None:
        self._workspace.pause()
        self._workspace.change(min_samples=least, gesture=self.slider, at=END)


PAGES = (Page("k-distance", Tab.STEPS, msg("k-distance"), DBSCANPage, with_detail(Expansion)),)
