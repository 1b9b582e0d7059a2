"""The head of the page area: which page to show, and what to do with it."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QLayout, QTabBar, QToolButton, QWidget

from clustviz.core.messages import msg
from clustviz.ui.kit.flow import Flow
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.widgets import AFTER_GROUP, button, column, combo_box, row
from clustviz.ui.pages.page import Page, Tab
from clustviz.ui.state.workspace import Workspace


class PageChooser(QWidget):
    """Tabs with the chosen tab's pages below them, or one list where there is little room."""

    def __init__(self, workspace: Workspace, buttons: QWidget) -> None:
        super().__init__()
        self._workspace, self._buttons = workspace, buttons
        self._pages: Sequence[Page] = ()
        self._shown: Page | None = None
        self._is_compact = False
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for tab in Tab:
            self.tabs.addTab(caption(tab.value))
        self.list = combo_box(msg("Page"))
        self.list.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.list.activated.connect(self._choose_from_list)
        self.list.setPlaceholderText(str(msg("Choose a chart…")))
        self.list.hide()
        self._segments: dict[Page, QToolButton] = {}
        self._flow = Flow(spacing=1)
        top = row(self.tabs, self.list, None, buttons, spacing=0)
        top.setStretchFactor(self.list, 100)
        layout = column(top, self._flow, spacing=4)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setMinimumWidth(1)

    @property
    def tab(self) -> Tab:
        return list(Tab)[self.tabs.currentIndex()]

    def show_tab(self, tab: Tab) -> None:
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(Tab).index(tab))

    def fit(self, width: int, is_short: bool) -> None:
        needed = self.tabs.sizeHint().width() + self._buttons.sizeHint().width()
        self._is_compact = is_short or width < needed
        self.tabs.setVisible(not self._is_compact)
        self.list.setVisible(self._is_compact)
        self._show_segments()

    def offer(self, pages: Sequence[Page], shown: Page | None) -> None:
        """`pages` are those of every tab that apply to the run."""
        if (pages, shown) != (self._pages, self._shown):
            self._pages, self._shown = pages, shown
            self._fill_list()
            self._make_segments()
        self._show_segments()

    def _fill_list(self) -> None:
        pages, shown = self._pages, self._shown
        self.list.clear()
        for tab in Tab:
            for page in (page for page in pages if page.tab is tab):
                self.list.addItem(f"{tab.value}{AFTER_GROUP}{page.title}", page.name)
        self.list.setCurrentIndex(self.list.findData(shown.name) if shown else -1)

    def _make_segments(self) -> None:
        pages = [page for page in self._pages if page.tab is self.tab]
        if pages == list(self._segments):
            return
        for segment in self._segments.values():
            segment.hide()
            segment.deleteLater()
        show = self._workspace.show_page
        self._segments = {p: button(p.title, partial(show, p.name), "segment") for p in pages}
        for segment in self._segments.values():
            segment.setCheckable(True)
            self._flow.add(segment)

    def _show_segments(self) -> None:
        for page, segment in self._segments.items():
            segment.setChecked(page is self._shown)
        self._flow.setVisible(len(self._segments) > 1 and not self._is_compact)

    def _choose_from_list(self, index: int) -> None:
        self._workspace.show_page(self.list.itemData(index))
