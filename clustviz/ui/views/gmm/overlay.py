"""A mixture on the canvas: ellipses that glide, points in mixed colours, and the density."""

from collections.abc import Callable, Hashable

import numpy as np

from clustviz.algorithms.gmm.mixture import Mixture
from clustviz.algorithms.gmm.passes import cost_per_point
from clustviz.algorithms.gmm.story import Components
from clustviz.core.arrays import Flags, Floats
from clustviz.core.messages import msg, number
from clustviz.ui.canvas.context import DrawContext
from clustviz.ui.canvas.layers.ellipses import ellipses
from clustviz.ui.canvas.layers.marks import draw_stars, ring_changed
from clustviz.ui.canvas.legend.entries import Entry
from clustviz.ui.canvas.overlay import Overlay
from clustviz.ui.kit.text import Text
from clustviz.ui.kit.theme import faded, theme
from clustviz.ui.plot import shapes
from clustviz.ui.plot.palette import blend
from clustviz.ui.plot.sketch import Cloud, Sketch
from clustviz.ui.state.switch import Switch

ELLIPSES = Switch("ellipses", msg("Ellipses at 1σ and 2σ"), default=True)
BLENDING = Switch("blending", msg("Blend by responsibility"), default=True)
DENSITY = Switch("density", msg("Density map"), planar=True)

_BLENDING_WORK = 50_000_000  # what a step can spare, in the units of `cost_per_point`
_MAP_WORK = 5_000_000
_FINEST_MAP = 3  # pixels
_MOST_FILLED = 24
_MANY_POINTS = 20_000  # points, among which a tint or a coloured line is lost
_MOST_LISTED = 6


class MixtureOverlay(Overlay):
    detail = Components
    switches = (ELLIPSES, BLENDING, DENSITY)
    glides = True

    def __init__(self) -> None:
        self._pictures: dict[str, tuple[Hashable, np.ndarray]] = {}

    def restyle(self, context: DrawContext, points: Cloud) -> None:
        colouring = context.detail_as(Components).colouring
        if colouring and context.shows(BLENDING) and _can_blend(colouring):
            packed = context.palette.colours(np.arange(len(colouring.weights)))
            key = colouring, packed.tobytes()
            points.colours = self._cached("points", key, lambda: _mixed_colours(colouring, packed))

    def under(self, sketch: Sketch, context: DrawContext) -> None:
        if (mixture := context.detail_as(Components).mixture) and context.shows(DENSITY):
            key = (mixture, *sketch.view.low, *sketch.view.high)
            shading = self._cached("map", key, lambda: _density_map(sketch, context, mixture))
            sketch.image(shading, sketch.view.low, sketch.view.high, smooth=True)

    def over(self, sketch: Sketch, context: DrawContext) -> None:
        detail = context.detail_as(Components)
        ring_changed(sketch, context, detail.changed)
        if detail.mixture is None:
            return
        if context.projection.basis is None:  # t-SNE does not keep the shape of a Gaussian
            means = context.projection.to_plane(detail.mixture.means)
            draw_stars(sketch, means, context.palette.colours(np.arange(len(means))))
            return
        now = _in_plane(context, detail.mixture)
        earlier = context.before_as(Components).mixture
        before = _in_plane(context, earlier) if earlier else now
        weights, means, covariances = map(context.between, before, now)
        if context.shows(ELLIPSES) and len(detail.mixture.family.columns) == 1:
            _draw_bells(
                sketch, context, weights, means[:, 0], covariances[:, 0, 0], detail.mixture.floored
            )
        elif context.shows(ELLIPSES):
            _draw_ellipses(sketch, context, means, covariances)
        colours = context.palette.colours(np.arange(len(means)))
        draw_stars(sketch, means, colours)

    def legend(self, context: DrawContext) -> list[Entry]:
        entries, colouring = super().legend(context), context.detail_as(Components).colouring
        if colouring and context.shows(BLENDING) and not _can_blend(colouring):
            entries.insert(
                0,
                Entry(msg("Too many points to blend colours"), None, theme().muted, shapes.HIDDEN),
            )
        return entries

    def describe(self, context: DrawContext, point: int) -> list[Text]:
        if (colouring := context.detail_as(Components).colouring) is None:
            return []
        shares = colouring.responsibilities(context.projection.space.points[[point]])[0]
        return [
            msg("Responsibility of Gaussian {k}: {share}", k=k, share=number(shares[k], 6))
            for k in np.argsort(-shares, kind="stable")[:_MOST_LISTED]
        ]

    def _cached(self, name: str, key: Hashable, make: Callable[[], np.ndarray]) -> np.ndarray:
        """An M step leaves the colours as they were, and an E step the map."""
        if name not in self._pictures or self._pictures[name][0] != key:
            self._pictures[name] = key, make()
        return self._pictures[name][1]


