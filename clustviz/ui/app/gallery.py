"""Every algorithm's result on the current data, as thumbnails. A click opens one."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.core.errors import InputError
from clustviz.core.messages import msg, plural
from clustviz.core.timeline import NOISE
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.quality.agreement import matching
from clustviz.scene.projection import TSNE, project
from clustviz.scene.run import Run
from clustviz.scene.scene import Scene
from clustviz.ui.canvas import colouring, framing
from clustviz.ui.canvas.canvas import overlay_for
from clustviz.ui.canvas.overlay import TEXT_LINE, DrawContext
from clustviz.ui.kit.dialogs import Dialog
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.plot import Plot
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.workspace import END, Workspace

_COLUMNS = 4
_SHRINK = 0.6


class Thumbnail(Plot):
    def __init__(self, gallery: "Gallery", scene: Scene) -> None:
        super().__init__()
        self._gallery, self.proposal = gallery, scene
        self.context: DrawContext | None = None
        self.points: Cloud | None = None
        self.caption: Text = msg("Working…")
        self.hide_axes()
        self.box.setAspectLocked(True)
        self.setAccessibleName(str(scene.setup.algorithm.label))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_result(self, context: DrawContext) -> None:
        state, self.context = context.state, context
        points, _ = colouring.style_points(context, overlay_for(state)())
        self.points = replace(points, size=max(1, points.size * _SHRINK))
        line = theme().pixels(TEXT_LINE)
        low, high = framing.around(points.places, self.view.box, above=line, below=line)
        self.set_view(low, high, padding=0)
        self.caption = _outcome(context)
        self.redraw()

    def show_refusal(self, error: InputError) -> None:
        self.caption = error.message
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        view, title = sketch.view, self.proposal.setup.algorithm.label
        if self.context and self.points:
            sketch.cloud(self.points)
            if not self.proposal.setup.algorithm.finds_clusters:
                overlay_for(self.context.state)().over(sketch, self.context)
        lit = self.pointer is not None or self.hasFocus()
        sketch.text(
            view.corner,
            title,
            theme().accent if lit else None,
            anchor=(0, 0),
            offset=(8, 2),
            size=14,
            bold=True,
        )
        place, anchor = (
            (view.low, (0.0, 1.0)) if self.points else ((view.low + view.high) / 2, (0.5, 0.5))
        )
        sketch.text(place, self.caption, theme().muted, anchor=anchor, boxed=True)

    def click(self, pointer: Pointer) -> None:
        self._gallery.choose(self.proposal)

    @guarded
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self._gallery.choose(self.proposal)
        else:
            event.ignore()


class Gallery(Dialog):
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window, msg("Every algorithm on this data: click one to open it"))
        self._workspace, self._worker = workspace, Worker(self)
        self.resize(window.size() * 0.88)
        self.thumbnails = [
            Thumbnail(self, workspace.scene.changed(algorithm=name)) for name in ALGORITHMS
        ]
        grid = QGridLayout(self)
        for index, thumbnail in enumerate(self.thumbnails):
            grid.addWidget(thumbnail, *divmod(index, _COLUMNS))
        by_name = dict(zip(ALGORITHMS, self.thumbnails, strict=True))
        by_name.get(workspace.scene.setup.algorithm_name, self.thumbnails[0]).setFocus()
        self._compute(0)

    def choose(self, scene: Scene) -> None:
        self._workspace.propose(scene, at=END)
        self.accept()

    def _compute(self, index: int) -> None:
        if index == len(self.thumbnails):
            return
        thumbnail = self.thumbnails[index]
        first = next((other.context.state for other in self.thumbnails if other.context), None)

        def work() -> tuple[PlayerState, Palette]:
            state = _finished(thumbnail.proposal)
            return state, Palette(None if first is None else matching(state.labels, first.labels))

        def done(result: tuple[PlayerState, Palette]) -> None:
            state, palette = result
            thumbnail.show_result(DrawContext.of(self._workspace, state, palette))
            self._compute(index + 1)

        def failed(error: InputError) -> None:
            thumbnail.show_refusal(error)
            self._compute(index + 1)

        self._worker.start(work, done, failed)


def _finished(scene: Scene) -> PlayerState:
    run = Run(scene.table, scene.setup)
    run.compute()
    return PlayerState(
        run,
        project(run.prepare(), None if scene.axes == TSNE else scene.axes),
        run.timeline[-1],
        len(run.timeline) - 1,
    )


def _outcome(context: DrawContext) -> Text:
    if not context.state.run.setup.algorithm.finds_clusters:
        return msg("Finds axes, not clusters")
    clusters = plural("{n} cluster", "{n} clusters", n=int(context.labels.max()) + 1)
    noise = int((context.labels == NOISE).sum())
    return msg("{clusters}, {n} noise", clusters=clusters, n=noise) if noise else clusters
