"""The working of a merge: the matrix before, each new entry, and the matrix after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from clustviz.algorithms.agglomerative import linkages
from clustviz.algorithms.agglomerative.linkages import Linkage
from clustviz.algorithms.agglomerative.worked_matrix import Entry, WorkedMatrix, excerpt
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.algorithms.tree.working import is_listed, name_of, nodes_of, symbol_of
from clustviz.core.arrays import Floats
from clustviz.core.messages import msg
from clustviz.distance.notation import Notation, few_of, square_table, ties
from clustviz.documents import (
    Block,
    Formula,
    Marked,
    Math,
    NumberStyle,
    Request,
    Table,
    Text,
    tex,
)
from clustviz.documents.notes import BY_ROUNDING, clusters_note

# `to_union` in LaTeX. The same line is written in letters, and then in numbers.
_UPDATES = {
    linkages.SINGLE: r"\min($a, $b)",
    linkages.COMPLETE: r"\max($a, $b)",
    linkages.AVERAGE: r"\frac{$na \times $a + $nb \times $b}{$na + $nb}",
    linkages.CENTROID: r"\sqrt{\frac{$na \times $a + $nb \times $b}{$na + $nb}"
    r" - \frac{$na \times $nb \times $ab}{($na + $nb)^2}}",
    linkages.WARD: r"\sqrt{\frac{($na + $nc) \times $a + ($nb + $nc) \times $b - $nc \times $ab}"
    r"{$na + $nb + $nc}}",
}


def ready(linkage: Linkage, request: Request) -> Iterator[Block]:
    """The linkage's definition, and the rule that updates the matrix."""
    yield Text(
        msg(
            "Each point starts as a cluster of its own. When clusters U and V merge, {name} "
            "linkage gives their distance to any other cluster W as follows.",
            name=linkage.label,
        )
    )
    yield _update_in_letters(linkage)
    if linkage.rule not in (linkages.SINGLE, linkages.COMPLETE):
        yield Text(msg("Each n is the number of points in a cluster."), note=True)


def merged(
    tree: Hierarchy, linkage: Linkage, row: int, whole: WorkedMatrix | None, request: Request
) -> Iterator[Block]:
    """`whole` is the run's matrix before the merge, which only a small tree has."""
    write, count = Notation(tree.space, request), len(tree) - row
    nodes = nodes_of(write, tree, count)
    matrix = whole if whole and len(nodes) == count else excerpt(tree, linkage, row, nodes)
    merge = _Merge(write, tree, linkage, len(tree) + row, matrix)
    yield from merge.choice()
    if matrix.new_row:
        yield from merge.update()
    if len(matrix.nodes) < count:
        yield from clusters_note(len(matrix.nodes), count)
        yield Text(msg("Select points to see the rows of their clusters."), note=True)


def _update_in_letters(linkage: Linkage) -> Formula:
    power = "^2" if linkage.needs_means else ""
    distances = {"a": "d(U, W)", "b": "d(V, W)", "ab": "d(U, V)"}
    letters = {key: Math(latex + power) for key, latex in distances.items()}
    sizes = {"na": Math("n_U"), "nb": Math("n_V"), "nc": Math("n_W")}
    return Formula(tex(r"d(U \cup V, W) = " + _UPDATES[linkage.rule], **letters, **sizes))


@dataclass(frozen=True, eq=False)
class _Merge:
    write: Notation
    tree: Hierarchy
    linkage: Linkage
    node: int  # that the merge makes
    before: WorkedMatrix

    @property
    def pair(self) -> tuple[int, int]:
        assert self.before.pair
        return self.before.pair

    @cached_property
    def numbers(self) -> NumberStyle:
        new = [entry.distance for entry in self.before.new_row]
        return self.write.numbers.uniform([*self.before.distances.flat, *new])

    @cached_property
    def names(self) -> list[Marked]:
        return [name_of(self.write, self.tree, node) for node in self.before.nodes]

    @cached_property
    def symbols(self) -> list[Math]:
        return [symbol_of(self.write, self.tree, node) for node in self.before.nodes]

    @cached_property
    def union(self) -> Math:
        if is_listed(self.write, self.tree, self.node):
            return symbol_of(self.write, self.tree, self.node)
        a, b = self.pair
        return tex(r"$a \cup $b", a=self.symbols[a], b=self.symbols[b])

    def choice(self) -> Iterator[Block]:
        (a, b), height = self.pair, self.tree.heights[self.node]
        yield Text(msg("Find the smallest distance between two clusters, and merge those two."))
        yield self._table(self.names, self.before.distances, [self.pair])
        line = tex(
            r"$d $end \quad \Rightarrow \quad $union",
            d=self._d(a, b),
            end=self.numbers.equals(height),
            union=self.union,
        )
        yield Formula(line, self._points(a, b), strong=True)
        pairs = combinations(range(len(self.names)), 2)
        tied = [pair for pair in pairs if ties(self.before.distances[pair], height)]
        if others := [Marked(self._d(*p), self._points(*p)) for p in tied if p != self.pair]:
            rule = msg("The pair that comes first in the matrix is merged.")
            if tied[0] != self.pair:
                by_points = msg("The pair whose nearest points come first in the data is merged.")
                rule = by_points if self.linkage.rule == linkages.SINGLE else BY_ROUNDING
            yield Text(msg("There is a tie with {others}. {rule}", others=others, rule=rule))

    def update(self) -> Iterator[Block]:
        (a, b), (nodes, distances) = self.pair, self.before.after(self.node)
        yield Text(
            msg("Calculate the distance from the new cluster to each of the other clusters.")
        )
        yield from map(self._entry, self.before.new_row)
        names = self.names[:b] + self.names[b + 1 :]
        names[a] = Marked(self.union.bare, self._points(a, b))
        yield Text(
            msg("In the matrix, the new cluster replaces the two clusters that were merged.")
        )
        yield self._table(names, distances, [(a, c) for c in range(len(nodes)) if c != a])

    def _entry(self, entry: Entry) -> Formula:
        (a, b), c, distances = self.pair, entry.other, self.before.distances
        na, nb, nc = self.tree.layout.sizes[[self.before.nodes[i] for i in (a, b, c)]].tolist()
        used = [(a, c), (b, c), (a, b)] if self.linkage.needs_means else [(a, c), (b, c)]
        operands = [distances[pair] for pair in used]
        terms = {
            key: self._operand(distances[pair]).about(*self._points(*pair))
            for key, pair in zip(("a", "b", "ab"), used, strict=False)
        }
        line = tex(
            "d($union, $other) = $update $end",
            union=self.union,
            other=self.symbols[c],
            update=tex(_UPDATES[self.linkage.rule], na=na, nb=nb, nc=nc, **terms),
            end=self.numbers.equals(entry.distance, *operands),
        )
        return Formula(line, self._points(a, b, c))

    def _operand(self, distance: float) -> Math:
        return (self.numbers.squared if self.linkage.needs_means else self.numbers)(distance)

    def _d(self, one: int, other: int) -> Math:
        return tex("d($a, $b)", a=self.symbols[one], b=self.symbols[other])

    def _points(self, *rows: int) -> list[int]:
        members = (self.tree.layout.members(self.before.nodes[row]) for row in rows)
        return few_of(np.concatenate([few_of(each) for each in members]))

    def _table(
        self, names: list[Marked], distances: Floats, strong: Sequence[tuple[int, int]]
    ) -> Table:
        return square_table(tex("d"), names, distances, self.numbers, strong)
