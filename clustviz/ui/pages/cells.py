"""How a page offers its table or matrix for pasting into a spreadsheet."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from clustviz.core.arrays import Floats
from clustviz.core.document import Table
from clustviz.core.messages import Message, msg
from clustviz.ui.documents.clipboard import as_cells
from clustviz.ui.kit.widgets import action


def offer_cells(widget: QWidget, cells: Callable[[], Table | None]) -> None:
    """Give the widget "Copy as cells", on a right click and on Ctrl+C while it has the focus."""

    def copy() -> None:
        if table := cells():
            QApplication.clipboard().setText(as_cells([table]))

    action(widget, msg("Copy as cells"), copy, name="copy_cells")
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    widget.installEventFilter(_CopyKey(widget, copy))


class _CopyKey(QObject):
    """Takes Ctrl+C from the window, where it copies the picture. Two shortcuts would cancel out."""

    def __init__(self, widget: QWidget, copy: Callable[[], None]) -> None:
        super().__init__(widget)
        self._copy = copy

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Copy)):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self._copy()
        event.accept()
        return True


def in_full(value: float) -> str:
    """A number as it is copied, however it is rounded on screen. NaN is an empty cell."""
    return f"{value + 0.0:.12g}".replace("nan", "")


def matrix_cells(
    values: Floats,
    row_names: Sequence[str],
    column_names: Sequence[Message | str],
    corner: Message | str = "",
) -> Table:
    rows = [
        [name, *map(in_full, row)] for name, row in zip(row_names, values.tolist(), strict=True)
    ]
    return Table([corner, *column_names], rows)
