"""The mean, the axes as they are found, and the points sliding onto them."""

import numpy as np
from PySide6.QtGui import QColor

from clustviz.algorithms.pca.story import Principal, Stage
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.scene.projection import Projection
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.labels import draw_labels, keep_clear_of_line
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.switch import Switch
from clustviz.ui.views.pca.lines import (
    basis_of,
    centre_of,
    draw_residuals,
    draw_through,
    half_axes,
    thinned,
)
from clustviz.ui.views.pca.spread import draw_ellipse, draw_plane, draw_shift
from clustviz.ui.views.pca.viewpoint import picture_of_step

RESIDUALS = Switch("residuals", msg("Residuals"), default=True)

_MOST_AXES = 3
_LABEL_HEIGHT = 32  # pixels
_BEYOND_END = 30  # pixels of an axis's line that its label keeps clear of
_SHORTEST = 12  # pixels; a shorter axis points out of the screen


class AxesOverlay(Overlay):
    detail = Principal
    glides = moves_points = True

    def __init__(self) -> None:
        self.labelled_ends: dict[int, Floats] = {}
        self._reconstructed: dict[tuple[object, int], Floats] = {}

    def picture(self, context: DrawContext) -> Projection:
        return picture_of_step(context, may_turn=True)

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        points.places = self._sliding(context)
        points.colours = np.full_like(points.colours, faded(theme().muted, 0.75).rgba())

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Principal)
        centre, places = centre_of(context), thinned(context.projection.positions)
        before, is_3d = context.before_as(Principal), context.projection.box is not None
        if detail.stage >= Stage.CENTRED and not is_3d:
            for direction in np.eye(2):
                draw_through(sketch, centre, direction, theme().faint)
        draw_shift(sketch, context)
        if is_3d and detail.found > 1:
            draw_plane(sketch, context, 1 if before.found > 1 else context.glide)
        elif detail.stage is Stage.COVARIANCE or (
            detail.found and (is_3d or context.projection.is_whole)
        ):
            draw_ellipse(sketch, context)
        if not context.shows(RESIDUALS):
            return
        if _projects_onto_line(detail):
            feet = thinned(self._reconstructed_from(context, 1))
            arriving = before.stage <= detail.stage and not _projects_onto_line(before)
            grown = context.between(places, feet) if arriving else feet
            draw_residuals(sketch, places, grown, theme().red)
            sketch.marks(grown, theme().red, size=4)
        elif (slid := self._sliding(context)) is not context.projection.positions:
            draw_residuals(sketch, places, thinned(slid), theme().red)
            sketch.marks(places, theme().faint, shapes.HOLLOW, context.point_size * 0.8)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Principal)
        centre, known = centre_of(context), context.before_as(Principal).found
        halves, tips = half_axes(context)[: min(detail.found, _MOST_AXES)], {}
        for k, half in reversed(list(enumerate(halves))):
            if np.hypot(*(half * sketch.view.scale)) < _SHORTEST:
                continue
            # An axis has no sign, so its label stays at the end where it was.
            last = self.labelled_ends.get(k, half)
            half = self.labelled_ends[k] = half if half @ last >= 0 else -half
            below_top = sketch.view.to_pixels(centre + half)[1] - sketch.view.box.top()
            if context.headroom and below_top < context.headroom + theme().pixels(_LABEL_HEIGHT):
                half = -half  # or the caption would cover the label
            if k == 0 and context.projection.box is None:
                draw_through(sketch, centre, half, faded(theme().red, 0.5))
            tips[k] = _draw_axis(sketch, centre, half, 1 if k < known else context.glide, k)
        for k, tip in tips.items():
            outward = tip - sketch.view.to_pixels(centre)
            draw_labels(sketch, tip, [f"PC{k + 1}"], _colour(k), outward=outward, bold=True)
        if detail.stage >= Stage.CENTRED:
            sketch.marks(centre, theme().ink, shapes.PLUS, 12, rim=theme().surface)

    def legend(self, context: DrawContext) -> list[Entry]:
        detail = context.detail_as(Principal)
        entries = []
        if detail.stage > Stage.READY:
            entries.append(Entry(msg("Mean"), None, theme().ink, shapes.PLUS))
        for k, share in enumerate(detail.analysis.axes.shares[: min(detail.found, 2)]):
            name = msg("PC{k}: {share:.1%}, drawn to ±2σ", k=k + 1, share=share)
            entries.append(Entry(name, None, _colour(k), shapes.SQUARE))
        return entries

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        detail = context.detail_as(Principal)
        analysis, values = detail.analysis, context.projection.space.points[point]
        scores = analysis.axes.scores(values, min(detail.found, _MOST_AXES))
        lines: list[Text] = [
            msg("Score on PC{k}: {score}", k=k + 1, score=score) for k, score in enumerate(scores)
        ]
        if detail.stage is Stage.RECONSTRUCTED and analysis.errors[detail.used]:
            distance = np.linalg.norm(values - analysis.reconstructed(values, detail.used))
            lines.append(msg("Distance from its reconstruction: {distance}", distance=distance))
        return lines

    def _sliding(self, context: DrawContext) -> Floats:
        """Where the points are now: in place, or on their way to or from their reconstructions."""
        before, now = (
            self._reconstructed_from(context, count)
            if (count := _components_holding_points(context, detail))
            else context.projection.positions
            for detail in (context.before_as(Principal), context.detail_as(Principal))
        )
        return now if before is now or context.glide == 1 else context.between(before, now)

    def _reconstructed_from(self, context: DrawContext, count: int) -> Floats:
        """Only their places in the plane, which is much less work than all their coordinates."""
        key = context.projection, count
        if key not in self._reconstructed:
            axes, basis = context.detail_as(Principal).analysis.axes, basis_of(context)
            mapping = axes.components[:count].T @ (axes.components[:count] @ basis)
            places = context.projection.positions
            if not np.allclose(mapping, basis):
                places = context.projection.space.points @ mapping
                places += centre_of(context) - axes.mean @ mapping
            self._reconstructed = dict([*list(self._reconstructed.items())[-1:], (key, places)])
        return self._reconstructed[key]


def _draw_axis(sketch: Sketch, centre: Floats, half: Floats, growth: float, k: int) -> Floats:
    """Returns the pixel at its end, as a row."""
    view, grown = sketch.view, half * growth
    sketch.lines(centre - grown, centre + grown, _colour(k), 3)
    reach = grown + half * _BEYOND_END / np.hypot(*(half * view.scale))
    keep_clear_of_line(sketch, *view.to_pixels([centre - reach, centre + reach]))
    return view.to_pixels([centre + grown])


def _projects_onto_line(detail: Principal) -> bool:
    in_a_plane = len(detail.analysis.names) == 2
    if detail.stage is Stage.PROJECTED:
        return in_a_plane or detail.used == 1
    return in_a_plane and detail.stage is Stage.AXES and detail.found == 2


def _components_holding_points(context: DrawContext, detail: Principal) -> int:
    """The points are drawn on the line or plane of so many components, or in place for 0."""
    if detail.stage is Stage.AXES and detail.found == 3 and context.projection.box:
        return 2
    return detail.used if detail.stage is Stage.RECONSTRUCTED else 0


def _colour(k: int) -> QColor:
    return QColor((theme().red, theme().accent, theme().muted)[k])
