"""How the working of every method writes points, their distances, and sums over them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.mathematics import MOST_TERMS
from clustviz.core.messages import msg
from clustviz.core.timeline import NOISE
from clustviz.distance.points import MeasuredPoints
from clustviz.documents import (
    Block,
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
    set_of,
    tex,
    vector,
)
from clustviz.documents.notes import MOST_COLUMNS, clusters_note

Points = Sequence[int] | Ints

MOST_CLUSTERS = 6

_MOST_MARKED = 2000
_ROUNDING = 1e-9  # relative


def ties(values: ArrayLike, best: ArrayLike) -> Flags:
    """Which values would equal `best` in a calculation by hand."""
    return np.isclose(values, best, rtol=_ROUNDING, atol=0)


def few_of(points: Points) -> list[int]:
    """As many as it is useful to mark."""
    return [int(point) for point in points[:_MOST_MARKED]]


def square_table(
    corner: Math,
    names: Sequence[Marked],
    matrix: Floats,
    numbers: NumberStyle,
    strong: Iterable[Sequence[int]] = (),
) -> Table:
    """An entry marks the points of its row and its column. `strong` pairs are emphasised."""
    pairs = set(map(frozenset, strong))

    def entry(i: int, j: int) -> Marked:
        points = [*names[i].points, *names[j].points]
        return Marked(numbers(matrix[i, j]), points, strong=frozenset((i, j)) in pairs)

    places = range(len(names))
    return Table([corner, *names], [[names[i], *(entry(i, j) for j in places)] for i in places])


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
        return replace(self.numbers, exact=False)

    @cached_property
    def in_decimals(self) -> "Notation":
        return replace(self, request=replace(self.request, numbers=self.decimals))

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

    def names(self, points: Points) -> Math:
        return joined(abridged(len(points), lambda place: self.symbol(points[place])))

    def set(self, points: Points) -> Math:
        return set_of([self.names(points)]) if len(points) else tex(r"\emptyset")

    def d(self, one: int, other: int) -> Math:
        return tex("d($a, $b)", a=self.symbol(one), b=self.symbol(other))

    def position(self, coordinates: Floats) -> Math:
        if len(coordinates) == 1:
            return self.numbers(coordinates[0])
        dots = [Math(r"\cdots")] * (len(coordinates) > MOST_COLUMNS)
        return vector([*map(self.numbers, coordinates[:MOST_COLUMNS]), *dots])

    def matrix(self, entries: Floats) -> Math:
        return self.numbers.uniform(entries).matrix(entries)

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

    def partition(self, labels: Ints) -> Iterator[Block]:
        """The points of each cluster, and the noise."""
        count = int(labels.max()) + 1
        clusters = list(range(count)) if self.shows_all else self.clusters(count, labels)
        for k in [*clusters, *[NOISE] * (NOISE in labels)]:
            members = np.flatnonzero(labels == k)
            name = msg("Noise") if k == NOISE else tex("C_{$k}", k=k)
            line = tex("$name = $set", name=name, set=self.set(members))
            yield Formula(line, few_of(members), strong=True)
        yield from clusters_note(len(clusters), count)

    def distance_table(self) -> Table:
        """Among the points shown."""
        matrix, names = self.space.matrix(np.array(self.shown)), list(map(self.name, self.shown))
        return square_table(tex("d"), names, matrix, self.numbers.uniform(matrix))
