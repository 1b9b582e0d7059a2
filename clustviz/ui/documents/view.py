"""Blocks on screen. They are made and typeset in the background, so stepping never waits."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QMenu, QScrollArea, QSizePolicy, QWidget

from clustviz.core.document import Block, Formula, Table, Text
from clustviz.core.mathematics import Math
from clustviz.core.messages import msg
from clustviz.documents.spans import contents, plain
from clustviz.documents.typesetting import prepare
from clustviz.playback.worker import Worker
from clustviz.ui.documents.boxes import Box, stacked
from clustviz.ui.documents.clipboard import as_cells
from clustviz.ui.documents.layout import Layout, Strip
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.magnify import magnification
from clustviz.ui.kit.text import caption
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.kit.widgets import column, framed

_NARROWEST = 80  # pixels


class Sheet(QWidget):
    """It is as tall as its blocks are at its width."""

    pointed = Signal(tuple)  # the points that the number under the pointer is about

    def __init__(self) -> None:
        super().__init__()
        self.blocks: Sequence[Block] = ()
        self._worker = Worker(self)
        self._laid_out: dict[int, tuple[list[Strip], Box]] = {}
        self._spot: tuple[tuple[int, ...], QRectF] = (), QRectF()
        policy = QSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Minimum)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.setMouseTracking(True)

    def present(self, make: Callable[[], Iterable[Block]]) -> None:
        """`make` is called on another thread. The old blocks stay until the new are ready."""

        def work() -> list[Block]:
            prepare(blocks := list(make()))
            return blocks

        self._worker.start(work, self._take, lambda error: self._take([Text(error.message)]))

    @property
    def is_outdated(self) -> bool:
        return self._worker.busy

    @property
    def page(self) -> Box:
        return self._lay_out(self.width())[1]

    def layout_for(self, width: int) -> Layout:
        return Layout(theme(), theme().pixels(13 * magnification(self)), width)

    def heightForWidth(self, width: int) -> int:
        return round(self._lay_out(width)[1].height) + 1

    def sizeHint(self) -> QSize:
        return QSize(_NARROWEST, 0)

    @guarded
    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.FontChange:
            self._laid_out.clear()
            self.updateGeometry()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for left, top, box in self.page.children:
                if (
                    box.height
                    and top <= event.rect().bottom()
                    and top + box.height >= event.rect().top()
                ):
                    box.paint(painter, left, top)
            painter.fillRect(self._spot[1], faded(theme().accent, 0.18))

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spots = ((box.points, area) for box, area in self.page.under(event.position()))
        self._point_at(*next((spot for spot in spots if spot[0]), ((), QRectF())))

    @guarded
    def leaveEvent(self, event: QEvent) -> None:
        self._point_at((), QRectF())

    @guarded
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if isinstance(table := self._block_at(QPointF(event.pos())), Table):
            menu.addAction(caption(msg("Copy table")), lambda: _copy([table]))
        menu.addAction(caption(msg("Copy all")), lambda: _copy(self.blocks))
        menu.popup(event.globalPos())

    def _block_at(self, place: QPointF) -> Block | None:
        strips, page = self._lay_out(self.width())
        boxes = [box for box, _ in page.under(place)]
        return next((strip.block for strip in strips if strip.box in boxes), None)

    def _point_at(self, points: tuple[int, ...], area: QRectF) -> None:
        if (points, area) != self._spot:
            self._spot = points, area
            self.update()
            self.pointed.emit(points)

    def _take(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self._laid_out.clear()
        self._point_at((), QRectF())
        self.setAccessibleDescription(" ".join(plain(c) for b in blocks for c in contents(b)))
        self.updateGeometry()
        self.update()

    def _lay_out(self, width: int) -> tuple[list[Strip], Box]:
        """Qt asks about two widths in turn: with a scroll bar, and without."""
        if width not in self._laid_out:
            if len(self._laid_out) > 3:
                self._laid_out.clear()
            strips = self.layout_for(max(width, _NARROWEST)).strips(self.blocks)
            boxes = [box for strip in strips for box in (Box(0, strip.space), strip.box)]
            self._laid_out[width] = strips, stacked(boxes[1:])
        return self._laid_out[width]


class FormulaLabel(Sheet):
    """One formula in the accent colour. It breaks or shrinks to fit."""

    def __init__(self) -> None:
        super().__init__()
        self.latex = ""
        self._after_paint = QTimer(self, singleShot=True)  # typesetting would slow the paint down
        self._after_paint.timeout.connect(self._typeset)

    def set_latex(self, latex: str) -> None:
        self.setVisible(bool(latex))
        if latex and latex != self.latex:
            self._after_paint.start()
        elif not latex and self.latex:
            self._worker.cancel()
            self._take(())
        self.latex = latex

    def _typeset(self) -> None:
        if latex := self.latex:
            self.present(lambda: [Formula(Math(latex))])

    def layout_for(self, width: int) -> Layout:
        return Layout(replace(theme(), ink=theme().accent), theme().pixels(14), width, indent=0)


class DocumentView(QScrollArea):
    """A Sheet that scrolls."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        self.setObjectName("plain")
        self.sheet = Sheet()
        self.pointed, self.present = self.sheet.pointed, self.sheet.present
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setWidget(content := framed(column(self.sheet, None, margin=6)))
        content.setAutoFillBackground(False)
        self.viewport().setAutoFillBackground(False)


def _copy(blocks: Sequence[Block]) -> None:
    QApplication.clipboard().setText(as_cells(blocks))
