"""Hierarchies on the canvas: the clusters that merge or split, and what was measured."""

import math

import numpy as np

from clustviz.algorithms.agglomerative.story import Merging
from clustviz.algorithms.divisive.story import Splitting
from clustviz.algorithms.tree.hierarchy import TreeDetail
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg, number
from clustviz.core.timeline import UNASSIGNED
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.marks import draw_stars, ring_changed
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.switch import Switch

OUTLINES = Switch("outlines", msg("Outlines"), default=True)
MEASURED = Switch("measured", msg("Measured distance"), default=True)

_ANGLES = np.linspace(0, np.pi, 20, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_MOST_LINKED = 14  # points of each side, between which every distance is drawn
_MOST_LINES = 150
_MOST_LISTED = 20
_FARTHEST_LABEL = 70  # pixels


class _Side:
    """The points of one node, as they lie in the plane."""

    def __init__(self, context: DrawContext, node: int) -> None:
        layout = context.detail_as(TreeDetail).tree.layout
        self.places = context.projection.positions.take(layout.members(node), axis=0)
        lone = len(self.places) == 1 and not context.detail_as(TreeDetail).downwards
        self.colour = context.palette.colour(UNASSIGNED if lone else layout.numbers[node])
        reach = _DIRECTIONS @ self.places.T
        self.outermost = self.places[np.concatenate([reach.argmax(axis=1), reach.argmin(axis=1)])]

    def outline(self, sketch: Sketch, context: DrawContext) -> Floats:
        """The outermost point in each direction, pushed further that way: a rounded hull."""
        outwards = np.vstack([_DIRECTIONS, -_DIRECTIONS]) / sketch.view.scale[0]
        corners = self.outermost + outwards * theme().pixels(context.point_size / 2 + 6)
        return np.vstack([corners, corners[0]])


class _TreeOverlay(Overlay):
    switches = (OUTLINES, MEASURED)
    sides: tuple[_Side, ...] = ()

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        self.sides = tuple(
            _Side(context, node) for node in _active_nodes(context.detail_as(TreeDetail))
        )

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        if context.shows(OUTLINES):
            for side in self.sides:
                sketch.curve(side.outline(sketch, context), None, fill=faded(side.colour, 0.1))

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        if context.shows(OUTLINES):
            for side in self.sides:
                sketch.curve(side.outline(sketch, context), side.colour)
        if self.sides and context.shows(MEASURED):
            self.measure(sketch, context)

    def measure(self, sketch: Sketch, context: DrawContext) -> None:
        """Draw what decided this step."""

    def draw_pair(self, sketch: Sketch, context: DrawContext, pair: Ints, distance: float) -> None:
        ends = context.projection.positions[pair]
        sketch.curve(ends, theme().ink, 2)
        sketch.marks(ends, theme().ink, shapes.RING, context.point_size + 12)
        self.draw_label(sketch, ends, number(distance))

    def draw_label(self, sketch: Sketch, ends: Floats, text: Text) -> None:
        """Above small clusters, which it would hide; or else on the upper side of the line."""
        place, outwards = ends.mean(axis=0), np.array([0.0, -1.0])
        top = max(side.outermost[:, 1].max() for side in self.sides)
        if (top - place[1]) * sketch.view.scale[0] < theme().pixels(_FARTHEST_LABEL):
            place[1] = top
        else:
            across, down = np.diff(sketch.view.to_pixels(ends), axis=0)[0]
            angle = (np.arctan2(down, across) + np.pi / 2) % np.pi - np.pi / 2
            outwards = np.array([np.sin(angle), -np.cos(angle)])
        anchor = tuple(0.5 - outwards / np.abs(outwards).max() / 2)
        offset = tuple(outwards * theme().pixels(22))
        sketch.text(place, text, anchor=anchor, offset=offset, bold=True, boxed=True)


def _active_nodes(detail: TreeDetail) -> list[int]:
    """The two sides of the merge or split, or the cluster that is still being split."""
    if detail.row is None:
        return []
    if detail.downwards and detail.row == len(detail.tree) - 1 - detail.count:
        return [len(detail.tree) + detail.row]
    return list(detail.tree.layout.children[detail.row].tolist())


class MergeOverlay(_TreeOverlay):
    detail = Merging

    def measure(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Merging)
        height = float(detail.tree.linkage[detail.row, 2])
        one, other = (side.places for side in self.sides)
        if detail.pair is not None:
            self.draw_pair(sketch, context, detail.pair, height)
            return
        centres = np.array([one.mean(axis=0), other.mean(axis=0)])
        if detail.linkage.needs_means:
            sketch.curve(centres, theme().ink, 2)
            groups = centres[[len(one) > 1, len(other) > 1]]
            sketch.marks(groups, theme().ink, shapes.PLUS, 10, rim=theme().surface)
            text = msg("height {height}", height=height)
        else:
            one, other = _some(one, _MOST_LINKED), _some(other, _MOST_LINKED)
            opacity = np.clip((len(one) * len(other)) ** -0.4, 0.22, 0.8)
            sketch.lines(one[:, None], other[None], faded(theme().ink, opacity))
            text = msg("mean {height}", height=height)
        self.draw_label(sketch, centres, text)

    def legend(self, context: DrawContext) -> list[Entry]:
        """Among many clusters, only the one that was just made."""
        detail = context.detail_as(Merging)
        if detail.done:
            return super().legend(context)
        alone = int((context.labels == UNASSIGNED).sum())
        if detail.row is None or detail.count - alone <= _MOST_LISTED:
            entries = super().legend(context)[: detail.count - alone]
        else:
            layout, node = detail.tree.layout, len(detail.tree) + detail.row
            k, palette = layout.numbers[node], context.palette
            entries = [
                Entry(palette.name(k), layout.sizes[node], palette.colour(k), palette.shape(k))
            ]
        if alone:
            entries.append(Entry(msg("Not yet merged"), alone, theme().faint, shapes.CIRCLE))
        return entries


class SplitOverlay(_TreeOverlay):
    detail = Splitting

    def measure(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Splitting)
        positions = context.projection.positions
        assert detail.row is not None
        layout, node = detail.tree.layout, len(detail.tree) + detail.row
        stays = context.palette.colour(layout.numbers[node])
        leaves = context.palette.colour(len(detail.tree) - 1 - detail.row)
        if detail.splinter is not None:
            members, mover = layout.members(node), positions[detail.splinter[-1]]
            rest = members[context.labels[members] == layout.numbers[node]]
            for points, colour in ((rest, stays), (detail.splinter, leaves)):
                opacity = np.clip(len(points) ** -0.35, 0.3, 0.8)
                sketch.lines(positions[_some(points, _MOST_LINES)], mover, faded(colour, opacity))
        if detail.widest is not None:
            self.draw_pair(sketch, context, detail.widest, detail.tree.heights[node])
        ring_changed(sketch, context, detail.changed)
        if detail.centres is not None:
            stars = context.projection.to_plane(detail.centres)
            colours = np.array([stays.rgba(), leaves.rgba()])
            draw_stars(sketch, stars, colours)


def _some(items: np.ndarray, most: int) -> np.ndarray:
    return items[:: math.ceil(len(items) / most)]


OVERLAYS = (MergeOverlay, SplitOverlay)
