"""The working of DIANA: the diameters, and each point's mean distances to the two sides."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustviz.algorithms.divisive.diana import Splinter
from clustviz.algorithms.tree.hierarchy import Hierarchy
from clustviz.algorithms.tree.working import members_of, name_of, nodes_of, symbol_of
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import msg
from clustviz.distance.notation import Notation, few_of, ties
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    Request,
    Table,
    Text,
    added,
    tex,
)
from clustviz.documents.notes import clusters_note, first_in_data


@dataclass(frozen=True, eq=False)
class Split:
    tree: Hierarchy
    count: int  # of the clusters before it
    splinter: Splinter

    @property
    def node(self) -> int:
        return 2 * len(self.tree) - 1 - self.count

    def chosen(self, request: Request) -> Iterator[Block]:
        write, tree = Notation(self.tree.space, request), self.tree
        nodes = list(dict.fromkeys([*nodes_of(write, tree, self.count), self.node]))
        yield Text(
            msg(
                "A cluster's diameter is the largest distance between two of its points. Split "
                "the cluster with the largest diameter."
            )
        )
        if len(nodes) > 1:
            numbers = write.numbers.uniform(tree.heights[nodes])
            rows = [
                [
                    name_of(write, tree, node),
                    Marked(
                        numbers(tree.heights[node]),
                        few_of(tree.layout.members(node)),
                        strong=node == self.node,
                    ),
                ]
                for node in nodes
            ]
            yield Table([msg("Cluster"), msg("Diameter")], rows)
        yield from clusters_note(len(nodes), self.count)
        height, (one, other) = tree.heights[self.node], self.splinter.widest.tolist()
        line = tex(
            r"$diameter \, ($cluster) = $d $end",
            diameter=msg("diameter"),
            cluster=symbol_of(write, tree, self.node),
            d=write.d(one, other),
            end=write.numbers.equals(height),
        )
        yield Formula(line, [one, other], strong=True)
        rivals = (node for node in nodes if node != self.node and node >= len(tree))
        if tied := [name_of(write, tree, n) for n in rivals if ties(tree.heights[n], height)]:
            yield first_in_data(tied)

    def moved(self, index: int, request: Request) -> Iterator[Block]:
        """`index` points have left already. If none follows them, the split is complete."""
        write, left = Notation(self.tree.space, request), np.sort(self.splinter.points[:index])
        rest = np.setdiff1d(members_of(self.tree, self.node), left)
        leaver = int(self.splinter.points[index]) if index < len(self.splinter.points) else None
        if index == 0:
            yield Text(
                msg(
                    "Find each point's mean distance to the others in its cluster. The point with "
                    "the largest mean starts the splinter group S. The remaining points form R."
                )
            )
        elif len(rest) > 1:
            yield Text(
                msg(
                    "For each point of R, subtract its mean distance to S from its mean distance "
                    "to the rest of R. The point with the largest positive difference moves to S."
                )
            )
        if len(rest) > 1:
            yield from self._candidates(write.within(rest), left, leaver)
        if leaver is not None:
            left, rest = np.union1d(left, [leaver]), rest[rest != leaver]
        elif len(rest) > 1:
            yield Text(msg("No difference is positive, so S and R become two clusters."))
        else:
            yield Text(msg("Only one point is left in R, so S and R become two clusters."))
        sides = tex(r"S = $s, \quad R = $r", s=write.set(left), r=write.set(rest))
        yield Formula(sides, few_of(left), strong=leaver is None)

    def _candidates(self, write: Notation, left: Ints, leaver: int | None) -> Iterator[Block]:
        rows: list[list[Content]] = []
        gains = {}
        for point in sorted({*write.shown, *([] if leaver is None else [leaver])}):
            distances, others = self.tree.space.distances(point), write.members
            sides = [others[others != point], left] if len(left) else [others[others != point]]
            means = [distances[side].mean() for side in sides]
            if point == leaver:
                means = self.splinter.means[len(left), : len(sides)].tolist()
            gains[point] = 0.0 if len(left) and ties(*means) else means[0] - sum(means[1:])
            cells: list[Math] = [
                _mean(write.in_decimals, distances[side], side, mean, point)
                for side, mean in zip(sides, means, strict=True)
            ]
            cells += [write.decimals(gains[point])] * bool(len(left))
            row: list[Content] = [write.name(point), *cells]
            rows.append([Marked(cell, [point], strong=point == leaver) for cell in row])
        header: list[Content] = [tex(r"\bar{d}(x, R)"), tex(r"\bar{d}(x, S)"), msg("Difference")]
        yield Table([msg("Point"), *(header if len(left) else [msg("Mean distance")])], rows)
        yield from write.note()
        if leaver is not None:
            tied = [i for i, gain in gains.items() if i != leaver and ties(gain, gains[leaver])]
            if tied:
                yield first_in_data(list(map(write.name, tied)))


def _mean(write: Notation, distances: Floats, others: Ints, mean: float, point: int) -> Math:
    """On one line, because a fraction would be tiny in a table."""
    if len(others) > write.request.most or len(others) == 1:
        return write.numbers(mean)
    terms, end = added(write.terms(distances, others, point)), write.ending(mean, distances)
    return tex("($terms) / $n $end", terms=terms, n=len(others), end=end)
