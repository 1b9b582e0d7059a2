"""The page for choosing ε and minPts."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from clustviz.algorithms.dbscan.parameters import KNEE, STABLE
from clustviz.algorithms.dbscan.story import Expansion
from clustviz.core.messages import msg
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.fields import Slider
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, label, row
from clustviz.ui.pages.page import Page, Tab, with_detail
from clustviz.ui.state.workspace import END, Workspace
from clustviz.ui.views.dbscan.charts import ClusterCountChart, KDistanceChart

_SLIDER_REACH = 40
_ONE_ROW = 340  # pixels of width for two charts, and for the controls side by side


class DBSCANPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.counts = ClusterCountChart(workspace)
        self.chart = KDistanceChart(workspace, self.counts)
        self.slider = Slider(msg("minPts"))
        self.slider.valueChanged.connect(self._slide)
        self.rules = {
            rule: button(text, partial(self._choose_by, rule))
            for rule, text in ((KNEE, msg("ε from the knee")), (STABLE, msg("Most stable ε")))
        }
        self._least = label(wrap=False)
        self._least.setMinimumWidth(theme().pixels(76))
        charts = row(self.chart, self.counts, spacing=0)
        charts.setStretch(0, 2)
        charts.setStretch(1, 1)
        self._controls = row(row(self._least, self.slider), row(*self.rules.values()), spacing=2)
        self._controls.setStretch(0, 1)
        layout = column(charts, self._controls, spacing=2)
        layout.setStretch(0, 1)
        self.setLayout(layout)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._use_room()

    def _use_room(self) -> None:
        """The counts appear only at the end, as they would give the result away."""
        is_narrow, directions = self.width() < theme().pixels(_ONE_ROW), QBoxLayout.Direction
        self.counts.setVisible(self.counts.state.is_last and not is_narrow)
        self._controls.setDirection(directions.TopToBottom if is_narrow else directions.LeftToRight)

    def refresh(self, state: PlayerState) -> None:
        least = state.detail_as(Expansion).replay.min_samples
        self.counts.refresh(state)
        self._use_room()
        self.chart.refresh(state)
        self._least.setText(str(msg("minPts = {least}", least=least)))
        values = state.run.setup.values
        for rule, choose in self.rules.items():
            choose.setEnabled(values["eps"] is not None or values["eps_rule"] != rule)
        if not self.slider.isSliderDown():
            with QSignalBlocker(self.slider):
                self.slider.setRange(1, max(_SLIDER_REACH, 2 * least))
                self.slider.setValue(least)

    def _choose_by(self, rule: str) -> None:
        self._workspace.pause()
        self._workspace.change(eps=None, eps_rule=rule, at=END)

    def _slide(self, least: int) -> None:
        self._workspace.pause()
        self._workspace.change(min_samples=least, gesture=self.slider, at=END)


PAGES = (Page("k-distance", Tab.STEPS, msg("k-distance"), DBSCANPage, with_detail(Expansion)),)
