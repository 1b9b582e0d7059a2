"""The condensed tree, with λ growing downwards. A drag moves through the levels of ε."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from clustviz.algorithms.hdbscan.layout import MOST_BANDS, Band, Layout, lay_out
from clustviz.algorithms.hdbscan.story import LOWER, DensityTree, shown
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.core.timeline import NOISE
from clustviz.data.scaling import Scaling
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.pages.page import Chart, Page, Tab, with_detail
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Colour, Sketch
from clustviz.ui.state.workspace import Workspace

_MOST_SMOOTHED = 30
_ROOM_FOR_A_NUMBER = (50, 34)  # pixels


class CondensedChart(Chart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, zoom_y=True)
        self.picture: Layout | None = None
        self._depth = 0.0  # of the axis
        self.y_axis.set_units(Scaling.times(-1))
        self.x_axis.setStyle(showValues=False, tickLength=0)
        self.viewport().setCursor(Qt.CursorShape.SizeVerCursor)

    def arrange(self) -> None:
        tree = self.state.detail_as(DensityTree).replay.tree
        x_title = msg("Width: number of points. Area: stability")
        if (count := np.count_nonzero(tree.takes_new_number)) > MOST_BANDS:
            x_title = msg("The {shown} largest of {n} clusters", shown=MOST_BANDS, n=count)
        self.set_titles(x_title, "λ = 1 / ε")
        self.fetch(tree, partial(lay_out, tree), self._take)
        if self._worker.busy:
            self.picture = None  # it is of another tree
        elif self.picture:
            self._fit(self.picture)

    def _take(self, layout: Layout) -> None:
        self.picture, bands = layout, layout.bands
        self._outlines = [_outline(band, np.arange(len(band.tops))) for band in bands]
        self._links = (
            [(band.parent_middle, -band.tops[0]) for band in bands],
            [((band.lefts[0] + band.rights[0]) / 2, -band.tops[0]) for band in bands],
        )
        self._depth = 0.0
        self._fit(layout)
        self.redraw()

    @property
    def _known_depth(self) -> float:
        """The λ down to which the run has built the tree."""
        detail = self.state.detail_as(DensityTree)
        return math.inf if detail.chosen is not None else detail.reached or 0.0

    def _fit(self, layout: Layout) -> None:
        """The axis doubles as the run goes down, and holds still under a drag."""
        known = min(self._known_depth, layout.depth)
        depth = min(layout.depth, 2 ** math.ceil(math.log2(1.1 * known))) if known else 1.0
        if depth != self._depth and not self.is_pressed:
            self._depth, count = depth, len(self.state.detail_as(DensityTree).replay.space)
            self.y_axis.setStyle(showValues=known > 0)
            self.set_view([0, -depth], [count, 0], padding=0.02)

    def draw(self, sketch: Sketch) -> None:
        if self.picture is None:
            return
        detail = self.state.detail_as(DensityTree)
        bands = self.picture.bands
        if not self._known_depth:
            sketch.notice(msg("Step forward to draw this chart."))
            return
        starts, ends = np.array(self._links)
        known = -starts[:, 1] <= self._known_depth
        sketch.lines(starts[known], ends[known], theme().faint)
        sketch.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(bands) <= _MOST_SMOOTHED)
        if detail.chosen is not None:
            for outline in self._outlines:
                sketch.curve(outline, None, fill=faded(theme().faint, 0.4))
            self._draw_choice(sketch, bands)
        else:
            self._draw_level(sketch, bands)
        sketch.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_marked_point(sketch, bands)

    def _draw_level(self, sketch: Sketch, bands: list[Band]) -> None:
        detail = self.state.detail_as(DensityTree)
        numbers = detail.replay.tree.numbers[[band.branches[0] for band in bands]]
        colours = self.looks.colours(numbers).tolist()
        for band, colour in zip(bands, map(QColor.fromRgba, colours), strict=True):
            known = band._replace(bottoms=np.minimum(band.bottoms, detail.reached))
            _fill(sketch, known, np.flatnonzero(band.tops < detail.reached), colour)
        y = max(-detail.reached, sketch.view.low[1])
        sketch.horizontal(y, theme().red, 1.5)
        text = msg("ε = {eps}", eps=1 / detail.reached)
        sketch.text([sketch.view.high[0], y], text, anchor=(1, 0), offset=(0, 9), boxed=True)

    def _draw_choice(self, sketch: Sketch, bands: list[Band]) -> None:
        """Chosen branches are solid, and what lies below them pale."""
        detail = self.state.detail_as(DensityTree)
        assert detail.chosen is not None
        tree, palette = detail.replay.tree, self.looks
        clusters = tree.ancestors(detail.chosen)[[band.branches[-1] for band in bands]]
        colours = map(QColor.fromRgba, palette.colours(tree.numbers[clusters]).tolist())
        for band, cluster, colour in zip(bands, clusters, colours, strict=True):
            if cluster != NOISE:
                own = np.flatnonzero(band.branches == cluster)
                _fill(sketch, band, np.flatnonzero(band.branches > cluster), faded(colour, 0.3))
                _fill(sketch, band, own, colour)
                name = palette.names.get(int(tree.numbers[cluster]))
                _label(sketch, band, own, tree.stability[cluster], name)
            if len(compared := np.flatnonzero(band.branches == detail.compared)):
                sketch.curve(_outline(band, compared), theme().ink, 1.5, fill=faded(theme().ink, 0))

    def _draw_marked_point(self, sketch: Sketch, bands: list[Band]) -> None:
        """Where a selected or highlighted point leaves the tree."""
        tree = self.state.detail_as(DensityTree).replay.tree
        for marked in (self.workspace.selection, self.workspace.highlight):
            if len(marked.rows) != 1 or not len(points := marked.points(self.state)):
                continue
            number = tree.numbers[tree.last_branch[points[0]]]
            depth = tree.lambdas[tree.left_at[points[0]]]
            for band in bands:
                if tree.numbers[band.branches[0]] == number and depth <= self._known_depth:
                    segment = min(np.searchsorted(band.bottoms, depth), len(band.bottoms) - 1)
                    place = [band.rights[segment], -min(depth, band.bottoms[-1])]
                    sketch.marks(place, theme().ink, shapes.RING, 14)

    def hover(self, pointer: Pointer | None) -> Text | None:
        branch = self._branch_at(pointer) if pointer else None
        if branch is None:
            self.workspace.highlight.clear()
            return None
        tree = self.state.detail_as(DensityTree).replay.tree
        inside = tree.ancestors(np.arange(len(tree.parents)) == branch) == branch
        self.workspace.highlight.set_points(self.state, np.flatnonzero(inside[tree.last_branch]))
        if branch == 0:
            return msg("All {n} points, which cannot be chosen as one cluster", n=tree.sizes[0])
        return msg(
            "A cluster of {n} points that appears at ε = {eps}\nStability {stability}",
            n=tree.sizes[branch],
            eps=1 / tree.births[branch],
            stability=shown(tree.stability[branch]),
        )

    def _branch_at(self, pointer: Pointer) -> int | None:
        (x, y), slack = pointer.place, 2 / pointer.view.scale[0]
        for band in self.picture.bands if self.picture and -y <= self._known_depth else ():
            across = (band.lefts - slack <= x) & (x <= band.rights + slack)
            if len(hit := np.flatnonzero(across & (band.tops <= -y) & (-y < band.bottoms))):
                return int(band.branches[hit[0]])
        return None

    def grab_at(self, pointer: Pointer) -> Drag:
        return Drag(self._seek, self.arrange, at_once=True)

    def _seek(self, pointer: Pointer) -> None:
        frames = self.state.run.timeline.frames_of(LOWER.name)
        levels = np.searchsorted(
            self.state.detail_as(DensityTree).replay.tree.lambdas, -pointer.place[1], "right"
        )
        self.workspace.pause()
        self.workspace.highlight.clear()
        self.workspace.player.seek(int(frames[0] - 1 + min(levels, len(frames))))


def _outline(band: Band, segments: Ints) -> Floats:
    depths = -np.column_stack([band.tops[segments], band.bottoms[segments]]).ravel()
    across = np.append(band.lefts[segments].repeat(2), band.rights[segments].repeat(2)[::-1])
    return np.column_stack([across, np.append(depths, depths[::-1])])


def _fill(sketch: Sketch, band: Band, segments: Ints, colour: Colour) -> None:
    if len(segments):
        sketch.curve(_outline(band, segments), None, fill=colour)


def _label(sketch: Sketch, band: Band, segments: Ints, stability: float, name: str | None) -> None:
    """Only on a branch that is large enough not to be hidden by it."""
    if len(segments):
        first, last = segments[[0, -1]]
        left, right, top = band.lefts[first], band.rights[first], -band.tops[first]
        size = np.array([right - left, -band.bottoms[last] - top]) * sketch.view.scale
        roomy = (size >= np.multiply(_ROOM_FOR_A_NUMBER, theme().zoom)).all()
        if roomy and top > sketch.view.low[1]:
            text = str(msg("S = {stability}", stability=shown(stability)))
            text = f"{shortened(name)}\n{text}" if name else text
            place = [(left + right) / 2, top]
            sketch.text(place, text, anchor=(0.5, 0), offset=(0, 10), size=10, boxed=True)


PAGES = (
    Page("condensed", Tab.STEPS, msg("Condensed tree"), CondensedChart, with_detail(DensityTree)),
)
