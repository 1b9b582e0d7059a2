"""The arithmetic of every measure: from one point to a run of others.

The others are stored one feature to a row (`columns`), so that the inner loops vectorise.
"""

from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jit.kernel import kernel

EUCLIDEAN, HALF_SQUARED, MANHATTAN, CHEBYSHEV, MINKOWSKI = range(5)  # from squares first
CANBERRA, CZEKANOWSKI, MATCHING, JACCARD, DICE, ROGERS_TANIMOTO, RUSSELL_RAO, GOWER = range(5, 13)
PRECOMPUTED = 13  # the one coordinate of a point is its row in the given matrix
NORMS = EUCLIDEAN, MANHATTAN, CHEBYSHEV, MINKOWSKI  # these depend only on the difference x − y

INTERVAL, NOMINAL, ASYMMETRIC = range(3)

_SAME_DIRECTION = 1e-28  # rounding alone leaves two unit vectors this far apart, squared

_ORDER_BITS = 6  # whole orders below 2⁶ are reached by squaring, which vectorises
_TINY = 1e-300  # changes no sum, but turns 0 / 0 into 0


class Rule(NamedTuple):
    """A measure in the form that kernels take."""

    formula: int
    order: float  # Minkowski's p
    weights: Floats  # Gower: one per column
    kinds: Ints  # Gower: INTERVAL, NOMINAL or ASYMMETRIC for each column
    given: Floats  # precomputed: the distance matrix
    # None in the Euclidean plane. That is a type of its own, for which numba leaves out whatever
    # follows a test of an argument for None: those kernels are quicker to compile and to run.
    general: bool | None


@kernel(inline=True)
def fill_row(
    rule: Rule, point: Floats, columns: Floats, start: int, out: Floats, spare: Floats
) -> None:
    """Fill `out` with the distances to the points from `start` on. `spare` is at least as long."""
    fill_raw(rule, point, columns, start, out, spare)
    finish_all(rule.formula, out)


@kernel(inline=True)
def fill_raw(
    rule: Rule, point: Floats, columns: Floats, start: int, out: Floats, spare: Floats
) -> None:
    """A raw distance is the sum of squares where there is one. It is quicker, and sorts alike."""
    if rule.formula <= HALF_SQUARED:
        fill_squared(point, columns, start, out)
    else:
        _fill_otherwise(rule.general, rule, point, columns, start, out, spare)


@kernel
def _fill_otherwise(
    general: bool | None,
    rule: Rule,
    point: Floats,
    columns: Floats,
    start: int,
    out: Floats,
    spare: Floats,
) -> None:
    if general is None:
        return
    formula = rule.formula
    if formula == MANHATTAN:
        _manhattan(point, columns, start, out)
    elif formula == CHEBYSHEV:
        _chebyshev(point, columns, start, out)
    elif formula == MINKOWSKI:
        _minkowski(rule.order, point, columns, start, out, spare[: len(out)])
    elif formula == CANBERRA:
        _canberra(point, columns, start, out)
    elif formula == GOWER:
        _gower(rule, point, columns, start, out, spare[: len(out)])
    elif formula == PRECOMPUTED:
        _look_up(rule.given, point, columns, start, out)
    else:
        _overlap(formula, point, columns, start, out, spare[: len(out)])


@kernel(inline=True)
def finished(formula: int, raw: float) -> float:
    if formula == HALF_SQUARED:  # between unit vectors, this is 1 - cos θ
        return min(raw / 2, 2.0) if raw > _SAME_DIRECTION else 0.0
    return np.sqrt(raw) if formula == EUCLIDEAN else raw


@kernel(inline=True)
def finish_all(formula: int, values: Floats) -> None:
    """In place. A loop vectorises only for a formula that is fixed."""
    if formula == EUCLIDEAN:
        for j in range(len(values)):
            values[j] = finished(EUCLIDEAN, values[j])
    elif formula == HALF_SQUARED:
        for j in range(len(values)):
            values[j] = finished(HALF_SQUARED, values[j]) if values[j] < np.inf else np.inf


@kernel(inline=True)
def raw_within(formula: int, distance: float) -> float:
    """No raw distance above this is within the given one."""
    if formula == HALF_SQUARED:
        return max(2 * distance, _SAME_DIRECTION) if distance < 2 else np.inf
    return distance * distance * (1 + 1e-15) if formula == EUCLIDEAN else distance


@kernel(inline=True)
def squared(one: Floats, other: Floats) -> float:
    """For one pair, to the last digit what `fill_squared` gives."""
    total = 0.0
    for feature in range(len(one)):
        total += (one[feature] - other[feature]) * (one[feature] - other[feature])
    return total


@kernel(inline=True)
def _clear(out: Floats) -> None:
    for j in range(len(out)):
        out[j] = 0.0


