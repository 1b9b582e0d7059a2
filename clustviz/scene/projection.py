"""The plane on which a space is shown."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Final, Literal, TypeAlias

import numpy as np

from clustviz.algorithms.tsne.algorithm import embed
from clustviz.algorithms.tsne.story import TITLES
from clustviz.core.arrays import Floats
from clustviz.core.errors import InputError
from clustviz.core.messages import Message, msg
from clustviz.data.scaling import Scaling
from clustviz.distance.mds import classical_mds, stress
from clustviz.distance.measures import Domain
from clustviz.scene.box import Angles, Box
from clustviz.scene.setup import Setup
from clustviz.space import Space

TSNE: Final = "tsne"

# Two or three columns by name, or principal components by number from 1. None picks the best.
AxesChoice: TypeAlias = tuple[str | int, ...] | Literal["tsne"] | None

UNSCALED = Scaling(np.zeros(2), np.ones(2))


@dataclass(frozen=True, eq=False)
class Projection:
    space: Space
    positions: Floats  # of the points, in the plane
    titles: tuple[Message | str, Message | str]
    caption: Message | None  # set whenever the picture leaves out or distorts something
    origin: Floats | None = None  # None where only the points themselves have a place (MDS, t-SNE)
    basis: Floats | None = None  # prepared coordinates by plane axes
    ticks: Scaling = UNSCALED  # from the plane to the table's units
    columns: tuple[str, ...] = ()  # the table's columns that the axes show, if they show any
    brief_caption: Message | None = None  # for a narrow canvas; the axes' titles say the rest
    axes: AxesChoice = None  # the choice that gives this picture
    box: Box | None = None  # with three axes, the plane is the screen in front of this box
    angles: Angles = field(default_factory=Angles)
    is_centred: bool = False  # the axes read in prepared units, from the mean of the points
    came_from: Floats | None = None  # where the points were, if that must stay in view too

    @property
    def is_whole(self) -> bool:
        """Whether distances, boundaries and neighbourhoods in the plane are the real ones."""
        return self.caption is None

    @property
    def is_on_components(self) -> bool:
        return isinstance(self.axes, tuple) and any(isinstance(axis, int) for axis in self.axes)

    @property
    def shown_ticks(self) -> Scaling:
        """From the plane to the numbers on the axes."""
        return UNSCALED if self.is_centred else self.ticks

    def centred(self, mean: Floats, title: Callable[[Message | str], Message]) -> "Projection":
        """The same columns with this prepared point as the origin, under other titles."""
        if box := self.box:
            ticks = Scaling(-mean @ box.basis, np.ones(3))
            return replace(
                self, box=replace(box, ticks=ticks, titles=tuple(map(title, box.titles)))
            )
        shift, (x, y) = self.to_plane(mean), self.titles
        ticks = replace(self.ticks, offset=self.ticks.offset + shift * self.ticks.spread)
        moved = replace(self, positions=self.positions - shift, origin=mean, ticks=ticks)
        return replace(moved, titles=(title(x), y and title(y)), is_centred=True)

    def seen_from(self, angles: Angles) -> "Projection":
        if self.box is None or angles == self.angles:
            return self
        screen = angles.rotation[:, :2]
        positions, basis = self.box.offsets @ screen, self.box.basis @ screen
        return replace(self, positions=positions, basis=basis, angles=angles)

    def to_plane(self, points: Floats) -> Floats:
        """Where only the data has a place, each point is put on the nearest one in the data."""
        if self.origin is not None and self.basis is not None:
            return (points - self.origin) @ self.basis
        data = self.space.prepared.points
        squares = self.space.memo("squares", None, lambda: np.einsum("ij,ij->i", data, data))
        return np.asarray(self.positions[(squares - 2 * points @ data.T).argmin(axis=-1)])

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


def project_for(setup: Setup, space: Space, axes: AxesChoice) -> Projection:
    """A method that finds axes or a layout of its own cannot be drawn on t-SNE's."""
    return project(space, None if axes == TSNE and not setup.algorithm.finds_clusters else axes)


def project(space: Space, axes: AxesChoice) -> Projection:
    """On the chosen axes if the space has them; or else on those that show it best."""
    if axes == TSNE:
        with suppress(InputError):  # too few points, or too many
            return space.memo(TSNE, None, lambda: _by_tsne(space))
    if space.measure.domain is not Domain.NUMBERS:
        return space.memo("plane", None, lambda: _by_mds(space))
    chosen = axes if isinstance(axes, tuple) and _has_axes(space, axes) else _best_axes(space)
    return space.memo("axes", chosen, lambda: on_axes(space, chosen))


