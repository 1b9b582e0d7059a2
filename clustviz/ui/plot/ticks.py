"""Choosing round numbers for an axis, and writing them all in one style."""

import math

import numpy as np
from numpy.typing import ArrayLike

from clustviz.data.column_transforms import NO_TRANSFORM
from clustviz.data.scaling import Scaling

_SMALLEST_PLAIN, _LARGEST_PLAIN = 1e-4, 1e9  # beyond these, every tick has an exponent


def round_ticks(
    units: Scaling, low: float, high: float, count: float, whole: bool = False
) -> tuple[float, list[float]]:
    """The step, and about `count` places that are round numbers in one column's units."""
    if set(units.transforms) - {NO_TRANSFORM}:
        middles, width = np.linspace(low, high, int(count) + 1, retstep=True)
        ranges = (in_units(units, middles + side * 0.25 * width) for side in (-1, 1))
        step, ticks = 0.0, uneven_ticks(*ranges)
    else:
        first, last = sorted(in_units(units, [low, high]))
        step, ticks = even_ticks(first, last, count, whole)
    places = units.from_units(np.array(ticks)[:, None])[:, 0]
    return step, [x for x in places.tolist() if low <= x <= high]


def in_units(units: Scaling, places: ArrayLike) -> list[float]:
    return list(units.to_units(np.array(places, float)[:, None])[:, 0].tolist())


def even_ticks(low: float, high: float, count: float, whole: bool) -> tuple[float, list[float]]:
    """A round step, and about `count` of its multiples."""
    rough = (high - low) / count
    if not 0 < rough < math.inf:
        return 1.0, []
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough * 0.9)
    step = max(step, 1) if whole else step
    return step, [tick * step for tick in range(math.ceil(low / step), math.floor(high / step) + 1)]


def uneven_ticks(starts: list[float], ends: list[float]) -> list[float]:
    """For a transformed axis: the roundest number in each of these ranges."""
    ranges = zip(starts, ends, strict=True)
    return [_roundest(low, high) for low, high in ranges if 0 < high - low < math.inf]


def _roundest(low: float, high: float) -> float:
    if low <= 0 <= high:
        return 0.0
    power = 10.0 ** math.ceil(math.log10(max(abs(low), abs(high))))
    while True:
        for step in (power, power / 2, power / 5):
            if (tick := math.ceil(low / step) * step) <= high:
                return tick
        power /= 10


def tick_texts(ticks: list[float], step: float) -> list[str]:
    """`step` is 0 where the ticks are not evenly spaced."""
    if not step:
        return [f"{round(tick, 12) + 0.0:,.10g}" for tick in ticks]
    ticks = [round(tick / step) * step for tick in ticks]
    largest, place = max([step, *map(abs, ticks)]), math.floor(math.log10(step))
    if step >= _SMALLEST_PLAIN and largest < _LARGEST_PLAIN:
        commas = "," if largest >= 10_000 else ""  # but none in a year
        return [f"{tick:{commas}.{max(0, -place)}f}" for tick in ticks]
    exponent = math.floor(math.log10(largest))
    return [
        f"{tick / 10.0**exponent:.{exponent - place}f}e{exponent}" if tick else "0"
        for tick in ticks
    ]
