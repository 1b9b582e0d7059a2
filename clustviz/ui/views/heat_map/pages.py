"""The heat map with its choice of order, and a note on what it shows."""

from functools import partial

from PySide6.QtWidgets import QWidget

from clustviz.core.messages import Message, msg
from clustviz.data.table import Kind
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.widgets import button, check_box, column, label, row
from clustviz.ui.pages.page import Page, Tab, is_on_screen
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.views.heat_map.chart import IN_CLUSTER_ORDER, HeatMap

_MOST_WHOLE = 400  # points; more may not have a pixel each


class HeatMapPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.map, self.note = HeatMap(workspace), label(style="note")
        self.by_cluster = check_box(
            IN_CLUSTER_ORDER.label, partial(workspace.set_switch, IN_CLUSTER_ORDER)
        )
        self.by_cluster.setToolTip(tooltip(msg("Untick to order both rows and columns by a tree.")))
        self.fit = button(msg("Show all"), self.map.fit)
        self._tip = label(msg("Scroll to zoom"), "note", wrap=False)
        controls = row(self.by_cluster, None, self._tip, self.fit, margin=2)
        self.note.setIndent(4)
        self.setLayout(column(self.map, self.note, controls, spacing=0))
        self.map.rearranged.connect(self._follow_map)
        self.map.box.sigRangeChanged.connect(self._follow_map)
        workspace.sceneChanged.connect(self._follow_scene)

    def refresh(self, state: PlayerState) -> None:
        self.map.refresh(state)
        self._follow_map()

    def _follow_scene(self) -> None:
        if self.isVisible():
            self.refresh(self.map.state)

    def _follow_map(self) -> None:
        self.by_cluster.setChecked(self.map.by_cluster)
        self.fit.setVisible(is_on_screen(self) and self.map.is_zoomed)
        self._tip.setVisible(is_on_screen(self) and not self.map.is_zoomed)
        self.note.setText(" ".join(map(str, self._notes())))

    def _notes(self) -> list[Message]:
        chart, table = self.map, self.map.table
        notes = [msg("Colours are z-scores within each column.")]
        if table is None:
            return notes
        if chart.trees and not chart.own_tree:
            notes.append(msg("Both trees use Ward linkage on the z-scores."))
        elif chart.trees and chart.trees.across:
            notes.append(msg("The top tree uses Ward linkage on the z-scores."))
        if any(each.kind is Kind.CATEGORICAL for each in table.prepared.columns):
            notes.append(msg("Grey cells are categories."))
        if table.has_missing:
            notes.append(msg("Yellow cells are missing values."))
        for shown, count in ((chart.down, len(chart.labels)), (chart.across, table.width)):
            if len(shown) < count:
                notes.append(
                    msg("A random sample of {n} of the {all} is shown.", n=len(shown), all=count)
                )
        if len(chart.down) > _MOST_WHOLE and is_on_screen(self):
            notes.append(msg("Zoom in to see every row."))
        return notes


def _has_cells(state: PlayerState) -> bool:
    setup = state.run.setup
    return bool(state.frame) and setup.algorithm.finds_clusters and setup.measure.has_coordinates


PAGES = (Page("heat-map", Tab.QUALITY, msg("Heat map"), HeatMapPage, _has_cells, rank=4),)
