"""A row of widgets that wraps like words, so that none is ever clipped."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QSizePolicy, QWidget

from clustviz.ui.kit.guard import guarded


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
        x = y = 0
        for child in shown:
            width = min(child.sizeHint().width(), self.width())
            if x + width > self.width():
                x, y = 0, y + height + self._line_spacing
            child.setGeometry(x, y, width, height)
            x += width + self._spacing
        self.setFixedHeight(y + height)