def on_axes(space: Space, axes: tuple[str | int, ...]) -> Projection:
    numbers = [axis for axis in axes if isinstance(axis, int)]
    return _on_components(space, numbers) if numbers else _on_columns(space, list(map(str, axes)))


def _has_axes(space: Space, axes: tuple[str | int, ...]) -> bool:
    names, components = space.prepared.names, range(1, min(space.prepared.points.shape) + 1)
    is_there = set(axes) <= set(names) or set(axes) <= set(components)
    return is_there and len(axes) in (2, 3) and len(space) > 0


def _best_axes(space: Space) -> tuple[str | int, ...]:
    prepared = space.prepared
    if len(prepared.names) == 3 and prepared.keeps_columns and len(space):
        return tuple(prepared.names)
    if len(prepared.names) <= 2 or prepared.axes or not len(space):
        return tuple(prepared.names[:2])
    return 1, 2


def _on_columns(space: Space, names: list[str]) -> Projection:
    prepared, size = space.prepared, max(len(names), 2)
    chosen = [prepared.names.index(name) for name in names]
    basis = np.zeros((prepared.points.shape[1], size))
    basis[chosen, range(len(chosen))] = 1
    coordinates = np.zeros((len(space), size))
    coordinates[:, : len(chosen)] = prepared.points[:, chosen]
    titles = (*names, "", "")[:size]
    ticks = None
    if names and prepared.keeps_columns:
        ticks = prepared.scaling.of_columns((chosen * 2)[:size])
    return _linear(space, tuple(names), coordinates, np.zeros(len(basis)), basis, titles, ticks)


def _on_components(space: Space, numbers: list[int]) -> Projection:
    axes = space.principal_axes()
    mean, centred = axes.mean, space.prepared.points - axes.mean
    found = [number - 1 for number in numbers if number <= len(axes.components)]
    basis, shares = np.zeros((len(mean), len(numbers))), np.zeros(len(numbers))
    basis[:, : len(found)], shares[: len(found)] = axes.components[found].T, axes.shares[found]
    titles = tuple(
        msg("PC{n} ({share:.0%} of the variance)", n=number, share=share)
        for number, share in zip(numbers, shares, strict=True)
    )
    return _linear(space, tuple(numbers), centred @ basis, mean, basis, titles, None)


def _linear(
    space: Space,
    axes: tuple[str | int, ...],
    coordinates: Floats,
    origin: Floats,
    basis: Floats,
    titles: tuple[Message | str, ...],
    ticks: Scaling | None,
) -> Projection:
    """`ticks` are given where the axes are the table's own columns."""
    caption, brief = _captions(space, axes)
    flat = Projection(
        space, coordinates, (titles[0], titles[1]), caption, origin, basis, brief_caption=brief
    )
    if len(axes) == 3:
        box = Box.around(coordinates, basis, titles, ticks or Scaling(np.zeros(3), np.ones(3)))
        origin = origin + basis @ box.middle
        front = replace(flat, titles=("", ""), origin=origin, box=box, angles=Angles(0, 0))
        return replace(front, axes=axes).seen_from(Angles())
    columns = tuple(map(str, axes)) if ticks else ()
    return replace(flat, axes=axes, ticks=ticks or UNSCALED, columns=columns)


def _captions(space: Space, axes: tuple[str | int, ...]) -> tuple[Message | None, Message | None]:
    """The full caption and the brief one."""
    count = space.points.shape[1] if space.prepared.axes else len(space.prepared.names)
    x, y, z = [*(f"PC{axis}" if isinstance(axis, int) else axis for axis in axes), "", "", ""][:3]
    brief = msg("Computed in {n} dimensions", n=count)
    if len(axes) == 3:
        full = msg("Computed in {n} dimensions, shown on {x}, {y} and {z}", n=count, x=x, y=y, z=z)
        return full, brief
    if count <= 2 and (x != y or not x):
        return None, None
    return msg("Computed in {n} dimensions, shown on {x} and {y}", n=count, x=x, y=y), brief


def _by_tsne(space: Space) -> Projection:
    full = msg(
        "The clustering used the original data, not this t-SNE picture. Sizes and gaps in the "
        "picture mean little."
    )
    brief = msg("Clustered on the original data. Sizes and gaps mean little.")
    return Projection(space, embed(space), TITLES, full, brief_caption=brief, axes=TSNE)


def _by_mds(space: Space) -> Projection:
    positions = np.ascontiguousarray(classical_mds(space))
    error = stress(space, positions)
    full = msg(
        "Laid out by classical MDS: the distances in the picture are off by {stress:.1%} (stress)",
        stress=error,
    )
    brief = msg("Classical MDS, stress {stress:.1%}", stress=error)
    return Projection(space, positions, ("MDS 1", "MDS 2"), full, brief_caption=brief)
