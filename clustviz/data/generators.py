"""Generated data sets. Each shape shows a strength or a weakness of some algorithm."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import SEED, Integer, Number, Values, resolve
from clustviz.data.table import Column, Kind, Role, Table

COUNT = Integer("count", msg("Points"), msg("How many points to make."), 300, high=2_000_000)
NOISE = Number(
    "noise",
    msg("Noise level"),
    msg("How far the points are scattered around the shape. The usual value is 1."),
    1.0,
    high=10,
)
PARAMETERS = (COUNT, NOISE, SEED)


@dataclass(frozen=True)
class Part:
    """One class of points: scattered along a curve, which maps [0, 1] into the complex plane."""

    share: float
    curve: Callable[[Floats], Any]
    spread: tuple[float, float]  # along and across `angle`
    angle: float = 0.0
    depth: Callable[[Floats], Any] = lambda t: 0  # z along the curve, in a shape that has it
    thickness: float = 0.0  # the spread along z


@dataclass(frozen=True)
class Shape:
    label: Message
    parts: tuple[Part, ...]
    uniform_share: float = 0.0  # the share of points that are spread uniformly over the plane
    tilt: float = 0.0  # about the x axis
    count: int = COUNT.default

    @property
    def is_3d(self) -> bool:
        return any(part.thickness for part in self.parts)


@dataclass(frozen=True)
class Generated:
    """The `source` of a generated table."""

    shape: str
    values: Values


def _blob(at: complex, spread: float, share: float = 1) -> Part:
    return Part(share, lambda t: at, (spread, spread))


def _arc(at: complex, radius: float, start: float, turns: float, spread: float = 0.17) -> Part:
    def curve(t: Floats) -> Any:
        return at + radius * np.exp(2j * np.pi * (start + turns * t))

    return Part(radius * turns, curve, (spread, spread))


def _spiral(start: float) -> Part:
    def curve(t: Floats) -> Any:
        radius = np.sqrt(1 + 24 * t)  # evenly along the arm
        return radius * np.exp(1j * (1.7 * radius + 2 * np.pi * start))

    return Part(1, curve, (0.1, 0.1))


def _long_blob(at: complex) -> Part:
    return Part(1, lambda t: at, (2.1, 0.26), angle=0.6)


def _blob_3d(at: complex, z: float) -> Part:
    return Part(1, lambda t: at, (0.7, 0.7), depth=lambda t: z, thickness=0.7)


def _ring(x: float, across: complex, depth: float) -> Part:
    """It lies in the plane of x and one other direction, which is part y and part z."""
    return Part(
        1,
        lambda t: x + 3 * (np.cos(2 * np.pi * t) + across * np.sin(2 * np.pi * t)),
        (0.17, 0.17),
        depth=lambda t: 3 * depth * np.sin(2 * np.pi * t),
        thickness=0.17,
    )


def _quarter_of_roll(quarter: int) -> Part:
    def curve(t: Floats) -> Any:
        angle = 1.5 * np.pi * np.sqrt(1 + 2 * (quarter + t))  # evenly along the sheet
        return angle * np.exp(1j * angle) / 3

    def across(t: Floats) -> Any:
        return 7 * (t * 1e6 % 1 - 0.5)  # the later digits of t serve as a second random number

    return Part(1, curve, (0.05, 0.05), depth=across, thickness=0.05)


_BLOBS = (_blob(-3 - 1.6j, 0.85), _blob(3 - 1.9j, 0.85), _blob(0.2 + 2.6j, 0.85))

SHAPES = {
    "blobs": Shape(msg("Blobs"), _BLOBS),
    "moons": Shape(msg("Moons"), (_arc(-1.6 - 0.7j, 3.2, 0, 0.5), _arc(1.6 + 0.7j, 3.2, 0.5, 0.5))),
    "rings": Shape(msg("Rings"), (_arc(0, 4.4, 0, 1), _arc(0, 1.9, 0, 1))),
    "spirals": Shape(msg("Spirals"), (_spiral(0), _spiral(0.5))),
    "elongated": Shape(
        msg("Elongated"), (_long_blob(-1.2 + 1.9j), _long_blob(0), _long_blob(1.2 - 1.9j))
    ),
    "sizes": Shape(
        msg("Unequal sizes"), (_blob(-2, 1.4, 8), _blob(3.6 + 1.4j, 0.4), _blob(3.6 - 1.4j, 0.4))
    ),
    "densities": Shape(
        msg("Unequal densities"), (_blob(-2.8, 1.4), _blob(3 + 0.7j, 0.2), _blob(3.3 - 0.7j, 0.2))
    ),
    "ellipse": Shape(msg("Tilted ellipse"), (Part(1, lambda t: 0, (2.2, 0.75), angle=0.55),)),
    "arch": Shape(msg("Arch"), (_arc(-2j, 4.6, -0.08, 0.66, 0.25),)),
    "smiley": Shape(
        msg("Smiley"),
        (
            _arc(0, 4.8, 0, 1, 0.1),
            _blob(-1.6 + 1.5j, 0.28, 0.7),
            _blob(1.6 + 1.5j, 0.28, 0.7),
            _arc(0, 2.7, 0.57, 0.36, 0.1),
        ),
    ),
    "uniform": Shape(msg("Uniform"), (), uniform_share=1),
    "outliers": Shape(
        msg("With outliers"),
        (_blob(-2.6 - 1.4j, 0.5), _blob(2.6 - 1.6j, 0.5), _blob(0.2 + 2.2j, 0.5)),
        uniform_share=0.08,
    ),
    "ellipsoid": Shape(
        msg("Flat ellipsoid"),
        (Part(1, lambda t: 4 + 3j, (2.2, 0.55), 0.35, depth=lambda t: 3, thickness=1.3),),
        tilt=0.3,
        count=80,
    ),
    "hidden-blobs": Shape(
        msg("Blobs that overlap in one view"),
        (_blob_3d(-2 - 1j, 3), _blob_3d(-2 - 1j, -3), _blob_3d(2 + 2j, 0)),
    ),
    "linked-rings": Shape(msg("Linked rings"), (_ring(-1.5, 1j, 0), _ring(1.5, 0, 1)), count=500),
    "swiss-roll": Shape(msg("Swiss roll"), tuple(map(_quarter_of_roll, range(4))), count=1500),
}


def recipe(name: str, given: Values) -> Generated:
    shape = SHAPES[name]
    count = shape.count if given.get("count") is None else given["count"]
    return Generated(name, resolve(PARAMETERS, {**given, "count": count}, shape.label))


def generate(name: str, **given: Any) -> Table:
    """The coordinates and, where the shape has several parts, the part that made each point."""
    made = recipe(name, given)
    shape, values = SHAPES[name], made.values
    count, rng = values["count"], np.random.default_rng(values["seed"])
    shares = np.array([part.share for part in shape.parts])
    edges = np.cumsum(shares / shares.sum()) * (1 - shape.uniform_share) * count
    classes = rng.permutation(np.searchsorted(edges, np.arange(count) + 0.5))

    places = np.asarray(rng.uniform(-5.5, 5.5, count) + 1j * rng.uniform(-5, 5, count))
    depths = np.zeros(count)
    for index, part in enumerate(shape.parts):
        members = np.flatnonzero(classes == index)
        # One point in each equal piece of the curve, so that no piece is empty by chance.
        along = rng.permutation(np.arange(len(members)) + rng.random(len(members))) / len(members)
        scatter = rng.normal(size=(len(members), 2)) * part.spread @ [1, 1j]
        places[members] = part.curve(along) + values["noise"] * scatter * np.exp(1j * part.angle)
        if shape.is_3d:
            depths[members] = rng.normal(
                part.depth(along), values["noise"] * part.thickness, len(members)
            )

    tilted = (places.imag + 1j * depths) * np.exp(1j * shape.tilt)
    columns = [Column("x", places.real), Column("y", tilted.real)]
    columns += [Column("z", tilted.imag)] * shape.is_3d
    if len(shape.parts) > 1:
        known = np.where(classes < len(shape.parts), classes, np.nan)
        levels = tuple("ABCD"[: len(shape.parts)])
        columns.append(Column("class", known, Kind.CATEGORICAL, Role.LABEL, levels))
    return Table(tuple(columns), shape.label, same_units=True, source=made)


def blank() -> Table:
    """An empty table to draw points in."""
    return Table.of_points(np.empty((0, 2)), msg("Drawing"))
