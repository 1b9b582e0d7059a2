"""A row of widgets that wraps like words, so that none is ever clipped."""

from collections.abc import Iterator

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from clustviz.ui.kit.guard import guarded

_NARROWING = 8  # pixels


class Flow(QWidget):
    """It takes the width that it is given, and the height that its visible widgets need."""

    def __init__(self, spacing: int, line_spacing: int = 2) -> None:
        super().__init__()
        self._spacing, self._line_spacing = spacing, line_spacing
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def add(self, widget: QWidget) -> None:
        widget.setParent(self)
        widget.show()

    @guarded
    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._wrap()
        return super().event(event)

    def _wrap(self) -> None:
        children = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        shown = [child for child in children if not child.isHidden()]
        height = max((child.sizeHint().height() for child in shown), default=0)
        widths = [min(child.sizeHint().width(), self.width()) for child in shown]
        room, pitch = self.width(), height + self._line_spacing
        lines = self._count_lines(widths, room)
        while lines > 1 and self._count_lines(widths, room - _NARROWING) == lines and room > 0:
            room -= _NARROWING  # so that no widget is left alone on the last line
        places = self._places(widths, room)
        for child, width, (x, line) in zip(shown, widths, places, strict=True):
            child.setGeometry(x, line * pitch, width, height)
        self.setFixedHeight((lines - 1) * pitch + height)

    def _count_lines(self, widths: list[int], room: int) -> int:
        return max((line for _, line in self._places(widths, room)), default=0) + 1

    def _places(self, widths: list[int], room: int) -> Iterator[tuple[int, int]]:
        """The left edge and the line of each."""
        x = line = 0
        for width in widths:
            if x and x + width > room:
                x, line = 0, line + 1
            yield x, line
            x += width + self._spacing
