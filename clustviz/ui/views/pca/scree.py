"""The scree chart: each component's share, their running total, and how many to keep."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from clustviz.algorithms.pca.analysis import Analysis, count_for_share
from clustviz.algorithms.pca.story import Principal, Stage
from clustviz.core.document import Table
from clustviz.core.messages import msg, plural
from clustviz.data.scaling import Scaling
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import Text, caption
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, row
from clustviz.ui.pages.cells import matrix_cells, offer_cells
from clustviz.ui.pages.page import Chart
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import Workspace

_GRIP = 8  # pixels
_MOST_DOTS = 30
_ROOM_FOR_A_NUMBER = 36  # pixels


class ScreeChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.share = 0.95  # where the line is
        offer_cells(self, self.cells)
        self.x_axis.whole_numbers = True
        self.y_axis.set_units(Scaling.times(100))
        self.set_titles(msg("Principal component"), msg("Variance explained (%)"))

    @property
    def analysis(self) -> Analysis:
        return self.state.detail_as(Principal).analysis

    @property
    def is_complete(self) -> bool:
        return self.state.detail_as(Principal).stage > Stage.AXES or self.state.is_last

    @property
    def found(self) -> int:
        """How many bars to draw. Once the run has found its own, the rest are shown too."""
        everything = len(self.analysis.variances)
        return everything if self.is_complete else self.state.detail_as(Principal).found

    def cells(self) -> Table:
        shares = self.analysis.axes.shares
        values = np.column_stack([self.analysis.variances, shares, shares.cumsum()])[: self.found]
        titles = msg("Eigenvalue λ"), msg("Share of the variance"), msg("Cumulative share")
        return matrix_cells(values, [f"PC{k + 1}" for k in range(self.found)], titles)

    def arrange(self) -> None:
        wanted = self.workspace.scene.setup.values.get("n_components")
        if wanted is not None and wanted < 1:
            self.share = wanted
        count = len(self.analysis.variances)
        self.set_view([0.4, 0], [count + 0.6 + count / 60, 1.16], padding=0)

    def draw(self, sketch: Sketch) -> None:
        axes, found, kept = self.analysis.axes, self.found, self.analysis.kept
        places = np.column_stack([np.arange(len(axes.shares)) + 1, axes.shares])
        for k, share in places[:found][axes.shares[:found] * -sketch.view.scale[1] > 0.1].tolist():
            colour = theme().accent if k <= kept else theme().faint
            sketch.rectangle([k - 0.4, 0], [k + 0.4, share], colour)
        running = np.column_stack([places[:found, 0], axes.shares.cumsum()[:found]])
        sketch.curve(running, theme().ink)
        if len(places) <= _MOST_DOTS:
            sketch.marks(running, theme().ink, size=6, rim=theme().surface)
        if sketch.view.scale[0] >= theme().pixels(_ROOM_FOR_A_NUMBER):
            for place in places[:found]:
                inside = place[1] > 0.3  # above a tall bar runs the cumulative line
                colour, lift = (theme().surface, -14) if inside else (theme().ink, 12)
                sketch.text(
                    place, f"{place[1]:.1%}", colour, offset=(0, -lift * theme().zoom), size=11
                )
        self._draw_line(sketch)

    def grab_at(self, pointer: Pointer) -> Drag | None:
        def move(now: Pointer) -> None:
            self.share = round(float(np.clip(now.place[1], 0.01, 0.99)), 2)
            self.workspace.change(n_components=self.share, gesture=drag)

        drag = Drag(move)
        return drag if self._on_line(pointer) else None

    def click(self, pointer: Pointer) -> None:
        on_line = self._on_line(pointer)
        self.workspace.change(n_components=self.share if on_line else self._count_at(pointer))

    def hover(self, pointer: Pointer | None) -> Text | None:
        if pointer is None:
            return None
        on_line, cursors = self._on_line(pointer), Qt.CursorShape
        self.viewport().setCursor(cursors.SizeVerCursor if on_line else cursors.PointingHandCursor)
        if on_line:
            return msg("Drag to choose how much of the variance to keep")
        k, shares = self._count_at(pointer), self.analysis.axes.shares
        if k > self.found:
            return None
        return msg(
            "PC{k}: eigenvalue {variance} ({share:.1%})\nClick to keep up to here: {total:.1%}",
            k=k,
            variance=self.analysis.variances[k - 1],
            share=shares[k - 1],
            total=shares[:k].sum(),
        )

    def _draw_line(self, sketch: Sketch) -> None:
        needed, right = count_for_share(self.analysis.axes, self.share), sketch.view.high[0]
        sketch.horizontal(self.share, theme().red, dashed=True)
        grip = sketch.view.to_places(sketch.view.to_pixels([right, self.share]) - [_GRIP, 0])
        sketch.marks(grip, theme().red, size=12, rim=theme().surface)
        if needed > self.found and not self.is_complete:
            return
        reached = [needed, self.analysis.axes.shares[:needed].sum()]
        sketch.marks(reached, theme().red, shapes.RING, 15)
        text = plural(
            "{share}% needs {n} component",
            "{share}% needs {n} components",
            n=needed,
            share=100 * self.share,
        )
        sketch.text(sketch.view.high, text, theme().red, anchor=(1, 0), offset=(-4, 0), bold=True)

    def _on_line(self, pointer: Pointer) -> bool:
        return pointer.is_near_y(self.share, _GRIP)

    def _count_at(self, pointer: Pointer) -> int:
        return pointer.whole_x(1, len(self.analysis.variances))


class ScreePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._count = 0
        self.chart = ScreeChart(workspace)
        self.cluster = button("", lambda: workspace.change(algorithm="kmeans", reduce=self._count))
        self.flatten = button(msg("Keep PC1 only"), lambda: workspace.change(n_components=1))
        self.setLayout(column(self.chart, row(self.cluster, None, self.flatten), spacing=2))

    def refresh(self, state: PlayerState) -> None:
        self.chart.refresh(state)
        analysis = self.chart.analysis
        self._count = analysis.kept
        has_points = analysis.given is None
        self.cluster.setVisible(has_points and self.chart.is_complete)
        # With both axes of a plane kept, projecting moves no point.
        self.flatten.setVisible(has_points and analysis.kept == len(analysis.variances) == 2)
        if state.run.setup.values["n_components"] is None:
            self._count = count_for_share(analysis.axes, self.chart.share)
        offer = plural(
            "Cluster on the first {n} component",
            "Cluster on the first {n} components",
            n=self._count,
        )
        self.cluster.setText(caption(offer))
