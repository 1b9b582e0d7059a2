"""Shapes that each show an algorithm at its best or its worst."""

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
    "noise", msg("Noise"), msg("How far points stray from the shape; 1 is usual."), 1.0, high=10
)
PARAMETERS = (COUNT, NOISE, SEED)


@dataclass(frozen=True)
class Part:
    """One class of points: strewn along a curve, which maps [0, 1] into the complex plane."""

    share: float
    curve: Callable[[Floats], Any]
    spread: tuple[float, float]  # along and across `angle`
    angle: float = 0.0


@dataclass(frozen=True)
class Shape:
    label: Message
    parts: tuple[Part, ...]
    strays: float = 0.0  # the share of points that fall anywhere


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


def _streak(at: complex) -> Part:
    return Part(1, lambda t: at, (2.1, 0.26), angle=0.6)


_BLOBS = (_blob(-3 - 1.6j, 0.85), _blob(3 - 1.9j, 0.85), _blob(0.2 + 2.6j, 0.85))

SHAPES = {
    "blobs": Shape(msg("Blobs"), _BLOBS),
    "moons": Shape(msg("Moons"), (_arc(-1.6 - 0.7j, 3.2, 0, 0.5), _arc(1.6 + 0.7j, 3.2, 0.5, 0.5))),
    "rings": Shape(msg("Rings"), (_arc(0, 4.4, 0, 1), _arc(0, 1.9, 0, 1))),
    "spirals": Shape(msg("Spirals"), (_spiral(0), _spiral(0.5))),
    "elongated": Shape(msg("Elongated"), (_streak(-1.2 + 1.9j), _streak(0), _streak(1.2 - 1.9j))),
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
    "uniform": Shape(msg("Uniform"), (), strays=1),
    "outliers": Shape(
        msg("With outliers"),
        (_blob(-2.6 - 1.4j, 0.5), _blob(2.6 - 1.6j, 0.5), _blob(0.2 + 2.2j, 0.5)),
        strays=0.08,
    ),
}


def recipe(name: str, given: Values) -> Generated:
    return Generated(name, resolve(PARAMETERS, given, SHAPES[name].label))


def generate(name: str, **given: Any) -> Table:
    """A table of x, y and, where the shape has several parts, the part that made each point."""
    made = recipe(name, given)
    shape, values = SHAPES[name], made.values
    count, rng = values["count"], np.random.default_rng(values["seed"])
    shares = np.array([part.share for part in shape.parts])
    edges = np.cumsum(shares / shares.sum()) * (1 - shape.strays) * count
    classes = rng.permutation(np.searchsorted(edges, np.arange(count) + 0.5))

    places = np.asarray(rng.uniform(-5.5, 5.5, count) + 1j * rng.uniform(-5, 5, count))
    for index, part in enumerate(shape.parts):
        members = np.flatnonzero(classes == index)
        # One point to each stretch of the curve, so that chance leaves no hole in it.
        along = rng.permutation(np.arange(len(members)) + rng.random(len(members))) / len(members)
        scatter = rng.normal(size=(len(members), 2)) * part.spread @ [1, 1j]
        places[members] = part.curve(along) + values["noise"] * scatter * np.exp(1j * part.angle)

    columns = [Column("x", places.real), Column("y", places.imag)]
    if len(shape.parts) > 1:
        known = np.where(classes < len(shape.parts), classes, np.nan)
        levels = tuple("ABCD"[: len(shape.parts)])
        columns.append(Column("class", known, Kind.CATEGORICAL, Role.LABEL, levels))
    return Table(tuple(columns), shape.label, same_units=True, source=made)


def blank() -> Table:
    """Its source is unlike any other table's, which marks it as another piece of work."""
    return Table.of_points(np.empty((0, 2)), msg("Drawing"))
