"""The dendrogram: it grows with the run, and its cut can be dragged."""

import numpy as np
from PySide6.QtCore import Qt, QVariantAnimation

from clustviz.algorithms.contract import N_CLUSTERS
from clustviz.algorithms.tree.hierarchy import Cut
from clustviz.core.arrays import Ints
from clustviz.core.messages import msg, number
from clustviz.ui.kit.text import Text, shortened
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.pointer import Drag, Pointer
from clustviz.ui.plot.sketch import Sketch
from clustviz.ui.state.workspace import END, Workspace
from clustviz.ui.views.hierarchy import leaves
from clustviz.ui.views.hierarchy.branches import Branches, first_unmade, grown
from clustviz.ui.views.hierarchy.tree_chart import TreeChart

_GRIP = 6  # pixels
_GROWTH_MS = 300


class Dendrogram(TreeChart):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._branches: Branches | None = None
        self._dragged: Cut | None = None
        self._growing = QVariantAnimation(self, startValue=0.0, endValue=1.0)
        self._growing.valueChanged.connect(self.redraw)
        self._shown = 0  # clusters, in the frame before
        self.setAccessibleName(str(msg("Dendrogram")))

    @property
    def branches(self) -> Branches:
        if self._branches is None or not self._branches.suits(self.tree, self.view):
            self._branches = Branches(self.tree, self.view)
        return self._branches

    def arrange(self) -> None:
        self._growing.stop()
        forwards = self._shown + (1 if self.detail.downwards else -1) == self.detail.count
        if forwards and self.tree is self.arranged and self.detail.row is not None:
            self._growing.setDuration(round(_GROWTH_MS / max(1, self.workspace.player.speed)))
            self._growing.start()
        self._shown = self.detail.count
        super().arrange()

    def draw(self, sketch: Sketch) -> None:
        assert self.state.frame
        labels = self.state.frame.labels
        self._draw_suggestion(sketch)
        self._draw_branches(sketch, labels)
        leaves.draw_marks(sketch, self.tree, labels, self.looks)
        leaves.draw_names(sketch, self.names)
        self._draw_inversions(sketch)
        self._draw_selection(sketch)
        self._draw_cluster_names(sketch, labels)
        self._draw_cut(sketch)
        self._draw_latest(sketch)

    def _draw_suggestion(self, sketch: Sketch) -> None:
        if self.detail.done and (count := self.tree.suggestion):
            low, high = np.minimum(self.tree.height_range(count), sketch.view.high[1])
            left, right = sketch.view.low[0], sketch.view.high[0]
            sketch.rectangle([left, low], [right, high], faded(theme().accent, 0.06))

    def _draw_branches(self, sketch: Sketch, labels: Ints) -> None:
        tree, branches = self.tree, self.branches
        unmade = first_unmade(self.detail)
        own = np.where(
            branches.parents < unmade,
            labels[tree.layout.order[branches.starts]],
            tree.layout.numbers[branches.nodes],
        )
        made, coloured = grown(self.detail, branches.parents), branches.nodes < unmade
        if self.detail.row is not None:  # drawn apart
            made &= branches.parents != len(tree) + self.detail.row
        colours, within = self.looks.colours(own), branches.parents < unmade
        width = 1.8 if sketch.view.scale[0] > 5 else 1
        for branch in branches.unsplit() if self.detail.done else ():
            node = branches.nodes[branch]
            start, stop = branches.starts[branch], branches.stops[branch]
            tip = tree.layout.centres[node], tree.heights[node]
            colour = faded(int(colours[branch]), 0.45)
            sketch.curve([(start - 0.5, 0), tip, (stop - 0.5, 0)], None, fill=colour)
        branches.draw(sketch, made & ~within, theme().muted, width)
        for colour in np.unique(colours[made & coloured]).tolist():
            chosen = made & coloured & (colours == colour)
            branches.draw(sketch, chosen & within, faded(colour, 1), width)
            branches.draw_uprights(sketch, chosen & ~within, faded(colour, 1), width)

    def _draw_cluster_names(self, sketch: Sketch, labels: Ints) -> None:
        """The names that the user has given, each where its cluster's branches meet."""
        tree, looks, branches = self.tree, self.looks, self.branches
        unmade = first_unmade(self.detail)
        nodes = branches.nodes[(branches.nodes < unmade) & (branches.parents >= unmade)]
        for node in nodes.tolist() if looks.names else ():
            k = int(labels[tree.layout.members(node)[0]])
            place = tree.layout.centres[node], tree.heights[node]
            if k in looks.names and sketch.view.box.contains(*sketch.view.to_pixels(place)):
                self._label(sketch, place, shortened(looks.names[k]), looks.colour(k).name())

    def _draw_inversions(self, sketch: Sketch) -> None:
        tree = self.tree
        nodes = len(tree) + tree.inversions
        wide = tree.layout.sizes[nodes] * sketch.view.scale[0] >= 12
        nodes = nodes[grown(self.detail, nodes) & wide]
        places = np.column_stack([tree.layout.centres[nodes], tree.heights[nodes]])
        sketch.marks(places[:200], theme().red, shapes.WEDGE, 9, rim=theme().surface)

    def _draw_latest(self, sketch: Sketch) -> None:
        if self.detail.row is None:
            return
        tree, node = self.tree, len(self.tree) + self.detail.row
        if grown(self.detail, np.array(node)):
            moving = self._growing.state() is QVariantAnimation.State.Running
            share = self._growing.currentValue() if moving and not sketch.exporting else 1
            self.branches.draw_growing(sketch, node, share, self.detail.downwards)
        else:
            self.branches.draw(sketch, self.branches.parents == node, theme().ink, 1.5, dashed=True)
        place = tree.layout.centres[node], tree.heights[node]
        if sketch.view.low[0] <= place[0] <= sketch.view.high[0] and place[1] < sketch.view.high[1]:
            self._label(sketch, place, number(place[1]), theme().ink)

    def _label(self, sketch: Sketch, place: tuple[float, float], text: str, colour: str) -> None:
        """On the side of the place that faces the root."""
        gap = theme().pixels(10)
        anchor, offset = ((1, 0.5), (-gap, 0)) if self.sideways else ((0.5, 1), (0, -gap))
        sketch.text(
            place, text, colour, anchor=anchor, offset=offset, size=11, bold=True, boxed=True
        )

    def _draw_selection(self, sketch: Sketch) -> None:
        """The branches that hold only chosen points; for one point, its way up to the root."""
        branches = self.branches
        for points, colour in self.workspace.marked_points(self.state):
            places = self.tree.layout.starts[points]
            if not len(places):
                continue
            before = np.bincount(places + 1, minlength=len(self.tree) + 1).cumsum()
            inside = before[branches.stops] - before[branches.starts]
            sizes = branches.stops - branches.starts
            chosen = inside == 1 if len(places) == 1 else (inside == sizes) & (sizes < len(places))
            chosen &= grown(self.detail, branches.parents)
            branches.draw(sketch, chosen, colour, 2.4 if sketch.view.scale[0] > 5 else 1.5)
            if len(places) == 1:
                sketch.marks([places[0], 0], colour, shapes.RING, 14)

    def _draw_cut(self, sketch: Sketch) -> None:
        cut, height = self._dragged or self.detail.cut, self._cut_in_view()
        sketch.horizontal(height, theme().accent, 2, dashed=True)
        lower, higher = (" →", " ←") if self.sideways else (" ↓", " ↑")
        beyond = (
            "" if cut.height == height else higher if 2 * height > sketch.view.high[1] else lower
        )
        place = (sketch.view.low if self.sideways else sketch.view.high)[0], height
        self._label(sketch, place, f"K = {number(cut.count)}{beyond}", theme().accent)

    def _cut_in_view(self) -> float:
        """A cut by count waits at the far edge until the run has found its height."""
        detail, top = self.detail, self.view.high[1]
        if self._dragged or detail.done or self._cuts_by_height:
            return float(min((self._dragged or detail.cut).height, 0.97 * top))
        return float(top * (0.03 if detail.downwards else 0.97))

    @property
    def _cuts_by_height(self) -> bool:
        return self.state.run.setup.values["distance_threshold"] is not None

    def _node_at(self, pointer: Pointer) -> int | None:
        order, place = self.tree.layout.order, round(pointer.place[0])
        node = self.branches.node_at(pointer, grown(self.detail, self.branches.parents))
        if node is None and 0 <= place < len(order) and len(pointer.within([place, 0], _GRIP)):
            return int(order[place])  # a leaf that has no branch yet
        return node

    def _is_on_cut(self, pointer: Pointer) -> bool:
        return pointer.is_near_y(self._cut_in_view(), _GRIP)

    def hover(self, pointer: Pointer | None) -> Text | None:
        on_cut = pointer is not None and self._is_on_cut(pointer)
        node = None if pointer is None or on_cut else self._node_at(pointer)
        cursors = Qt.CursorShape
        sizing = cursors.SizeHorCursor if self.sideways else cursors.SizeVerCursor
        self.viewport().setCursor(sizing if on_cut else cursors.ArrowCursor)
        self.workspace.highlight.set_points(self.state, self._members(node))
        if on_cut and not self.detail.done:
            return msg("Drag to cut the tree")
        if on_cut:
            return msg("Cut at height {height}: drag to move it", height=self.detail.cut.height)
        return None if node is None else self._describe(node)

    def _members(self, node: int | None) -> Ints:
        return np.empty(0, int) if node is None else np.sort(self.tree.layout.members(node))

    def _describe(self, node: int) -> Text:
        tree = self.tree
        if node < len(tree):
            return tree.name(node)
        values = {"n": tree.layout.sizes[node], "height": tree.heights[node]}
        if node < self.branches.first_resolved:
            return msg("{n} points at height {height}, not split further", **values)
        if node - len(tree) in tree.inversions:
            return msg(
                "{n} points, merged at height {height}. This is an inversion: the previous "
                "merge moved a centroid closer, so this merge is lower.",
                **values,
            )
        return msg("{n} points, merged at height {height}", **values)

    def click(self, pointer: Pointer) -> None:
        node = self._node_at(pointer)
        self.workspace.selection.set_points(self.state, self._members(node))

    def grab_at(self, pointer: Pointer) -> Drag | None:
        if not self._is_on_cut(pointer):
            return self._scrolling(pointer) if self.sideways else None
        by_height = self._cuts_by_height

        def move(now: Pointer) -> None:
            tree = self.tree
            most = min(tree.finest, len(tree) if by_height else N_CLUSTERS.high)
            height = float(
                f"{np.clip(now.place[1], tree.height_range(most)[0], now.view.high[1]):.4g}"
            )
            cut = self._dragged = Cut(min(tree.count_at(height), most), height)
            self.workspace.pause()
            if by_height:
                self.workspace.change(distance_threshold=height, gesture=drag, at=END)
            elif (
                cut.count != self.workspace.scene.setup.values["n_clusters"] or not self.detail.done
            ):
                self.workspace.change(n_clusters=cut.count, gesture=drag, at=END)

        def release() -> None:
            self._dragged = None

        drag = Drag(move, release)
        return drag

    def _scrolling(self, press: Pointer) -> Drag:
        first, per_leaf = press.view.low[0], press.view.scale[0]
        return Drag(lambda now: self.scroll_to(first + (press.pixel - now.pixel)[1] / per_leaf))
