"""The frame of a dendrogram: which way it lies, what is in view, and the room for its names."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QWheelEvent

from clustviz.algorithms.tree.hierarchy import Hierarchy, TreeDetail
from clustviz.ui.kit.guard import guarded
from clustviz.ui.kit.magnify import magnification
from clustviz.ui.kit.theme import theme
from clustviz.ui.pages.page import Chart, is_on_screen
from clustviz.ui.plot.viewport import Viewport
from clustviz.ui.state.workspace import Workspace
from clustviz.ui.views.hierarchy import leaves
from clustviz.ui.views.hierarchy.sideways import SIDEWAYS, SidewaysView

_HEADROOM = 1.12  # times the greatest height in view
_FOOTROOM = 7  # pixels, for the leaves' marks
_GROWTH = 1.5  # the height axis grows by this factor at a time, and not at every merge
_FEWEST_LEAVES = 6  # that zooming in leaves in view
_Y_AXIS, _X_AXIS = 70, 50  # pixels that each takes from the leaves, with the margins
_LINE, _SMALLEST_TYPE = 13, 9  # pixels for each name: in a tree that scrolls, and at the least
_MOST_SCROLLED = 60  # leaves; a larger tree is first shown whole, unless it nearly fits
_NAMES_BELOW, _NAMES_BESIDE = 0.4, 0.6  # the most of the chart that names may take
_WHEEL_STEP = 40  # eighths of a degree for each leaf


class TreeChart(Chart):
    """Places are a leaf's position and a height, whichever way the tree lies."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sideways = False
        self.names = leaves.Names({}, QFont(), False, 0, False)
        self.arranged: Hierarchy | None = None
        self._laying_out = False
        self._first_range: list[float] = []
        self.box.sigRangeChanged.connect(self._follow_zoom)
        self.box.sigResized.connect(self._follow_zoom)
        self.frame.geometryChanged.connect(self._follow_size)
        workspace.sceneChanged.connect(self._follow_switch)

    @property
    def detail(self) -> TreeDetail:
        return self.state.detail_as(TreeDetail)

    @property
    def tree(self) -> Hierarchy:
        return self.detail.tree

    @property
    def view(self) -> Viewport:
        view = super().view
        return SidewaysView(view.box, view.low[::-1], view.high[::-1]) if self.sideways else view

    @property
    def leaf_range(self) -> list[float]:
        return list(self.box.viewRange()[self.sideways])

    @property
    def is_zoomed(self) -> bool:
        return bool(np.ptp(self.leaf_range) < len(self.tree))

    @property
    def missing_height(self) -> int:
        line = theme().pixels(_LINE)
        return max(0, math.ceil((len(self.tree) + 1 - self._lines(line)) * line)) * self.sideways

    def arrange(self) -> None:
        if self.tree is not self.arranged:
            self.arranged = self.tree
            self._lay_out()
        if self.sideways and self.detail.row is not None:
            low, high = self.leaf_range
            latest = self.tree.layout.centres[len(self.tree) + self.detail.row]
            if not low + 1 <= latest <= high - 1:
                self.scroll_to(latest - (high - low) / 2)
        self._follow_zoom()

    def fit(self) -> None:
        self._show_leaves(-self._margin, len(self.tree) - 1 + self._margin)

    def scroll_to(self, first: float) -> None:
        span = float(np.ptp(self.leaf_range))
        first = max(-self._margin, min(first, len(self.tree) - 1 + self._margin - span))
        self._show_leaves(first, first + span)

    @guarded
    def wheelEvent(self, event: QWheelEvent) -> None:
        """A list of names scrolls as any list does, and zooms with Ctrl."""
        zooming = event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if self.sideways and self.names.texts and self.is_zoomed and not zooming:
            self.scroll_to(self.leaf_range[0] - event.angleDelta().y() / _WHEEL_STEP)
        else:
            super().wheelEvent(event)

    @property
    def _margin(self) -> float:
        return 0.7 if self.sideways else 0.5 + len(self.tree) / 100

    def _show_leaves(self, low: float, high: float) -> None:
        (self.box.setYRange if self.sideways else self.box.setXRange)(low, high, padding=0)

    @property
    def _smallest_type(self) -> int:
        """An enlarged chart keeps the same limit on screen, and so names more leaves."""
        return round(theme().pixels(_SMALLEST_TYPE) / magnification(self))

    def _lines(self, pixels: int) -> float:
        """How many leaves have room when the tree is on its side."""
        return float(self.frame.height() - theme().pixels(_X_AXIS)) / pixels

    def _should_lie_sideways(self) -> bool:
        """As the scene says, or else if that shows names which would not be in full upright."""
        if (chosen := self.workspace.scene.switches.get(SIDEWAYS.name)) is not None:
            return chosen
        count, smallest = len(self.tree), self._smallest_type
        most = self._lines(smallest) - 1
        scrolled = np.clip(_MOST_SCROLLED, 1.5 * most, 2.5 * most)  # a glimpse would hide the shape
        if count > (scrolled if is_on_screen(self) else most):
            return False
        per_leaf = (self.frame.width() - theme().pixels(_Y_AXIS)) / (1.02 * count)
        room = _NAMES_BELOW * self.frame.height()
        return not leaves.fit_names(self.tree, range(0), per_leaf, room, smallest, False).in_full

    def _follow_switch(self) -> None:
        if self.arranged and self._should_lie_sideways() != self.sideways:
            self._lay_out()

    def _follow_size(self) -> None:
        """A view that the user has zoomed or scrolled is kept, unless the tree has to turn."""
        if self.arranged and self.leaf_range == self._first_range:
            self._lay_out()
        else:
            self._follow_switch()

    def _lay_out(self) -> None:
        self._laying_out = True
        count, box = len(self.tree), self.box
        sideways = self.sideways = self._should_lie_sideways()
        self.x_axis.setVisible(sideways)
        self.y_axis.setVisible(not sideways)
        (self.x_axis if sideways else self.y_axis).set_title(self.tree.height_name)
        box.invertX(sideways)
        box.invertY(sideways)
        box.setMouseEnabled(not sideways, sideways)
        free, bound = (None, None, None), (-self._margin, count - 1 + self._margin)
        limits = (*bound, min(count, _FEWEST_LEAVES))
        x, y = (free, limits) if sideways else (limits, free)
        box.setLimits(xMin=x[0], xMax=x[1], minXRange=x[2], yMin=y[0], yMax=y[1], minYRange=y[2])
        self.fit()
        if sideways and is_on_screen(self) and count + 1 > self._lines(self._smallest_type):
            lines = self._lines(theme().pixels(_LINE))
            self._show_leaves(-self._margin, max(lines, _FEWEST_LEAVES))
        self._first_range, self._laying_out = self.leaf_range, False
        self._follow_zoom()
        self.redraw()

    def _follow_zoom(self) -> None:
        if self.arranged is None or self._laying_out:
            return
        self._laying_out = True
        tree, (low, high), size = self.arranged, self.leaf_range, self.frame.size()
        places = leaves.places_between(tree, low, high)
        per_leaf, smallest = self.view.scale[0], self._smallest_type
        room = _NAMES_BESIDE * size.width() if self.sideways else _NAMES_BELOW * size.height()
        self.names = leaves.fit_names(tree, places, per_leaf, room, smallest, self.sideways)
        depth = math.ceil(self.names.depth) + 3
        self.frame.setContentsMargins(*((10, 6, depth, 2) if self.sideways else (2, 6, 8, depth)))
        top = _HEADROOM * min(self._tallest_in_view(places), self._tallest_so_far())
        length = self.box.width() if self.sideways else self.box.height()
        foot = top * theme().pixels(_FOOTROOM) / max(length, 50)
        (self.box.setXRange if self.sideways else self.box.setYRange)(-foot, top, padding=0)
        self._laying_out = False

    def _tallest_in_view(self, places: range) -> float:
        """Of the branches about as wide as the view, and those that its leaves first join."""
        tree = self.tree
        narrow = tree.layout.sizes <= max(2 * len(places), _MOST_SCROLLED * self.sideways)
        narrow[tree.parents[tree.layout.order[places.start : places.stop]]] = True
        return float(tree.heights[narrow].max() or tree.levels[-1] or 1)

    def _tallest_so_far(self) -> float:
        """A round height above the merges that have been made, which tells nothing of the rest."""
        tree, detail = self.tree, self.detail
        if detail.done or detail.downwards or not tree.levels[-1]:
            return math.inf
        first = tree.levels[np.searchsorted(tree.levels, 0, "right")]
        reached = max(tree.levels[len(tree) - detail.count], first)
        return float(_GROWTH ** math.ceil(math.log(reached, _GROWTH)))
