"""A first look at a column: its histogram, its summary, and whether a logarithm would help."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, plural
from clustviz.data.column_transforms import (
    NO_TRANSFORM,
    TRANSFORMS,
    ColumnTransform,
    is_transformable,
)
from clustviz.data.table import Column, Kind, Table

_MOST_BARS = 24
_STRONG_SKEW = 1.5
_FEWEST_FOR_SKEW = 8  # different values


@dataclass(frozen=True, eq=False)
class Summary:
    bars: Ints  # how many rows each holds
    ends: tuple[float | str, float | str] | None  # of the histogram, in the table's units
    sentences: list[Message]
    is_transformed: bool = False


def summarise(table: Table, column: Column, transform: ColumnTransform) -> Summary:
    """Only rows that are not left out count. The transform changes only the histogram's bars."""
    values = _known_values(table, column)
    missing = len(table) - len(table.excluded) - len(values)
    about_missing = msg("No value is missing.")
    if missing:
        about_missing = plural("{n} value is missing.", "{n} values are missing.", n=missing)
    if not len(values):
        return Summary(np.zeros(0, np.intp), None, [about_missing])
    if column.levels:
        return _of_categories(column, values, about_missing)
    size = np.abs(values).max() or 1  # so that no square overflows
    about = msg(
        "Mean {mean}, median {median}, standard deviation {deviation}.",
        mean=(values / size).mean() * size,
        median=np.median(values / 2) * 2,
        deviation=(values / size).std(ddof=min(1, len(values) - 1)) * size,
    )
    is_transformed = transform is not NO_TRANSFORM and transform.takes(values).all()
    bars = _histogram(transform.forward(values) if is_transformed else values)
    return Summary(bars, (values.min(), values.max()), [about, about_missing], is_transformed)


def suggested_log(table: Table, column: Column) -> ColumnTransform:
    """The logarithm that would remove most of a long tail to the right, if there is one."""
    if not is_transformable(column):
        return NO_TRANSFORM
    values = _known_values(table, column)
    if len(np.unique(values[:1000])) < _FEWEST_FOR_SKEW or values.min() < 0:
        return NO_TRANSFORM
    log, skew = TRANSFORMS["log" if values.min() > 0 else "log1p"], skewness(values)
    helps = skew > _STRONG_SKEW and abs(skewness(log.forward(values))) < 0.7 * skew
    return log if helps else NO_TRANSFORM


def skewness(values: Floats) -> float:
    """The third standardised moment, as SciPy computes it."""
    deviations = (shares := _shares(values)) - shares.mean()
    return float((deviations**3).mean() / (deviations.std() ** 3 or 1))


def _known_values(table: Table, column: Column) -> Floats:
    checkpoint()
    values = np.delete(column.values, np.array(table.excluded, np.intp))
    return np.asarray(values[np.isfinite(values)])


def _shares(values: Floats) -> Floats:
    """From 0 at the least value to 1 at the greatest."""
    values = values / (np.abs(values).max() or 1)
    return np.asarray((values - values.min()) / (np.ptp(values) or 1))


def _histogram(values: Floats) -> Ints:
    """A few whole numbers get one bar each, since wider bars would hold unequal numbers of them."""
    if values.max() < values.min() + _MOST_BARS and (values % 1 == 0).all():
        return np.bincount((values - values.min()).astype(np.intp))
    count = min(_MOST_BARS, max(5, round(len(values) ** 0.5)))
    return np.histogram(_shares(values), count, (0, 1))[0]


def _of_categories(column: Column, values: Floats, about_missing: Message) -> Summary:
    """Ranks keep their order. Other categories go from the most common to the least."""
    counts = np.bincount(values.astype(np.intp), minlength=len(column.levels))
    order = np.argsort(-counts, kind="stable")
    about = plural(
        "{n} category. The most common is “{name}” ({share:.0%}).",
        "{n} categories. The most common is “{name}” ({share:.0%}).",
        n=int(np.count_nonzero(counts)),
        name=column.levels[order[0]][:40],
        share=counts.max() / len(values),
    )
    shown = np.arange(len(counts)) if column.kind is Kind.ORDINAL else order[:_MOST_BARS]
    return Summary(
        counts[shown], (column.levels[shown[0]], column.levels[shown[-1]]), [about, about_missing]
    )
