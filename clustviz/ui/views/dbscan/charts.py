"""Two charts with ε up the side: the sorted k-distances, and the number of clusters."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt

from clustviz.algorithms.dbscan.choosing_eps import usual_min_samples
from clustviz.algorithms.dbscan.frontier import TOLERANCE
from clustviz.algorithms.dbscan.knee import Curve, k_distance_curve, three_digits
from clustviz.algorithms.dbscan.stability import Stability, stability_by_eps
from clustviz.algorithms.dbscan.story import Expansion, Replay
from clustviz.core.messages import msg, plural
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import END, Workspace

_VERTICES = 300
_MOST_DOTS = 60
_MOST_RINGS = 200
_ABOVE_STABLE = 1.6  # times that ε, to show where its clusters merge
_PADDING = 0.03
_SCORE_WIDTH = 0.9  # of the chart, for the highest score
_TALLEST = 4  # times the knee: a far outlier must not flatten the rest of the curve
_SHORT = 200  # pixels: on a lower chart, a label of two lines would cover the curve


class EpsChart(Chart):
    """Dragging up or down sets ε. A run may not need the curves, so they load separately."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.x_axis.whole_numbers = True
        self.viewport().setCursor(Qt.CursorShape.SizeVerCursor)

    @property
    def _replay(self) -> Replay:
        return self.state.detail_as(Expansion).replay

    def fit(self) -> None:
        """Set the view. It holds still during a drag, and is set again afterwards."""

    def grab_at(self, pointer: Pointer) -> Drag | None:
        least = self._replay.min_samples
        # Setting ε would otherwise undo an automatic lowering of minPts.
        kept = {} if least == usual_min_samples(self._replay.space) else {"min_samples": least}

        def move(now: Pointer) -> None:
            eps = three_digits(max(now.place[1], now.view.high[1] / 500))
            self.workspace.pause()
            self.workspace.change(eps=eps, **kept, gesture=drag, at=END)

        drag = Drag(move, self.fit, at_once=True)
        return drag


