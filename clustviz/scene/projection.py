"""The plane on which a space is shown."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.data.principal import Axes, Covariance, centre
from clustviz.data.scaling import Scaling
from clustviz.distance.mds import classical_mds, stress
from clustviz.distance.measures import Domain
from clustviz.space import Space

_UNSCALED = Scaling(np.zeros(2), np.ones(2))


@dataclass(frozen=True, eq=False)
class Projection:
    space: Space
    positions: Floats  # of the points, in the plane
    titles: tuple[Message | str, Message | str]
    caption: Message | None  # set whenever the picture is not the whole story
    origin: Floats | None = None  # None where only the points themselves have a place (MDS)
    basis: Floats | None = None  # prepared coordinates by plane axes
    ticks: Scaling = _UNSCALED  # from the plane to the units on the axes
    columns: tuple[str, ...] = ()  # the table's columns that the axes show, if they show any
    brief_caption: Message | None = None  # for a narrow canvas; the axes' titles say the rest

    @property
    def is_whole(self) -> bool:
        """Whether distances, boundaries and neighbourhoods in the plane are the real ones."""
        return self.caption is None

    def to_plane(self, points: Floats) -> Floats:
        assert self.origin is not None and self.basis is not None
        return (points - self.origin) @ self.basis

    def from_plane(self, places: Floats, like: Floats | None = None) -> Floats:
        """Prepared points at these places, which off the plane are `like` the given ones."""
        assert self.origin is not None and self.basis is not None
        like = self.origin if like is None else like
        return like + (places - self.to_plane(like)) @ self.basis.T

    def to_units(self, places: Floats) -> Floats:
        return self.ticks.to_units(places)

    def from_units(self, values: Floats) -> Floats:
        return self.ticks.from_units(values)

    def cells(self, places: Floats) -> dict[str, Floats]:
        """What to write in the table for rows to appear at these places."""
        return dict(zip(self.columns, self.to_units(places).T, strict=False))


def project(space: Space, axes: tuple[str, str] | None) -> Projection:
    """On the named axes if the space has them; or else on the plane that shows it best."""
    prepared = space.prepared
    if space.measure.domain is not Domain.NUMBERS:
        return space.memo("plane", None, lambda: _by_distances(space))
    names = prepared.names
    if axes and set(axes) <= set(names):
        chosen = [names.index(name) for name in axes]
    elif len(names) <= 2 or prepared.axes or not len(space):
        chosen = list(range(min(len(names), 2)))
    else:
        return space.memo("plane", None, lambda: _on_components(space))
    return space.memo("axes", tuple(chosen), lambda: _on_axes(space, chosen))


def _captions(space: Space, x: str, y: str) -> tuple[Message | None, Message | None]:
    """The full caption and the brief one."""
    count = space.points.shape[1] if space.prepared.axes else len(space.prepared.names)
    if count <= 2 and x != y:
        return None, None
    full = msg("Computed in {n} dimensions, shown on {x} and {y}", n=count, x=x, y=y)
    return full, msg("Computed in {n} dimensions", n=count)


def _on_axes(space: Space, chosen: list[int]) -> Projection:
    prepared = space.prepared
    names = tuple(prepared.names[axis] for axis in chosen)
    basis = np.zeros((prepared.points.shape[1], 2))
    basis[chosen, range(len(chosen))] = 1
    positions = np.zeros((len(space), 2))
    positions[:, : len(chosen)] = prepared.points[:, chosen]
    x, y = (*names, "", "")[:2]
    ticks, columns = _UNSCALED, names if prepared.keeps_columns else ()
    if columns:
        both = [chosen[0], chosen[-1]]
        ticks = prepared.scaling.of_columns(both)
    origin = np.zeros(len(basis))
    caption, brief = _captions(space, x, y)
    return Projection(space, positions, (x, y), caption, origin, basis, ticks, columns, brief)


def _on_components(space: Space) -> Projection:
    points = space.prepared.points
    mean, centred = centre(points)
    # Under the same name as in PCA, which then need not repeat the work.
    axes = Axes(mean, *space.memo("covariance", None, Covariance(centred).eigendecomposition))
    count = min(2, len(axes.components))
    basis, shares = np.zeros((points.shape[1], 2)), np.zeros(2)
    basis[:, :count], shares[:count] = axes.components[:count].T, axes.shares[:count]
    x, y = (msg("PC{n} ({share:.0%} of the variance)", n=i + 1, share=shares[i]) for i in (0, 1))
    caption, brief = _captions(space, "PC1", "PC2")
    return Projection(space, centred @ basis, (x, y), caption, mean, basis, brief_caption=brief)


def _by_distances(space: Space) -> Projection:
    positions = np.ascontiguousarray(classical_mds(space))
    error = stress(space, positions)
    full = msg(
        "Laid out by classical MDS: the distances in the picture are off by {stress:.1%} (stress)",
        stress=error,
    )
    brief = msg("Classical MDS, stress {stress:.1%}", stress=error)
    return Projection(space, positions, ("MDS 1", "MDS 2"), full, brief_caption=brief)
