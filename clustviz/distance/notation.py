"""How the working of every method writes points, their distances, and sums over them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.messages import msg
from clustviz.distance.points import MeasuredPoints
from clustviz.documents import (
    Content,
    Marked,
    Math,
    NumberStyle,
    Request,
    Table,
    Text,
    added,
    bracketed,
    selection_note,
    set_of,
    tex,
    vector,
)

Points = Sequence[int] | Ints

MOST_COLUMNS = 6  # whose arithmetic is written out
MOST_CLUSTERS = 6
BY_ROUNDING = msg("The computer's rounding error decided it; by hand, either choice is correct.")

_MOST_TERMS = 24
_MOST_ABOVE_LINE = 6  # a fraction cannot break over lines, so a longer sum goes in brackets
_MOST_MARKED = 2000
_ROUNDING = 1e-9  # relative


def ties(values: ArrayLike, best: float) -> Flags:
    """Which values would equal `best` in a calculation by hand."""
    return np.isclose(values, best, rtol=_ROUNDING, atol=0)


def first_in_data(others: Sequence[Content]) -> Text:
    return Text(
        msg(
            "There is a tie with {others}. The one that comes first in the data is chosen.",
            others=[Marked(other) for other in others],
        )
    )


def columns_note(count: int) -> Iterator[Text]:
    if count > MOST_COLUMNS:
        note = msg("Only the first {shown} of {n} columns are shown.", shown=MOST_COLUMNS, n=count)
        yield Text(note, note=True)


def clusters_note(shown: int, count: int) -> Iterator[Text]:
    if shown < count:
        yield Text(msg("Only {shown} of the {n} clusters are shown.", shown=shown, n=count), True)


def few_of(points: Points) -> list[int]:
    """As many as it is useful to mark."""
    return [int(point) for point in points[:_MOST_MARKED]]


@dataclass(frozen=True, eq=False)
class Notation:
    """For one step's working. Points are always numbered as in the whole Space."""

    space: MeasuredPoints
    request: Request
    among: Points | None = None  # the points that the step is about, if not all

    def within(self, points: Points) -> "Notation":
        return replace(self, among=points)

    @cached_property
    def numbers(self) -> NumberStyle:
        given = self.space.given
        return self.request.numbers.suited_to(given.values if given else self.space.prepared.points)

    @property
    def decimals(self) -> NumberStyle:
        """For numbers that are only ever irrational, or are to be compared."""
        return replace(self.request.numbers, exact=False)

    @cached_property
    def members(self) -> Ints:
        return np.arange(len(self.space)) if self.among is None else np.asarray(self.among, np.intp)

    @cached_property
    def shown(self) -> list[int]:
        """The members to write about."""
        return [int(self.members[place]) for place in self._narrowed.shown(len(self.members))]

    @property
    def shows_all(self) -> bool:
        return len(self.shown) == len(self.members)

    @cached_property
    def _narrowed(self) -> Request:
        places = np.flatnonzero(np.isin(self.members, self.request.selected))
        return replace(self.request, selected=tuple(places.tolist()))

    def note(self) -> Iterator[Text]:
        """Says that only some points are shown, if that is so."""
        return selection_note(self._narrowed, len(self.shown), len(self.members))

    def clusters(self, count: int, labels: Ints) -> list[int]:
        """The clusters to write about: all of a few, or else those of the points shown."""
        in_use = np.unique(labels[self.shown])
        return list(range(count)) if count <= MOST_CLUSTERS else in_use[in_use >= 0].tolist()

    def name(self, point: int) -> Marked:
        return Marked(self.space.prepared.point_name(point), [point])

    def symbol(self, point: int) -> Math:
        """Its name, for use in a formula."""
        return tex("$name", name=self.space.prepared.point_name(point)).about(point)

    def set(self, points: Points) -> Math:
        if not len(points):
            return tex(r"\emptyset")
        return set_of(abridged(len(points), lambda place: self.symbol(points[place])))

    def d(self, one: int, other: int) -> Math:
        return tex("d($a, $b)", a=self.symbol(one), b=self.symbol(other))

    def position(self, coordinates: Floats) -> Math:
        if len(coordinates) == 1:
            return self.numbers(coordinates[0])
        dots = [Math(r"\cdots")] * (len(coordinates) > MOST_COLUMNS)
        return vector([*map(self.numbers, coordinates[:MOST_COLUMNS]), *dots])

    def difference(self, one: float, other: float) -> Math:
        subtracted = self.numbers(other)
        return tex(
            "$a - $b", a=self.numbers(one), b=bracketed(subtracted) if other < 0 else subtracted
        )

    def factor(self, value: float) -> Math:
        """Ready to be multiplied: in brackets if it is negative."""
        written = self.numbers(value)
        return bracketed(written) if written.latex.startswith("-") else written

    def terms(self, values: Floats, points: Points, *also: int) -> list[Math]:
        """One for each point, which it marks together with the points in `also`."""
        numbers = self.numbers.uniform(values[:_MOST_TERMS])
        return abridged(len(points), lambda i: numbers(values[i]).about(points[i], *also))

    def ending(self, result: float, operands: Floats) -> Math:
        """The end of a calculation whose operands were written by `terms`."""
        first = operands[:_MOST_TERMS]
        if self.numbers.uniform(first).exact:
            return self.numbers.equals(result, *first)
        return self.decimals.equals(result, *first)

    def sum(self, values: Floats, points: Points, total: float, *also: int) -> Math:
        """Such as "1 + 2 + 4 = 7". The total is the run's own."""
        terms = self.terms(values, points, *also)
        if len(terms) == 1:
            return terms[0]
        return tex("$sum $end", sum=added(terms), end=self.ending(total, values))

    def mean(self, values: Floats, points: Points, mean: float, *also: int) -> Math:
        """Such as "(1 + 2 + 6) / 3 = 3". The mean is the run's own."""
        fraction = divided(self.terms(values, points, *also), len(values))
        return tex("$mean $end", mean=fraction, end=self.ending(mean, values))

    def distance_table(self, strong: Iterable[Sequence[int]] = ()) -> Table:
        """Among the points shown, with these pairs emphasised."""
        shown, pairs = self.shown, {frozenset(pair) for pair in strong}
        rows = [
            [
                self.name(i),
                *(
                    Marked(self.numbers(distance), [i, j], strong=frozenset((i, j)) in pairs)
                    for j, distance in zip(shown, distances, strict=True)
                ),
            ]
            for i, distances in zip(shown, self.space.matrix(np.array(shown)), strict=True)
        ]
        return Table([tex("d"), *map(self.name, shown)], rows)


def divided(terms: Sequence[Math], divisor: Math | int) -> Math:
    """The sum of the terms, over the divisor."""
    latex = r"\frac{$sum}{$n}" if len(terms) <= _MOST_ABOVE_LINE else r"\frac{1}{$n} ($sum)"
    return tex(latex, sum=added(terms), n=divisor)


def abridged(count: int, write: Callable[[int], Math]) -> list[Math]:
    """The terms numbered up to `count`. Of very many, only the first few and the last."""
    if count <= _MOST_TERMS:
        return list(map(write, range(count)))
    return [*map(write, range(4)), Math(r"\cdots"), write(count - 1)]
