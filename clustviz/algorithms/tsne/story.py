"""t-SNE, told as frames while it runs."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial

from clustviz.algorithms.tsne.descent import Layout
from clustviz.algorithms.tsne.parameters import EXAGGERATION, Schedule
from clustviz.algorithms.tsne.probabilities import Probabilities
from clustviz.core.messages import Message, msg
from clustviz.core.reprs import brief
from clustviz.core.timeline import READY, Chapter, Frame, Phase, Plane, unassigned
from clustviz.space import Space

TITLES = "t-SNE 1", "t-SNE 2"
PLANE = Plane(TITLES, msg("Group sizes and spacing are not reliable"))

PSEUDOCODE = (
    msg("compute the neighbour probabilities P"),
    msg("start from a tiny layout in the plane"),
    msg("repeat: move the points with P exaggerated"),
    msg("repeat: move the points to lower KL(P ‖ Q)"),
)

_GAUSSIAN = r"p_{j|i} \propto \exp(-d_{ij}^2 / 2 \sigma_i^2)"
_STUDENT = r"q_{ij} \propto (1 + \|y_i - y_j\|^2)^{-1}"
_EXAGGERATED = rf"p_{{ij}} = {EXAGGERATION} \cdot \frac{{p_{{j|i}} + p_{{i|j}}}}{{2n}}"
_DIVERGENCE = r"\text{KL} = \sum_{i \ne j} p_{ij} \ln \frac{p_{ij}}{q_{ij}}"

_NEIGHBOURS = Phase("neighbours", msg("compute probabilities"), 0, _GAUSSIAN)
_START = Phase("start", msg("start the layout"), 1, _STUDENT)
_EXAGGERATE = Phase("exaggerate", msg("exaggerate P"), 2, _EXAGGERATED)
_SETTLE = Phase("settle", msg("refine the layout"), 3, _DIVERGENCE)

LEAD_IN = 2  # frames before the first layout
EXAMPLE = 0  # the point that is explained until the user picks another


@dataclass(frozen=True, eq=False)
class Embedding:
    """The detail of a frame of t-SNE."""

    replay: "Replay"
    example: int | None = None  # the point whose neighbours are shown, unless another is picked
    layout: Layout | None = None

    __repr__ = brief


@dataclass(frozen=True, eq=False)
class Replay:
    space: Space
    probabilities: Probabilities
    schedule: Schedule
    layouts: list[Layout] = field(default_factory=list)  # those computed so far

    def opening(self, asked_perplexity: float) -> Iterator[Chapter | Message]:
        if self.probabilities.perplexity != asked_perplexity:
            yield msg(
                "{n} points are too few for a perplexity of {asked}, so {used} is used.",
                n=len(self.space),
                asked=asked_perplexity,
                used=self.probabilities.perplexity,
            )
        yield Chapter.of(READY, self._ready)
        yield Chapter.of(_NEIGHBOURS, self._neighbours)

    def add(self, layout: Layout) -> Chapter:
        self.layouts.append(layout)
        phase = _EXAGGERATE if layout.iteration <= self.schedule.exaggerated else _SETTLE
        return Chapter.of(phase if layout.iteration else _START, partial(self._laid_out, layout))

    def _ready(self) -> Frame[Embedding]:
        message = msg("The {n} points will be laid out in a plane.", n=len(self.space))
        return Frame(unassigned(len(self.space)), message, Embedding(self))

    def _neighbours(self) -> Frame[Embedding]:
        message = msg(
            "Nearer points get higher probabilities. Each point has its own σ, set so that it has "
            "about {perplexity} neighbours (the perplexity). For point {name}, σ is {sigma}.",
            perplexity=self.probabilities.perplexity,
            name=self.space.prepared.point_name(EXAMPLE),
            sigma=self.probabilities.sigmas[EXAMPLE],
        )
        return Frame(unassigned(len(self.space)), message, Embedding(self, EXAMPLE))

    def _laid_out(self, layout: Layout) -> Frame[Embedding]:
        labels, detail = unassigned(len(self.space)), Embedding(self, layout=layout)
        return Frame(labels, self._sentence(layout), detail, layout.positions, PLANE)

    def _sentence(self, layout: Layout) -> Message:
        values = {"n": layout.iteration, "kl": layout.divergence}
        if layout.iteration == 0:
            return msg(
                "The layout starts as a tiny two-dimensional projection of the data. The KL "
                "divergence between P and the layout's probabilities Q is {kl}.",
                **values,
            )
        if layout.iteration <= self.schedule.exaggerated:
            return msg(
                "Iteration {n}: neighbours attract each other {factor} times as strongly as usual, "
                "so that groups can form. The KL divergence is {kl}.",
                factor=EXAGGERATION,
                **values,
            )
        if layout.iteration < self.schedule.iterations:
            return msg(
                "Iteration {n}: neighbours attract each other and all points repel each other, "
                "so the layout spreads and settles. The KL divergence is {kl}.",
                **values,
            )
        return msg(
            "After {n} iterations, the KL divergence is {kl}. Points that are close here are "
            "mostly neighbours in the data, but long distances are not reliable.",
            **values,
        )
