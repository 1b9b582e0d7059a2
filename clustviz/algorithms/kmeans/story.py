"""One start of K-means, as frames."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from clustviz.algorithms.contract import uses_medians
from clustviz.algorithms.kmeans import working, working_start
from clustviz.algorithms.kmeans.costs import least_costs
from clustviz.algorithms.kmeans.history import History, StepKind
from clustviz.algorithms.kmeans.seeding import Pick
from clustviz.core.arrays import Floats, Ints
from clustviz.core.document import Working
from clustviz.core.messages import Message, msg, plural, told_apart
from clustviz.core.parameters import Values
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, Chapter, Frame, Phase, StepEnds, unassigned
from clustviz.distance.measures import Measure
from clustviz.space import Space


def pseudocode(measure: Measure, values: Values) -> tuple[Message, ...]:
    return (
        msg("choose K starting centres"),
        msg("repeat"),
        msg("    assign each point to its nearest centre"),
        msg("    give any empty cluster the farthest point"),
        msg("    move each centre to its points' median")
        if uses_medians(measure)
        else msg("    move each centre to its points' mean"),
        msg("until no point changes cluster"),
    )


USES_MEDIANS = msg(
    "With Manhattan distance, centres move to medians, because the median minimises that distance."
)

RANDOM = Phase("random", msg("pick the centres"), 0, r"P(x) = \frac{1}{n}")
PLUS_PLUS = Phase("k-means++", msg("pick a centre"), 0, r"P(x) = \frac{D(x)^2}{\sum_i D(x_i)^2}")
FARTHEST = Phase("farthest", msg("pick a centre"), 0, r"\mu = \arg\max_x D(x)")
ASSIGN = Phase("assign", msg("assign"), 2, r"c(i) = \arg\min_k \|x_i - \mu_k\|^2")
RELOCATE = Phase(
    "relocate", msg("fill an empty cluster"), 3, r"\mu_k = \arg\max_{x_i} \|x_i - \mu_{c(i)}\|^2"
)
UPDATE = Phase("update", msg("update"), 4, r"\mu_k = \frac{1}{n_k} \sum_{c(i) = k} x_i")
STOP = Phase("stop", msg("assign"), 5, r"J = \sum_i \|x_i - \mu_{c(i)}\|^2")

_PHASES = {StepKind.ASSIGN: ASSIGN, StepKind.RELOCATE: RELOCATE, StepKind.UPDATE: UPDATE}
_MANHATTAN_FORMULAS = {
    PLUS_PLUS.name: r"P(x) = \frac{D(x)}{\sum_i D(x_i)}",
    ASSIGN.name: r"c(i) = \arg\min_k \|x_i - \mu_k\|_1",
    RELOCATE.name: r"\mu_k = \arg\max_{x_i} \|x_i - \mu_{c(i)}\|_1",
    UPDATE.name: r"\mu_k = \text{median}\{x_i : c(i) = k\}",
    STOP.name: r"J = \sum_i \|x_i - \mu_{c(i)}\|_1",
}


@dataclass(frozen=True, eq=False)
class Centres:
    """The detail of a K-means frame. Positions are in prepared coordinates."""

    replay: "Replay"
    positions: Floats
    half_step: int = -1  # into `replay.costs` and `replay.path`; -1 before the first assignment
    changed: Ints | None = None
    weights: Floats | None = None  # each point's weight in the draw for the next centre

    __repr__ = brief

    @property
    def cluster_centres(self) -> Floats:
        return self.positions


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    method: str | None  # None for given centres
    start_costs: tuple[float, ...]
    start: int
    picks: list[Pick]
    history: History

    @cached_property
    def path(self) -> Floats:
        """The centres after each half-step."""
        return self.space.transform.backward(np.array([s.centres for s in self.history.half_steps]))

    @cached_property
    def costs(self) -> Floats:
        return self.history.costs()

    @property
    def medians(self) -> bool:
        return uses_medians(self.space.measure)

    def chapters(self) -> Iterator[Chapter]:
        yield Chapter.of(READY, self._ready)
        if self.method == "random":
            yield Chapter.of(RANDOM, self._picked_at_random)
        elif self.method:
            phase = FARTHEST if self.method == "farthest" else PLUS_PLUS
            yield Chapter(self._for_metric(phase), len(self.picks), self._picked)
        *moves, _ = self.history.half_steps
        for index, step in enumerate(moves):
            phase = self._for_metric(_PHASES[step.kind])
            step_ends = StepEnds.NONE if step.kind is StepKind.ASSIGN else StepEnds.EACH
            yield Chapter.of(phase, partial(self._moved, index), step_ends)
        yield Chapter.of(self._for_metric(STOP), partial(self._moved, len(moves)))

    def _for_metric(self, phase: Phase) -> Phase:
        if self.medians and phase.name in _MANHATTAN_FORMULAS:
            return replace(phase, formula=_MANHATTAN_FORMULAS[phase.name])
        return phase

    def _before_assigning(
        self, message: Message, shown: int, steps: Working | None, weights: Floats | None = None
    ) -> Frame[Centres]:
        detail = Centres(self, self.path[0, :shown], weights=weights)
        return Frame(unassigned(len(self.space)), message, detail, working=steps)

    def _ready(self) -> Frame[Centres]:
        n, k = len(self.space), self.path.shape[1]
        if self.method is None:
            return self._before_assigning(
                msg(
                    "The {n} points will be clustered, starting from the K = {k} given centres.",
                    n=n,
                    k=k,
                ),
                k,
                partial(working_start.given, self.space, self.path[0]),
            )
        return self._before_assigning(
            msg("The {n} points will be divided into K = {k} clusters.", n=n, k=k), 0, None
        )

    def _picked_at_random(self) -> Frame[Centres]:
        names = [self.space.prepared.point_name(pick.point) for pick in self.picks]
        return self._before_assigning(
            msg("The centres start on random points: {names}.", names=names),
            len(names),
            partial(working_start.at_random, self.space, self.picks),
        )

    def _picked(self, k: int) -> Frame[Centres]:
        pick = self.picks[k]
        values = {
            "k": k,
            "name": self.space.prepared.point_name(pick.point),
            "chance": 100 * pick.chance,
        }
        if k == 0:
            message = msg("Centre 0 starts on point {name}, chosen at random.", **values)
        elif self.method == "farthest":
            distance = pick.cost if self.medians else pick.cost**0.5
            message = msg(
                "Centre {k} starts on point {name}, the point farthest from its nearest centre (D "
                "= {d}).",
                d=distance,
                **values,
            )
        else:
            message = plural(
                "Centre {k} starts on point {name}. Points far from the centres are more likely "
                "to be drawn. This one had a {chance:.2g}% chance.",
                "Centre {k} starts on point {name}, the best of {n} draws. Points far from the "
                "centres are more likely to be drawn. This one had a {chance:.2g}% chance in each "
                "draw.",
                n=pick.candidates,
                **values,
            )
        weights = None
        if k + 1 < len(self.picks):
            centres = self.history.half_steps[0].centres[: k + 1]
            weights = least_costs(self.space.points, centres, self.medians)
        steps = partial(
            working_start.picked, self.space, self.picks[: k + 1], self.method == "farthest"
        )
        return self._before_assigning(message, k + 1, steps, weights)

    def _moved(self, index: int) -> Frame[Centres]:
        steps = self.history.half_steps
        step = steps[index]
        # A whole step skips the assignment, so the update also marks the points that changed.
        changed = steps[index - 1].changed if step.kind is StepKind.UPDATE else step.changed
        detail = Centres(self, self.path[index], index, changed)
        return Frame(
            self.history.labels_after(index),
            self._sentence(index),
            detail,
            working=partial(working.half_step, self.space, self.history, index),
        )

    def _sentence(self, index: int) -> Message:
        steps, cost = self.history.half_steps, self.costs[index]
        step = steps[index]
        if index == 0:
            return msg(
                "Each point was assigned to its nearest centre. The cost J is {cost}.", cost=cost
            )
        if index == len(steps) - 1:
            if not self.history.converged:
                return msg(
                    "The iteration limit was reached before convergence. J is {cost}.", cost=cost
                )
            return msg(
                "Converged in iteration {n}: no point changed cluster. J is {cost}.",
                n=step.iteration,
                cost=cost,
            )
        before, after = told_apart(self.costs[index - 1], cost)
        values = {"before": before, "after": after}
        if step.kind is StepKind.RELOCATE:
            return msg(
                "Cluster {k} was empty, so its centre moved to point {name}, which was the "
                "farthest from its own centre. J fell from {before} to {after}.",
                k=step.joined[0],
                name=self.space.prepared.point_name(step.changed[0]),
                **values,
            )
        if step.kind is StepKind.ASSIGN:
            if before == after:
                return msg(
                    "Points that are equally near to two centres joined the one with the lower "
                    "number. J stays {after}.",
                    **values,
                )
            return plural(
                "{n} point changed cluster. J fell from {before} to {after}.",
                "{n} points changed cluster. J fell from {before} to {after}.",
                n=len(step.changed),
                **values,
            )
        if before == after:
            return msg("Updating the centres did not lower J, which stays {after}.", **values)
        moved = msg("the median of its points") if self.medians else msg("the mean of its points")
        if index == 1 or steps[index - 1].kind is not StepKind.ASSIGN:
            return msg(
                "Each centre moved to {middle}. J fell from {before} to {after}.",
                middle=moved,
                **values,
            )
        # A whole step skips the assignment, so this sentence covers both halves.
        start, before, after = told_apart(*self.costs[index - 2 : index + 1])
        return plural(
            "{n} point changed cluster, then each centre moved to {middle}. J fell from {start} "
            "to {before}, then to {after}.",
            "{n} points changed cluster, then each centre moved to {middle}. J fell from {start} "
            "to {before}, then to {after}.",
            n=len(steps[index - 1].changed),
            middle=moved,
            start=start,
            before=before,
            after=after,
        )
