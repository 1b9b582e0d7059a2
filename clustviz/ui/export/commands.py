"""The window's export commands. The code that draws pictures is imported on first use."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import QProgressDialog, QWidget

from clustviz.core.errors import InputError
from clustviz.core.messages import msg
from clustviz.export import script
from clustviz.export.rows import export_rows
from clustviz.playback.player import Player
from clustviz.playback.worker import Worker
from clustviz.scene.run import Run
from clustviz.scene.scene import MORE_CRITERIA
from clustviz.ui.canvas.canvas import Canvas
from clustviz.ui.export.illustrator import Drawing, Illustrator
from clustviz.ui.export.request import NARROW, WIDE, Content, PictureRequest
from clustviz.ui.files.choosing import name_for
from clustviz.ui.files.exporter import Exporter
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import action
from clustviz.ui.panels.chart_tabs import ChartTabs
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.tables.exporting import ExportOptions

if TYPE_CHECKING:
    from clustviz.ui.export.offscreen import OffscreenRenderer

T = TypeVar("T")

_NOTICEABLE_MS = 400


class ExportCommands(QObject):
    def __init__(
        self,
        window: QWidget,
        workspace: Workspace,
        exporter: Exporter,
        canvases: Callable[[], Sequence[Canvas]],
        charts: Callable[[], ChartTabs],
    ) -> None:
        super().__init__(window)
        self._window, self._workspace = window, workspace
        self._exporter, self._canvases, self._charts = exporter, canvases, charts
        self._script_writer = Worker(self)
        self._postponed: Callable[[], None] | None = None
        workspace.playerChanged.connect(self._resume, Qt.ConnectionType.QueuedConnection)
        workspace.sceneChanged.connect(self._forget_postponed)

    def chart_actions(self, owner: QWidget) -> list[QAction]:
        """For the menu above the chart."""
        export, copy = (
            partial(act, Content.CHART) for act in (self.ask_for_picture, self.copy_picture)
        )
        return [
            action(owner, msg("Export this chart…"), export, name="export_chart"),
            action(owner, msg("Copy this chart"), copy, name="copy_chart"),
        ]

    def ask_for_rows(self) -> None:
        if not self._has_result(self.ask_for_rows, [self._workspace.player]):
            return
        run = self._workspace.state.run
        if run.setup.algorithm.finds_clusters:
            ExportOptions(self._window, run, partial(self._export_rows, run)).open()
        else:
            self._export_rows(run, False, 0)

    def ask_for_picture(self, content: Content | None = None) -> None:
        """Of the main view, unless another is asked for."""
        from clustviz.ui.export.dialog import PictureDialog

        if self._has_result(partial(self.ask_for_picture, content)):
            self._workspace.pause()  # so that the file is what the preview shows
            content = content or self._main_view
            PictureDialog(
                self._window, content, self._aspect, self._renderer, self._ask_where
            ).open()

    def export(self, path: Path, size: QSize, chart: bool) -> None:
        self.export_picture(path, PictureRequest(size, Content.BOTH if chart else Content.POINTS))

    def export_picture(self, path: Path, request: PictureRequest) -> None:
        from clustviz.ui.export.pictures import check_target, draw_for_file

        try:
            check_target(path, request.size)
            if not self._has_result(partial(self.export_picture, path, request)):
                return
            renderer = self._renderer(request)
        except InputError as error:
            self._workspace.refused.emit(error)
            return
        self._draw(draw_for_file(renderer, path), partial(self._exporter.write, path))

    def copy_picture(self, content: Content | None = None) -> None:
        from clustviz.ui.export.pictures import draw_image, picture_size

        if not self._has_result(partial(self.copy_picture, content)):
            return
        content = content or self._main_view
        size = picture_size(".png", self._aspect(content))
        try:
            renderer = self._renderer(PictureRequest(size, content, may_grow=True))
        except InputError as error:
            self._workspace.refused.emit(error)
            return
        self._draw(draw_image(renderer), self._put_picture_on_clipboard)

    def copy_script(self) -> None:
        if self._has_result(self.copy_script):
            self._write_script(self._workspace.state.run, None)

    def _write_script(self, run: Run, data: Path | None) -> None:
        def failed(error: InputError) -> None:
            if not isinstance(error, script.TooLargeToPaste):
                self._workspace.refused.emit(error)
            elif path := self._exporter.ask_path(error.message, "data.csv", "CSV (*.csv)"):
                self._write_script(run, path)

        scene = self._workspace.scene
        analyses = script.Analyses(scene.switches.get(MORE_CRITERIA, False), scene.new_rows)
        write = partial(script.script_for, run, data, scene.names, analyses)
        self._script_writer.start(write, self._put_on_clipboard, failed)

    def stop(self) -> None:
        """Give up everything that is being drawn, and a command that waits for its result."""
        self._forget_postponed()
        for illustrator in self._window.findChildren(Illustrator):
            illustrator.cancel()

    def _draw(self, drawing: Drawing[T], take: Callable[[T], object]) -> None:
        progress = QProgressDialog(str(msg("Drawing…")), str(msg("Cancel")), 0, 100, self._window)
        progress.setWindowModality(Qt.WindowModality.WindowModal)
        progress.setMinimumDuration(_NOTICEABLE_MS)
        illustrator = Illustrator(progress)
        illustrator.progressed.connect(lambda share: progress.setValue(round(99 * share)))
        progress.canceled.connect(illustrator.cancel)
        illustrator.ended.connect(progress.reset)
        illustrator.ended.connect(progress.deleteLater)
        illustrator.start(drawing, take, self._workspace.refused.emit)

    def _export_rows(self, run: Run, silhouette: bool, components: int) -> None:
        write = partial(
            export_rows,
            run=run,
            silhouette=silhouette,
            components=components,
            names=self._workspace.scene.names,
        )
        filters = "CSV (*.csv);;Excel (*.xlsx);;TSV (*.tsv)"
        self._exporter.export(msg("Export rows"), name_for(run, ".csv"), filters, write)

    def _ask_where(self, suffix: str, request: PictureRequest) -> None:
        page = self._charts().page if request.content is Content.CHART else None
        name = name_for(self._workspace.state.run, f"-{page.name}{suffix}" if page else suffix)
        if path := self._exporter.ask_path(msg("Export a picture"), name, f"*{suffix}"):
            self.export_picture(path, request)

    def _put_picture_on_clipboard(self, picture: QImage) -> None:
        QGuiApplication.clipboard().setImage(picture)
        self._workspace.told.emit(msg("The picture is on the clipboard."))

    def _put_on_clipboard(self, code: str) -> None:
        QGuiApplication.clipboard().setText(code)
        self._workspace.told.emit(msg("The Python script is on the clipboard."))

    def _has_result(self, command: Callable[[], None], players: Sequence[Player] = ()) -> bool:
        """If a run has only just begun, as after typing a setting, `command` waits for it."""
        players = players or self._workspace.players
        if all(player.state.frame and not player.busy for player in players):
            return True
        if any(player.busy for player in players) and not any(p.is_slow for p in players):
            self._postponed = command
        else:
            self._workspace.refused.emit(InputError(msg("There is no result to export yet.")))
        return False

    def _resume(self) -> None:
        if (command := self._postponed) and not any(p.busy for p in self._workspace.players):
            self._postponed = None
            command()

    def _forget_postponed(self) -> None:
        self._postponed = None

    @property
    def _main_view(self) -> Content:
        return Content.CHART if self._workspace.layout.favours_page else Content.POINTS

    def _aspect(self, content: Content) -> float:
        """A chart alone keeps the proportions that it has on screen, within reason."""
        if content is Content.CHART and (page := self._charts().current).isVisible():
            return float(min(max(page.width() / max(page.height(), 1), 1 / NARROW), WIDE))
        return NARROW if content is Content.POINTS and len(self._canvases()) == 1 else WIDE

    def _renderer(self, request: PictureRequest) -> "OffscreenRenderer":
        from clustviz.ui.export.offscreen import OffscreenRenderer

        snapshot, charts = self._workspace.snapshot(), self._charts()
        page = charts.page.name if charts.page else None
        if page is None and request.content is Content.CHART:
            raise InputError(msg("No chart is open. Choose one beside the points first."))
        return OffscreenRenderer(
            replace(snapshot, page=page),
            request.size,
            request.content is Content.BOTH,
            self._canvases(),
            alone=page if request.content is Content.CHART else None,
            live_page=charts.current,
            style=request.style and replace(request.style, zoom=theme().zoom),
            may_grow=request.may_grow,
        )
