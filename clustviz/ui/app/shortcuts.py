"""The sheet of keyboard shortcuts, read off the actions themselves."""

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QGridLayout, QWidget

from clustviz.core.messages import msg
from clustviz.ui.kit.dialogs import Dialog
from clustviz.ui.kit.widgets import actions_of, label

_COLUMNS = 3


def show_shortcuts(window: QWidget) -> None:
    items = [item for item in actions_of(window) if item.shortcuts() and item.isVisible()]
    dialog = Dialog(window, msg("Keyboard shortcuts"))
    grid = QGridLayout(dialog)
    grid.setContentsMargins(20, 16, 20, 16)
    grid.setHorizontalSpacing(16)
    height = -(-len(items) // _COLUMNS)
    for index, item in enumerate(items):
        part, line = divmod(index, height)
        keys = [key.toString(QKeySequence.SequenceFormat.NativeText) for key in item.shortcuts()]
        grid.addWidget(label(item.data() or item.iconText(), wrap=False), line, 2 * part)
        grid.addWidget(label(", ".join(keys[:2]), "key", wrap=False), line, 2 * part + 1)
    dialog.show()
