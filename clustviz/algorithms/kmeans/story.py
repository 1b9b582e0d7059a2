"""One start of K-means, told as frames."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from clustviz.algorithms.kmeans.costs import least_costs
from clustviz.algorithms.kmeans.lloyd import Act, Descent
from clustviz.algorithms.kmeans.seeding import Pick
from clustviz.core.arrays import Floats, Ints
from clustviz.core.messages import Message, msg, plural, told_apart
from clustviz.core.parameters import Values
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
        if measure.name == "manhattan"
        else msg("    move each centre to its points' mean"),
        msg("until no point changes cluster"),
    )


def _phases(medians: bool) -> dict[str, Phase]:
    norm, weight = ("_{1}", "D(x)") if medians else ("^{2}", "D(x)^{2}")
    to_own = f"‖x_{{i}} − μ_{{c(i)}}‖{norm}"
    middle = "median{x_{i} : c(i) = k}" if medians else "(1 / n_{k}) Σ_{c(i) = k} x_{i}"
    phases = (
        Phase("random", msg("pick the centres"), 0, "P(x) = 1 / n"),
        Phase("k-means++", msg("pick a centre"), 0, f"P(x) = {weight} / Σ {weight}"),
        Phase("farthest", msg("pick a centre"), 0, "μ = argmax_{x} D(x)"),
        Phase("assign", msg("assign"), 2, f"c(i) = argmin_{{k}} ‖x_{{i}} − μ_{{k}}‖{norm}"),
        Phase("relocate", msg("refill"), 3, f"μ_{{k}} = argmax_{{x}} {to_own}"),
        Phase("update", msg("update"), 4, f"μ_{{k}} = {middle}"),
        Phase("stop", msg("assign"), 5, f"J = Σ_{{i}} {to_own}"),
    )
    return {phase.name: phase for phase in phases}


@dataclass(frozen=True, eq=False)
class Centres:
    """The detail of a K-means frame. Positions are in prepared coordinates."""

    replay: "Replay"
    positions: Floats
    half_step: int = -1  # into `replay.costs` and `replay.path`; -1 before the first assignment
    changed: Ints | None = None
    weights: Floats | None = None  # each point's pull on the next centre to be picked


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    method: str | None  # None for given centres
    start_costs: tuple[float, ...]
    start: int
    picks: list[Pick]
    descent: Descent

    @cached_property
    def path(self) -> Floats:
        """The centres after each half-step."""
        return self.space.transform.backward(np.array([s.centres for s in self.descent.half_steps]))

    @cached_property
    def costs(self) -> Floats:
        return self.descent.costs()

    @property
    def medians(self) -> bool:
        return self.space.measure.name == "manhattan"

    @property
    def lead_in(self) -> int:
        """How many frames come before the first assignment."""
        return 2 if self.method == "random" else 1 + len(self.picks)

    def chapters(self) -> Iterator[Chapter]:
        phases = _phases(self.medians)
        yield Chapter.of(READY, self._ready)
        if self.method == "random":
            yield Chapter.of(phases["random"], self._picked_at_random)
        elif self.method:
            yield Chapter(phases[self.method], len(self.picks), self._picked)
        *moves, _ = self.descent.half_steps
        for index, step in enumerate(moves):
            step_ends = StepEnds.NONE if step.act is Act.ASSIGN else StepEnds.EACH
            yield Chapter.of(phases[step.act.name.lower()], partial(self._moved, index), step_ends)
        yield Chapter.of(phases["stop"], partial(self._moved, len(moves)))

    def _grey(self, message: Message, shown: int, weights: Floats | None = None) -> Frame[Centres]:
        detail = Centres(self, self.path[0, :shown], weights=weights)
        return Frame(unassigned(len(self.space)), message, detail)

    def _ready(self) -> Frame[Centres]:
        n, k = len(self.space), self.path.shape[1]
        if self.method is None:
            return self._grey(
                msg("{n} points, and K = {k} centres placed to start from.", n=n, k=k), k
            )
        return self._grey(msg("{n} points to split into K = {k} clusters.", n=n, k=k), 0)

    def _picked_at_random(self) -> Frame[Centres]:
        names = [self.space.prepared.point_name(pick.point) for pick in self.picks]
        return self._grey(
            msg("The centres start on random points: {names}.", names=names), len(names)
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
                "Centre {k} starts on point {name}, the farthest from any centre (D = {d}).",
                d=distance,
                **values,
            )
        else:
            message = plural(
                "Centre {k} starts on point {name}. Far points are likelier to be drawn; "
                "this one had a {chance:.2g}% chance.",
                "Centre {k} starts on point {name}, the best of {n} draws. Far points are likelier "
                "to be drawn; this one had a {chance:.2g}% chance each time.",
                n=pick.candidates,
                **values,
            )
        weights = None
        if k + 1 < len(self.picks):
            centres = self.descent.half_steps[0].centres[: k + 1]
            weights = least_costs(self.space.points, centres, self.medians)
        return self._grey(message, k + 1, weights)

    def _moved(self, index: int) -> Frame[Centres]:
        steps = self.descent.half_steps
        step = steps[index]
        # An update still rings the points that changed in its iteration: a whole Step lands here.
        changed = steps[index - 1].changed if step.act is Act.UPDATE else step.changed
        detail = Centres(self, self.path[index], index, changed)
        return Frame(self.descent.labels_after(index), self._sentence(index), detail)

    def _sentence(self, index: int) -> Message:
        steps, cost = self.descent.half_steps, self.costs[index]
        step = steps[index]
        if index == 0:
            return msg("Every point joined its nearest centre; J is {cost}.", cost=cost)
        if index == len(steps) - 1:
            if not self.descent.converged:
                return msg(
                    "Stopped at the limit of iterations, before converging; J is {cost}.", cost=cost
                )
            return msg(
                "Converged in iteration {n}: no point changed cluster. J is {cost}.",
                n=step.iteration,
                cost=cost,
            )
        before, after = told_apart(self.costs[index - 1], cost)
        fall = {"before": before, "after": after}
        if step.act is Act.RELOCATE:
            return msg(
                "Cluster {k} was empty, so its centre moved to point {name}, the farthest from "
                "its own centre; J fell from {before} to {after}.",
                k=step.joined[0],
                name=self.space.prepared.point_name(step.changed[0]),
                **fall,
            )
        if step.act is Act.ASSIGN:
            if before == after:
                return msg(
                    "Tied points moved to the lower-numbered centre; J stays {after}.", **fall
                )
            return plural(
                "{n} point changed cluster; J fell from {before} to {after}.",
                "{n} points changed cluster; J fell from {before} to {after}.",
                n=len(step.changed),
                **fall,
            )
        if before == after:
            return msg("The centres were already as good as can be; J stays {after}.", **fall)
        moved = msg("its points' median") if self.medians else msg("its points' mean")
        if index == 1 or steps[index - 1].act is not Act.ASSIGN:
            return msg(
                "Each centre moved to {middle}; J fell from {before} to {after}.",
                middle=moved,
                **fall,
            )
        # A whole Step lands here, so the sentence covers both halves.
        return plural(
            "{n} point changed cluster, then each centre moved to {middle}; "
            "J fell from {start} to {before}, then to {after}.",
            "{n} points changed cluster, then each centre moved to {middle}; "
            "J fell from {start} to {before}, then to {after}.",
            n=len(steps[index - 1].changed),
            middle=moved,
            **dict(
                zip(("start", *fall), told_apart(*self.costs[index - 2 : index + 1]), strict=True)
            ),
        )
