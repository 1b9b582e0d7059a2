"""A hierarchy beside the canvas: its dendrogram, what it suggests, and its export."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from clustviz.algorithms.tree.hierarchy import TreeDetail
from clustviz.core.messages import msg
from clustviz.export.tree import write_tree
from clustviz.playback.state import PlayerState
from clustviz.ui.kit.text import caption, tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import button, column, label, row, show_lines
from clustviz.ui.pages.page import Page, Tab, is_on_screen, with_detail
from clustviz.ui.state.workspace import END, Workspace
from clustviz.ui.views.hierarchy.dendrogram import Dendrogram
from clustviz.ui.views.hierarchy.matrix import MatrixPage, has_matrix

_ROOM_FOR_A_TIP = 360


class TreePage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.chart = Dendrogram(workspace)
        self.suggest = button("", self._take_suggestion)
        self.suggest.setToolTip(tooltip(msg("Cut in the shaded band, where no branches join.")))
        self.fit = button(msg("Show all"), self.chart.fit)
        self.export = button(msg("Export tree…"), self._ask_to_export)
        self.notes = label(style="note")
        self._tip = label(msg("Scroll to zoom"), "note", wrap=False)
        self.chart.box.sigXRangeChanged.connect(self._offer_fit)
        self.chart.box.sigResized.connect(self._offer_fit)
        self.notes.setIndent(6)
        buttons = row(self.suggest, None, self._tip, self.fit, None, self.export, spacing=0)
        self.setLayout(column(self.chart, self.notes, buttons, spacing=0))

    def refresh(self, state: PlayerState) -> None:
        self.chart.refresh(state)
        tree = self.chart.tree
        self.suggest.setVisible(tree.suggestion is not None)
        self.suggest.setText(caption(msg("Largest gap: K = {k}", k=tree.suggestion)))
        notes = []
        if tree.cophenetic is not None:
            notes.append(msg("Cophenetic correlation: {r:.3f}", r=tree.cophenetic))
        if len(tree.inversions):
            notes.append(msg("▼ marks an inversion: a merge lower than the one before."))
        if tree.finest < len(tree):
            notes.append(msg("A triangle is a cluster that was not split further."))
        show_lines(self.notes, notes)
        self._offer_fit()

    def _offer_fit(self) -> None:
        self.fit.setVisible(self.chart.is_zoomed)
        roomy = is_on_screen(self) and self.width() >= theme().pixels(_ROOM_FOR_A_TIP)
        self._tip.setVisible(roomy and not (self.chart.is_zoomed or self.chart.names.texts))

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
