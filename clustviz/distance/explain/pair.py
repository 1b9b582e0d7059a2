"""The distance between two points, as formulas and a table of terms."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import msg, number
from clustviz.data import matrix
from clustviz.distance.explain.terms import Terms, Working, coordinates, distance_between, work_out
from clustviz.distance.measures import Domain
from clustviz.distance.notation import Notation
from clustviz.documents import Content, Formula, Marked, Math, Table, joined, tex

_MOST_ROWS = 64
_MOST_ITEMS = 3
_MOST_EXPANDED = 4  # coordinates that are put into the definition one by one
_MOST_CRAMPED = 2  # with decimals on a narrow page, as a root cannot break over lines

# The whole formula, the term for one coordinate, and what goes between the terms.
_EXPANSIONS = {
    "euclidean": (r"\sqrt{$terms}", r"\left($d\right)^2", " + "),
    "manhattan": ("$terms", r"\left|$d\right|", " + "),
    "chebyshev": (r"\max($terms)", r"\left|$d\right|", ", "),
    "minkowski": (r"\left($terms\right)^{1/$p}", r"\left|$d\right|^{$p}", " + "),
    "canberra": ("$terms", r"\frac{\left|$d\right|}{\left|$x\right| + \left|$y\right|}", " + "),
}
_FROM_MATRIX = {
    matrix.Content.DISTANCES: ("d = D_{PQ}", "$d"),
    matrix.Content.SIMILARITIES: ("d = 1 - s_{PQ}", "$d = 1 - $pq"),
    matrix.Content.COVARIANCES: (
        r"d = 1 - \frac{S_{PQ}}{\sqrt{S_{PP} S_{QQ}}}",
        r"$d = 1 - \frac{$pq}{\sqrt{$pp \times $qq}}",
    ),
}


@dataclass(frozen=True, eq=False)
class WorkedPair:
    write: Notation
    one: int
    other: int
    alone: bool = False  # the only pair on its page, so its result stands out and needs no names

    @cached_property
    def working(self) -> Working:
        return work_out(self.write.space, *self._coordinates)

    @property
    def is_expanded(self) -> bool:
        """Whether `calculation` has every coordinate in it, so that it needs no table."""
        space = self.write.space
        is_cramped = self.alone and bool(np.mod(self._coordinates, 1).any())
        most = _MOST_CRAMPED if is_cramped else _MOST_EXPANDED
        is_short = space.points.shape[1] <= most and np.isfinite(space.rule.order)
        return space.measure.name in _EXPANSIONS and bool(is_short)

    def calculation(self) -> Iterator[Formula]:
        numbers, working, pair = self.write.numbers, self.working, (self.one, self.other)
        steps = [self._symbol("s" if working.similarity else "d")]
        operands = list(working.substituted.operands)
        substituted, value = working.substituted.written(numbers), numbers(working.value)
        if self.is_expanded:
            steps.append(tex("= $expanded", expanded=self._expanded()))
            operands += [*self._coordinates[0], *self._coordinates[1]]
        if substituted.latex != value.latex:
            steps.append(tex("$sign $step", sign=numbers.relation(*operands), step=substituted))
        steps.append(numbers.equals(working.value, *operands))
        yield Formula(joined(steps, " "), pair, strong=self.alone)
        if working.similarity:
            end = numbers.equals(working.distance)
            is_binary = self.write.space.measure.domain is Domain.BINARY  # where d is a count
            name = msg("distance") if is_binary else self._symbol("d")
            yield Formula(tex("$d = 1 - s $end", d=name, end=end), pair, strong=self.alone)

    def from_matrix(self, given: matrix.Matrix) -> Iterator[Formula]:
        numbers, p, q = self.write.numbers, self.one, self.other
        definition, substituted = _FROM_MATRIX[given.content]
        entries = given.values[[p, p, q], [q, p, q]]
        pq, pp, qq = map(numbers.factor, entries)
        start = tex(substituted, d=self._symbol("d"), pq=pq, pp=pp, qq=qq)
        end = numbers.equals(distance_between(self.write.space, p, q), *entries)
        yield Formula(Math(definition))
        yield Formula(joined([start, end], " "), (p, q), strong=self.alone)

    def table(self, short: Callable[[str], str] = str) -> Table:
        """`short` may shorten the names."""
        is_binary = self.write.space.measure.domain is Domain.BINARY
        return self._counts(short) if is_binary else self._terms(short)

    @property
    def _coordinates(self) -> tuple[Floats, Floats]:
        return coordinates(self.write.space, self.one), coordinates(self.write.space, self.other)

    def _symbol(self, letter: str) -> Math:
        one, other = map(self.write.space.prepared.point_name, (self.one, self.other))
        return tex(letter if self.alone else f"{letter}($a, $b)", a=one, b=other)

    def _expanded(self) -> Math:
        numbers, order = self.write.numbers, Math(f"{self.write.space.rule.order:g}")
        whole, term, between = _EXPANSIONS[self.write.space.measure.name]
        terms = (
            tex(term, d=numbers.difference(x, y), x=numbers(x), y=numbers(y), p=order)
            for x, y in zip(*self._coordinates, strict=True)
        )
        return tex(whole, terms=joined(terms, between), p=order)

    def _terms(self, short: Callable[[str], str]) -> Table:
        prepared, terms = self.write.space.prepared, self.working.terms
        size = prepared.points.shape[1]
        rows: list[list[Content]] = [
            [
                short(prepared.coordinate_name(k)),
                *(self._cell(point, k, short) for point in (self.one, self.other)),
                *(self._number(column.values[k]) for column in terms),
            ]
            for k in range(min(size, _MOST_ROWS))
        ]
        if size > _MOST_ROWS:
            rows.append([f"+{number(size - _MOST_ROWS)} …", "", "", *("" for _ in terms)])
        if any(column.summed for column in terms):
            totals: list[Content] = ["Σ", "", ""]
            totals += (self._number(column.total) if column.summed else "" for column in terms)
            rows.append([Marked(cell, strong=True) for cell in totals])
        return Table(["", Math("P"), Math("Q"), *(Math(column.heading) for column in terms)], rows)

    def _number(self, value: float) -> Math:
        return Math(r"\text{–}") if np.isnan(value) else self.write.numbers(value)

    def _cell(self, point: int, coordinate: int, short: Callable[[str], str]) -> Content:
        space = self.write.space
        value = space.prepared.points[point, coordinate]
        if (
            space.measure.domain is Domain.MIXED
            and (column := space.prepared.columns[coordinate]).levels
        ):
            return short(column.spell(value)) or "–"
        return self._number(value)

    def _counts(self, short: Callable[[str], str]) -> Table:
        """The table of a, b, c and d, each with the columns that it counts."""

        def cell(terms: Terms) -> tuple[Math, str]:
            counted = np.flatnonzero(terms.values == 1)
            names = [
                short(self.write.space.prepared.coordinate_name(k)) for k in counted[:_MOST_ITEMS]
            ]
            listed = ", ".join(names + ["…"] * (len(counted) > _MOST_ITEMS))
            return Math(f"{terms.heading} = {len(counted)}"), f"\n{listed}"

        a, b, c, d = map(cell, self.working.terms)
        rows = [(Math("P = 1"), a, b), (Math("P = 0"), c, d)]
        return Table(["", Math("Q = 1"), Math("Q = 0")], rows)
