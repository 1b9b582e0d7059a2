"""What each cluster is like, in the table's own units."""

from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats, Ints
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import Message, msg, number
from clustviz.core.timeline import NOISE
from clustviz.data.preparation import Prepared
from clustviz.data.scaling import Scaling
from clustviz.data.table import Column
from clustviz.quality.agreement import Contingency

NOTABLE = 0.5  # standard deviations from the overall mean
_NOTABLE_SHARE = 0.2  # of the overall mean, for a column without negative values
_MOST_TRAITS = 3


@dataclass(frozen=True, eq=False)
class Feature:
    """One column over the groups. Missing values are skipped; a group with nothing else has NaN."""

    column: Column
    typical: Floats  # each group's mean, or its commonest category
    overall: float
    contrast: Floats  # from the overall mean, or the category's overall share, in deviations
    shares: Floats | None = None  # of the commonest category; None for means
    relative: Floats | None = None  # mean / overall − 1, if no value is negative

    def value(self, typical: float) -> float | str:
        return float(typical) if self.shares is None else self.column.spell(typical)

    def text(self, typical: float) -> str:
        if self.shares is None and not np.isnan(typical):
            return number(typical, self._digits)
        return self.column.spell(typical)

    @property
    def _digits(self) -> int:
        """Enough to tell the groups apart, even far from zero."""
        difference = np.fmax.reduce(np.abs(self.typical - self.overall))
        return (
            int(np.clip(np.log10(max(abs(self.overall) / difference, 1)) + 3, 4, 12))
            if difference > 0
            else 4
        )

    def trait(self, group: int) -> Message:
        name = self.column.name
        if self.shares is not None:
            value, share = self.text(self.typical[group]), self.shares[group]
            return msg("{name} is {value} ({share:.0%})", name=name, value=value, share=share)
        if self.contrast[group] > 0:
            return msg("high {name}", name=name)
        return msg("low {name}", name=name)

    def strength(self, group: int) -> float:
        """How far it sets the group apart. A category counts only if it is rarer elsewhere."""
        return float(abs(self.contrast[group]) if self.shares is None else self.contrast[group])


@dataclass(frozen=True, eq=False)
class Profiles:
    """A group is a cluster, or the noise, which comes last."""

    labels: Ints
    sizes: Ints
    features: tuple[Feature, ...]  # none when the points are columns
    members: tuple[list[str], ...] = ()  # their names, when the points are columns

    def summary(self, group: int) -> Message:
        """What sets the group apart, strongest first."""
        if self.members:
            return msg("{items}", items=self.members[group])
        notable = [feature for feature in self.features if feature.strength(group) >= NOTABLE]
        notable.sort(key=lambda feature: -feature.strength(group))
        traits = [feature.trait(group) for feature in notable[:_MOST_TRAITS]]
        traits = traits or self._relative_traits(group)
        return msg("{items}", items=traits) if traits else msg("near the average in every column")

    def _relative_traits(self, group: int) -> list[Message]:
        """A few huge values inflate the standard deviation, and hide differences that matter."""
        shares = [
            (f.relative[group], f.column.name) for f in self.features if f.relative is not None
        ]
        notable = sorted(
            (s for s in shares if abs(s[0]) >= _NOTABLE_SHARE), key=lambda s: -abs(s[0])
        )
        return [
            msg("{name} {share:.0%} above average", name=name, share=share)
            if share > 0
            else msg("{name} {share:.0%} below average", name=name, share=-share)
            for share, name in notable[:_MOST_TRAITS]
        ]


def profiles(prepared: Prepared, labels: Ints) -> Profiles:
    points = np.flatnonzero(labels >= NOISE)
    found, sizes = np.unique(labels[points], return_counts=True)
    shift = -1 if NOISE in found else 0  # this moves the noise from the first place to the last
    groups = (found.searchsorted(labels[points]) + shift) % max(len(found), 1)
    found, sizes = np.roll(found, shift), np.roll(sizes, shift)
    if prepared.by_columns or not prepared.columns:  # a matrix has no columns to describe
        names = np.array([prepared.point_name(point) for point in range(len(labels))], object)
        members = [names[labels == k].tolist() for k in found]
        return Profiles(found, sizes, (), tuple(members))

    rows, features = prepared.rows[points], []
    for column in prepared.columns:
        checkpoint()
        values = column.values[rows]
        known = ~np.isnan(values)
        if known.any():
            describe = _means if column.holds_numbers and column.is_quantity else _commonest
            features.append(describe(column, values[known], groups[known], len(found)))
    return Profiles(found, sizes, tuple(features))


def _means(column: Column, values: Floats, groups: Ints, count: int) -> Feature:
    scaling = Scaling.fit(values[None], "zscore")
    overall, sizes = float(scaling.offset[0]), np.bincount(groups, minlength=count)
    # Summing from one of a group's own values keeps a column of equal values exact.
    origins = np.full(count, np.nan)
    origins[groups] = values
    means = origins + np.bincount(groups, values - origins[groups], count) / sizes.clip(min=1)
    relative = means / overall - 1 if values.min() >= 0 and overall > 0 else None
    return Feature(column, means, overall, (means - overall) / scaling.spread[0], None, relative)


def _commonest(column: Column, values: Floats, groups: Ints, count: int) -> Feature:
    table = Contingency.of(groups, values)
    counts, totals = table.counts, table.counts.sum(axis=0)
    top = counts.argmax(axis=1)
    here, everywhere = counts.max(axis=1).toarray() / counts.sum(axis=1), totals[top] / len(values)
    deviation = np.sqrt(everywhere * (1 - everywhere))
    typical, shares, contrast = np.full((3, count), np.nan)
    typical[table.rows], shares[table.rows] = table.columns[top], here
    contrast[table.rows] = (here - everywhere) / np.where(deviation > 0, deviation, 1.0)
    return Feature(column, typical, float(table.columns[totals.argmax()]), contrast, shares)
