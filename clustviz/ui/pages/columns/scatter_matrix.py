"""A scatter plot for each pair among a few columns."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import permutations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QResizeEvent, QTextOption
from PySide6.QtWidgets import QMenu, QWidget

from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg, number
from clustviz.core.timeline import unassigned
from clustviz.data.column_transforms import NO_TRANSFORM
from clustviz.data.preparation import Prepared, sample_of
from clustviz.data.table import Column
from clustviz.distance.measures import Domain
from clustviz.playback.state import PlayerState
from clustviz.scene.scene import Scene
from clustviz.ui.canvas.legend import layout as legend
from clustviz.ui.canvas.legend.entries import Entry, cluster_entries
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text, caption, shortened
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.kit.widgets import column, label, menu_button, row
from clustviz.ui.pages.columns.card import breakable
from clustviz.ui.pages.page import Chart, is_on_screen
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.workspace import Workspace

_USUAL, _MOST, _MOST_OFFERED = 4, 6, 100  # columns
_MOST_POINTS = 2000
_GAP, _INSET = 0.02, 0.08  # as shares of one plot


def has_pairs(state: PlayerState) -> bool:
    space = state.projection.space if state.projection else None
    if space is None or space.given or space.prepared.by_columns or not len(space):
        return False
    return len(_offered(space.prepared)) > 1


def _offered(prepared: Prepared) -> list[Column]:
    return [column for column in prepared.columns[:_MOST_OFFERED] if column.is_quantity]


def _switch(name: str) -> str:
    """The scene remembers the choice of columns among its switches."""
    return f"scatter plot of {name}"


def _chosen(scene: Scene, prepared: Prepared) -> list[Column]:
    offered = _offered(prepared)
    ticked = [c for i, c in enumerate(offered) if scene.switches.get(_switch(c.name), i < _USUAL)]
    return ticked[:_MOST] if len(ticked) > 1 else offered[:_USUAL]


@dataclass(frozen=True, eq=False)
class _Plots:
    """Each plot is a unit square. Column i runs along x from i, and up y from -i - 1."""

    prepared: Prepared
    columns: list[Column]
    points: Ints  # those that are drawn
    values: Floats  # by column and point, in the table's units
    shares: Floats  # the same, as places within a plot

    @staticmethod
    def of(prepared: Prepared, columns: list[Column]) -> "_Plots":
        points = sample_of(len(prepared.rows), _MOST_POINTS)
        values = np.array([column.values[prepared.rows[points]] for column in columns])
        transforms = dict(zip(prepared.columns, prepared.scaling.transforms, strict=False))
        pairs = zip(columns, values, strict=True)
        shown = np.array([transforms.get(c, NO_TRANSFORM).forward(cells) for c, cells in pairs])
        low, high = np.fmin.reduce(shown, 1)[:, None], np.fmax.reduce(shown, 1)[:, None]
        shares = np.where(high > low, (shown - low) / np.where(high > low, high - low, 1), 0.5)
        return _Plots(prepared, columns, points, values, _INSET + shares * (1 - 2 * _INSET))

    def places(self, chosen: Ints | slice) -> tuple[Floats, Ints]:
        """Where these of the points are in all plots, and which one each mark stands for."""
        shares = self.shares[:, chosen]
        pairs = list(permutations(range(len(shares)), 2))
        places = np.vstack([np.column_stack([x + shares[x], shares[y] - y - 1]) for x, y in pairs])
        known = ~np.isnan(places).any(axis=1)
        return places[known], np.tile(self.points[chosen], len(pairs))[known]


class ScatterMatrix(Chart):
    def __init__(self, workspace: Workspace) -> None:
        self.plots: _Plots | None = None  # the base class already resizes
        super().__init__(workspace)
        self.hide_axes()
        self._entries: list[Entry] = []
        self._cloud: Cloud | None = None

    def arrange(self) -> None:
        assert self.state.projection is not None
        prepared, plots = self.state.projection.space.prepared, self.plots
        columns = _chosen(self.workspace.scene, prepared)
        if plots is None or plots.prepared is not prepared or plots.columns != columns:
            plots = self.plots = _Plots.of(prepared, columns)
        self.set_view([0, -len(columns)], [len(columns), 0], padding=0)
        places, points = plots.places(slice(None))
        frame = self.state.frame
        everyone = frame.labels if frame else unassigned(len(prepared.rows))
        labels, self._entries = everyone[points], cluster_entries(everyone, self.looks)
        size = float(np.interp(len(plots.points) * len(columns), [60, 600, 8000], [7, 4, 2.5]))
        self._cloud = Cloud(places, self.looks.colours(labels), self.looks.shapes(labels), size)
        self._fit_legend()

    def _fit_legend(self) -> None:
        """It allows for the final clusters, so that the plots stay still from step to step."""
        outcome, legends = self.state.run.outcome, [self._entries]
        if outcome and outcome.labels is not None:
            legends.append(cluster_entries(outcome.labels, self.looks))
        room = self.font(), self.footer.width(), self.range.height()
        lines = max(legend.lines_wanted(entries, *room) for entries in legends)
        self.set_margins(lines * theme().pixels(legend.LINE))

    @guarded
    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.plots:
            self._fit_legend()

    @property
    def legend_items(self) -> list[legend.Item]:
        lines = round(self.footer.height() / theme().pixels(legend.LINE))
        return legend.arrange(self._entries, self.font(), self.footer.width(), lines)

    def draw_footer(self, sketch: Sketch) -> None:
        legend.draw_legend(sketch, self.legend_items)

    def draw(self, sketch: Sketch) -> None:
        if (plots := self.plots) is None or self._cloud is None:
            return
        for x, y in np.ndindex(len(plots.columns), len(plots.columns)):
            fill = theme().window if x == y else faded(theme().surface, 0)
            corners = [x + _GAP, -y - _GAP], [x + 1 - _GAP, _GAP - y - 1]
            sketch.rectangle(*corners, fill, theme().line)
        sketch.cloud(self._cloud)
        for place in range(len(plots.columns)):
            self._draw_name(sketch, plots, place)
        for points, colour in self.workspace.marked_points(self.state):
            places, _ = plots.places(np.flatnonzero(np.isin(plots.points, points)))
            sketch.marks(places, colour, shapes.CIRCLE + shapes.HOLLOW, self._cloud.size + 4)

    def hover(self, pointer: Pointer | None) -> Text | None:
        if not (pair := self._pair_at(pointer)):
            return None
        return msg("Click to show {x} and {y} on the canvas", x=pair[0], y=pair[1])

    def click(self, pointer: Pointer) -> None:
        if pair := self._pair_at(pointer):
            self.workspace.propose(replace(self.workspace.scene, axes=pair))

    def _pair_at(self, pointer: Pointer | None) -> tuple[str, str] | None:
        """The columns of the plot under the pointer, if the canvas can show them."""
        plots = self.plots
        if pointer is None or plots is None or not plots.prepared.keeps_columns:
            return None
        if self.state.run.setup.measure.domain is not Domain.NUMBERS:
            return None
        x, y = np.abs(pointer.place).astype(int).clip(max=len(plots.columns) - 1).tolist()
        return (plots.columns[x].name, plots.columns[y].name) if x != y else None

    def _draw_name(self, sketch: Sketch, plots: _Plots, place: int) -> None:
        """With the least value at the lower left, and the greatest at the upper right."""
        corners = sketch.view.to_pixels([[place + _GAP, -place], [place + 1 - _GAP, -place - 1]])
        area = QRectF(*(QPointF(*corner) for corner in corners))
        name = breakable(plots.columns[place].name)
        metrics = QFontMetricsF(sketch.font(11 if area.width() > 90 else 10))
        wrapping = QTextOption(Qt.AlignmentFlag.AlignCenter)
        wrapping.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        sketch.painter.setPen(theme().ink)
        sketch.painter.drawText(area, name, wrapping)
        lines = np.ceil(metrics.horizontalAdvance(name) / max(0.85 * area.width(), 1))
        if area.height() < (lines + 2.5) * metrics.height():
            return
        shown, values = plots.columns[place], plots.values[place]
        for end, value in enumerate((np.fmin.reduce(values), np.fmax.reduce(values))):
            text = shortened(shown.spell(value), 10) if shown.levels else number(value)
            inset = 1 - 2.5 * _GAP if end else 2.5 * _GAP
            corner = place + inset, inset - place - 1
            sketch.text(corner, text, theme().muted, anchor=(end, 1 - end), size=10)


class ScatterMatrixPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self.chart = workspace, ScatterMatrix(workspace)
        self.menu, self._note = QMenu(self), label(style="note")
        self.menu.setStyleSheet("QMenu { menu-scrollable: 1; }")
        self.menu.aboutToShow.connect(self._fill_menu)
        self._choose = menu_button(msg("Choose the columns"), self.menu)
        footer = row(self._note, self._choose)
        footer.setStretch(0, 1)
        self.setLayout(column(self.chart, footer, spacing=2))
        workspace.sceneChanged.connect(self._follow_scene)

    def refresh(self, state: PlayerState) -> None:
        self.chart.refresh(state)
        count = len(state.projection.space) if state.projection else 0
        sample = msg("Showing {n} of the {all} points.", n=_MOST_POINTS, all=count)
        self._note.setText(str(sample) if count > _MOST_POINTS else "")
        self._choose.setVisible(is_on_screen(self))

    def _follow_scene(self) -> None:
        if self.isVisible():
            self.refresh(self.chart.state)

    def _fill_menu(self) -> None:
        self.menu.clear()
        if plots := self.chart.plots:
            for offered in _offered(plots.prepared):
                is_shown = offered in plots.columns
                item = self.menu.addAction(caption(shortened(offered.name)))
                item.setCheckable(True)
                item.setChecked(is_shown)
                item.setEnabled(len(plots.columns) > 2 if is_shown else len(plots.columns) < _MOST)
                item.triggered.connect(partial(self._tick, offered.name, not is_shown))

    def _tick(self, name: str, on: bool) -> None:
        self._workspace.propose(self._workspace.scene.switched(_switch(name), on))
