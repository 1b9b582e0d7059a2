"""How the working of every method writes points, their distances, and sums over them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.mathematics import MOST_TERMS
from clustviz.distance.points import MeasuredPoints
from clustviz.documents import (
    Marked,
    Math,
    NumberStyle,
    Request,
    Table,
    Text,
    abridged,
    added,
    divided,
    selection_note,
    set_of,
    tex,
    vector,
)
from clustviz.documents.notes import MOST_COLUMNS

Points = Sequence[int] | Ints

MOST_CLUSTERS = 6

_MOST_MARKED = 2000
_ROUNDING = 1e-9  # relative


def ties(values: ArrayLike, best: float) -> Flags:
    """Which values would equal `best` in a calculation by hand."""
    return np.isclose(values, best, rtol=_ROUNDING, atol=0)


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

    def matrix(self, entries: Floats) -> Math:
        return self.numbers.uniform(entries).matrix(entries)

    def equals_matrix(self, entries: Floats) -> Math:
        sign = self.numbers.uniform(entries).relation(*entries.flat)
        return tex("$sign $matrix", sign=sign, matrix=self.matrix(entries))

    def terms(self, values: Floats, points: Points, *also: int) -> list[Math]:
        """One for each point, which it marks together with the points in `also`."""
        numbers = self.numbers.uniform(values[:MOST_TERMS])
        return abridged(len(points), lambda i: numbers(values[i]).about(points[i], *also))

    def ending(self, result: float, operands: Floats) -> Math:
        """The end of a calculation whose operands were written by `terms`."""
        first = operands[:MOST_TERMS]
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
        if len(values) == 1:
            return self.sum(values, points, mean, *also)
        fraction = divided(self.terms(values, points, *also), len(values))
        return tex("$mean $end", mean=fraction, end=self.ending(mean, values))

    def distance_table(self, strong: Iterable[Sequence[int]] = ()) -> Table:
        """Among the points shown, with these pairs emphasised."""
        shown, pairs = self.shown, {frozenset(pair) for pair in strong}
        matrix = self.space.matrix(np.array(shown))
        numbers = self.numbers.uniform(matrix)
        rows = [
            [
                self.name(i),
                *(
                    Marked(numbers(distance), [i, j], strong=frozenset((i, j)) in pairs)
                    for j, distance in zip(shown, distances, strict=True)
                ),
            ]
            for i, distances in zip(shown, matrix, strict=True)
        ]
        return Table([tex("d"), *map(self.name, shown)], rows)
