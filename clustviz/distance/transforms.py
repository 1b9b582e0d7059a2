"""The change of coordinates that turns a measure into one of the plain formulas."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError, Remedy
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import Values
from clustviz.data.preparation import Prepared
from clustviz.data.principal import principal_axes
from clustviz.data.scaling import Scaling
from clustviz.data.table import Column

USE_CORRELATION = Remedy(msg("Use correlation"), {"metric": "correlation"})
_UNSCALED = Remedy(msg("Turn scaling off"), {"scale": "none"})

_NEGLIGIBLE_VARIANCE = 1e-12  # as a share of the largest


def _unchanged(points: Floats) -> Floats:
    return points


@dataclass(frozen=True, eq=False)
class Transform:
    forward: Callable[[Floats], Floats] = _unchanged
    backward: Callable[[Floats], Floats] = _unchanged  # for the measures under which means exist
    notes: tuple[Message, ...] = ()
    weights: Floats = field(default_factory=lambda: np.empty(0))
    kinds: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    # Mahalanobis: W Wᵀ inverts the covariance matrix, and W has as many columns as that has rank.
    whitening: Floats = field(default_factory=lambda: np.empty((0, 0)))


def plain(prepared: Prepared, options: Values) -> Transform:
    return Transform()


def whitened(prepared: Prepared, options: Values) -> Transform:
    """Mahalanobis distance is Euclidean here. Standardising first keeps the rank free of units."""
    scaling = Scaling.fit(prepared.points.T, "zscore")
    axes = principal_axes((prepared.points - scaling.offset) / scaling.spread)
    rank = int((axes.variances > axes.variances[0] * _NEGLIGIBLE_VARIANCE).sum())
    deviations = np.sqrt(axes.variances[:rank]) if rank else np.ones(1)
    whitening = axes.components[: len(deviations)].T / deviations / scaling.spread[:, None]
    return Transform(
        lambda points: (points - scaling.offset) @ whitening,
        lambda points: (
            (points * deviations) @ axes.components[: len(deviations)] * scaling.spread
            + scaling.offset
        ),
        _about_rank(prepared, rank),
        whitening=whitening[:, :rank],
    )


def _about_rank(prepared: Prepared, rank: int) -> tuple[Message, ...]:
    count, size = prepared.points.shape
    singular = msg(
        "The covariance matrix has rank {rank} of {size}, so its pseudo-inverse is used.",
        rank=rank,
        size=size,
    )
    notes = (singular,) if rank < size else ()
    if count < 3 or rank < count - 1:
        return notes
    flat = msg(
        "With only {n} points in {size} dimensions, the Mahalanobis distance is the same for "
        "every pair.",
        n=count,
        size=size,
    )
    if prepared.by_columns:
        raise InputError(flat, USE_CORRELATION)
    return (*notes, flat)


def _unit_length(points: Floats) -> Floats:
    largest = np.abs(points).max(axis=-1, keepdims=True, initial=0)
    points = points / np.where(largest > 0, largest, 1.0)  # so that no square vanishes
    return np.asarray(points / np.linalg.norm(points, axis=-1, keepdims=True).clip(min=1))


def directions(prepared: Prepared, options: Values) -> Transform:
    if len(zero := np.flatnonzero(~prepared.points.any(axis=1))):
        name = prepared.point_name(zero[0])
        if prepared.scale == "none":
            raise InputError(
                msg(
                    "Cosine needs a direction, but all the values of point “{name}” are 0.",
                    name=name,
                )
            )
        raise InputError(
            msg(
                "Cosine needs a direction, but after scaling, all the values of point “{name}” "
                "are 0.",
                name=name,
            ),
            _UNSCALED,
        )
    return Transform(_unit_length)


def profiles(prepared: Prepared, options: Values) -> Transform:
    size = prepared.points.shape[1]
    if size < 2:
        raise InputError(msg("Correlation needs at least two values for each point."))
    if len(flat := np.flatnonzero(np.ptp(prepared.points, axis=1) == 0)):
        raise InputError(
            msg(
                "Correlation needs values that vary, but those of point “{name}” are all equal.",
                name=prepared.point_name(flat[0]),
            )
        )
    note = msg("With two values for each point, every correlation is 1 or −1.")
    return Transform(
        lambda points: _unit_length(points - points.mean(axis=-1, keepdims=True)),
        notes=(note,) if size == 2 else (),
    )


def amounts(prepared: Prepared, options: Values) -> Transform:
    if not (prepared.points < 0).any():
        return Transform()
    if prepared.axes:
        raise InputError(
            msg("Czekanowski compares amounts, but principal components have negative values."),
            Remedy(msg("Use the columns themselves"), {"reduce": None}),
        )
    for column in prepared.columns:
        if (column.values[prepared.rows] < 0).any():
            raise InputError(
                msg(
                    "Czekanowski compares amounts, but “{name}” has negative values.",
                    name=column.name,
                ),
                Remedy(msg("Scale to 0–1"), {"scale": "minmax"}),
            )
    raise InputError(
        msg("Czekanowski compares amounts, but z-scores are negative below the mean."), _UNSCALED
    )


def presences(prepared: Prepared, options: Values) -> Transform:
    values = {column: present_value(column) for column in prepared.columns}
    present, note = np.array(list(values.values())), about_presence(values)
    if prepared.by_columns:
        present = present[:, None]
    return Transform(lambda points: (points == present).astype(float), notes=note)


def present_value(column: Column) -> float:
    """The larger of a column's two values, or the later of its two words."""
    known = column.values[~np.isnan(column.values)]
    low, high = known.min(initial=np.inf), known.max(initial=-np.inf)
    if ((known > low) & (known < high)).any():
        raise InputError(
            msg(
                "A binary column has two values, but “{name}” has {n}.",
                name=column.name,
                n=len(np.unique(known)),
            ),
            Remedy(msg("Use Gower"), {"metric": "gower"}),
        )
    return float(high) if low < high or high > 0 else 1.0


def about_presence(present: Mapping[Column, float]) -> tuple[Message, ...]:
    """Says which value counts as present, wherever that is not simply 1."""
    spelt = [
        f"{column.name} = {column.spell(value)}"
        for column, value in present.items()
        if (column.levels or value != 1) and value in column.values
    ]
    return (msg("These values count as present (1): {values}.", values=spelt),) if spelt else ()
