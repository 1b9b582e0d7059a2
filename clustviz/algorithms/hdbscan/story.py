"""HDBSCAN told as frames: core distances, the spanning tree, falling ε, and the choice."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from clustviz.algorithms.hdbscan.condensed import Condensed
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.messages import Message, msg, plural
from clustviz.core.parameters import Values
from clustviz.core.timeline import NOISE, READY, Chapter, Frame, Phase, StepEnds, unassigned
from clustviz.distance.measures import Measure
from clustviz.space import Space


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    return (
        msg("measure each point's core distance"),
        msg("span the points by mutual reachability"),
        msg("lower ε, cutting the longest edge each time"),
        msg("condense: count only splits into large parts"),
        msg("from the leaves up, keep what is more stable"),
        msg("points in no kept cluster are noise"),
    )


_STABILITY = "S(C) = Σ_{p ∈ C} (λ_{p} − λ_{birth})"
CORE = Phase("core", msg("core distances"), 0, "core(p) = min{ε : |N_{ε}(p)| ≥ minPts}")
SPAN = Phase("span", msg("span"), 1, "d_{mr}(p, q) = max{core(p), core(q), d(p, q)}")
LOWER = Phase("lower", msg("lower ε"), 2, "λ = 1 / ε")
CONDENSE = Phase("condense", msg("condense"), 3, _STABILITY)
SELECT = Phase("select", msg("compare"), 4, "best(C) = max{S(C), best(C_{1}) + best(C_{2})}")
LABEL = Phase("label", msg("label"), 5, "P(p) = λ_{p} / λ_{max}")


@dataclass(frozen=True, eq=False)
class DensityTree:
    """The detail of an HDBSCAN frame."""

    replay: "Replay"
    measured: int = 0  # how many points' core distances are on show
    edges: int = 0  # how many of the shortest edges stand
    edge: int | None = None  # the one just added or cut
    reached: float = 0.0  # λ, while ε falls
    chosen: Flags | None = None
    judged: int | None = None  # the branch just compared with those below it
    finished: bool = False


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    min_size: int
    min_samples: int
    core: Floats
    ends: Ints
    lengths: Floats
    tree: Condensed

    def chapters(self) -> Iterator[Chapter]:
        splits, cuts = self.tree.splits.tolist(), len(self.lengths)
        yield Chapter.of(READY, self._ready)
        yield Chapter(CORE, len(self.space), self._measured, StepEnds.LAST)
        yield Chapter(SPAN, cuts, self._spanned, StepEnds.LAST)
        last = int(self.tree.left_at.max())
        for before, cut in pairwise([-1, *splits, last]):
            step_ends = (
                StepEnds.NONE if cut == last else StepEnds.LAST
            )  # an empty canvas is no place to rest
            yield Chapter(LOWER, cut - before, partial(self._lowered, before + 1), step_ends)
        yield Chapter.of(CONDENSE, self._condensed)
        yield Chapter(SELECT, max(len(splits) - 1, 0), self._judged)
        yield Chapter.of(LABEL, self._labelled)

    def _name(self, point: int) -> str:
        return self.space.prepared.point_name(point)

    def _ready(self) -> Frame[DensityTree]:
        message = msg(
            "{n} points. Every ε will be tried, in search of clusters of at least {size} points.",
            n=len(self.space),
            size=self.min_size,
        )
        return Frame(unassigned(len(self.space)), message, DensityTree(self))

    def _measured(self, point: int) -> Frame[DensityTree]:
        message = msg(
            "Point {name} needs a radius of {core} to hold minPts = {least}, itself included: "
            "that is its core distance.",
            name=self._name(point),
            core=self.core[point],
            least=self.min_samples,
        )
        if point == len(self.space) - 1:
            message = msg(
                "A point's core distance is the radius that holds minPts = {least}, itself "
                "included. They run from {low} in the densest place to {high} in the sparsest.",
                least=self.min_samples,
                low=self.core.min(),
                high=self.core.max(),
            )
        return Frame(unassigned(len(self.space)), message, DensityTree(self, measured=point + 1))

    def _spanned(self, edge: int) -> Frame[DensityTree]:
        one, other = self.ends[edge]
        message = msg(
            "Points {one} and {other} are joined at {length}: the largest of their distance "
            "and their core distances, {one_core} and {other_core}.",
            one=self._name(one),
            other=self._name(other),
            length=self.lengths[edge],
            one_core=self.core[one],
            other_core=self.core[other],
        )
        if edge == len(self.lengths) - 1:
            message = msg("{last} This longest edge completes the spanning tree.", last=message)
        detail = DensityTree(self, edges=edge + 1, edge=edge)
        return Frame(unassigned(len(self.space)), message, detail)

    def _lowered(self, first: int, index: int) -> Frame[DensityTree]:
        tree, cut = self.tree, first + index
        gone = tree.left_at <= cut
        labels = np.where(gone, NOISE, tree.labels(tree.living(cut)))
        edge = len(self.lengths) - 1 - cut
        detail = DensityTree(self, edges=edge, edge=edge, reached=tree.lambdas[cut])
        return Frame(labels, self._cut_sentence(cut), detail)

    def _cut_sentence(self, cut: int) -> Message:
        tree = self.tree
        branch, leaving = tree.cut_branch[cut], int(np.count_nonzero(tree.left_at == cut))
        values = {"eps": tree.levels[cut], "k": tree.numbers[branch], "size": self.min_size}
        if branch == NOISE:
            return msg("At ε = {eps} an edge is cut between points that are noise.", **values)
        if not leaving:
            large = 2 * np.searchsorted(tree.splits, cut) + 1
            return msg(
                "At ε = {eps} cluster {k} splits: {kept} points stay, "
                "and {parted} become cluster {new}.",
                kept=tree.sizes[large],
                parted=tree.sizes[large + 1],
                new=tree.numbers[large + 1],
                **values,
            )
        if leaving == tree.cut_sizes[cut]:
            return msg(
                "At ε = {eps} cluster {k} ends: its last {n} points become noise.",
                n=leaving,
                **values,
            )
        return plural(
            "At ε = {eps} cluster {k} sheds {n} point, too few for a cluster of {size}.",
            "At ε = {eps} cluster {k} sheds {n} points, too few for a cluster of {size}.",
            n=leaving,
            **values,
        )

    def _choice(self, undecided: int, message: Message, **marks: Any) -> Frame[DensityTree]:
        chosen = self.tree.chosen(undecided)
        detail = DensityTree(self, edges=len(self.lengths), chosen=chosen, **marks)
        return Frame(self.tree.labels(chosen), message, detail)

    def _condensed(self) -> Frame[DensityTree]:
        splits = len(self.tree.splits)
        message = msg(
            "Every cluster has now ended. The condensed tree has {n} leaves, which are the first "
            "choice; the area of a branch is its stability.",
            n=splits + 1,
        )
        if not splits:
            message = msg(
                "The points never split into two parts of at least {size}.", size=self.min_size
            )
        return self._choice(splits, message)

    def _judged(self, index: int) -> Frame[DensityTree]:
        tree = self.tree
        split = len(tree.splits) - 1 - index
        branch = int(tree.parents[2 * split + 1])
        own, rivals = tree.stability[branch], tree.rivals[branch]
        values = {"size": tree.sizes[branch], "own": own, "parts": shown(rivals)}
        if own >= rivals:
            message = msg(
                "A branch of {size} points has stability {own}, and its best parts total "
                "{parts}, so it replaces them as cluster {k}.",
                k=tree.numbers[branch],
                **values,
            )
        else:
            message = msg(
                "A branch of {size} points has stability {own}, but its best parts total "
                "{parts}, so they stay apart.",
                **values,
            )
        return self._choice(split, message, judged=branch)

    def _labelled(self) -> Frame[DensityTree]:
        chosen = self.tree.chosen()
        message = msg(
            "The {count} most stable branches are the clusters. "
            "Points outside them are noise: {noise} of {n}.",
            count=np.count_nonzero(chosen),
            noise=len(self.space) - self.tree.sizes[chosen].sum(),
            n=len(self.space),
        )
        if not chosen.any():
            message = msg("Every point is noise.")
        return self._choice(0, message, finished=True)

    def verdict(self, point: int) -> Message:
        """Why the point ends up in its cluster, or as noise."""
        tree = self.tree
        holder = tree.holders(tree.chosen())[tree.last_branch[point]]
        values = {
            "name": self._name(point),
            "core": self.core[point],
            "eps": tree.levels[tree.left_at[point]],
        }
        if holder == NOISE:
            return msg(
                "Point {name} has core distance {core}. It is noise: it falls out at ε = {eps}, "
                "before reaching any cluster that is kept.",
                **values,
            )
        return msg(
            "Point {name} has core distance {core}. It stays in cluster {k} down to ε = {eps}, "
            "which makes its membership {share:.0%}.",
            k=tree.numbers[holder],
            share=tree.probabilities[point],
            **values,
        )


def shown(stability: float) -> float | str:
    return stability if np.isfinite(stability) else "∞"
