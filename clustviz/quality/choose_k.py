"""Trying one number of clusters after another, to see which fits best."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from clustviz.algorithms.contract import Outcome
from clustviz.core.document import Table
from clustviz.core.errors import InputError
from clustviz.core.jobs import progress_between
from clustviz.core.messages import Message, msg
from clustviz.distance.formulas import EUCLIDEAN
from clustviz.quality.criteria import (
    BIC,
    CALINSKI_HARABASZ,
    DAVIES_BOULDIN,
    GAP,
    HEIGHT,
    SILHOUETTE,
    SQUARES,
    Criterion,
    cost_criterion,
    score_texts,
)
from clustviz.quality.gap import Gap
from clustviz.quality.scatter import Scatter, has_means
from clustviz.quality.silhouette import silhouette
from clustviz.space import Space

RunWithCount = Callable[[int], Outcome]  # runs the algorithm with this K

_CLEAR_SILHOUETTE = 0.5
_CLEAR_LEAD = 0.05  # of the best silhouette over the median one


@dataclass(frozen=True, eq=False)
class Curves:
    """The scores of each K tried so far."""

    counts: tuple[int, ...] = ()
    scores: dict[Criterion, tuple[float, ...]] = field(default_factory=dict)
    notes: tuple[Message, ...] = ()
    ended: bool = False  # the next K was refused
    within: tuple[float, ...] = ()  # W for each K, if the clusters have means
    gap: Gap | None = None

    def with_gap(self, gap: Gap) -> "Curves":
        return replace(self, scores={**self.scores, GAP: tuple(gap.values.tolist())}, gap=gap)

    def without(self, criteria: Collection[Criterion]) -> "Curves":
        scores = {by: values for by, values in self.scores.items() if by not in criteria}
        return replace(self, scores=scores, gap=self.gap if GAP in scores else None)

    def best(self, criterion: Criterion) -> int | None:
        if criterion.choose:
            index = criterion.choose(np.array(self.scores[criterion]))
        else:
            index = self.gap.chosen if self.gap else None
        return None if index is None else self.counts[index]

    @property
    def judge(self) -> Criterion:
        """The criterion that decides which K is suggested."""
        return BIC if BIC in self.scores else SILHOUETTE

    @property
    def suggested(self) -> int | None:
        return self.best(self.judge)

    @property
    def doubt(self) -> Message | None:
        """Why no K stands out, if none does. One of them has the best score even then."""
        if self.gap and self.counts[0] == 1:
            if self.gap.rises:
                return None
            if self.gap.chosen == 0:
                return msg(
                    "The data shows no clusters: by the gap statistic, splitting it helps no more "
                    "than splitting evenly spread points."
                )
        widths = np.array(self.scores[SILHOUETTE])
        widths = widths[~np.isnan(widths)]
        if self.judge is BIC or len(widths) < 3:
            return None
        if widths.max() >= min(_CLEAR_SILHOUETTE, np.median(widths) + _CLEAR_LEAD):
            return None
        return msg(
            "No K stands out, so the data may have no clusters. The best mean silhouette, "
            "{best:.2f}, is close to those of other K.",
            best=widths.max(),
        )

    @property
    def verdict(self) -> Message:
        if self.suggested is None:
            return msg("No K is suggested: the silhouette needs at least two clusters.")
        if doubt := self.doubt:
            return doubt
        if self.judge is BIC:
            return msg("Suggested: K = {k} (lowest BIC)", k=self.suggested)
        return msg("Suggested: K = {k} (highest silhouette)", k=self.suggested)

    @property
    def agreement(self) -> Message | None:
        """How far the criteria agree, unless fewer than two choose, or no K stands out."""
        votes: dict[int, list[Message]] = {}
        for criterion in self.scores:
            if (count := self.best(criterion)) is not None:
                votes.setdefault(count, []).append(criterion.short)
        voters = sum(map(len, votes.values()))
        if voters < 2 or self.doubt:
            return None
        ranked = sorted(votes, key=lambda count: (-len(votes[count]), count))
        choices = [msg("K = {k} ({criteria})", k=k, criteria=votes[k]) for k in ranked]
        if len(choices) == 1:
            return msg("The criteria agree on {choice}.", choice=choices[0])
        if 2 * (most := len(votes[ranked[0]])) > voters:
            return msg(
                "{n} of the {all} criteria agree on K = {k}. The rest choose {choices}.",
                n=most,
                all=voters,
                k=ranked[0],
                choices=choices[1:],
            )
        return msg("The criteria disagree. They choose {choices}.", choices=choices)

    @property
    def conclusion(self) -> list[Message]:
        """Everything that there is to say about the choice, in order."""
        sentences = [self.verdict, self.agreement]
        if self.gap and self.gap.chosen is None and len(self.counts) > 1:
            sentences.append(msg("The gap statistic is still rising, so it chooses no K."))
        elif self.gap and self.gap.chosen == 0 and self.gap.rises:
            sentences.append(
                msg(
                    "The gap statistic's rule stops at K = 1, because K = 2 is no better, "
                    "but the gap is highest at K = {k}.",
                    k=self.counts[np.nanargmax(self.gap.values)],
                )
            )
        return [sentence for sentence in sentences if sentence]

    def table(self, mark: str = " *") -> Table:
        """A row for each K, with `mark` after each criterion's choice."""
        columns: dict[Message | str, list[str]] = {"K": list(map(str, self.counts))}
        for by, scores in self.scores.items():
            best, pairs = self.best(by), zip(self.counts, score_texts(scores), strict=True)
            columns[by.label] = [text + mark if k == best else text for k, text in pairs]
        if self.gap:
            columns[msg("Standard error")] = score_texts(self.gap.errors.tolist())
        return Table(list(columns), list(zip(*columns.values(), strict=True)))


def sweep(
    space: Space, cluster: RunWithCount, counts: Sequence[int], curves: Curves, sample: int
) -> Iterator[Curves]:
    """Yields `curves` with one more K each time, and stops at a K that the algorithm refuses."""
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
        scatter = Scatter.of(space, labels) if has_means(space) else None
        latest = {**_elbow_score(space, outcome, scatter, count), SILHOUETTE: widths.mean}
        if outcome.bic is not None:
            latest[BIC] = outcome.bic
        if scatter:
            latest[CALINSKI_HARABASZ] = scatter.calinski_harabasz
            latest[DAVIES_BOULDIN] = scatter.davies_bouldin
        scores = {by: (*curves.scores.get(by, ()), float(score)) for by, score in latest.items()}
        notes = curves.notes if np.isnan(widths.mean) else tuple(widths.notes)
        within = (*curves.within, scatter.within) if scatter else ()
        curves = Curves((*curves.counts, count), scores, notes, within=within)
        yield curves


def _elbow_score(
    space: Space, outcome: Outcome, scatter: Scatter | None, count: int
) -> dict[Criterion, float]:
    """What the elbow chart shows: the algorithm's own cost, where it has one."""
    if outcome.cost:
        return {cost_criterion(outcome.cost.label): outcome.cost.value}
    if outcome.tree is None or space.rule.formula == EUCLIDEAN:
        assert outcome.labels is not None
        return {SQUARES: (scatter or Scatter.of(space, outcome.labels)).within}
    return {HEIGHT: outcome.tree[: len(space) - count, 2].max(initial=0.0)}
