"""The sidebar's list of columns. A long one takes the free height, and can be searched."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLineEdit, QScrollArea, QWidget

from clustviz.core.messages import msg
from clustviz.data.table import Column, Role
from clustviz.distance.points import usable
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.typed_text import KEEPS_KEYS
from clustviz.ui.kit.wheel import scroll_area_around
from clustviz.ui.kit.widgets import check_box, column, framed, row
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.grids import Index
from clustviz.ui.tables.listing import Listing, Part, listing_view

_FEWEST_LINES = 5
_SHORT_LIST = 6  # columns, which need no search


class ColumnList(QWidget):
    def __init__(self, workspace: Workspace, edit_column: Callable[[int], object]) -> None:
        super().__init__()
        self._workspace, self._edit_column = workspace, edit_column
        self._sidebar: QScrollArea | None = None
        self.listing = Listing(self, workspace)
        self.view = listing_view(self.listing, {Part.NAME: 0, Part.REMARK: 50})
        self.view.horizontalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(theme().pixels(20))
        self.view.doubleClicked.connect(self._edit)
        self.all = check_box(msg("All"), self._tick_all)
        self.all.setToolTip(tooltip(msg("Tick or untick all the listed columns.")))
        self.search = QLineEdit(placeholderText=str(msg("Search")), clearButtonEnabled=True)
        self.search.setAccessibleName(str(msg("Search")))
        self.search.setProperty(KEEPS_KEYS, True)
        self.search.textChanged.connect(self._search)
        self._tools = framed(row(self.all, self.search, spacing=10))
        self.setLayout(column(self._tools, self.view, spacing=4))
        workspace.sceneChanged.connect(self._refresh)
        workspace.opened.connect(self.search.clear)
        self._fit()
        self._refresh()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        if (area := scroll_area_around(self)) and (content := area.widget()):
            self._sidebar = area
            area.installEventFilter(self)
            content.installEventFilter(self)
        self._fit()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            QTimer.singleShot(0, self, self._fit)  # once the other controls have their sizes
        return False

    @property
    def _candidates(self) -> list[Column]:
        """What All ticks: never the known label, the names, or what the metric cannot take."""
        measure = self._workspace.scene.setup.measure
        return [
            each
            for each in self.listing.columns
            if each.role is Role.FEATURE or (each.role is Role.IGNORED and usable(each, measure))
        ]

    def _refresh(self) -> None:
        is_long = len(self._workspace.scene.table.columns) > _SHORT_LIST
        self._tools.setVisible(is_long or bool(self.search.text()))
        roles = {each.role for each in self._candidates}
        self.all.setEnabled(bool(roles))
        self.all.setChecked(roles == {Role.FEATURE})
        QTimer.singleShot(0, self, self._fit)

    def _fit(self) -> None:
        """Take the free height. Left to its layout, the sidebar would scroll instead."""
        line, lines = self.view.verticalHeader().defaultSectionSize(), _FEWEST_LINES
        if self._sidebar and (content := self._sidebar.widget()):
            self._update_layouts(content)
            free = self._sidebar.height() - content.heightForWidth(self._sidebar.width())
            lines = max(lines, (self.view.maximumHeight() + free - 2) // line)
        self.view.setFixedHeight(line * min(lines, len(self._workspace.scene.table.columns)) + 2)

    def _update_layouts(self, content: QWidget) -> None:
        """Qt would update one level at a time, so the free height would be counted twice."""
        widget: QWidget | None = self
        while widget and widget is not content:
            if layout := widget.layout():
                layout.activate()
            widget = widget.parentWidget()

    def _search(self, text: str) -> None:
        self.listing.search(text)
        self._refresh()

    def _tick_all(self, on: bool) -> None:
        self.listing.set_features(self._candidates, on)

    def _edit(self, index: Index) -> None:
        columns = self._workspace.scene.table.columns
        self._edit_column(columns.index(self.listing.columns[index.row()]))
