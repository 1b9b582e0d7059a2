"""The commands that give a view more room, and their small buttons."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QToolButton, QWidget

from clustviz.core.messages import msg
from clustviz.scene.snapshot import Layout
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, button_for, icon, row
from clustviz.ui.state.workspace import Workspace

_COMMANDS = {
    Layout.SWAPPED: (msg("Swap the chart and the points"), "X", "swap", "swap-horizontal"),
    Layout.PAGE: (msg("Fill the window with the chart"), "Z", "maximize", "arrow-expand"),
    Layout.CANVAS: (
        msg("Fill the window with the points"),
        "Shift+Z",
        "maximize_canvas",
        "arrow-expand",
    ),
}


def layout_actions(owner: QWidget, workspace: Workspace) -> dict[Layout, QAction]:
    """Each one switches its layout on, and off again."""
    actions = {}
    for layout, (text, key, name, picture) in _COMMANDS.items():
        toggle = partial(workspace.toggle_layout, layout)
        actions[layout] = action(owner, text, toggle, key, name=name, checked=False)
        actions[layout].setIcon(icon(picture, theme().muted))
        actions[layout].setIconVisibleInMenu(False)
    return actions


class ViewButtons(QWidget):
    """A button for each of the layouts, and a menu for whatever else is done with the view."""

    def __init__(self, *layouts: QAction) -> None:
        super().__init__()
        self._menu = QMenu(self)
        more = action(self, msg("More"), lambda: None)
        more.setIcon(icon("dots-vertical", theme().muted))
        self._more = button_for(more, "quiet", text=False)
        self._more.setMenu(self._menu)
        self._more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        buttons = (button_for(item, "quiet", text=False) for item in layouts)
        self.setLayout(row(*buttons, self._more, spacing=0))
        self._more.hide()

    def add_to_menu(self, *actions: QAction) -> None:
        self._menu.addActions(actions)
        self._more.show()