def _mixed_colours(colouring: Mixture, packed: np.ndarray) -> np.ndarray:
    mixed = colouring.blend(packed.view(np.uint8).reshape(-1, 4).astype(float) + 0.5)
    return np.stack(list(mixed.T.astype(np.uint8)), axis=1).view(np.uint32).ravel()


def _can_blend(colouring: Mixture) -> bool:
    return len(colouring.family.columns.T) * cost_per_point(colouring.gaussians) <= _BLENDING_WORK


def _in_plane(context: DrawContext, mixture: Mixture) -> tuple[Floats, Floats, Floats]:
    """Weights, means and covariances. A Gaussian projected onto a plane is a Gaussian too."""
    projection = context.projection
    assert projection.basis is not None
    return (
        mixture.weights,
        projection.to_plane(mixture.means),
        mixture.covariances(projection.basis),
    )


def _draw_ellipses(
    sketch: Sketch, context: DrawContext, means: Floats, covariances: Floats
) -> None:
    for k, (mean, outline) in enumerate(zip(means, ellipses(covariances), strict=True)):
        colour = context.palette.colour(k)
        if len(means) > _MOST_FILLED or len(context.labels) > _MANY_POINTS:
            sketch.curve(mean + 2 * outline, faded(theme().ink, 0.6), 1)
        else:
            sketch.curve(mean + 2 * outline, colour, fill=faded(colour, 0.07))
        sketch.curve(mean + outline, theme().ink, 1)


def _draw_bells(
    sketch: Sketch,
    context: DrawContext,
    weights: Floats,
    means: Floats,
    variances: Floats,
    collapsed: Flags,
) -> None:
    """One column has no ellipses: each weighted density stands over the line of points."""
    steps, deviations = np.linspace(-4, 4, 81), np.sqrt(variances)
    peaks = weights / deviations
    ordinary = peaks[~collapsed]  # a collapsed one may run off the top
    height = 0.8 * max(sketch.view.high[1], 0) / (ordinary if len(ordinary) else peaks).max()
    for k, (mean, deviation, peak) in enumerate(zip(means, deviations, peaks, strict=True)):
        bell = np.column_stack([mean + deviation * steps, height * peak * np.exp(-(steps**2) / 2)])
        colour = context.palette.colour(k)
        sketch.curve(bell, None, fill=faded(colour, 0.1))
        sketch.curve(bell, colour, 2)


def _density_map(sketch: Sketch, context: DrawContext, mixture: Mixture) -> np.ndarray:
    """Shaded by the root of p(x), against the densest points, so that thin tails still show."""
    view, points = sketch.view, context.projection.space.points
    size = np.array(view.box.size().toTuple())
    spacing = max(_FINEST_MAP, np.sqrt(size.prod() * cost_per_point(mixture.gaussians) / _MAP_WORK))
    places = view.grid(spacing)
    grid = context.projection.from_plane(places.reshape(-1, 2))
    densest = np.quantile(mixture.log_density(points[:: 1 + len(points) // 500]), 0.95)
    shades = np.exp((mixture.log_density(grid) - densest).clip(-30, 0) / 2)
    clear, full = (f"#{opacity:02x}{theme().accent[1:]}" for opacity in (0, 120))
    return blend(clear, full, shades).reshape(places.shape[:2])


OVERLAYS = (MixtureOverlay,)
