"""A pyqtgraph view with axes, zoom and pan, whose content is drawn by one method."""

from typing import Self

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QHideEvent, QMouseEvent, QPainter, QResizeEvent, QTransform
from PySide6.QtWidgets import QGraphicsView, QSizePolicy

from clustviz.playback.worker import Worker
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.magnify import magnification
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot import rasteriser
from clustviz.ui.plot.axis import Axis
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Medium, Sketch
from clustviz.ui.plot.viewport import Viewport

_CLICK_TOLERANCE = 6  # pixels that the pointer may move before a click becomes a drag
_MARGINS = 2, 6, 8, 2


class Plot(pg.GraphicsView):  # type: ignore[misc]  # pyqtgraph has no type hints
    """Subclasses override `draw`, and any of `grab_at`, `click` and `hover`."""

    def __init__(self, *, zoom_x: bool = False, zoom_y: bool = False) -> None:
        super().__init__(background=theme().surface)
        # Not a PlotItem, which is slow to build for the sake of a menu that is never shown.
        self.frame, self.box = pg.GraphicsLayout(), pg.ViewBox(enableMenu=False)
        self.x_axis, self.y_axis = Axis("bottom"), Axis("left")
        for item, row, column in ((self.y_axis, 0, 0), (self.box, 0, 1), (self.x_axis, 1, 1)):
            self.frame.addItem(item, row, column)
        for axis in (self.x_axis, self.y_axis):
            axis.linkToView(self.box)
        self.frame.setSpacing(0)
        self.frame.setContentsMargins(*_MARGINS)
        self._extra_margins = 0, 0
        self.setCentralItem(self.frame)
        self.pointer: Pointer | None = None
        self.hint: Text | None = None
        self._press: Pointer | None = None
        self._drag: Drag | None = None
        self._dragging = False
        self._is_moving = False  # true during a move, when any change is the drag's own
        self.medium = Medium()
        self._compiler = Worker(self)
        self._is_moved_by_hand = False
        self.box.sigRangeChangedManually.connect(self._note_move)
        self.box.childGroup.hide()  # it is empty, and moving it during a paint would cause another
        self.box.disableAutoRange()
        self.box.setMouseEnabled(zoom_x, zoom_y)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)  # or SVG gets a bitmap behind
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setAcceptDrops(False)  # files dropped here go to the window
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)

    def draw(self, sketch: Sketch) -> None:
        raise NotImplementedError

    def draw_footer(self, sketch: Sketch) -> None:
        """Draw below the axes, in the room that `set_margins` has made."""

    def set_margins(self, footer: int, right: int = 0) -> None:
        if self._extra_margins != (footer, right):
            self._extra_margins = footer, right
            self.frame.setContentsMargins(*np.add(_MARGINS, (0, 0, right, footer)).tolist())
            self.frame.layout.activate()

    @property
    def footer(self) -> QRectF:
        area, side = self.range, _MARGINS[2]
        height = self._extra_margins[0]
        return QRectF(side, area.bottom() - height, area.width() - 2 * side, height)

    def grab_at(self, pointer: Pointer) -> Drag | None:
        """What a press here would drag; None pans. It must change nothing itself."""
        return None

    def click(self, pointer: Pointer) -> None:
        """A press and release in about the same place."""

    def hover(self, pointer: Pointer | None) -> Text | None:
        """Text to show beside the pointer, which is None once it has left."""
        return None

    def imitate(self, live: Self) -> None:
        """For an export: show the part that the user has zoomed to there."""
        free = self.box.mouseEnabled()
        if live._is_moved_by_hand and live.box.mouseEnabled() == free:
            x, y = (
                span if on else None for span, on in zip(live.box.viewRange(), free, strict=True)
            )
            if x or y:
                self.box.setRange(xRange=x, yRange=y, padding=0)

    def redraw(self) -> None:
        self.viewport().update()

    def set_titles(self, x: Text, y: Text) -> None:
        self.x_axis.set_title(x)
        self.y_axis.set_title(y)

    def text_width(self, text: Text, size: float) -> float:
        """For making room before anything is drawn."""
        font = self.font()
        font.setPixelSize(theme().pixels(size))
        return QFontMetricsF(font).horizontalAdvance(str(text))

    def hide_axes(self) -> None:
        self.x_axis.hide()
        self.y_axis.hide()

    def set_view(self, low: ArrayLike, high: ArrayLike, padding: float = 0.06) -> None:
        x_range, y_range = np.column_stack([low, high]).astype(float).tolist()
        self.box.setRange(xRange=x_range, yRange=y_range, padding=padding)

    @property
    def view(self) -> Viewport:
        low, high = np.array(self.box.viewRange(), float).T
        return Viewport(self.box.mapRectToScene(self.box.rect()), low, high)

    @property
    def is_pressed(self) -> bool:
        return self._press is not None

    @property
    def is_outdated(self) -> bool:
        """Whether a picture of something else is on its way. Until then, a drag only pans."""
        return False

    def end_drag(self) -> None:
        """Call it when what is shown has been replaced. A drag's own changes do not end it."""
        if self._press and not self._is_moving:
            drag, self._press, self._drag = self._drag, None, None
            if drag and self._dragging:
                drag.release()
            self.redraw()

    @guarded
    def resizeEvent(self, event: QResizeEvent | None) -> None:
        """With larger type, the whole plot is laid out for fewer pixels and then enlarged."""
        if self.centralWidget is not None:
            scale = magnification(self)
            self.range = QRectF(0, 0, self.width() / scale, self.height() / scale)
            self.centralWidget.setGeometry(self.range)
            self.setSceneRect(self.range)
            self.setTransform(QTransform.fromScale(scale, scale))

    @guarded
    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self.resizeEvent(None)

    @guarded
    def drawForeground(self, painter: QPainter, area: QRectF | QRect) -> None:
        view = self.view
        if not view.has_room:
            return
        painter.save()
        try:
            painter.setClipRect(view.box, Qt.ClipOperation.IntersectClip)
            sketch = Sketch(painter, view, self.medium)
            self.draw(sketch)
            if self.pointer and self.hint:
                sketch.text(
                    self.pointer.place, self.hint, anchor=(0, 0), offset=(22, 20), boxed=True
                )
        finally:
            painter.restore()
        if not self.footer.isEmpty():
            painter.save()
            below = Viewport(self.footer, np.zeros(2), np.ones(2))
            self.draw_footer(Sketch(painter, below, self.medium))
            painter.restore()
        if sketch.incomplete and not self._compiler.busy:
            self._compiler.start(
                rasteriser.compile_now, lambda _: self.redraw(), lambda error: None
            )

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._press or not self.view.box.contains(self._pixel_of(event)):
            return
        pointer = self._pointer_of(event)
        left = event.button() == Qt.MouseButton.LeftButton
        self._press, self.hint = pointer, None
        self._drag = self.grab_at(pointer) if left and not self.is_outdated else None
        self._dragging = not left or bool(self._drag and self._drag.at_once)
        if self._dragging and self._drag:
            self._move(pointer, pointer)
        self.redraw()

    @guarded
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if not self.view.has_room:
            return
        pointer = self.pointer = self._pointer_of(event)
        if not event.buttons():  # a dialog that opened during a drag has taken the release
            self.end_drag()
        if self._press is None:
            self._hover(pointer if self.view.box.contains(self._pixel_of(event)) else None)
            return
        self._dragging |= bool(np.hypot(*(pointer.pixel - self._press.pixel)) > _CLICK_TOLERANCE)
        if self._dragging:
            self._move(self._press, pointer)
        self.redraw()

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.buttons():  # a stray click of another button must not end a drag
            return
        press = self._press
        self.end_drag()
        if press and not self._dragging:
            self.click(press)

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.end_drag()

    @guarded
    def leaveEvent(self, event: QEvent) -> None:
        self._hover(None)

    def _move(self, press: Pointer, now: Pointer) -> None:
        self._is_moving = True
        try:
            if self._drag:
                self._drag.move(now)
            else:
                dx, dy = (press.place - now.place) * self.box.mouseEnabled()
                self.box.translateBy(x=dx, y=dy)
                self.box.sigRangeChangedManually.emit(self.box.mouseEnabled())
        finally:
            self._is_moving = False

    def _note_move(self) -> None:
        self._is_moved_by_hand = True

    def _hover(self, pointer: Pointer | None) -> None:
        self.pointer = pointer
        self.hint = self.hover(pointer)
        self.redraw()

    def _pixel_of(self, event: QMouseEvent) -> QPointF:
        return event.position() / magnification(self)

    def _pointer_of(self, event: QMouseEvent) -> Pointer:
        view, shift = self.view, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        return Pointer(view.to_places(self._pixel_of(event).toTuple()), view, shift)
