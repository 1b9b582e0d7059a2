"""A hierarchy beside the canvas: its dendrogram, what it suggests, and its export."""

import math
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QScrollBar, QWidget

from clustviz.algorithms.tree.hierarchy import TreeDetail
from clustviz.core.messages import msg
from clustviz.export.tree import write_tree
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import caption, tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, check_box, column, label, row, show_lines
from clustviz.ui.pages.page import Page, Tab, is_on_screen, with_detail
from clustviz.ui.state.workspace import END, Workspace
from clustviz.ui.views.hierarchy.dendrogram import Dendrogram
from clustviz.ui.views.hierarchy.matrix import MatrixPage, has_matrix
from clustviz.ui.views.hierarchy.sideways import SIDEWAYS

_ROOM_FOR_A_TIP, _ROOM_FOR_NOTES = 480, 260  # pixels of width, and of height


class TreePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.chart = Dendrogram(workspace)
        self.suggest = button("", self._take_suggestion)
        self.suggest.setToolTip(tooltip(msg("Cut in the shaded band, where no branches join.")))
        self.fit = button(msg("Show all"), self.chart.fit)
        self.export = button(msg("Export tree…"), self._ask_to_export)
        self.sideways = check_box(SIDEWAYS.label, partial(workspace.set_switch, SIDEWAYS))
        self.scroll_bar = QScrollBar()
        self.scroll_bar.valueChanged.connect(self._scroll)
        self.notes = label(style="note")
        self._tip = label(msg("Scroll to zoom"), "note", wrap=False)
        self.chart.box.sigRangeChanged.connect(self._follow_chart)
        self.chart.box.sigResized.connect(self._follow_chart)
        self.notes.setIndent(6)
        tree = row(self.chart, self.scroll_bar, spacing=0)
        findings = row(self.notes, self.suggest, spacing=0)
        findings.setStretch(0, 1)
        controls = row(self.sideways, None, self._tip, self.fit, None, self.export, spacing=0)
        self.setLayout(column(tree, findings, controls, spacing=0))

    def refresh(self, state: PlayerState) -> None:
        self.chart.refresh(state)
        self._follow_chart()

    def _follow_chart(self) -> None:
        chart, interactive = self.chart, is_on_screen(self)
        if chart.arranged is None:
            return
        self._show_findings()
        self.sideways.setChecked(chart.sideways)
        self.sideways.setVisible(interactive)
        self.fit.setVisible(interactive and chart.is_zoomed)
        roomy = interactive and self.width() >= theme().pixels(_ROOM_FOR_A_TIP)
        self._tip.setVisible(roomy and not (chart.is_zoomed or chart.names.texts))
        low, high = chart.leaf_range
        self.scroll_bar.setVisible(interactive and chart.sideways and chart.is_zoomed)
        with QSignalBlocker(self.scroll_bar):
            self.scroll_bar.setRange(-1, math.ceil(len(chart.tree) - (high - low)))
            self.scroll_bar.setPageStep(round(high - low))
            self.scroll_bar.setValue(round(low))

    def _show_findings(self) -> None:
        """What is true of the whole tree is said only once the run has ended."""
        tree, done = self.chart.tree, self.chart.detail.done
        gap = msg("Largest gap: K = {k}", k=tree.suggestion)
        has_gap, interactive = done and tree.suggestion is not None, is_on_screen(self)
        self.suggest.setVisible(has_gap and interactive)
        self.suggest.setText(caption(gap))
        notes = [gap] * (has_gap and not interactive)  # a picture has no buttons
        if done and tree.cophenetic is not None:
            notes.append(msg("Cophenetic correlation: {r:.3f}", r=tree.cophenetic))
        if np.any(done | (tree.inversions < len(tree) - self.chart.detail.count)):
            notes.append(msg("▼ marks an inversion: a merge lower than the one before."))
        if done and tree.finest < len(tree):
            notes.append(msg("A triangle is a cluster that was not split further."))
        show_lines(self.notes, notes if self.height() >= theme().pixels(_ROOM_FOR_NOTES) else [])

    def _scroll(self, first: int) -> None:
        self.chart.scroll_to(first)

    def _take_suggestion(self) -> None:
        self._workspace.pause()
        self._workspace.change(n_clusters=self.chart.tree.suggestion, at=END)

    def _ask_to_export(self) -> None:
        tree = self.chart.tree

        def write(path: Path) -> None:
            write_tree(path, tree.linkage, tree.space.prepared)

        filters = f"Newick (*.nwk);;{msg('SciPy linkage table')} (*.csv)"
        self._workspace.export(msg("Export tree"), "tree.nwk", filters, write)


PAGES = (
    Page("dendrogram", Tab.STEPS, msg("Dendrogram"), TreePage, with_detail(TreeDetail)),
    Page("blackboard", Tab.STEPS, msg("Matrix"), MatrixPage, has_matrix, rank=1),
)
