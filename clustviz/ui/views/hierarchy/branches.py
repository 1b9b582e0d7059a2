"""The branches of a tree that can be told apart in one view: a few thousand at most.

A branch belongs to a node: it rises from the node to its parent's height, then runs to the parent.
"""

import numpy as np

from clustviz.algorithms.tree.hierarchy import Hierarchy, TreeDetail
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.ui.kit.theme import theme
from clustviz.ui.plot.pointer import Pointer
from clustviz.ui.plot.sketch import Colour, Sketch
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.views.hierarchy.sideways import SidewaysView

_MOST_THICK = 1200  # branches; Qt is slow to draw more at any width but 1
_REACH = 7  # pixels


def first_unmade(detail: TreeDetail) -> int:
    """The first node that is not within one of the present clusters."""
    return 2 * len(detail.tree) - detail.count


def grown(detail: TreeDetail, nodes: Ints) -> Flags:
    """Whether these merges or splits have happened, or else the run is over."""
    merged = nodes < first_unmade(detail)
    return np.asarray((merged != detail.downwards) | detail.done)


class Branches:
    def __init__(self, tree: Hierarchy, view: Viewport) -> None:
        self.tree, self.view = tree, view
        layout, per_leaf = tree.layout, view.scale[0]
        forks = self.first_resolved + np.flatnonzero(
            layout.sizes[self.first_resolved :] * per_leaf >= 1
        )
        starts = layout.starts[forks]
        forks = forks[(starts <= view.high[0]) & (starts + layout.sizes[forks] >= view.low[0])]
        nodes = layout.children[forks - len(tree)].ravel()
        parents = tree.parents[nodes]
        # All that hangs from a node narrower than a pixel is one line to the floor.
        feet = np.where(layout.sizes[nodes] * per_leaf < 1, 0, tree.heights[nodes])
        left, top, right, bottom = view.edges(3)
        own = view.to_pixels(np.column_stack([layout.centres[nodes], feet]))
        above = view.to_pixels(np.column_stack([layout.centres[parents], tree.heights[parents]]))
        pixels = np.hstack([own, above]).clip([left, top] * 2, [right, bottom] * 2)
        pixels = np.floor(pixels).astype(np.int64)
        distinct = np.unique(pixels @ (1 << np.array([0, 15, 30, 45])), return_index=True)[1]

        self.nodes, self.parents = nodes[distinct], parents[distinct]
        self.starts = layout.starts[self.nodes]
        self.stops = self.starts + layout.sizes[self.nodes]
        # Each branch's foot, corner and end, on the middles of pixels, where lines are crisp.
        corner = [2, 1] if isinstance(view, SidewaysView) else [0, 3]
        self._pixels = pixels[distinct][:, [[0, 1], corner, [2, 3]]] + 0.5
        self._places: Floats = view.to_places(self._pixels)

    @property
    def first_resolved(self) -> int:
        """Lower nodes are points, or clusters that were never split."""
        return 2 * len(self.tree) - self.tree.finest

    def suits(self, tree: Hierarchy, view: Viewport) -> bool:
        ranges = [self.view.low, self.view.high], [view.low, view.high]
        return tree is self.tree and view.box == self.view.box and np.array_equal(*ranges)

    def draw(
        self, sketch: Sketch, chosen: Flags, colour: Colour, width: float, dashed: bool = False
    ) -> None:
        places = self._places[chosen]
        width = width if len(places) <= _MOST_THICK else 1
        sketch.lines(places[:, :2], places[:, 1:], colour, width, dashed)

    def draw_uprights(self, sketch: Sketch, chosen: Flags, colour: Colour, width: float) -> None:
        sketch.lines(self._places[chosen, 0], self._places[chosen, 1], colour, width)

    def draw_growing(self, sketch: Sketch, node: int, share: float, downwards: bool) -> None:
        """The two branches that meet at a node, this far along their way."""
        for path in self._places[self.parents == node]:
            start, corner, end = path[::-1] if downwards else path
            first, second = np.clip([2 * share, 2 * share - 1], 0, 1)
            bend = start + (corner - start) * first
            sketch.curve([start, bend, bend + (end - corner) * second], theme().ink, 2.4)

    def unsplit(self) -> Ints:
        """The branches that end in a cluster that was never split, and are wide enough to show."""
        wide = (self.stops - self.starts) * self.view.scale[0] >= 1
        whole = (self.nodes >= len(self.tree)) & (self.nodes < self.first_resolved)
        return np.flatnonzero(whole & wide)

    def node_at(self, pointer: Pointer, drawn: Flags) -> int | None:
        """An upright stands for the node below it, and a crossbar for the merge that it is."""
        starts, ends = self._pixels[:, :2], self._pixels[:, 1:]
        nearest = pointer.pixel.clip(np.minimum(starts, ends), np.maximum(starts, ends))
        distances = np.linalg.norm(nearest - pointer.pixel, axis=-1)
        distances[~drawn] = np.inf
        if distances.min(initial=np.inf) <= theme().pixels(_REACH):
            return int(np.column_stack([self.nodes, self.parents]).flat[distances.argmin()])
        x, y = pointer.place
        for branch in self.unsplit() if drawn.all() else ():
            node = self.nodes[branch]
            if self.starts[branch] <= x + 0.5 < self.stops[branch] and y < self.tree.heights[node]:
                return int(node)
        return None
