"""The sheet of keyboard shortcuts, made from the actions themselves."""

import math
import re

from PySide6.QtCore import QSize
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QGridLayout, QScrollArea, QWidget

from clustviz.core.messages import msg
from clustviz.ui.kit.dialogs import WINDOW_FRAME, Dialog
from clustviz.ui.kit.widgets import actions_of, column, framed, label, named

_COLUMNS = 3
_SCROLL_BARS = QSize(14, 14)
_RARE_KEY = re.compile(r"(New|Open|Save|Undo|Redo|Copy|Paste|Help|Ins|F1[3-9])$")


def show_shortcuts(window: QWidget) -> None:
    items = [item for item in actions_of(window) if item.shortcuts() and item.isVisible()]
    grid = QGridLayout()
    grid.setContentsMargins(20, 16, 20, 16)
    grid.setHorizontalSpacing(16)
    grid.setVerticalSpacing(4)
    height = math.ceil(len(items) / _COLUMNS)
    for index, item in enumerate(items):
        part, line = divmod(index, height)
        grid.addWidget(label(item.data() or item.iconText(), wrap=False), line, 2 * part)
        grid.addWidget(label(_keys_of(item), "key", wrap=False), line, 2 * part + 1)
    dialog, sheet = Dialog(window, msg("Keyboard shortcuts")), framed(grid)
    area = named(QScrollArea(), "plain")
    dialog.setLayout(column(area))
    area.setWidget(sheet)
    room = window.screen().availableSize() - WINDOW_FRAME
    dialog.resize((sheet.sizeHint() + _SCROLL_BARS).boundedTo(room))
    dialog.show()


def _keys_of(item: QAction) -> str:
    usual = [key for key in item.shortcuts() if not _RARE_KEY.search(key.toString())]
    return ", ".join(key.toString(QKeySequence.SequenceFormat.NativeText) for key in usual[:2])
