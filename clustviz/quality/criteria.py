"""The scores by which a number of clusters is chosen, and how each one chooses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from clustviz.core.arrays import Floats
from clustviz.core.messages import Message, msg, number

_SAME_SCORE = 1e-12  # relative; within it, the smaller K is preferred
_ELBOW_RANGE = 10  # values of K
_CLEAR_BEND = 0.1


def score_text(score: float) -> str:
    return "–" if np.isnan(score) else number(score)


def score_texts(scores: Sequence[float]) -> list[str]:
    """For a column of a table, with one number of decimals unless they are tiny or huge."""
    largest = np.fmax.reduce(np.abs(scores), initial=0)
    if not 1e-3 <= largest < 1e12:
        return list(map(score_text, scores))
    decimals = int(np.clip(3 - np.floor(np.log10(largest)), 0, 4))
    return ["–" if np.isnan(score) else f"{score:,.{decimals}f}" for score in scores]


def _highest(scores: Floats) -> int | None:
    if np.isnan(scores).all():
        return None
    best = np.nanmax(scores)
    return int((scores >= best - abs(best) * _SAME_SCORE).argmax())


def _lowest(scores: Floats) -> int | None:
    return _highest(-scores)


def _elbow(costs: Floats) -> int | None:
    """The point farthest below the straight line from the first cost to the tenth.

    A longer line would move it, so a later K is the elbow only if log(cost) bends more there.
    """
    first = costs[:_ELBOW_RANGE]
    below_line = np.linspace(first[0], first[-1], len(first)) - first
    elbow = _highest(below_line) if below_line.max() > np.ptp(first) * _SAME_SCORE else None
    if len(costs) <= _ELBOW_RANGE:
        return elbow
    bends = np.nan_to_num(np.pad(np.diff(np.log(np.where(costs > 0, costs, np.nan)), 2), 1))
    later = _ELBOW_RANGE - 1 + int(bends[_ELBOW_RANGE - 1 :].argmax())
    return later if bends[later] > max(bends[elbow or 0], _CLEAR_BEND) else elbow


@dataclass(frozen=True)
class Criterion:
    name: str
    label: Message
    short: Message  # its name within a sentence
    reading: Message  # how to read its chart
    choose: Callable[[Floats], int | None] | None = None  # None if it needs more than the scores
    least_range: tuple[float, ...] = ()  # that its axis shows, so that small changes look small
    least_extent: float = 0  # the same, for a score that has no natural zero


def cost_criterion(label: Message) -> Criterion:
    return Criterion("cost", label, msg("elbow"), msg("Look for the elbow"), _elbow)


_HIGHER, _LOWER = msg("Higher is better"), msg("Lower is better")
_CH, _DB = msg("Calinski–Harabasz"), msg("Davies–Bouldin")

SQUARES = cost_criterion(msg("Within-cluster sum of squares"))
HEIGHT = cost_criterion(msg("Height of the cut"))
SILHOUETTE = Criterion(
    "silhouette", msg("Mean silhouette"), msg("silhouette"), _HIGHER, _highest, (0, 0.5)
)
BIC = Criterion("bic", msg("BIC"), msg("BIC"), _LOWER, _lowest)
CALINSKI_HARABASZ = Criterion("calinski_harabasz", _CH, _CH, _HIGHER, _highest, (0,))
DAVIES_BOULDIN = Criterion("davies_bouldin", _DB, _DB, _LOWER, _lowest, (0,))
GAP = Criterion(
    "gap",
    msg("Gap statistic"),
    msg("gap statistic"),
    msg("Bars: one standard error"),
    least_extent=0.3,
)
