"""The condensed tree: the clusters that live as ε falls, and the choice of the most stable.

As in scikit-learn, λ is 1 / ε, and so infinite where enough points are equal.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.core.arrays import Flags, Floats, Ints
from clustviz.core.jit.kernel import kernel
from clustviz.core.timeline import NOISE

_STILL_IN = -1


@dataclass(frozen=True, eq=False)
class Condensed:
    """Edges are cut from the longest down, and time is counted in cuts from 0.

    Branch 0 holds every point. The nth split makes branches 2n + 1, the larger, and 2n + 2.
    """

    levels: Floats  # by cut: ε
    cut_branch: Ints  # by cut: the branch that it splits or thins, or NOISE
    cut_sizes: Ints  # by cut: how many points were joined until then
    last_branch: Ints  # by point
    left_at: Ints  # by point: the cut that made it noise
    parents: Ints  # by branch; the root is its own
    sizes: Ints  # by branch: at birth
    splits: Ints  # by split: its cut

    @cached_property
    def lambdas(self) -> Floats:
        with np.errstate(divide="ignore", over="ignore"):
            return 1 / self.levels

    @cached_property
    def births(self) -> Floats:
        """By branch: λ."""
        return np.append(0.0, self.lambdas[self.splits].repeat(2))

    @cached_property
    def deaths(self) -> Floats:
        deaths = np.zeros(len(self.parents))
        np.maximum.at(deaths, self.last_branch, self.lambdas[self.left_at])
        deaths[self.parents[1:]] = self.births[1:]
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
    def rivals(self) -> Floats:
        """By branch: the most stability that branches below it can total."""
        rivals = np.zeros(len(self.parents))
        _add_up_rivals(self.parents, self.stability, rivals)
        return rivals

    def living(self, cut: int) -> Flags:
        """The branches that are clusters just after this cut."""
        born = 1 + 2 * int(np.searchsorted(self.splits, cut, side="right"))
        living = np.arange(len(self.parents)) < born
        living[self.parents[1:born]] = False
        return living

    def chosen(self, undecided: int = 0) -> Flags:
        """The best branches so far, while the first `undecided` splits are still to be judged.

        A branch wins a tie with those below it. The root cannot be chosen.
        """
        wins = self.stability >= self.rivals
        wins[0] = wins[self.parents[1 : 1 + 2 * undecided]] = False
        return np.asarray(self.holders(wins) == np.arange(len(wins)))

    def holders(self, among: Flags) -> Ints:
        """By branch: the highest of these branches that it lies in, or NOISE."""
        holders = np.full(len(among), NOISE, np.int32)
        _find_holders(self.parents, among, holders)
        return holders

    @cached_property
    def numbers(self) -> Ints:
        """By branch: its cluster number, which the larger side of a split keeps.

        The numbers that last to the end come first. One more entry maps NOISE to itself.
        """
        lines = np.zeros(len(self.parents), np.int32)
        _trace_lines(self.parents, lines)
        passing = np.ones(len(self.splits) + 1, bool)
        passing[lines[self.chosen()]] = False
        numbers = np.empty(len(passing), np.int32)
        numbers[passing.argsort(kind="stable")] = np.arange(len(passing))
        return np.append(numbers[lines], np.int32(NOISE))

    def labels(self, among: Flags) -> Ints:
        return self.numbers[self.holders(among)].take(self.last_branch)

    @cached_property
    def probabilities(self) -> Floats:
        """By point: the λ at which it leaves, as a share of that at which its cluster ends."""
        holder = self.holders(self.chosen()).take(self.last_branch)
        own, end = self.lambdas[self.left_at], self.deaths[holder]
        share = np.divide(own, end, out=np.ones(len(own)), where=own < end)
        return np.where(holder == NOISE, 0.0, share)


def condense(linkage: Floats, min_size: int) -> Condensed:
    count = len(linkage) + 1
    branch = np.zeros(2 * count - 1, np.int32)
    left_at = np.full(2 * count - 1, _STILL_IN, np.int32)
    node_sizes = np.append(np.ones(count, np.int32), linkage[:, 3].astype(np.int32))
    parents, sizes, splits = np.zeros((3, count + 1), np.int32)
    sizes[0] = count
    made = _condense(linkage, node_sizes, min_size, branch, left_at, parents, sizes, splits)
    return Condensed(
        linkage[::-1, 2].copy(),
        np.where(left_at[count:] == _STILL_IN, branch[count:], NOISE)[::-1],
        node_sizes[count:][::-1],
        branch[:count],
        left_at[:count],
        parents[: 2 * made + 1],
        sizes[: 2 * made + 1],
        splits[:made],
    )


@kernel
def _condense(
    linkage: Floats,
    node_sizes: Ints,
    min_size: int,
    branch: Ints,
    left_at: Ints,
    parents: Ints,
    sizes: Ints,
    splits: Ints,
) -> int:
    """Returns the number of splits. Equal points never split: they leave together."""
    made = 0
    for cut in range(len(linkage)):
        row, node = len(linkage) - 1 - cut, 2 * len(linkage) - cut
        large, small = int(linkage[row, 0]), int(linkage[row, 1])
        if node_sizes[large] < node_sizes[small]:
            large, small = small, large
        apart = linkage[row, 2] > 0
        for side in (large, small):
            branch[side], left_at[side] = branch[node], left_at[node]
            if left_at[node] == _STILL_IN and not (apart and node_sizes[side] >= min_size):
                left_at[side] = cut
        if left_at[small] == _STILL_IN:
            for new, side in ((2 * made + 1, large), (2 * made + 2, small)):
                branch[side], parents[new], sizes[new] = new, branch[node], node_sizes[side]
            splits[made] = cut
            made += 1
    return made


@kernel
def _add_up_rivals(parents: Ints, stability: Floats, rivals: Floats) -> None:
    for branch in range(len(parents) - 1, 0, -1):
        rivals[parents[branch]] += max(stability[branch], rivals[branch])


@kernel
def _find_holders(parents: Ints, among: Flags, holders: Ints) -> None:
    for branch in range(len(parents)):
        above = holders[parents[branch]]
        holders[branch] = branch if above == NOISE and among[branch] else above


@kernel
def _trace_lines(parents: Ints, lines: Ints) -> None:
    for branch in range(1, len(parents)):
        lines[branch] = lines[parents[branch]] if branch % 2 else branch // 2