@kernel(inline=True)
def fill_squared(point: Floats, columns: Floats, start: int, out: Floats) -> None:
    """Features go two at a time, which halves the passes over `out` and keeps the sum's order."""
    odd = len(point) % 2
    x, xs = point[0], columns[0][start:]
    for j in range(len(out)):
        out[j] = (x - xs[j]) * (x - xs[j]) if odd else 0.0
    for feature in range(odd, len(point), 2):
        x, xs = point[feature], columns[feature][start:]
        y, ys = point[feature + 1], columns[feature + 1][start:]
        for j in range(len(out)):
            out[j] = out[j] + (x - xs[j]) * (x - xs[j]) + (y - ys[j]) * (y - ys[j])


@kernel
def _manhattan(point: Floats, columns: Floats, start: int, out: Floats) -> None:
    _clear(out)
    for feature in range(len(point)):
        x, others = point[feature], columns[feature][start:]
        for j in range(len(out)):
            out[j] += abs(x - others[j])


@kernel
def _chebyshev(point: Floats, columns: Floats, start: int, out: Floats) -> None:
    _clear(out)
    for feature in range(len(point)):
        x, others = point[feature], columns[feature][start:]
        for j in range(len(out)):
            difference = abs(x - others[j])
            # Adding 0 makes this a plain store; a conditional one takes twice as long.
            out[j] = (difference if difference > out[j] else out[j]) + 0.0


@kernel
def _minkowski(
    order: float, point: Floats, columns: Floats, start: int, out: Floats, largest: Floats
) -> None:
    """Differences are divided by the largest, so that a high order cannot overflow."""
    _chebyshev(point, columns, start, largest)
    _clear(out)
    for feature in range(len(point)):
        x, others = point[feature], columns[feature][start:]
        if order < 2**_ORDER_BITS and order == int(order):
            for j in range(len(out)):
                out[j] += _whole_power(abs(x - others[j]) / largest[j], int(order))
        else:
            for j in range(len(out)):
                difference = abs(x - others[j])
                out[j] += (difference / largest[j]) ** order if difference < largest[j] else 1.0
    for j in range(len(out)):
        out[j] = largest[j] * out[j] ** (1 / order) if largest[j] > 0 else 0.0


@kernel(inline=True)
def _whole_power(base: float, exponent: int) -> float:
    power = 1.0
    for bit in range(_ORDER_BITS):
        power *= base if exponent >> bit & 1 else 1.0
        base *= base
    return power


@kernel
def _canberra(point: Floats, columns: Floats, start: int, out: Floats) -> None:
    _clear(out)
    for feature in range(len(point)):
        x, others = point[feature], columns[feature][start:]
        for j in range(len(out)):
            size = abs(x) + abs(others[j])
            out[j] += abs(x - others[j]) / size if size > 0 else 0.0


@kernel
def _overlap(
    formula: int, point: Floats, columns: Floats, start: int, out: Floats, shared: Floats
) -> None:
    """On 0s and 1s, what differs is b + c and what is shared is a."""
    _clear(out)
    _clear(shared)
    for feature in range(len(point)):
        x, others = point[feature], columns[feature][start:]
        for j in range(len(out)):
            out[j] += abs(x - others[j])
            shared[j] += x if x < others[j] else others[j]
    count = len(point)
    twice = 2.0 if formula in (DICE, CZEKANOWSKI, ROGERS_TANIMOTO) else 1.0
    if formula == RUSSELL_RAO:
        for j in range(len(out)):
            out[j] = (count - shared[j]) / count
    elif formula in (MATCHING, ROGERS_TANIMOTO):
        for j in range(len(out)):
            out[j] = twice * out[j] / (twice * out[j] + (count - out[j]))
    else:  # Czekanowski is Dice for amounts
        for j in range(len(out)):
            out[j] /= out[j] + twice * shared[j] + _TINY


@kernel
def _gower(
    rule: Rule, point: Floats, columns: Floats, start: int, out: Floats, counted: Floats
) -> None:
    """Interval columns arrive divided by their range.

    Rows that share only absences are 0 apart, as under Jaccard; those that share nothing, 1.
    """
    _clear(out)
    _clear(counted)
    for feature in range(len(point)):
        x, others = point[feature], columns[feature][start:]
        weight = rule.weights[feature]
        if np.isnan(x) or weight == 0:
            continue
        absent = rule.kinds[feature] == ASYMMETRIC and x == 0
        weight_if_equal = _TINY if absent else weight
        for j in range(len(out)):
            difference = abs(x - others[j])  # NaN, for a missing value, fails every comparison
            # Categories are whole numbers, so they score 0 or 1.
            score = difference if difference < 1 else 1.0
            out[j] += weight * score if difference > 0 else 0.0
            counted[j] += weight if difference > 0 else weight_if_equal if difference == 0 else 0.0
    for j in range(len(out)):
        out[j] = out[j] / counted[j] if counted[j] > 0 else 1.0


@kernel
def _look_up(given: Floats, point: Floats, columns: Floats, start: int, out: Floats) -> None:
    last = len(given) - 1  # kernels do not check their indices
    row, others = given[min(max(int(point[0]), 0), last)], columns[0][start:]
    for j in range(len(out)):
        out[j] = row[min(max(int(others[j]), 0), last)]
