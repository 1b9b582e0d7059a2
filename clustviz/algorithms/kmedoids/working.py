"""The working of each step of PAM. Every cost comes from the function that the run used."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from clustviz.algorithms.kmedoids.pam import State, assign_to, lowers
from clustviz.core.arrays import Floats
from clustviz.core.jobs import checkpoint
from clustviz.core.messages import msg
from clustviz.distance.notation import Notation
from clustviz.documents import (
    Block,
    Content,
    Formula,
    Marked,
    Math,
    Request,
    Table,
    Text,
    tex,
)
from clustviz.space import Space

_MOST_MEDOIDS = 6  # whose swaps and distances are listed


def given(space: Space, medoids: Sequence[int], request: Request) -> Iterator[Block]:
    step = _Step(space, request)
    yield Text(msg("The starting medoids are given: {medoids}.", medoids=step.set(medoids)))
    yield from step.assignment(step.assign(medoids))


def built(space: Space, medoids: Sequence[int], request: Request) -> Iterator[Block]:
    """The last of the medoids has just been added."""
    step, (*earlier, chosen) = _Step(space, request), medoids
    if earlier:
        yield Text(
            msg(
                "Try adding each remaining point to the medoids {medoids}. Each row of the table "
                "gives every point's distance to its nearest medoid, and their sum J.",
                medoids=step.set(earlier),
            )
        )
    else:
        yield Text(
            msg(
                "Try each point as the first medoid. Each row of the table gives every point's "
                "distance to it, and their sum J."
            )
        )
    candidates = sorted({*step.shown, chosen} - {*earlier})
    trials = [step.trial(step.name(h), [*earlier, h]) for h in candidates]
    best = trials[candidates.index(chosen)]
    yield from step.comparison(msg("Candidate"), trials, best)
    yield Text(
        msg(
            "Point {name} gives the smallest cost, {cost}, so it becomes a medoid.",
            name=Marked(step.name(chosen), [chosen], strong=True),
            cost=step.cost(best.state),
        )
    )
    yield from step.tie(trials, best)
    if earlier:
        yield from step.assignment(best.state)


def swapped(
    space: Space, before: Sequence[int], after: Sequence[int], request: Request
) -> Iterator[Block]:
    step = _Step(space, request)
    cluster = int(np.argmax(np.not_equal(before, after)))
    trials = step.swaps(before, made=(after[cluster], cluster))
    best = next(trial for trial in trials if trial.state.medoids == list(after))
    yield from step.swap_table(before, trials, best)
    yield Text(
        msg(
            "The swap {swap} gives the smallest cost, {cost}. That is lower than before, "
            "so the swap is made.",
            swap=Marked(best.label, [before[cluster], after[cluster]], strong=True),
            cost=step.cost(best.state),
        )
    )
    yield from step.tie(trials, best)
    yield from step.assignment(best.state)


def stopped(space: Space, medoids: Sequence[int], request: Request) -> Iterator[Block]:
    step = _Step(space, request)
    if trials := step.swaps(medoids):
        yield from step.swap_table(medoids, trials, None)
    yield Text(msg("No swap gives a lower cost, so the medoids are final."))
    yield from step.assignment(step.assign(medoids))


@dataclass(frozen=True)
class _Trial:
    label: Content
    state: State


@dataclass(frozen=True, eq=False)
class _Step(Notation):
    @cached_property
    def _rows(self) -> dict[int, Floats]:
        return {}

    def distances(self, point: int) -> Floats:
        if point not in self._rows:
            self._rows[point] = self.space.distances_from(point)
        return self._rows[point]

    def assign(self, medoids: Sequence[int]) -> State:
        checkpoint()
        return assign_to(medoids, np.array([self.distances(medoid) for medoid in medoids]))

    def trial(self, label: Content, medoids: Sequence[int]) -> _Trial:
        return _Trial(label, self.assign(medoids))

    def swaps(self, medoids: Sequence[int], made: tuple[int, int] | None = None) -> list[_Trial]:
        """In the order that breaks ties. A swap is a new point, and the cluster that it takes."""
        clusters = range(min(len(medoids), _MOST_MEDOIDS))
        swaps = {(h, k) for h in self.shown if h not in medoids for k in clusters}
        return [
            self.trial(
                (self.name(medoids[k]), " → ", self.name(h)), [*medoids[:k], h, *medoids[k + 1 :]]
            )
            for h, k in sorted(swaps | {made} if made else swaps)
        ]

    def cost(self, state: State) -> Math:
        return tex("J $value", value=self.numbers.equals(state.solution.cost))

    def swap_table(
        self, medoids: Sequence[int], trials: Sequence[_Trial], best: _Trial | None
    ) -> Iterator[Block]:
        yield Text(
            msg(
                "The medoids {medoids} have the cost {cost}. Try replacing one of them with "
                "another point. Each row of the table gives every point's distance to its nearest "
                "medoid after that swap, and their sum J.",
                medoids=self.set(medoids),
                cost=self.cost(self.assign(medoids)),
            )
        )
        yield from self.comparison(msg("Swap"), trials, best)
        if len(medoids) > _MOST_MEDOIDS:
            note = msg("Swaps are listed for the first {n} medoids only.", n=_MOST_MEDOIDS)
            yield Text(note, note=True)

    def comparison(
        self, heading: Content, trials: Sequence[_Trial], best: _Trial | None
    ) -> Iterator[Block]:
        rows = []
        for trial in trials:
            state, solution, strong = trial.state, trial.state.solution, trial is best
            terms = (
                Marked(self.numbers(state.nearest[i]), [i, solution.medoids[solution.labels[i]]])
                for i in self.shown
            )
            cost = Marked(self.numbers.decimal(solution.cost), solution.medoids)
            rows.append([Marked(cell, strong=strong) for cell in (trial.label, *terms, cost)])
        yield Table([heading, *map(self.name, self.shown), tex("J")], rows)
        yield from self.note()

    def tie(self, trials: Sequence[_Trial], best: _Trial) -> Iterator[Block]:
        least = best.state.solution.cost
        tied = [
            t.label for t in trials if t is not best and not lowers(t.state.solution.cost, least)
        ]
        if tied:
            yield Text(
                msg(
                    "There is a tie with {others}. The new medoid that comes first in the data is "
                    "chosen. If there is still a tie, the lowest cluster number is chosen.",
                    others=[Marked(label) for label in tied],
                )
            )

    def assignment(self, state: State) -> Iterator[Block]:
        medoids, labels = state.medoids, state.solution.labels
        in_use = sorted({medoids[labels[i]] for i in self.shown})
        listed = medoids if len(medoids) <= _MOST_MEDOIDS else in_use
        rows: list[list[Content]] = []
        for i in self.shown:
            own = medoids[labels[i]]
            cells = (
                Marked(self.numbers(self.distances(m)[i]), [i, m], strong=m == own) for m in listed
            )
            rows.append([self.name(i), *cells, self.numbers(labels[i])])
        heads = (Marked(tex("d(x, $m)", m=self.space.prepared.point_name(m)), [m]) for m in listed)
        yield Text(msg("Assign each point to its nearest medoid."))
        yield Table([msg("Point"), *heads, msg("Cluster")], rows)
        if tied := [
            self.name(i)
            for i in self.shown
            if i not in medoids and not lowers(state.second[i], state.nearest[i])
        ]:
            yield Text(
                msg(
                    "Two medoids are equally near to {points}. The lower cluster number is chosen.",
                    points=tied,
                )
            )
        if len(self.shown) == len(self.space):
            total = tex("J = $sum", sum=self.sum(state.nearest, self.members, state.solution.cost))
        else:
            total = tex(
                r"J = \sum_i \min_k d(x_i, m_k) $end", end=self.numbers.equals(state.solution.cost)
            )
        yield Formula(total, medoids, strong=True)