class ClusterCountChart(EpsChart):
    """Where the stable rule's choice comes from. It takes its range of ε from the other chart."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.stability: Stability | None = None
        self.beside: EpsChart | None = None
        self.y_axis.hide()

    def arrange(self) -> None:
        space, k = self._replay.space, self._replay.min_samples
        self.set_titles(msg("Number of clusters"), "")
        self.fetch((space, k), partial(stability_by_eps, space, k), self._take)

    def _take(self, stability: Stability) -> None:
        self.stability = stability
        self.fit()

    def fit(self) -> None:
        if self.beside:
            self.beside.fit()

    def show_up_to(self, top: float) -> None:
        most = self.stability.clusters.max(initial=2) if self.stability else 2
        self.set_view([0, 0], [most + 1, top], padding=_PADDING)
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        if self.stability and len(self.stability.eps):
            sketch.painter.setOpacity(0.4 if self._worker.busy else 1)
            self._draw_counts(sketch, self.stability)
            sketch.painter.setOpacity(1)
        eps = min(self._replay.eps, sketch.view.high[1])
        sketch.horizontal(eps, theme().red, 2)
        text = plural("{n} cluster", "{n} clusters", n=self._replay.clusters)
        place = [sketch.view.high[0], eps]
        sketch.text(place, text, anchor=(1, 0), offset=(-8, 14), bold=True, boxed=True)

    def _draw_counts(self, sketch: Sketch, stability: Stability) -> None:
        ceiling, best = 2 * sketch.view.high[1], stability.best
        heights = np.minimum(stability.eps, ceiling)
        if best is not None:
            widths = stability.scores / stability.scores.max() * sketch.view.high[0] * _SCORE_WIDTH
            outline = np.column_stack(
                [np.r_[0, widths, 0], np.r_[heights[0], heights, heights[-1]]]
            )
            sketch.curve(outline, None, fill=faded(theme().accent, 0.14))
        # Beyond the last ε that was tried there is one cluster.
        counts = np.append(stability.clusters, 1).repeat(2)
        steps = np.append(heights, [heights[-1], ceiling]).repeat(2)[1:-1]
        sketch.curve(np.column_stack([counts, steps]), theme().accent, 2)
        if best is not None:
            place = [stability.clusters[np.searchsorted(stability.eps, best)], best]
            sketch.marks(place, theme().ink, shapes.STAR, 15, rim=theme().surface)
            words = msg("most stable")
            sketch.text(place, words, theme().muted, anchor=(0.5, 1), offset=(0, -16), boxed=True)

    def hover(self, pointer: Pointer | None) -> Text | None:
        return msg(
            "The line is the number of clusters at each ε.\n"
            "The shading is wider where the clusters are more stable.\nDrag to set ε."
        )


class KDistanceChart(EpsChart):
    """Where the knee rule's choice comes from."""

    def __init__(self, workspace: Workspace, counts: ClusterCountChart) -> None:
        super().__init__(workspace)
        self.curve: Curve | None = None
        self._counts, counts.beside = counts, self
        self._top = 0.0

    def arrange(self) -> None:
        space, k = self._replay.space, self._replay.min_samples
        y_title = msg("{k}-distance (counting itself)", k=k)
        self.set_titles(msg("Points, sorted by that distance"), y_title)
        self.fetch((space, k), partial(k_distance_curve, space, k), self._take)
        self.fit()

    def _take(self, curve: Curve) -> None:
        self.curve = curve
        self.fit()
        self.redraw()

    def fit(self) -> None:
        if self.curve is None or self.is_pressed or self._counts.is_pressed:
            return
        distances, knee = self.curve.distances, self.curve.knee
        tallest = min(distances[-1], _TALLEST * distances[knee] or np.inf)
        stable = self._counts.stability and self._counts.stability.best
        top = max(tallest, 1.25 * min(self._replay.eps, 1e300), _ABOVE_STABLE * (stable or 0))
        if not top <= self._top <= 2 * top:  # else the line would jump as it is let go
            self._top = top
        self.set_view([0, 0], [len(distances) + 1, self._top], padding=_PADDING)
        self._counts.show_up_to(self._top)

    def draw(self, sketch: Sketch) -> None:
        replay = self._replay
        if replay.min_samples > len(replay.space):
            sketch.notice(msg("There are fewer points than minPts."))
        elif self.curve is None:
            sketch.notice(msg("Working…"))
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
        sketch.text(knee, msg("knee"), theme().muted, anchor=(1, 1), offset=(-4, -4))
        if curve.space is self._replay.space:
            for points, colour in self.workspace.marked_points(self.state):
                heights = curve.by_point[points[:_MOST_RINGS]]
                spots = np.column_stack([np.searchsorted(distances, heights) + 1, heights])
                sketch.marks(spots, colour, shapes.RING, 14)

    def _draw_line(self, sketch: Sketch) -> None:
        view, replay = sketch.view, self._replay
        eps = min(replay.eps, view.high[1])
        sketch.horizontal(eps, theme().red, 2)
        text = msg(
            "ε = {eps}: {core} of {n} points are core",
            eps=replay.eps,
            core=np.count_nonzero(replay.visits.core),
            n=len(replay.space),
        )
        width = sketch.text_width(text, bold=True)
        is_cramped = width > view.box.width() - 32 and view.box.height() < theme().pixels(_SHORT)
        if not self.state.is_last or is_cramped:
            text = msg("ε = {eps}", eps=replay.eps)
        sketch.text([view.low[0], eps], text, anchor=(0, 1), offset=(12, -9), bold=True, boxed=True)
        if not sketch.exporting:
            grip = [view.middle[0], eps]
            sketch.marks(grip, theme().red, size=11, rim=theme().surface)

    def hover(self, pointer: Pointer | None) -> Text | None:
        curve = self.curve
        self.workspace.highlight.clear()
        if pointer is None or curve is None or curve.space is not self._replay.space:
            return None
        rank = pointer.whole_x(1, len(curve.distances))
        distance = curve.distances[rank - 1]
        if pointer.nearest([rank, distance], 12) is None:
            return None if self.workspace.scene.setup.values.get("eps") else msg("Drag to set ε")
        point = int(np.argmax(curve.by_point == distance))
        self.workspace.highlight.set_points(self.state, [point])
        name = curve.space.prepared.point_name(point)
        return msg("Point {name} is a core point if ε ≥ {eps}", name=name, eps=distance)
