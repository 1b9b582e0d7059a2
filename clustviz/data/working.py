"""The working of the preparation: each column's transform and scaling."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.mathematics import MOST_TERMS
from clustviz.core.messages import msg
from clustviz.data.column_transforms import NO_TRANSFORM, ColumnTransform
from clustviz.data.preparation import Prepared, unscaled
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    NumberStyle,
    Request,
    Table,
    Text,
    abridged,
    added,
    divided,
    joined,
    selection_note,
    tex,
)
from clustviz.documents.notes import MOST_COLUMNS, columns_note

_TRANSFORMS = {"log": r"\ln($x)", "log1p": r"\ln(1 + $x)", "sqrt": r"\sqrt{$x}"}
_Z_SCORE = r"z = \frac{x - m}{s}"
_SCALINGS = {
    "zscore": (
        msg(
            "From each value, subtract its column's mean m, and divide by the standard deviation "
            "s. Here the variance is divided by n."
        ),
        _Z_SCORE,
    ),
    "zscore-sample": (
        msg(
            "From each value, subtract its column's mean m, and divide by the standard deviation "
            "s. Here the variance is divided by n − 1."
        ),
        _Z_SCORE,
    ),
    "robust": (
        msg(
            "From each value, subtract its column's median, and divide by the interquartile "
            "range. A quartile that falls between two values is interpolated linearly."
        ),
        r"z = \frac{x - \text{median}}{Q_3 - Q_1}",
    ),
    "minmax": (
        msg("From each value, subtract its column's minimum, and divide by the range."),
        r"z = \frac{x - \text{min}}{\text{max} - \text{min}}",
    ),
}


def preparation(prepared: Prepared, request: Request) -> Iterator[Block]:
    """Nothing, if the values are used as they are."""
    if prepared.points.size and (prepared.scale != "none" or prepared.scaling.transforms):
        yield from _columns(prepared, request)
    if prepared.axes:
        yield Text(
            msg(
                "Each point is then replaced by its scores on the first principal components: "
                "{names}.",
                names=prepared.names,
            )
        )


def _columns(prepared: Prepared, request: Request) -> Iterator[Block]:
    chosen, count = prepared.columns[:MOST_COLUMNS], len(prepared.rows)
    raw = unscaled(prepared, MOST_COLUMNS)
    if prepared.by_columns:  # the selected points are not rows
        request = replace(request, selected=())
    shown = request.shown(count)
    columns = [_Column(prepared, j, raw[:, j], request.numbers) for j in range(len(chosen))]

    if prepared.scaling.transforms:
        yield Text(msg("First transform the values."))
        yield from (c.transformed(shown[0]) for c in columns if c.transform is not NO_TRANSFORM)
    if prepared.scale != "none":
        sentence, definition = _SCALINGS[prepared.scale]
        yield Text(sentence)
        yield Formula(Math(definition))
        for column in columns:
            yield from column.scaling(shown[0])
    listed = [entry for column in columns for entry in column.listed()]
    styles = [request.numbers.suited_to(values) for _, values in listed]
    rows = []
    for i in shown:
        cells: list[Content] = [prepared.table.row_name(int(prepared.rows[i]))]
        cells += (
            style.decimal(values[i]) for style, (_, values) in zip(styles, listed, strict=True)
        )
        rows.append([Marked(cell, () if prepared.by_columns else [i]) for cell in cells])
    yield Table([msg("Row"), *(heading for heading, _ in listed)], rows)
    yield from selection_note(request, len(shown), count)
    yield from columns_note(len(prepared.columns))


@dataclass(frozen=True, eq=False)
class _Column:
    prepared: Prepared
    index: int
    raw: Floats
    style: NumberStyle

    @property
    def name(self) -> str:
        return self.prepared.columns[self.index].name

    @property
    def transform(self) -> ColumnTransform:
        transforms = self.prepared.scaling.transforms
        return transforms[self.index] if transforms else NO_TRANSFORM

    @cached_property
    def values(self) -> Floats:
        return self.transform.forward(self.raw)

    @cached_property
    def scaled(self) -> Floats:
        return self.prepared.scaling.of_columns([self.index]).from_units(self.raw[:, None])[:, 0]

    @cached_property
    def numbers(self) -> NumberStyle:
        return self.style.suited_to(self.values)

    @property
    def offset(self) -> float:
        return float(self.prepared.scaling.offset[self.index])

    @property
    def spread(self) -> float:
        return float(self.prepared.scaling.spread[self.index])

    def listed(self) -> Iterator[tuple[Content, Floats]]:
        """Its columns in the table: as given, transformed and scaled."""
        yield self.name, self.raw
        if self.transform is not NO_TRANSFORM:
            yield tex(_TRANSFORMS[self.transform.name], x=self.name), self.values
        if self.prepared.scale != "none":
            yield tex("z_{$name}", name=self.name), self.scaled

    def transformed(self, row: int) -> Formula:
        latex, x = _TRANSFORMS[self.transform.name], self.raw[row]
        line = tex(
            "$general = $example $end",
            general=tex(latex, x=tex("{$name}_{$row}", name=self.name, row=self._row_name(row))),
            example=tex(latex, x=self.numbers(x)),
            end=self.numbers.equals(self.values[row], x),
        )
        return Formula(self._about(line, row))

    def scaling(self, row: int) -> Iterator[Block]:
        numbers, x = self.numbers, self.values[row]
        yield Text(Marked(msg("Column “{name}”", name=self.name), strong=True))
        if not np.ptp(self.values):
            yield Text(msg("All its values are equal, so they all become 0."))
            return
        match self.prepared.scale:
            case "robust":
                yield from self._quartiles()
            case "minmax":
                yield from self._range()
            case _:
                yield from self._mean_and_deviation()
        example = tex(
            r"z_{$row} = \frac{$difference}{$spread} $end",
            row=self._row_name(row),
            difference=numbers.difference(x, self.offset),
            spread=numbers(self.spread),
            end=replace(numbers, exact=False).equals(self.scaled[row], x, self.offset, self.spread),
        )
        yield Formula(self._about(example, row))

    def _mean_and_deviation(self) -> Iterator[Block]:
        numbers, values, count = self.numbers, self.values, len(self.values)
        first = values[:MOST_TERMS]

        def square(row: int) -> Math:
            difference = numbers.difference(values[row], self.offset)
            return self._about(tex(r"\left($d\right)^2", d=difference), row)

        terms = abridged(count, lambda row: self._about(numbers(values[row]), row))
        yield Formula(
            tex(
                "m = $mean $end",
                mean=divided(terms, count),
                end=numbers.equals(self.offset, *first),
            )
        )
        yield Formula(
            tex(
                r"s^2 = \frac{1}{$n} [$squares] $end",
                n=count - (self.prepared.scale == "zscore-sample"),
                squares=added(abridged(count, square)),
                end=numbers.equals(self.spread**2, self.offset, *first),
            )
        )
        yield Formula(tex("s $end", end=numbers.equals(self.spread)))

    def _quartiles(self) -> Iterator[Block]:
        numbers, order = self.numbers, self.values.argsort(kind="stable")
        first, third = np.percentile(self.values, [25, 75])
        ordered = abridged(
            len(order), lambda i: self._about(numbers(self.values[order[i]]), order[i])
        )
        yield Formula(joined(ordered, r" \le "))
        q1, median, q3 = map(numbers.equals, (first, self.offset, third))
        yield Formula(tex(r"Q_1 $a, \quad \text{median} $b, \quad Q_3 $c", a=q1, b=median, c=q3))
        if first == third:
            yield Text(msg("The interquartile range is 0, so 1 is used in its place."))
        else:
            end = numbers.equals(self.spread, first, third)
            yield Formula(tex("Q_3 - Q_1 = $d $end", d=numbers.difference(third, first), end=end))

    def _range(self) -> Iterator[Block]:
        numbers, largest = self.numbers, self.values.max()
        difference = numbers.difference(largest, self.offset)
        end = numbers.equals(self.spread, largest, self.offset)
        yield Formula(tex(r"\text{max} - \text{min} = $d $end", d=difference, end=end))

    def _row_name(self, row: int) -> str:
        return self.prepared.table.row_name(int(self.prepared.rows[row]))

    def _about(self, term: Math, row: int) -> Math:
        return term if self.prepared.by_columns else term.about(row)
