"""An unseen copy of the canvas, a page or both, at any size, for making pictures."""

from collections.abc import Callable, Iterator, Sequence
from typing import Self

import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPicture
from PySide6.QtWidgets import (
    QAbstractButton,
    QFrame,
    QLayout,
    QScrollArea,
    QSlider,
    QTableView,
    QWidget,
)

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.playback import pace
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.scene.run import Run
from clustviz.scene.snapshot import Layout, Snapshot
from clustviz.ui.canvas.canvas import Canvas
from clustviz.ui.canvas.motion import film_of_glide
from clustviz.ui.export import vector
from clustviz.ui.export.illustrator import Drawing
from clustviz.ui.kit.theme import Theme, apply_theme, theme, using_theme
from clustviz.ui.kit.widgets import column, label, row
from clustviz.ui.pages.page import Chart, Page, Tab
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.plot.pdf_bitmaps import PdfBitmaps
from clustviz.ui.plot.plot import Plot
from clustviz.ui.plot.sketch import Medium
from clustviz.ui.plot.svg_marks import SvgMarks
from clustviz.ui.state.workspace import Workspace

_LAYOUT_HEIGHT = 600  # whatever the pixels, so that type keeps its size against the picture
_HEIGHT_ALONE = 480  # of a page, whose type is then about as large against it as on screen
_TALLEST_PAGE = 4000
_TALLEST_SHRUNK = 1000  # beyond which the type would be too small to read
_MOST_SVG_MARKS = 20_000  # more would make an SVG that nothing opens
_MOST_STILLS = 90
_MOST_WITH_GLIDES = 24
_GLIDE_MS, _LAST_MS = 70, 2500
_PATIENCE = 0.01  # seconds for which the event loop is kept waiting


