"""HDBSCAN told as frames: core distances, the spanning tree, falling ε, and the choice."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from clustviz.algorithms.hdbscan.condensed import Condensed
from clustviz.algorithms.hdbscan.removals import effect_of
from clustviz.algorithms.hdbscan.working import Steps
from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.document import Working
from clustviz.core.messages import Message, msg
from clustviz.core.parameters import Values
from clustviz.core.reprs import brief
from clustviz.core.timeline import NOISE, READY, Chapter, Frame, Phase, StepEnds, unassigned
from clustviz.distance.measures import Measure
from clustviz.space import Space


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    return (
        msg("find each point's core distance"),
        msg("build the minimum spanning tree"),
        msg("lower ε, removing the longest edges"),
        msg("keep only the splits into large clusters"),
        msg("choose the most stable clusters"),
        msg("label the remaining points as noise"),
    )


_STABILITY = r"S(C) = \sum_{p \in C} (\lambda_p - \lambda_\text{birth})"
CORE = Phase(
    "core",
    msg("find the core distances"),
    0,
    r"\text{core}(p) = \min\{\varepsilon : |N_\varepsilon(p)| \ge \text{minPts}\}",
)
SPAN = Phase(
    "span",
    msg("build the tree"),
    1,
    r"d_\text{mr}(p, q) = \max\{\text{core}(p), \text{core}(q), d(p, q)\}",
)
LOWER = Phase("lower", msg("lower ε"), 2, r"\lambda = \frac{1}{\varepsilon}")
CONDENSE = Phase("condense", msg("condense the tree"), 3, _STABILITY)
SELECT = Phase(
    "select",
    msg("compare stabilities"),
    4,
    r"\text{best}(C) = \max\left\{S(C), \sum_i \text{best}(C_i)\right\}",
)
LABEL = Phase("label", msg("label the points"), 5, r"P(p) = \frac{\lambda_p}{\lambda_\text{max}}")


@dataclass(frozen=True, eq=False)
class DensityTree:
    """The detail of an HDBSCAN frame."""

    replay: "Replay"
    measured: int = 0  # how many points' core distances are on show
    edges: int = 0  # how many of the shortest edges are in the tree
    added: int = 0  # how many of those have just been added
    removed: int = 0  # how many edges have just been removed
    reached: float = 0.0  # λ, while ε falls
    chosen: Flags | None = None
    compared: int | None = None  # the branch just compared with its descendants
    finished: bool = False

    __repr__ = brief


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
        tree = self.tree
        yield Chapter.of(READY, self._ready)
        yield Chapter(CORE, len(self.space), self._measured, StepEnds.LAST)
        yield Chapter(SPAN, len(self.lengths), self._spanned, StepEnds.LAST)
        last = int(tree.left_at.max())
        for before, level in pairwise([*np.unique(tree.born_at).tolist(), last]):
            # A step rests at each split, but not at the end, where every point is noise.
            step_ends = StepEnds.NONE if level == last else StepEnds.LAST
            yield Chapter(LOWER, level - before, partial(self._lowered, before + 1), step_ends)
        yield Chapter.of(CONDENSE, self._condensed)
        yield Chapter(SELECT, max(len(tree.splits) - 1, 0), self._compared)
        yield Chapter.of(LABEL, self._labelled)

    @property
    def _steps(self) -> Steps:
        return Steps(self.space, self.min_samples, self.core, self.ends, self.lengths, self.tree)

    def _name(self, point: int) -> str:
        return self.space.prepared.point_name(point)

    def _ready(self) -> Frame[DensityTree]:
        message = msg(
            "HDBSCAN tries every ε on these {n} points to find clusters of at least {size} points.",
            n=len(self.space),
            size=self.min_size,
        )
        return Frame(unassigned(len(self.space)), message, DensityTree(self))

    def _measured(self, point: int) -> Frame[DensityTree]:
        message = msg(
            "The core distance of point {name} is {core}. That is the smallest ε within which "
            "it has minPts = {least} points, counting itself.",
            name=self._name(point),
            core=self.core[point],
            least=self.min_samples,
        )
        if point == len(self.space) - 1:
            message = msg(
                "A point's core distance is the smallest ε within which it has minPts = {least} "
                "points, counting itself. Here the core distances range from {low} to {high}.",
                least=self.min_samples,
                low=self.core.min(),
                high=self.core.max(),
            )
        detail, steps = DensityTree(self, measured=point + 1), partial(self._steps.measured, point)
        return Frame(unassigned(len(self.space)), message, detail, working=steps)

    def _spanned(self, edge: int) -> Frame[DensityTree]:
        one, other = self.ends[edge]
        message = msg(
            "An edge of length {length} joins points {one} and {other}. Its length is the largest "
            "of their distance and their core distances, {one_core} and {other_core}.",
            one=self._name(one),
            other=self._name(other),
            length=self.lengths[edge],
            one_core=self.core[one],
            other_core=self.core[other],
        )
        if edge == len(self.lengths) - 1:
            message = msg("{last} This longest edge completes the spanning tree.", last=message)
        detail = DensityTree(self, edges=edge + 1, added=1)
        steps = partial(self._steps.spanned, edge)
        return Frame(unassigned(len(self.space)), message, detail, working=steps)

    def _lowered(self, first: int, index: int) -> Frame[DensityTree]:
        tree, level = self.tree, first + index
        labels = np.where(tree.left_at <= level, NOISE, tree.labels(tree.latest(level)))
        edges = int(tree.edges_left[level])
        removed = int(tree.edges_left[level - 1] if level else len(self.lengths)) - edges
        effect = effect_of(tree, level, self.min_size)
        values = {"eps": tree.eps[level], "effect": effect}
        message = msg("At ε = {eps} the longest edge is removed. {effect}", **values)
        if removed > 1:
            message = msg(
                "At ε = {eps} the {n} longest edges are tied, and are removed together. {effect}",
                n=removed,
                **values,
            )
        detail = DensityTree(self, edges=edges, removed=removed, reached=tree.lambdas[level])
        steps = partial(self._steps.lowered, level, range(edges, edges + removed), effect)
        return Frame(labels, message, detail, working=steps)

    def _choice(
        self, undecided: int, message: Message, steps: Working, **marks: Any
    ) -> Frame[DensityTree]:
        chosen = self.tree.most_stable(undecided)
        detail = DensityTree(self, edges=len(self.lengths), chosen=chosen, **marks)
        return Frame(self.tree.labels(chosen), message, detail, working=steps)

    def _condensed(self) -> Frame[DensityTree]:
        splits = len(self.tree.splits)
        message = msg(
            "The condensed tree is complete, and its {n} leaves are chosen first. "
            "The area of a branch is its stability.",
            n=len(self.tree.parents) - splits,
        )
        if not splits:
            message = msg(
                "The points never split into two parts of at least {size} points each.",
                size=self.min_size,
            )
        return self._choice(splits, message, self._steps.condensed)

    def _compared(self, index: int) -> Frame[DensityTree]:
        tree = self.tree
        split = len(tree.splits) - 1 - index
        branch = int(tree.splits[split])
        own, below = tree.stability[branch], tree.best_below[branch]
        values = {"size": tree.sizes[branch], "own": own, "parts": shown(below)}
        if tree.beats_descendants[branch]:
            message = msg(
                "A branch of {size} points has stability {own}. The total for the clusters chosen "
                "below it, {parts}, is not higher, so the branch replaces them as cluster {k}.",
                k=tree.numbers[branch],
                **values,
            )
        else:
            message = msg(
                "A branch of {size} points has stability {own}. The total for the clusters chosen "
                "below it, {parts}, is higher, so they are kept.",
                **values,
            )
        return self._choice(split, message, partial(self._steps.compared, branch), compared=branch)

    def _labelled(self) -> Frame[DensityTree]:
        chosen = self.tree.most_stable()
        message = msg(
            "The {count} chosen branches are the clusters. "
            "The remaining points, {noise} of {n}, are labelled as noise.",
            count=np.count_nonzero(chosen),
            noise=len(self.space) - self.tree.sizes[chosen].sum(),
            n=len(self.space),
        )
        if not chosen.any():
            message = msg("Every point is noise.")
        return self._choice(0, message, self._steps.labelled, finished=True)

    def verdict(self, point: int) -> Message:
        """Why the point ends up in its cluster, or as noise."""
        tree = self.tree
        cluster = tree.ancestors(tree.most_stable())[tree.last_branch[point]]
        values = {
            "name": self._name(point),
            "core": self.core[point],
            "eps": tree.eps[tree.left_at[point]],
        }
        if cluster == NOISE:
            return msg(
                "Point {name} has core distance {core}. It is noise, because it leaves the tree "
                "at ε = {eps}, before any chosen cluster contains it.",
                **values,
            )
        return msg(
            "Point {name} has core distance {core}. It stays in cluster {k} down to ε = {eps}, "
            "so its membership strength is {share:.0%}.",
            k=tree.numbers[cluster],
            share=tree.probabilities[point],
            **values,
        )


def shown(stability: float) -> float | str:
    return stability if np.isfinite(stability) else "∞"
