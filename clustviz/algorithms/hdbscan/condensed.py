"""The condensed tree: the clusters that exist as ε falls, and the choice of the most stable.

λ is 1 / ε, which is infinite where enough points are equal.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.timeline import NOISE

ROUNDING = 1 + 1e-10  # lengths, or stabilities, that differ by less than this factor are equal


class Changes(NamedTuple):
    """One entry for each time that a branch splits or loses points, in order of level."""

    levels: Ints
    branches: Ints
    sizes: Ints  # just before


@dataclass(frozen=True, eq=False)
class Condensed:
    """Each length of edge is a level, and level 0 is the longest.

    Branch 0 is the root, which holds every point. The others are numbered in order of birth, and
    the children of one split stand together, the largest first.
    """

    eps: Floats  # by level
    edges_left: Ints  # by level: how many edges are shorter
    changes: Changes
    last_branch: Ints  # by point
    left_at: Ints  # by point: the level at which it becomes noise
    parents: Ints  # by branch; the root is its own
    born_at: Ints  # by branch: a level, or -1 for the root
    sizes: Ints  # by branch: at birth

    @cached_property
    def first_children(self) -> Ints:
        """By split: the largest of the branches that it makes."""
        return 1 + np.flatnonzero(np.diff(self.parents[1:], prepend=-1))

    @cached_property
    def splits(self) -> Ints:
        """By split: the branch that splits. The root comes first."""
        return self.parents[self.first_children]

    @cached_property
    def lambdas(self) -> Floats:
        """By level."""
        with np.errstate(divide="ignore", over="ignore"):
            return 1 / self.eps

    @cached_property
    def births(self) -> Floats:
        """By branch: λ."""
        return np.append(0.0, self.lambdas[self.born_at[1:]])

    @cached_property
    def deaths(self) -> Floats:
        """By branch: the λ at which it splits or loses its last point."""
        deaths = np.zeros(len(self.parents))
        np.maximum.at(deaths, self.changes.branches, self.lambdas[self.changes.levels])
        return deaths

    @cached_property
    def stability(self) -> Floats:
        """By branch: the sum over its points of the span of λ for which they stay in it."""
        births = self.births
        leaving = self.lambdas[self.left_at] - births[self.last_branch]
        passing_on = (births - births[self.parents]) * self.sizes
        stability = np.zeros(len(births))
        np.add.at(stability, self.last_branch, leaving)
        np.add.at(stability, self.parents, passing_on)
        return stability

    @cached_property
    def best_below(self) -> Floats:
        """By branch: the highest total stability of a choice among its descendants."""
        best_below = np.zeros(len(self.parents))
        _add_up_from_leaves(self.parents, self.stability, best_below)
        return best_below

    @cached_property
    def beats_descendants(self) -> Flags:
        """By branch. A branch wins a tie."""
        return self.stability >= self.best_below / ROUNDING

    def most_stable(self, undecided: int = 0) -> Flags:
        """The chosen branches, while the first `undecided` splits are still to be compared.

        The root cannot be chosen.
        """
        wins = self.beats_descendants.copy()
        wins[0] = wins[self.splits[:undecided]] = False
        return np.asarray(self.ancestors(wins) == np.arange(len(wins)))

    def latest(self, level: int) -> Flags:
        """The branches that have been born, and have not split, once this level is removed."""
        latest = self.born_at <= level
        latest[self.parents[1:][latest[1:]]] = False
        return latest

    def ancestors(self, among: Flags) -> Ints:
        """By branch: the highest of these branches that it is or lies in, or NOISE."""
        ancestors = np.full(len(among), NOISE, np.int32)
        _find_ancestors(self.parents, among, ancestors)
        return ancestors

    @cached_property
    def takes_new_number(self) -> Flags:
        """By branch. The largest child of a split keeps its parent's cluster number."""
        new = np.ones(len(self.parents), bool)
        new[self.first_children] = False
        return new

    @cached_property
    def numbers(self) -> Ints:
        """By branch: its cluster number. One more entry maps NOISE to itself.

        The numbers of the final clusters come first.
        """
        by_birth = self.takes_new_number.cumsum() - 1
        temporary = np.ones(by_birth[-1] + 1, bool)
        _inherit(self.parents, self.first_children, by_birth)
        temporary[by_birth[self.most_stable()]] = False
        numbers = np.empty(len(temporary), np.int32)
        numbers[temporary.argsort(kind="stable")] = np.arange(len(temporary))
        return np.append(numbers[by_birth], np.int32(NOISE))

    def labels(self, among: Flags) -> Ints:
        return self.numbers[self.ancestors(among)].take(self.last_branch)

    @cached_property
    def probabilities(self) -> Floats:
        """By point: the λ at which it leaves, as a share of that at which its cluster ends."""
        cluster = self.ancestors(self.most_stable()).take(self.last_branch)
        own, end = self.lambdas[self.left_at], self.deaths[cluster]
        share = np.divide(own, end, out=np.ones(len(own)), where=own < end)
        return np.where(cluster == NOISE, 0.0, share)


@kernel
def _add_up_from_leaves(parents: Ints, stability: Floats, best_below: Floats) -> None:
    for branch in range(len(parents) - 1, 0, -1):
        best_below[parents[branch]] += max(stability[branch], best_below[branch])


@kernel
def _find_ancestors(parents: Ints, among: Flags, ancestors: Ints) -> None:
    for branch in range(len(parents)):
        above = ancestors[parents[branch]]
        ancestors[branch] = branch if above == NOISE and among[branch] else above


@kernel
def _inherit(parents: Ints, heirs: Ints, values: Ints) -> None:
    for heir in heirs:
        values[heir] = values[parents[heir]]