class OffscreenRenderer(QFrame):
    """It shows what the `live` canvases do. Without them, the runs are computed at once.

    With `alone`, it shows only that page. The page imitates `live_page`. If it needs more
    height, the picture gets taller where it `may_grow`, and otherwise the page is drawn smaller.
    With `life_size`, it is laid out in `size` itself, so that its type is not scaled.
    It has no parent, so use it in a `with` block, which disposes of it.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        size: QSize,
        chart: bool,
        live: Sequence[Canvas] = (),
        *,
        alone: str | None = None,
        live_page: QWidget | None = None,
        style: Theme | None = None,
        may_grow: bool = True,
        finished: Run | None = None,
        life_size: bool = False,
    ) -> None:
        super().__init__()
        self._size, self._theme, self._is_alone = size, style or theme(), alone is not None
        self._may_grow = may_grow and self._is_alone
        self._workspace = Workspace(self, snapshot.scene)
        if finished:  # the active pane's run, which is then not computed again
            self._workspace.player.state = PlayerState(finished)
        try:
            with using_theme(self._theme):
                self._restore(snapshot, live)
                state = self._workspace.state
                page = _page_named(alone, state) if alone else _page_beside(snapshot.page, state)
                self._lay_out(page if chart or alone else None, live, snapshot.layout)
        except InputError:
            self.dispose()
            raise
        usual = self._theme.pixels(_HEIGHT_ALONE if alone else _LAYOUT_HEIGHT)
        least = size if life_size else QSize(usual, usual)
        self.resize(size.scaled(least, Qt.AspectRatioMode.KeepAspectRatioByExpanding))
        with using_theme(self._theme):
            self.show()
            _finish_layouts()
            if self._page and live_page:
                _imitate_page(self._page, live_page)
        # `wait` fetches the results, in this picture's theme. A timer would use the window's.
        for worker in self._page.findChildren(Worker) if self._page else ():
            for timer in worker.findChildren(QTimer):
                timer.blockSignals(True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.dispose()

    def wait(self, share: float = 0) -> Iterator[float]:
        """Yields `share` for as long as the chart's work goes on."""
        while busy := self._busy():
            with using_theme(self._theme):
                busy[0].wait(_PATIENCE)
            yield share

    def show_frame(self, index: int) -> None:
        self._workspace.player.seek(index)
        for canvas in self._canvases:
            canvas.hold_glide(1.0)

    def picture(self) -> QImage:
        self._arrange()
        image = QImage(self._size, QImage.Format.Format_RGB32)
        image.fill(self._theme.surface)
        image.setDevicePixelRatio(self._size.width() / self.width())
        self._paint_on(image, Medium(exporting=True))
        image.setDevicePixelRatio(1)
        return image

    def svg(self, most_marks: int = _MOST_SVG_MARKS) -> Drawing[Callable[[], bytes]]:
        """Paints in two turns, and returns the rest of the work, which any thread can do."""
        self._arrange()
        # Painted directly, each clip would lack its widget's offset and hide what it should show.
        marks, recording = SvgMarks(most_marks), QPicture()
        self._paint_on(recording, Medium(exporting=True, svg_marks=marks))
        yield 0.5
        drawing = vector.as_svg(recording, self, self._workspace.scene.setup.algorithm.label)
        return lambda: marks.fill_in(drawing)

    def pdf(self) -> Drawing[Callable[[], bytes]]:
        """Like `svg`."""
        self._arrange()
        bitmaps, recording = PdfBitmaps(), QPicture()
        self._paint_on(recording, Medium(exporting=True, pdf_bitmaps=bitmaps))
        yield 0.5
        document = vector.as_pdf(recording, self, self._workspace.scene.setup.algorithm.label)
        return lambda: bitmaps.fill_in(document)

    def film(self) -> Iterator[tuple[QImage, int, float]]:
        """The run at the pace of Auto: each picture, its milliseconds, and the share done."""
        players = self._workspace.players
        steps = max(len(player.step_ends) for player in players) - 1
        stills = [0]
        while stills[-1] < steps:
            stills.append(pace.advance(stills[-1], steps, pace.WHOLE / _MOST_STILLS))
        self._sentence.show()
        for number, step in enumerate(stills):
            done = number / len(stills)
            for player in players:
                player.go_to(step)
            if step and steps <= _MOST_WITH_GLIDES:
                duration = max((canvas.glide_ms for canvas in self._canvases), default=0)
                for glide in film_of_glide(duration, _GLIDE_MS):
                    yield self._still(glide), _GLIDE_MS, done
            dwell = max(pace.dwell(step, steps), pace.WHOLE / _MOST_STILLS) * 1000
            yield self._still(1.0), _LAST_MS if step == steps else round(dwell), done

    def dispose(self) -> None:
        """At once, because it has no parent, and no event loop may follow to delete it."""
        shiboken6.delete(self)

    def _restore(self, snapshot: Snapshot, live: Sequence[Canvas]) -> None:
        workspace = self._workspace
        for canvas in live:
            workspace.players[canvas.pane].state = canvas.workspace.players[canvas.pane].state
        workspace.restore(snapshot)
        self._settle()
        players = [workspace.player] if self._is_alone else workspace.players
        if error := next((player.state.error for player in players if player.state.error), None):
            raise error

    def _lay_out(self, page: Page | None, live: Sequence[Canvas], layout: Layout) -> None:
        self.setObjectName("paper")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setUpdatesEnabled(False)  # or Qt would paint every picture a second time, for nobody
        apply_theme(self)
        workspace, plots = self._workspace, row(spacing=10)
        panes = range(0 if self._is_alone else len(workspace.players))
        self._canvases = [Canvas(workspace, pane) for pane in panes]
        for mine, canvas in zip(self._canvases, live, strict=False):
            mine.imitate(canvas)
        for canvas in live:
            workspace.players[canvas.pane].set_fine(canvas.workspace.players[canvas.pane].fine)
            workspace.selection.set_rows(canvas.workspace.selection.rows)
        for canvas in self._canvases:
            plots.addWidget(canvas, 3)
        self._page = page.make(workspace) if page else None
        if self._page:
            self._page.setParent(self)  # so that it knows that nobody can click on it
            self._page.refresh(workspace.state)  # its work begins now
            plots.addWidget(self._page, 5 if layout.favours_page else 2)
        self._sentence = label(style="sentence")
        self._sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._sentence.setFixedHeight(theme().pixels(58))
        self._sentence.hide()
        whole = column(plots, self._sentence, margin=10)
        # A fixed size would also hold, but Qt warns on every change of one without a screen.
        whole.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.setLayout(whole)

    def _still(self, glide: float) -> QImage:
        frame = self._workspace.state.frame
        self._sentence.setText(str(frame.message) if frame else "")
        for canvas in self._canvases:
            canvas.hold_glide(glide)
        return self.picture()

    def _busy(self) -> list[Worker]:
        return [worker for worker in self.findChildren(Worker) if worker.busy]

    def _settle(self) -> None:
        while busy := self._busy():
            busy[0].finish()

    def _arrange(self) -> None:
        with using_theme(self._theme):
            if self._page:
                self._page.refresh(self._workspace.state)
                self._settle()
                for control in self._page.findChildren(QWidget):
                    if isinstance(control, QAbstractButton | QSlider):
                        control.hide()
            for canvas in self._canvases:
                canvas.restyle()
            _finish_layouts()
            self._make_room_for_page()

    def _make_room_for_page(self) -> None:
        areas = [area for area in self.findChildren(QScrollArea) if area.isVisible()]
        missing = [area.verticalScrollBar().maximum() for area in areas]
        if self._may_grow:
            tables = self.findChildren(QTableView)
            missing += [t.verticalHeader().length() - t.viewport().height() for t in tables]
        missing += [chart.missing_height for chart in self.findChildren(Chart)]
        tallest = _TALLEST_PAGE if self._may_grow else self._theme.pixels(_TALLEST_SHRUNK)
        height = min(self.height() + max(missing, default=0), tallest)
        if height <= self.height():
            return
        for area in areas if height < tallest else ():  # else a bar shows that there is more
            area.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        if self._may_grow:
            self.resize(self.width(), height)
            self._size = QSize(
                self._size.width(), round(height * self._size.width() / self.width())
            )
        else:
            self.resize(round(height * self._size.width() / self._size.height()), height)
        _finish_layouts()

    def _paint_on(self, device: QImage | QPicture, medium: Medium) -> None:
        for plot in self.findChildren(Plot):
            plot.medium = medium
        self.setUpdatesEnabled(True)
        with using_theme(self._theme), QPainter(device) as painter:
            self.render(painter, QPoint())
        self.setUpdatesEnabled(False)


