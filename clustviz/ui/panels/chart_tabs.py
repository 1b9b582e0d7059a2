"""The tabs beside the canvas, each offering the pages that apply to the moment."""

from functools import cache, partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QToolButton,
)

from clustviz.core.discovery import declared_in
from clustviz.core.messages import msg
from clustviz.playback.worker import close_workers
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.widgets import button, column, framed, label, row
from clustviz.ui.pages.page import Page, Tab
from clustviz.ui.state.workspace import Workspace

_WAITING = msg("Working…")
_NOTHING = msg("Nothing to show here for this run.")


@cache
def all_pages() -> list[Page]:
    """Imported on first use, so that the window appears sooner."""
    places = "clustviz.ui.views.*.pages", "clustviz.ui.pages.*"
    declared = (pages for place in places for pages in declared_in(place, "PAGES"))
    return sorted((page for pages in declared for page in pages), key=lambda page: page.rank)


class ChartTabs(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace = workspace
        self._widgets: dict[Page, Any] = {}
        self._tabs = QTabBar(drawBase=False, expanding=False)
        self._tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for tab in Tab:
            self._tabs.addTab(caption(tab.value))
        self._buttons: dict[Page, QToolButton] = {}
        self._segments = row(None, spacing=1)
        self._chooser = framed(self._segments)
        self._chooser.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._nothing = label(style="note")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.addWidget(self._nothing)
        self.setLayout(column(self._tabs, self._chooser, self._stack, spacing=4, margin=6))

        self._bring_forward()
        self._tabs.currentChanged.connect(self._keep_tab)
        workspace.frameChanged.connect(self._refresh)
        workspace.pageWanted.connect(self._bring_forward)
        workspace.opened.connect(self._drop_hidden)

    @property
    def current(self) -> Any:
        """The widget of the page on show."""
        return self._stack.currentWidget()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _bring_forward(self) -> None:
        for name in self._workspace.wanted_pages[:1]:
            for page in all_pages():
                if page.name == name:
                    self._tabs.setCurrentIndex(list(Tab).index(page.tab))
        self._refresh()

    def _drop_hidden(self) -> None:
        """Each holds the last run that it drew, and with that the earlier data."""
        for page in [page for page, widget in self._widgets.items() if widget is not self.current]:
            widget = self._widgets.pop(page)
            close_workers(widget)
            widget.deleteLater()

    def _keep_tab(self) -> None:
        """The workspace carries the page through a change of theme, and into a saved scene."""
        workspace, tab = self._workspace, list(Tab)[self._tabs.currentIndex()]
        names = [page.name for page in all_pages() if page.tab is tab]
        workspace.show_page(next(n for n in (*workspace.wanted_pages, *names) if n in names))

    def _refresh(self) -> None:
        workspace, tab = self._workspace, list(Tab)[self._tabs.currentIndex()]
        state = workspace.state
        pages = all_pages() if state.projection or state.error else []
        offered = [page for page in pages if page.tab is tab and page.applies(state)]
        if not offered and workspace.player.busy and QApplication.mouseButtons():
            return  # a slow rerun must not take the chart from under a drag
        wanted = [page for name in workspace.wanted_pages for page in offered if page.name == name]
        shown = next(iter(wanted + offered), None)
        for page in pages[len(self._buttons) :]:
            chooser = button(page.title, partial(workspace.show_page, page.name), "segment")
            chooser.setCheckable(True)
            self._segments.insertWidget(len(self._buttons), chooser)
            self._buttons[page] = chooser
        for page, chooser in self._buttons.items():
            chooser.setVisible(page in offered)
            chooser.setChecked(page is shown)
        self._chooser.setVisible(len(offered) > 1)
        if shown is None:
            self._nothing.setText(str(_WAITING if workspace.player.busy else _NOTHING))
            self._stack.setCurrentWidget(self._nothing)
        elif self.isVisible():
            if shown not in self._widgets:
                self._widgets[shown] = shown.make(workspace)
                self._stack.addWidget(self._widgets[shown])
            self._widgets[shown].refresh(state)
            self._stack.setCurrentWidget(self._widgets[shown])
