"""The tools above the canvas."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from clustviz.ui.canvas.canvas import Canvas
from clustviz.ui.canvas.registry import TOOLS
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, button_for, row
from clustviz.ui.state.workspace import Workspace

_SPACING = 2


class Toolbar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._tools = {
            tool(): action(
                self,
                tool.label,
                partial(workspace.set_tool, tool.name),
                tool.key,
                name=tool.name,
                picture=tool.picture,
                checked=False,
            )
            for tool in TOOLS
        }
        self._buttons = [button_for(item) for item in self._tools.values()]
        layout = row(*self._buttons, spacing=_SPACING)
        layout.addStretch()
        layout.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(layout)
        self.setMinimumWidth(theme().pixels(32) * len(TOOLS))

    def refresh(self, canvas: Canvas) -> None:
        for tool, item in self._tools.items():
            refusal = tool.check_compatible(canvas.context) if canvas.context else None
            item.setEnabled(refusal is None)
            item.setChecked(tool.name == canvas.tool.name)
            item.setToolTip(tooltip(refusal or f"{tool.help} ({tool.key})"))

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the names do not all fit, the last tools show only their icons, or all do."""
        styles = Qt.ToolButtonStyle
        for button in self._buttons:
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon)
        for button in reversed(self._buttons):
            if (
                sum(each.sizeHint().width() + _SPACING for each in self._buttons)
                > self.width() + _SPACING
            ):
                button.setToolButtonStyle(styles.ToolButtonIconOnly)
        if self._buttons[len(TOOLS) // 2].toolButtonStyle() == styles.ToolButtonIconOnly:
            for button in self._buttons:
                button.setToolButtonStyle(styles.ToolButtonIconOnly)
