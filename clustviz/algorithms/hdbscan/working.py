"""The working of HDBSCAN: core and reachability distances, the edges, and the stabilities."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustviz.algorithms.hdbscan.condensed import Condensed
from clustviz.core.arrays import Floats, Ints
from clustviz.core.mathematics import MOST_TERMS
from clustviz.core.messages import Message, msg
from clustviz.core.timeline import NOISE
from clustviz.distance.notation import MOST_CLUSTERS, Notation, few_of, square_table, ties
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    Request,
    Table,
    Text,
    abridged,
    added,
    bracketed,
    joined,
    tex,
)
from clustviz.documents.notes import clusters_note
from clustviz.space import Space


@dataclass(frozen=True, eq=False)
class Steps:
    space: Space
    min_samples: int
    core: Floats
    ends: Ints
    lengths: Floats
    tree: Condensed

    def measured(self, point: int, request: Request) -> Iterator[Block]:
        """In large data, the last point's step stands for all of them."""
        write = Notation(self.space, request)
        summarises = not write.shows_all and point == len(self.space) - 1
        if point == 0 or not write.shows_all:
            yield Text(
                msg(
                    "List each point's minPts = {least} smallest distances, starting with the "
                    "distance 0 to itself. The last of them is its core distance.",
                    least=self.min_samples,
                )
            )
        for each in write.shown if summarises else [point]:
            distances = self.space.distances(each)
            nearest = distances.argsort(kind="stable")[: self.min_samples]
            line = tex(
                r"$sorted \quad \Rightarrow \quad \text{core}($p) $end",
                sorted=joined(write.terms(distances[nearest], nearest, each), r" \le "),
                p=write.symbol(each),
                end=write.ending(self.core[each], distances[nearest]),
            )
            yield Formula(line, [each])
        if summarises:
            yield from write.note()

    def spanned(self, edge: int, request: Request) -> Iterator[Block]:
        write, (p, q) = Notation(self.space, request), sorted(self.ends[edge].tolist())
        if edge == 0 or not write.shows_all:
            yield from self._reachabilities(write)
        operands = np.array([self.core[p], self.core[q], self.space.matrix(self.ends[edge])[0, 1]])
        numbers = write.numbers.uniform(operands)
        a, b, d = map(numbers, operands)
        line = tex(
            r"d_\text{mr}($p, $q) = \max($terms) $end",
            p=write.symbol(p),
            q=write.symbol(q),
            terms=joined([a.about(p), b.about(q), d.about(p, q)]),
            end=numbers.equals(self.lengths[edge]),
        )
        yield Formula(line, [p, q])
        if edge == len(self.lengths) - 1 and ties(self.lengths[1:], self.lengths[:-1]).any():
            yield Text(
                msg(
                    "There are ties, because some edges are equally long. They are removed "
                    "together, so the choice among them does not change the clusters."
                )
            )

    def lowered(
        self, level: int, edges: range, sentence: Message, request: Request
    ) -> Iterator[Block]:
        write, tree = Notation(self.space, request), self.tree

        def edge(place: int) -> Math:
            p, q = sorted(self.ends[edges[place]].tolist())
            return tex(r"($p, $q)", p=write.symbol(p), q=write.symbol(q))

        line = tex(
            r"\varepsilon $eps, \quad \lambda = 1 / \varepsilon $end, \quad $title \; $edges",
            eps=write.numbers.equals(tree.eps[level]),
            end=write.numbers.equals(tree.lambdas[level]),
            title=msg("removed:"),
            edges=joined(abridged(len(edges), edge)),
        )
        yield Formula(line, few_of(self.ends[edges.start : edges.stop].ravel()))
        yield Text(sentence)

    def condensed(self, request: Request) -> Iterator[Block]:
        write, tree = Notation(self.space, request), self.tree
        branches = list(range(1, len(tree.parents)))
        if not write.shows_all and len(branches) > MOST_CLUSTERS:
            branches = np.setdiff1d(tree.last_branch[write.shown], [0]).tolist() or branches[:2]
        if branches:
            yield Text(
                msg(
                    "For each point of a branch B, take the λ at which the point leaves or the "
                    "branch splits. Subtract the λ at which the branch begins (its birth). The "
                    "sum of these differences is the branch's stability S."
                )
            )
        else:
            yield Text(msg("The tree has no branches, so there are no stabilities to compare."))
        for branch in branches:
            yield from self._stability(write, branch)
        yield from clusters_note(len(branches), len(tree.parents) - 1)

    def compared(self, branch: int, request: Request) -> Iterator[Block]:
        numbers, tree = Notation(self.space, request).decimals, self.tree
        children = np.flatnonzero(tree.parents == branch)
        best = np.maximum(tree.stability[children], tree.best_below[children])
        own, below = tree.stability[branch], tree.best_below[branch]
        line = tex(
            r"S(B_{$b}) $own, \quad $children = $sum",
            b=branch,
            own=numbers.equals(own),
            children=added(tex(r"\text{best}(B_{$b})", b=b) for b in children.tolist()),
            sum=numbers.sum(best, below),
        )
        yield Formula(line, few_of(self._members(branch)))
        if ties(own, below):
            yield Text(msg("There is a tie. In a tie, the branch replaces the clusters below it."))
        elif tree.beats_descendants[branch]:
            yield Text(msg("The branch is more stable, so it replaces the clusters below it."))
        else:
            yield Text(msg("The best clusters below the branch are more stable, so they are kept."))

    def labelled(self, request: Request) -> Iterator[Block]:
        write, tree = Notation(self.space, request), self.tree
        labels, numbers = tree.labels(tree.most_stable()), write.decimals
        yield Text(
            msg(
                "A point's membership strength is the λ at which it leaves, divided by the λ at "
                "which its cluster ends. It is at most 1."
            )
        )
        rows: list[list[Content]] = []
        for i in write.shown:
            cluster = msg("Noise") if labels[i] == NOISE else numbers(labels[i])
            values = self.core[i], tree.lambdas[tree.left_at[i]], tree.probabilities[i]
            rows.append([write.name(i), cluster, *(Marked(numbers(x), [i]) for x in values)])
        header = (
            msg("Point"),
            msg("Cluster"),
            msg("Core distance"),
            tex(r"\lambda"),
            msg("Strength"),
        )
        yield Table(header, rows)
        yield from write.note()
        yield from write.partition(labels)

    def _reachabilities(self, write: Notation) -> Iterator[Block]:
        shown = np.array(write.shown)
        core = self.core[shown]
        matrix = np.maximum(self.space.matrix(shown), np.maximum.outer(core, core))
        np.fill_diagonal(matrix, 0)
        in_tree = self.ends[np.isin(self.ends, shown).all(axis=1)]
        yield Text(
            msg(
                "The mutual reachability distance of two points is the largest of their two core "
                "distances and their distance. The edges of the spanning tree are highlighted."
            )
        )
        names, numbers = list(map(write.name, write.shown)), write.numbers.uniform(matrix)
        strong = np.searchsorted(shown, in_tree).tolist()
        yield square_table(tex(r"d_\text{mr}"), names, matrix, numbers, strong)
        yield from write.note()
        yield Text(
            msg("Add the edges in order, shortest first. Skip any edge that would form a cycle.")
        )

    def _members(self, branch: int) -> Ints:
        """At its birth."""
        inside = self.tree.ancestors(np.arange(len(self.tree.parents)) == branch) == branch
        return np.flatnonzero(inside[self.tree.last_branch])

    def _stability(self, write: Notation, branch: int) -> Iterator[Block]:
        tree, members = self.tree, self._members(branch)
        birth = tree.births[branch]
        leaving = np.minimum(tree.lambdas[tree.left_at[members]], tree.deaths[branch])
        numbers = write.numbers.uniform([birth, *leaving[:MOST_TERMS]])

        def span(i: int) -> Math:
            return bracketed(numbers.difference(leaving[i], birth)).about(members[i])

        born = tex(
            r"B_{$b} = $set, \quad \lambda_\text{birth} $end",
            b=branch,
            set=write.set(members),
            end=numbers.equals(birth),
        )
        total = tex(
            "S(B_{$b}) = $sum $end",
            b=branch,
            sum=added(abridged(len(members), span)),
            end=numbers.equals(tree.stability[branch], birth, *leaving[:MOST_TERMS]),
        )
        yield from (Formula(line, few_of(members)) for line in (born, total))
