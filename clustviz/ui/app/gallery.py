"""Every algorithm's result on the current data, as thumbnails with scores. A click opens one."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QProgressBar, QWidget

from clustviz.algorithms.registry import ALGORITHMS
from clustviz.core.document import Table
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg, plural
from clustviz.core.timeline import NOISE
from clustviz.playback.state import PlayerState
from clustviz.playback.worker import Worker
from clustviz.quality.agreement import against_classes, matching
from clustviz.quality.silhouette import SAMPLE_SIZE, silhouette
from clustviz.scene.projection import TSNE, project
from clustviz.scene.run import Run
from clustviz.scene.scene import Scene
from clustviz.ui.canvas import framing
from clustviz.ui.canvas.context import TEXT_LINE, DrawContext
from clustviz.ui.canvas.layers import colouring
from clustviz.ui.canvas.layers.biplot import BIPLOT_OF_PCA
from clustviz.ui.canvas.registry import overlay_for
from clustviz.ui.kit.dialogs import Dialog
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import theme
from clustviz.ui.kit.widgets import column, combo_box, label, row
from clustviz.ui.pages.cells import matrix_cells, offer_cells
from clustviz.ui.plot.palette import Palette
from clustviz.ui.plot.plot import Plot
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.workspace import END, Workspace

_COLUMNS = 4
_SHRINK = 0.6
_SILHOUETTE, _RAND = msg("Silhouette"), msg("Adjusted Rand index (ARI)")
_SHORT = {_SILHOUETTE: _SILHOUETTE, _RAND: "ARI"}
_ABOUT_SCORES = msg(
    "Higher scores are better. The silhouette favours round clusters, and leaves out noise."
)

Scores = dict[Message, float]


class Thumbnail(Plot):
    def __init__(self, gallery: "Gallery", scene: Scene) -> None:
        super().__init__()
        self._gallery, self.proposal = gallery, scene
        self.context: DrawContext | None = None
        self.points: Cloud | None = None
        self.caption: Text = msg("Working…")
        self.scores: Scores = {}
        self.hide_axes()
        self.box.setAspectLocked(True)
        self.box.sigResized.connect(self._fit)
        self.setAccessibleName(str(scene.setup.algorithm.label))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)

    def show_result(self, context: DrawContext, scores: Scores) -> None:
        state, self.context, self.scores = context.state, context, scores
        by_cluster = state.run.setup.algorithm.finds_clusters  # or all would look the same
        points, _ = colouring.style_points(context, overlay_for(state)(), by_cluster)
        self.points = replace(points, size=max(1, points.size * _SHRINK))
        self.caption = _outcome(context)
        self._fit()

    def _fit(self) -> None:
        if self.points:
            line, places = theme().pixels(TEXT_LINE), self.points.places
            low, high = framing.around(places, self.view.box, above=line, below=round(1.4 * line))
            self.set_view(low, high, padding=0)
        self.redraw()

    def _details(self) -> list[Text]:
        if self.scores:
            return [", ".join(f"{_SHORT[name]} {score:.2f}" for name, score in self.scores.items())]
        is_coloured = self.points is not None and np.ptp(self.points.colours) > 0
        setup, table = self.proposal.setup, self.proposal.table
        by_classes = is_coloured and table.classes and not setup.algorithm.finds_clusters
        by_classes = by_classes and self.proposal.colour_by is None
        return [msg("Colours are the known classes")] if by_classes else []

    def show_refusal(self, error: InputError) -> None:
        self.caption = error.message
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        view, title = sketch.view, self.proposal.setup.algorithm.label
        is_highlighted = self.pointer is not None or self.hasFocus()
        heading = sketch.text(
            view.corner,
            title,
            theme().accent if is_highlighted else None,
            anchor=(0, 0),
            offset=(8, 2),
            size=14,
            bold=True,
        )
        sketch.taken.append(heading)
        if self.context and self.points:
            sketch.cloud(self.points)
            if not self.proposal.setup.algorithm.finds_clusters:
                context = replace(self.context, concealed=(BIPLOT_OF_PCA,))  # no room for its names
                overlay_for(context.state)().over(sketch, context)
        place, anchor = (
            (view.low, (0.0, 1.0)) if self.points else ((view.low + view.high) / 2, (0.5, 0.5))
        )
        text = "\n".join(map(str, [self.caption, *self._details()]))
        sketch.text(place, text, theme().muted, anchor=anchor, boxed=True)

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
        self.order, self._grid = combo_box(msg("Sort by")), QGridLayout()
        self.order.addItems([str(msg("Menu order")), str(_SILHOUETTE)])
        if workspace.scene.table.classes:
            self.order.addItem(str(_RAND))
        self.order.currentIndexChanged.connect(self._sort)
        self._progress = QProgressBar(textVisible=False, maximum=len(self.thumbnails))
        top = row(label(_ABOUT_SCORES, "note"), label(msg("Sort by"), wrap=False), self.order)
        top.setStretch(0, 3)
        top.setStretch(2, 1)
        self.setLayout(column(top, self._grid, self._progress, margin=10))
        offer_cells(self, self._cells)
        self._sort()
        by_name = dict(zip(ALGORITHMS, self.thumbnails, strict=True))
        by_name.get(workspace.scene.setup.algorithm_name, self.thumbnails[0]).setFocus()
        self._compute(0)

    def choose(self, scene: Scene) -> None:
        self._workspace.propose(scene, at=END)
        self.accept()

    @property
    def ranked(self) -> list[Thumbnail]:
        """The best first, and those without that score last."""
        score = (None, _SILHOUETTE, _RAND)[self.order.currentIndex()]
        return sorted(
            self.thumbnails, key=lambda each: -each.scores.get(score, -np.inf) if score else 0
        )

    def _sort(self) -> None:
        previous: QWidget = self.order
        for index, thumbnail in enumerate(self.ranked):
            self._grid.removeWidget(thumbnail)
            self._grid.addWidget(thumbnail, *divmod(index, _COLUMNS))
            self.setTabOrder(previous, thumbnail)
            previous = thumbnail

    def _cells(self) -> Table:
        ranked, names = self.ranked, (_SILHOUETTE, _RAND)
        scores = np.array([[each.scores.get(name, np.nan) for name in names] for each in ranked])
        return matrix_cells(scores, [each.accessibleName() for each in ranked], names)

    def _compute(self, index: int) -> None:
        self._progress.setValue(index)
        self._progress.setVisible(index < len(self.thumbnails))
        if index == len(self.thumbnails):
            return
        thumbnail = self.thumbnails[index]
        first = next((other.context.state for other in self.thumbnails if other.context), None)

        def work() -> tuple[PlayerState, Palette, Scores]:
            state = _finished(thumbnail.proposal)
            alike = None if first is None else matching(state.labels, first.labels)
            return state, Palette(alike), _scores(state.run)

        def done(result: tuple[PlayerState, Palette, Scores]) -> None:
            state, palette, scores = result
            thumbnail.show_result(DrawContext.of(self._workspace, state, palette), scores)
            self._sort()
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


def _scores(run: Run) -> Scores:
    """Those that are defined: one cluster has no silhouette."""
    space, labels, classes = run.prepare(), run.compute().labels, run.table.classes
    if labels is None:
        return {}
    scores = {_SILHOUETTE: silhouette(space, labels, SAMPLE_SIZE).mean}
    if classes and not space.prepared.by_columns:
        scores[_RAND] = against_classes(space.prepared, labels, classes).adjusted_rand
    return {name: score for name, score in scores.items() if not np.isnan(score)}


def _outcome(context: DrawContext) -> Text:
    if not context.state.run.setup.algorithm.finds_clusters:
        return msg("Gives new coordinates, not clusters")
    clusters = plural("{n} cluster", "{n} clusters", n=int(context.labels.max()) + 1)
    noise = int((context.labels == NOISE).sum())
    return msg("{clusters}, {n} noise", clusters=clusters, n=noise) if noise else clusters
