"""Trying one number of clusters after another, to see which fits best."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from clustviz.algorithms.contract import Outcome
from clustviz.core.arrays import Floats, Ints
from clustviz.core.errors import InputError
from clustviz.core.jobs import progress_between
from clustviz.core.messages import Message, msg, number
from clustviz.distance.formulas import EUCLIDEAN
from clustviz.quality.silhouette import silhouette
from clustviz.space import Space

Clustering = Callable[[int], Outcome]  # runs the algorithm with this K

_SAME_SCORE = 1e-12  # relative; within it, the smaller K is preferred


def score_text(score: float) -> str:
    return "–" if np.isnan(score) else number(score)


def _highest(scores: Floats) -> int | None:
    if np.isnan(scores).all():
        return None
    best = np.nanmax(scores)
    return int((scores >= best - abs(best) * _SAME_SCORE).argmax())


def _lowest(scores: Floats) -> int | None:
    return _highest(-scores)


def _elbow(costs: Floats) -> int | None:
    """The point farthest below the straight line from the first cost to the last."""
    sag = np.linspace(costs[0], costs[-1], len(costs)) - costs
    return _highest(sag) if sag.max() > np.ptp(costs) * _SAME_SCORE else None


@dataclass(frozen=True)
class Criterion:
    name: str
    label: Message
    reading: Message  # how to read its chart
    choose: Callable[[Floats], int | None]


def _cost(label: Message) -> Criterion:
    return Criterion("cost", label, msg("Look for the elbow"), _elbow)


SQUARES = _cost(msg("Within-cluster squares"))
HEIGHT = _cost(msg("Height of the cut"))
SILHOUETTE = Criterion("silhouette", msg("Mean silhouette"), msg("Higher is better"), _highest)
BIC = Criterion("bic", msg("BIC"), msg("Lower is better"), _lowest)


@dataclass(frozen=True, eq=False)
class Curves:
    """The scores of each K tried so far."""

    counts: tuple[int, ...] = ()
    scores: dict[Criterion, tuple[float, ...]] = field(default_factory=dict)
    notes: tuple[Message, ...] = ()
    ended: bool = False  # the next K was refused

    def best(self, criterion: Criterion) -> int | None:
        index = criterion.choose(np.array(self.scores[criterion]))
        return None if index is None else self.counts[index]

    @property
    def judge(self) -> Criterion:
        return BIC if BIC in self.scores else SILHOUETTE

    @property
    def suggested(self) -> int | None:
        return self.best(self.judge)

    @property
    def verdict(self) -> Message:
        if self.suggested is None:
            return msg("No K is suggested: the silhouette needs at least two clusters.")
        if self.judge is BIC:
            return msg("Suggested: K = {k} (lowest BIC)", k=self.suggested)
        return msg("Suggested: K = {k} (highest silhouette)", k=self.suggested)


def sweep(
    space: Space, cluster: Clustering, counts: Sequence[int], curves: Curves, sample: int
) -> Iterator[Curves]:
    """Yields `curves` with one more K each time. A later K that is refused ends them."""
    for index, count in enumerate(counts):
        start, middle, stop = ((index + part) / len(counts) for part in (0, 0.7, 1))
        try:
            with progress_between(start, middle):
                outcome = cluster(count)
        except InputError as refusal:
            if not curves.counts:
                raise
            yield replace(curves, notes=(*curves.notes, refusal.message), ended=True)
            return
        labels = outcome.labels
        assert labels is not None  # an algorithm with a K finds clusters
        with progress_between(middle, stop):
            widths = silhouette(space, labels, sample)
        latest = {**_fit(space, labels, outcome, count), SILHOUETTE: widths.mean}
        if outcome.bic is not None:
            latest[BIC] = outcome.bic
        scores = {by: (*curves.scores.get(by, ()), float(score)) for by, score in latest.items()}
        notes = curves.notes if np.isnan(widths.mean) else tuple(widths.notes)
        curves = Curves((*curves.counts, count), scores, notes)
        yield curves


def _fit(space: Space, labels: Ints, outcome: Outcome, count: int) -> dict[Criterion, float]:
    """What the elbow chart shows: the algorithm's own cost, where it has one."""
    if outcome.cost:
        return {_cost(outcome.cost.label): outcome.cost.value}
    if outcome.tree is None or space.rule.formula == EUCLIDEAN:
        return {SQUARES: _within_squares(space, labels)}
    return {HEIGHT: outcome.tree[: len(space) - count, 2].max(initial=0.0)}


def _within_squares(space: Space, labels: Ints) -> float:
    """Noise belongs to no cluster, and adds nothing."""
    clustered = labels >= 0
    labels, columns = labels[clustered], (column[clustered] for column in space.columns)
    sizes = np.bincount(labels).clip(min=1)
    deviations = (column - (np.bincount(labels, column) / sizes)[labels] for column in columns)
    return float(sum(np.square(deviation).sum() for deviation in deviations))
