"""The condensed tree, with λ growing downwards. A drag moves through the levels of ε."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter

from clustviz.algorithms.hdbscan.condensed import Condensed
from clustviz.algorithms.hdbscan.roots import MOST_ROOTS, Root, Roots, lay_out_roots
from clustviz.algorithms.hdbscan.story import LOWER, DensityTree, shown
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.core.timeline import NOISE
from clustviz.ui.kit.text import Text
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
        self.picture: Roots | None = None
        self.y_axis.set_units(0, -1)
        self.x_axis.setStyle(showValues=False, tickLength=0)
        self.viewport().setCursor(Qt.CursorShape.SizeVerCursor)

    def arrange(self) -> None:
        tree: Condensed = self.state.detail_as(DensityTree).replay.tree
        x_title = msg("Width is points, so area is stability")
        if len(tree.splits) >= MOST_ROOTS:
            x_title = msg(
                "The {shown} largest of {n} clusters", shown=MOST_ROOTS, n=len(tree.splits) + 1
            )
        self.set_titles(x_title, "λ = 1 / ε")
        self.fetch(tree, partial(lay_out_roots, tree), self._take)
        if self._worker.busy:
            self.picture = None  # it is of another tree

    def _take(self, layout: Roots) -> None:
        self.picture, roots = layout, layout.roots
        self._outlines = [_outline(root, np.arange(len(root.tops))) for root in roots]
        self._forks = (
            [(root.fork, -root.tops[0]) for root in roots],
            [((root.lefts[0] + root.rights[0]) / 2, -root.tops[0]) for root in roots],
        )
        self.set_view(
            [0, -layout.depth],
            [len(self.state.detail_as(DensityTree).replay.space), 0],
            padding=0.02,
        )
        self.redraw()

    def draw(self, sketch: Sketch) -> None:
        if self.picture is None:
            return
        detail = self.state.detail_as(DensityTree)
        roots = self.picture.roots
        sketch.lines(*self._forks, theme().faint)
        sketch.painter.setRenderHint(QPainter.RenderHint.Antialiasing, len(roots) <= _MOST_SMOOTHED)
        pale = faded(theme().faint, 0.4)
        for outline in self._outlines:
            sketch.curve(outline, None, fill=pale)
        if detail.chosen is not None:
            self._draw_choice(sketch, roots)
        elif detail.reached:
            self._draw_level(sketch, roots)
        sketch.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw_focus(sketch, roots)

    def _draw_level(self, sketch: Sketch, roots: list[Root]) -> None:
        detail = self.state.detail_as(DensityTree)
        numbers = detail.replay.tree.numbers[[root.branches[0] for root in roots]]
        colours = self.looks.colours(numbers).tolist()
        for root, colour in zip(roots, map(QColor.fromRgba, colours), strict=True):
            known = root._replace(bottoms=np.minimum(root.bottoms, detail.reached))
            _fill(sketch, known, np.flatnonzero(root.tops < detail.reached), colour)
        y = max(-detail.reached, sketch.view.low[1])
        sketch.level(y, theme().red, 1.5)
        text = msg("ε = {eps}", eps=1 / detail.reached)
        sketch.text([sketch.view.high[0], y], text, anchor=(1, 0), offset=(0, 9), boxed=True)

    def _draw_choice(self, sketch: Sketch, roots: list[Root]) -> None:
        """Chosen branches are solid, and what lies below them pale."""
        detail = self.state.detail_as(DensityTree)
        assert detail.chosen is not None
        tree, palette = detail.replay.tree, self.looks
        holders = tree.holders(detail.chosen)[[root.branches[-1] for root in roots]]
        colours = map(QColor.fromRgba, palette.colours(tree.numbers[holders]).tolist())
        for root, holder, colour in zip(roots, holders, colours, strict=True):
            if holder != NOISE:
                own = np.flatnonzero(root.branches == holder)
                _fill(sketch, root, np.flatnonzero(root.branches > holder), faded(colour, 0.3))
                _fill(sketch, root, own, colour)
                _label(sketch, root, own, tree.stability[holder])
            if len(judged := np.flatnonzero(root.branches == detail.judged)):
                sketch.curve(_outline(root, judged), theme().ink, 1.5, fill=faded(theme().ink, 0))

    def _draw_focus(self, sketch: Sketch, roots: list[Root]) -> None:
        """Where a singled-out point falls out of the tree."""
        tree: Condensed = self.state.detail_as(DensityTree).replay.tree
        for focus in (self.workspace.selection, self.workspace.highlight):
            if len(focus.rows) != 1 or not len(points := focus.points(self.state)):
                continue
            number = tree.numbers[tree.last_branch[points[0]]]
            depth = tree.lambdas[tree.left_at[points[0]]]
            for root in roots:
                if tree.numbers[root.branches[0]] == number:
                    slab = min(np.searchsorted(root.bottoms, depth), len(root.bottoms) - 1)
                    place = [root.rights[slab], -min(depth, root.bottoms[-1])]
                    sketch.marks(place, theme().ink, shapes.RING, 14)

    def hover(self, pointer: Pointer | None) -> Text | None:
        branch = self._branch_at(pointer) if pointer else None
        if branch is None:
            self.workspace.highlight.clear()
            return None
        tree: Condensed = self.state.detail_as(DensityTree).replay.tree
        inside = tree.holders(np.arange(len(tree.parents)) == branch) == branch
        self.workspace.highlight.set_points(self.state, np.flatnonzero(inside[tree.last_branch]))
        if branch == 0:
            return msg("All {n} points, which cannot be chosen as one cluster", n=tree.sizes[0])
        return msg(
            "{n} points from ε = {eps} down\nStability {stability}",
            n=tree.sizes[branch],
            eps=1 / tree.births[branch],
            stability=shown(tree.stability[branch]),
        )

    def _branch_at(self, pointer: Pointer) -> int | None:
        (x, y), slack = pointer.place, 2 / pointer.view.scale[0]
        for root in self.picture.roots if self.picture else ():
            across = (root.lefts - slack <= x) & (x <= root.rights + slack)
            if len(hit := np.flatnonzero(across & (root.tops <= -y) & (-y < root.bottoms))):
                return int(root.branches[hit[0]])
        return None

    def grab_at(self, pointer: Pointer) -> Drag:
        return Drag(self._seek, at_once=True)

    def _seek(self, pointer: Pointer) -> None:
        frames = self.state.run.timeline.frames_of(LOWER.name)
        cuts = np.searchsorted(
            self.state.detail_as(DensityTree).replay.tree.lambdas, -pointer.place[1], "right"
        )
        self.workspace.pause()
        self.workspace.highlight.clear()
        self.workspace.player.seek(int(frames[0] - 1 + min(cuts, len(frames))))


def _outline(root: Root, slabs: Ints) -> Floats:
    depths = -np.column_stack([root.tops[slabs], root.bottoms[slabs]]).ravel()
    across = np.append(root.lefts[slabs].repeat(2), root.rights[slabs].repeat(2)[::-1])
    return np.column_stack([across, np.append(depths, depths[::-1])])


def _fill(sketch: Sketch, root: Root, slabs: Ints, colour: Colour) -> None:
    if len(slabs):
        sketch.curve(_outline(root, slabs), None, fill=colour)


def _label(sketch: Sketch, root: Root, slabs: Ints, stability: float) -> None:
    """Only on a branch that is large enough not to be hidden by it."""
    if len(slabs):
        first, last = slabs[[0, -1]]
        left, right, top = root.lefts[first], root.rights[first], -root.tops[first]
        size = np.array([right - left, -root.bottoms[last] - top]) * sketch.view.scale
        roomy = (size >= np.multiply(_ROOM_FOR_A_NUMBER, theme().zoom)).all()
        if roomy and top > sketch.view.low[1]:
            text = msg("S = {stability}", stability=shown(stability))
            place = [(left + right) / 2, top]
            sketch.text(place, text, anchor=(0.5, 0), offset=(0, 10), size=10, boxed=True)


PAGES = (
    Page("condensed", Tab.STEPS, msg("Condensed tree"), CondensedChart, with_detail(DensityTree)),
)
