"""The main window: it lays out the panels, and builds them afresh for a theme or language."""

from collections.abc import Callable
from functools import partial
from importlib import import_module

import shiboken6
from PySide6.QtCore import QByteArray, QTimer, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QIcon,
    QPaintEvent,
)
from PySide6.QtWidgets import QDialog, QMainWindow, QWidget

from clustviz.core.messages import RESOURCES
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import close_workers, wait_for_closed_workers
from clustviz.scene.scene import Scene
from clustviz.ui.app.gc_timer import GcTimer
from clustviz.ui.app.keys import KeyArbiter
from clustviz.ui.app.menus import MenuBar
from clustviz.ui.app.services import Services
from clustviz.ui.app.sizes import first_size
from clustviz.ui.app.stage import Stage
from clustviz.ui.canvas.registry import all_overlays
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.preferences import preferences
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import column, framed, row, scrolling
from clustviz.ui.panels.canvas_area import CanvasArea
from clustviz.ui.panels.chart_tabs import all_pages
from clustviz.ui.panels.data import DataPanel
from clustviz.ui.panels.method import MethodPanel
from clustviz.ui.panels.switches import SwitchPanel
from clustviz.ui.panels.transport import Transport
from clustviz.ui.state.workspace import Workspace

_SIDEBAR_WIDTH = 252
_LONGEST_START_MS = 500
_IMPORTS = all_overlays, partial(import_module, "clustviz.ui.pages.quality"), all_pages


class Window(QMainWindow):
    frameChanged = Signal(object)  # a PlayerState
    closed = Signal()

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self.workspace = Workspace(self, scene)
        self.workspace.frameChanged.connect(self._announce)
        services = self.services = Services(
            self, self.workspace, lambda: self.canvas_area.canvases, lambda: self.chart_tabs
        )
        self.files, self.documents = services.files, services.documents
        self.exports, self.course = services.exports, services.course
        self.appearance = services.appearance
        self.documents.changed.connect(self._retitle)
        self.appearance.changed.connect(self._rebuild)
        self.course.changed.connect(self._share_keys)
        self._is_closed_by_script = False
        self._gc_timer = GcTimer(self)
        self._imports: list[Callable[[], object]] = [*_IMPORTS]
        # The first run starts once the window is painted, or else after a moment.
        self._starter = QTimer(self, singleShot=True)
        self._starter.timeout.connect(self._start)
        self._starter.start(_LONGEST_START_MS)
        KeyArbiter(self)
        self.setWindowIcon(QIcon(str(RESOURCES / "icons" / "clustviz.svg")))
        self.setAcceptDrops(True)
        self.resize(first_size(self.screen().availableSize(), self.appearance.zoom))
        if isinstance(geometry := preferences().value("geometry"), QByteArray):
            self.restoreGeometry(geometry)
        self._build()

    def quit(self) -> None:
        """Close, after asking about unsaved work."""
        super().close()

    def close(self) -> bool:
        """Close without asking, for scripts. Qt itself never calls this override."""
        self._is_closed_by_script = True
        return super().close()

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        if self._starter.isActive() and self._starter.interval():
            self._starter.start(0)

    @guarded
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    @guarded
    def dropEvent(self, event: QDropEvent) -> None:
        self.files.open(next(u.toLocalFile() for u in event.mimeData().urls() if u.isLocalFile()))

    @guarded
    def closeEvent(self, event: QCloseEvent) -> None:
        if not (self._is_closed_by_script or self.services.closing.confirm()):
            event.ignore()
            return
        if not self.appearance.presenting:
            preferences().setValue("geometry", self.saveGeometry())
        self.hide()  # waiting for a compilation to end may take a moment
        self._starter.stop()
        self.services.algorithm_files.close()
        self.workspace.pause()
        self.exports.stop()
        for dialog in self.findChildren(QDialog):  # their workers are about to be closed
            dialog.close()
        for writer in (self.services.exporter.writer, self.documents, self.services.building.draft):
            writer.finish()
        self.services.building.recovery.close(keep=not self.services.closing.agreed)
        close_workers(self)
        wait_for_closed_workers()
        self._gc_timer.stop()
        self.closed.emit()

    def _start(self) -> None:
        """Import first, because imports are slower while a worker thread is busy.

        Each turn of the event loop takes one part, so that the window does not pause.
        """
        if self._imports:
            self._imports.pop(0)()
            self._starter.start(0)
        else:
            self.workspace.start()

    def _announce(self, state: PlayerState) -> None:
        if state.frame:
            self.frameChanged.emit(state)

    def _retitle(self) -> None:
        name = self.documents.name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – clustviz")
        self.setWindowModified(self.documents.has_unsaved_work)

    def _share_keys(self) -> None:
        self.transport.lend_page_keys(self.course.lesson is not None)

    def _rebuild(self) -> None:
        """Not at once, because that would delete the menu item whose command is running."""
        QTimer.singleShot(0, self, self._build)

    def _build(self) -> None:
        overlays = []
        if old := self.takeCentralWidget():
            overlays = [canvas.overlay for canvas in self.canvas_area.canvases]
            for widget in (old, self.menuBar()):
                shiboken6.delete(widget)
        self.appearance.apply()
        self._lay_out()
        for canvas, overlay in zip(self.canvas_area.canvases, overlays, strict=False):
            canvas.overlay.take_over(overlay)
        self.canvas_area.canvas.setFocus()
        self._share_keys()
        self._retitle()

    def _lay_out(self) -> None:
        workspace, content = self.workspace, QWidget()
        stage = Stage(workspace, self.course, self.appearance.presenting)
        self.canvas_area: CanvasArea = stage.canvas_area
        self.chart_tabs, self.explanation = stage.chart_tabs, stage.explanation
        self.lesson_bar, self.transport = stage.lesson_bar, Transport(workspace)
        menus = MenuBar(content, self.services, stage)
        menus.quitWanted.connect(self.quit)
        data = DataPanel(workspace, menus.sources, self.services.exporter.writer)
        panels = data, MethodPanel(workspace), SwitchPanel(workspace)
        controls = column(*panels, None, spacing=14)
        controls.setContentsMargins(4, 2, 6, 2)
        sidebar = scrolling(framed(controls))
        sidebar.setFixedWidth(theme().pixels(_SIDEBAR_WIDTH))
        layout = column(row(sidebar, stage, spacing=2), self.transport, spacing=8)
        layout.setContentsMargins(8, 2, 8, 8)
        layout.setStretch(0, 1)
        content.setLayout(layout)
        self.setMenuBar(menus)
        self.setCentralWidget(content)
        content.setVisible(True)  # now, so that no key is lost
        menus.setHidden(self.appearance.presenting)
        sidebar.setVisible(stage.wants_sidebar)
        stage.sidebarWanted.connect(sidebar.setVisible)
