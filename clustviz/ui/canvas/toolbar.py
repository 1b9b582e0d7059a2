"""The tools above the canvas, and the choice of axes."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QWidget

from clustviz.core.messages import msg
from clustviz.ui.canvas.canvas import TOOLS, Canvas
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import tooltip
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action, button_for, combo_box, label, row
from clustviz.ui.state.workspace import Workspace

_OWN_AXES = msg("This step has axes of its own. Go back to the first step to choose columns.")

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
        """Where the names do not all fit, the last tools show only their icons."""
        styles = Qt.ToolButtonStyle
        for button in self._buttons:
            button.setToolButtonStyle(styles.ToolButtonTextBesideIcon)
        for button in reversed(self._buttons):
            if (
                sum(each.sizeHint().width() + _SPACING for each in self._buttons)
                > self.width() + _SPACING
            ):
                button.setToolButtonStyle(styles.ToolButtonIconOnly)


class AxesChooser(QWidget):
    """Shown when there are more than two features to choose from."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._names: list[str] = []
        self._boxes = combo_box(msg("Horizontal axis")), combo_box(msg("Vertical axis"))
        for axis, box in enumerate(self._boxes):
            box.activated.connect(partial(self._choose, axis))
        x, y = self._boxes
        self.setLayout(row(label("x", "note", wrap=False), x, label("y", "note", wrap=False), y))

    def refresh(self, canvas: Canvas) -> None:
        projection = canvas.context.unmoved if canvas.context else None
        names = (
            projection.space.prepared.names if projection and projection.basis is not None else []
        )
        self.setVisible(len(names) > 2)
        plane = canvas.context.plane if canvas.context else None
        self.setEnabled(plane is None)
        self.setToolTip(tooltip(_OWN_AXES) if plane else "")
        if projection is None or len(names) <= 2:
            return
        for axis, box in enumerate(self._boxes):
            if names != self._names:
                box.clear()
                box.addItems([str(msg("Principal component {n}", n=axis + 1)), *names])
            title = projection.titles[axis]
            box.setCurrentIndex(names.index(title) + 1 if isinstance(title, str) else 0)
        self._names = names

    def _choose(self, axis: int, index: int) -> None:
        axes = None
        if index:
            other = self._boxes[1 - axis].currentIndex()
            if other in (0, index):
                other = 1 if index > 1 else 2
            chosen, rest = self._names[index - 1], self._names[other - 1]
            axes = (rest, chosen) if axis else (chosen, rest)
        self._workspace.propose(replace(self._workspace.scene, axes=axes))
