"""An unseen copy of the canvas and its chart, at any size, for making pictures."""

from collections.abc import Callable, Generator, Iterator, Sequence

from PySide6.QtCore import QBuffer, QCoreApplication, QEvent, QPoint, QRect, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QAbstractButton, QFrame

from clustviz.playback import pace
from clustviz.playback.worker import Worker, close_workers
from clustviz.scene.snapshot import Snapshot
from clustviz.ui.canvas.canvas import Canvas
from clustviz.ui.kit.theme import apply_theme, theme
from clustviz.ui.kit.widgets import column, label, row
from clustviz.ui.pages.page import Tab
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.plot.plot import Plot
from clustviz.ui.plot.sketch import Medium
from clustviz.ui.plot.svg_marks import Crowds
from clustviz.ui.state.workspace import Workspace

_LAYOUT_HEIGHT = 600  # whatever the pixels, so that type keeps its size against the picture
_NOT_XML = bytes(set(range(32)) - set(b"\t\n\r"))  # a name may hold these, and Qt passes them on
_MOST_STILLS = 90
_MOST_WITH_GLIDES = 24
_GLIDE = 0.1, 0.35, 0.65, 0.9
_GLIDE_MS, _LAST_MS = 70, 2500


class OffscreenRenderer(QFrame):
    """It shows what the `live` canvases do. Without them, the runs are computed at once."""

    def __init__(
        self, snapshot: Snapshot, size: QSize, chart: bool, live: Sequence[Canvas] = ()
    ) -> None:
        super().__init__()
        self.setObjectName("paper")
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setUpdatesEnabled(False)  # or Qt would paint every picture a second time, for nobody
        apply_theme(self)
        self._size = size
        self._workspace = workspace = Workspace(self, snapshot.scene)
        for canvas in live:
            workspace.players[canvas.pane].state = canvas.workspace.players[canvas.pane].state
        workspace.restore(snapshot)
        self._settle()
        if error := next((p.state.error for p in workspace.players if p.state.error), None):
            self.dispose()
            raise error

        self._canvases = [Canvas(workspace, pane) for pane in range(len(workspace.players))]
        for canvas in live:
            self._canvases[canvas.pane].imitate(canvas)
            workspace.players[canvas.pane].set_fine(canvas.workspace.players[canvas.pane].fine)
            workspace.selection.set_rows(canvas.workspace.selection.rows)
        plots = row(spacing=10)
        for canvas in self._canvases:
            plots.addWidget(canvas, 3)
        offered = [p for p in all_pages() if p.tab is not Tab.TABLE and p.applies(workspace.state)]
        pages = sorted(
            offered, key=lambda page: (page.name != snapshot.page, page.tab is not Tab.STEPS)
        )
        self._page = pages[0].make(workspace) if chart and pages else None
        if self._page:
            self._page.refresh(workspace.state)  # its work begins now
            plots.addWidget(self._page, 2)
        self._sentence = label(style="sentence")
        self._sentence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._sentence.setFixedHeight(theme().pixels(58))
        self._sentence.hide()
        self.setLayout(column(plots, self._sentence, margin=10))
        self.setFixedSize(
            size * (theme().pixels(_LAYOUT_HEIGHT) / min(size.width(), size.height()))
        )
        self.show()

    def is_ready(self, patience: float) -> bool:
        """Whether the chart's work is done, after waiting for up to so many seconds."""
        if busy := self._busy():
            busy[0].wait(patience)
        return not self._busy()

    def show_frame(self, index: int) -> None:
        self._workspace.player.seek(index)
        for canvas in self._canvases:
            canvas.hold_glide(1.0)

    def picture(self) -> QImage:
        image = QImage(self._size, QImage.Format.Format_RGB32)
        image.fill(theme().surface)
        image.setDevicePixelRatio(self._size.width() / self.width())
        self._paint_on(image, Medium(exporting=True))
        image.setDevicePixelRatio(1)
        return image

    def svg(self) -> Generator[float, None, Callable[[], bytes]]:
        """Paints in two turns, and returns the rest of the work, which any thread can do."""
        buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
        generator.setOutputDevice(buffer)
        generator.setSize(self.size())
        generator.setViewBox(QRect(QPoint(), self.size()))
        generator.setResolution(self.logicalDpiX())
        generator.setTitle("clustviz")
        generator.setDescription(str(self._workspace.scene.setup.algorithm.label))
        # Painted directly, each clip would lack its widget's offset and hide what it should show.
        crowds, recording = Crowds(), QPicture()
        self._paint_on(recording, Medium(exporting=True, crowds=crowds))
        yield 0.5
        with QPainter(generator) as painter:
            recording.play(painter)
        drawing = bytes(buffer.data().data())
        return lambda: crowds.fill_in(drawing.translate(None, _NOT_XML))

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
            if step and steps <= _MOST_WITH_GLIDES and any(c.glides for c in self._canvases):
                for glide in _GLIDE:
                    yield self._still(glide), _GLIDE_MS, done
            dwell = max(pace.dwell(step, steps), pace.WHOLE / _MOST_STILLS) * 1000
            yield self._still(1.0), _LAST_MS if step == steps else round(dwell), done

    def dispose(self) -> None:
        close_workers(self)
        self.deleteLater()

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

    def _paint_on(self, device: QImage | QPicture, medium: Medium) -> None:
        if self._page:
            self._page.refresh(self._workspace.state)
            self._settle()
            for control in self._page.findChildren(QAbstractButton):
                control.hide()
        for plot in self.findChildren(Plot):
            plot.medium = medium
        for _ in range(3):  # widgets, then the plots inside them, then their axes
            QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        self.setUpdatesEnabled(True)
        with QPainter(device) as painter:
            self.render(painter, QPoint())
        self.setUpdatesEnabled(False)
