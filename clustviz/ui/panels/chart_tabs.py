"""The tabs beside the canvas, each offering the pages that apply to the current frame."""

from functools import cache
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QSizePolicy,
    QStackedWidget,
)

from clustviz.core.discovery import declared_in
from clustviz.core.messages import msg
from clustviz.playback.worker import close_workers
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.magnify import magnify_to_fit
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import ANY_SIZE, column, label
from clustviz.ui.pages.page import Page, Tab
from clustviz.ui.panels.page_chooser import PageChooser
from clustviz.ui.panels.view_buttons import ViewButtons
from clustviz.ui.state.workspace import Workspace

_SHORT = 330  # pixels: in less height than this, the tabs would take too much from the page
_FOLDED, _LEAST_HEIGHT = 42, 120
_WAITING = msg("Working…")
_NOTHING = msg("Nothing to show here for this run.")


@cache
def all_pages() -> list[Page]:
    """Imported on first use, so that the window appears sooner."""
    places = "clustviz.ui.views.*.pages", "clustviz.ui.pages.*"
    declared = (pages for place in places for pages in declared_in(place, "PAGES"))
    return sorted((page for pages in declared for page in pages), key=lambda page: page.rank)


class ChartTabs(QFrame):
    pageChanged = Signal()

    def __init__(self, workspace: Workspace, buttons: ViewButtons) -> None:
        super().__init__()
        self.setObjectName("card")
        self._workspace = workspace
        self._widgets: dict[Page, Any] = {}
        self.buttons = buttons
        self.page: Page | None = None  # the one on show
        self.chooser = PageChooser(workspace, buttons)
        self._nothing = label(style="note")
        self._nothing.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack = QStackedWidget()
        self._stack.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._stack.addWidget(self._nothing)
        self.setLayout(column(self.chooser, self._stack, spacing=4, margin=6))
        self.setMinimumSize(theme().pixels(240), theme().pixels(_LEAST_HEIGHT))
        self._is_folded = False

        self._bring_forward()
        self.chooser.tabs.currentChanged.connect(self._keep_tab)
        workspace.frameChanged.connect(self._refresh)
        workspace.pageWanted.connect(self._bring_forward)
        workspace.opened.connect(self._drop_hidden)

    @property
    def current(self) -> Any:
        """The widget of the page on show."""
        return self._stack.currentWidget()

    @property
    def tab(self) -> Tab:
        return self.chooser.tab

    def set_folded(self, folded: bool) -> None:
        """When folded, only the choice of page is left."""
        if folded == self._is_folded:
            return
        self._is_folded = folded
        self._stack.setHidden(folded)
        self.setMinimumHeight(theme().pixels(_FOLDED if folded else _LEAST_HEIGHT))
        self.setMaximumHeight(theme().pixels(_FOLDED) if folded else ANY_SIZE)
        self._refresh()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.chooser.fit(self.chooser.width(), self.height() < theme().pixels(_SHORT))
        magnify_to_fit(self._stack, self.size())

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _bring_forward(self) -> None:
        for name in self._workspace.wanted_pages[:1]:
            for page in all_pages():
                if page.name == name:
                    self.chooser.show_tab(page.tab)
        self.pageChanged.emit()
        self._refresh()

    def _drop_hidden(self) -> None:
        """Free memory: a hidden page holds the last run that it drew, and so the old data."""
        for page in [page for page, widget in self._widgets.items() if widget is not self.current]:
            widget = self._widgets.pop(page)
            close_workers(widget)
            widget.deleteLater()

    def _keep_tab(self) -> None:
        """The workspace carries the page through a change of theme, and into a saved scene."""
        workspace, tab = self._workspace, self.tab
        names = [page.name for page in all_pages() if page.tab is tab]
        workspace.show_page(next(n for n in (*workspace.wanted_pages, *names) if n in names))

    def _refresh(self) -> None:
        workspace, tab = self._workspace, self.tab
        state = workspace.state
        pages = all_pages() if state.projection or state.error else []
        pages = [page for page in pages if page.applies(state)]
        offered = [page for page in pages if page.tab is tab]
        if not offered and workspace.player.busy and QApplication.mouseButtons():
            return  # a slow rerun must not take the chart from under a drag
        wanted = [page for name in workspace.wanted_pages for page in offered if page.name == name]
        earlier, shown = self.page, next(iter(wanted + offered), None)
        self.page = shown
        if shown is not earlier and self._stack.isAncestorOf(self.window().focusWidget() or self):
            self._stack.setFocus()  # or Qt would pass the keys on, perhaps to a cell or a setting
        self.chooser.offer(pages, None if self._is_folded else shown)
        if shown is None:
            self._nothing.setText(str(_WAITING if workspace.player.busy else _NOTHING))
            self._stack.setCurrentWidget(self._nothing)
        elif self._stack.isVisible():
            if shown not in self._widgets:
                self._widgets[shown] = shown.make(workspace)
                self._stack.addWidget(self._widgets[shown])
            self._widgets[shown].refresh(state)
            self._stack.setCurrentWidget(self._widgets[shown])
        if shown is not earlier:
            self.pageChanged.emit()