def _imitate_page(page: QWidget, live: QWidget) -> None:
    """Each widget that has `imitate` is given the same widget on screen, to copy its state."""
    mine, theirs = ([top, *top.findChildren(QWidget)] for top in (page, live))
    for kind in dict.fromkeys(type(widget) for widget in mine if hasattr(widget, "imitate")):
        twins = ([widget for widget in side if type(widget) is kind] for side in (mine, theirs))
        for widget, twin in zip(*twins, strict=False):
            kind.imitate(widget, twin)


def _finish_layouts() -> None:
    for _ in range(4):  # widgets, then the plots inside them, their margins, and their axes
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def _page_named(name: str, state: PlayerState) -> Page:
    offered = {page.name: page for page in reversed(all_pages()) if page.applies(state)}
    if name not in offered:
        raise InputError(
            msg(
                "This step has no page named {name}. Its pages are: {names}.",
                name=name,
                names=", ".join(sorted(offered)),
            )
        )
    return offered[name]


def _page_beside(wanted: str | None, state: PlayerState) -> Page | None:
    """The wanted page if it applies, or else as in the window: the first that its tab offers."""
    tab = next((page.tab for page in all_pages() if page.name == wanted), Tab.STEPS)
    offered = (page for page in all_pages() if page.tab is not Tab.TABLE and page.applies(state))
    return min(
        offered,
        key=lambda p: (p.name != wanted, p.tab is not tab, p.tab is not Tab.STEPS),
        default=None,
    )
