"""Contours: the positions in a plane that are equally far from a centre under a measure."""

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.distance import formulas
from clustviz.distance.measures import Domain
from clustviz.distance.points import MeasuredPoints

_ANGLES = np.linspace(0, 2 * np.pi, 360, endpoint=False)  # with the corners of square and diamond
_AXES = np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])
_FAR = 20  # a region without end is closed off this many widths of the data away
_HALVINGS = 26
_RADII: dict[str, list[float]] = {  # for the measures that have no units
    "mahalanobis": [0.5, 1, 1.5],
    "canberra": [0.1, 0.25, 0.5, 0.75],
    "czekanowski": [0.05, 0.1, 0.2],
    "cosine": [0.01, 0.05, 0.2],
    "correlation": [1],
}


def has_contours(space: MeasuredPoints) -> bool:
    """Whether the points lie in a plane in which every position could be a point."""
    return (
        space.prepared.points.shape[1] == 2
        and space.measure.domain is not Domain.BINARY
        and bool((space.rule.kinds == formulas.INTERVAL).all())
    )


def contour(space: MeasuredPoints, centre: Floats, radius: float) -> list[Floats]:
    """Closed polylines, in prepared coordinates, around all within `radius` of `centre`."""
    if not (has_contours(space) and len(space) and np.isfinite([*centre, radius]).all()):
        return []
    centre = np.asarray(centre, float)
    if space.rule.formula == formulas.CZEKANOWSKI and (centre < 0).any():
        return []
    if space.rule.formula in formulas.NORMS and space.points.shape[1] == 2:
        circle = _directions(_ANGLES)
        unit_ball = circle / space.between(np.zeros((1, 2)), circle).T
        outline = space.transform.backward(space.embed(centre[None]) + radius * unit_ball)
    else:
        outline = _traced(space, centre, radius)
    return [np.vstack([outline, outline[:1]])]


def vantage(space: MeasuredPoints) -> Floats:
    """Where to centre the contours: the middle of the data.

    Some measures are undefined at the origin, which is the middle of z-scores, so they get a
    position a little to one side.
    """
    prepared, is_norm = space.prepared, space.rule.formula in formulas.NORMS
    return prepared.middle + (0 if is_norm else prepared.widths * (0.2, 0.1))


def round_radii(space: MeasuredPoints) -> list[float]:
    """A few contours that show the measure's shape. They stay put as Minkowski's order changes."""
    if radii := _RADII.get(space.measure.name):
        return radii
    rough = space.prepared.widths.max() / 12 or 1
    power = 10.0 ** np.floor(np.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.75)
    return [step, 2 * step, 3 * step]


def _directions(angles: Floats) -> Floats:
    return np.column_stack([np.cos(angles), np.sin(angles)])


def _traced(space: MeasuredPoints, centre: Floats, radius: float) -> Floats:
    """Under every measure, distance never falls along a ray, so each ray crosses the edge once."""
    far = _FAR * np.where(space.prepared.widths > 0, space.prepared.widths, 1.0)
    if space.measure.domain is Domain.NUMBERS:  # for these, the origin matters
        far = np.maximum(far, _FAR * np.abs(centre))
    # Rays are spread in proportion to the region, which may be far longer than it is wide.
    reach = np.abs(_edge(space, centre, radius, _AXES * far) - centre).max(axis=0)
    reach = np.maximum(reach, far * 2.0**-_HALVINGS)
    to_origin = np.arctan2(*(-centre / reach)[::-1]) % (2 * np.pi)  # the tip of cosine's wedge
    rays = _directions(np.sort(np.append(_ANGLES, to_origin))) * reach
    return _edge(space, centre, radius, rays / np.abs(rays / far).max(axis=1, keepdims=True))


def _edge(space: MeasuredPoints, centre: Floats, radius: float, rays: Floats) -> Floats:
    """How far along each ray the region goes, by bisection."""
    source = space.embed(centre[None])
    inside = np.tile(centre, (len(rays), 1))
    for _ in range(_HALVINGS):
        rays = rays / 2
        trial = inside + rays
        within = space.between(source, space.embed(trial))[0] <= radius
        if space.rule.formula == formulas.CZEKANOWSKI:
            within &= (trial >= 0).all(axis=1)
        inside[within] = trial[within]
    return inside
