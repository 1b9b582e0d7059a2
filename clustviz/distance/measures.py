"""Every measure, declared once."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial

from clustviz.core.messages import Message, msg
from clustviz.core.parameters import Choice, Number, Parameter, Values
from clustviz.data.preparation import Prepared
from clustviz.distance import formulas, gower, transforms


class Domain(Enum):
    """The columns that a measure is defined on."""

    NUMBERS = auto()
    BINARY = auto()
    MIXED = auto()
    MATRIX = auto()  # the table holds the distances themselves


@dataclass(frozen=True)
class Measure:
    name: str
    label: Message
    summary: Message
    definition: str  # LaTeX
    formula: int
    embed: Callable[[Prepared, Values], transforms.Transform] = transforms.plain
    domain: Domain = Domain.NUMBERS
    raw: bool = False  # defined on the values as they are, so unscaled by default
    parameters: tuple[Parameter, ...] = ()
    similarity: bool = False  # the definition gives a similarity s, and the distance is 1 - s
    bound: float = math.inf

    @property
    def has_coordinates(self) -> bool:
        return self.domain is not Domain.MATRIX

    def farthest(self, size: int) -> float:
        """The upper end of the distance's range, between points of `size` coordinates."""
        return size if self.formula == formulas.CANBERRA else self.bound


_similarity = partial(Measure, similarity=True, bound=1.0)
_binary = partial(_similarity, embed=transforms.presences, domain=Domain.BINARY, raw=True)

ORDER = Number(
    "p",
    msg("Order p"),
    msg(
        "p = 1 gives Manhattan distance, p = 2 gives Euclidean distance, and a large p approaches "
        "Chebyshev distance."
    ),
    2.0,
    low=1,
    slider=(1, 32),
)

_ALL = (
    Measure(
        "euclidean",
        msg("Euclidean"),
        msg("The length of the straight line between two points."),
        r"d = \sqrt{\sum_k (P_k - Q_k)^2}",
        formulas.EUCLIDEAN,
    ),
    Measure(
        "manhattan",
        msg("Manhattan"),
        msg("The sum of the absolute differences, like a path along city blocks."),
        r"d = \sum_k |P_k - Q_k|",
        formulas.MANHATTAN,
    ),
    Measure(
        "minkowski",
        msg("Minkowski"),
        msg("The higher the order, the more the largest difference matters."),
        r"d = \left(\sum_k |P_k - Q_k|^p\right)^{1/p}",
        formulas.MINKOWSKI,
        parameters=(ORDER,),
    ),
    Measure(
        "chebyshev",
        msg("Chebyshev"),
        msg("The largest absolute difference in any one column."),
        r"d = \max_k |P_k - Q_k|",
        formulas.CHEBYSHEV,
    ),
    Measure(
        "mahalanobis",
        msg("Mahalanobis"),
        msg("A difference matters less in a direction in which the data varies more."),
        r"d = \sqrt{(P - Q)^\top S^{-1} (P - Q)}",
        formulas.EUCLIDEAN,
        transforms.whitened,
    ),
    Measure(
        "canberra",
        msg("Canberra"),
        msg("Each difference is divided by the size of its values, so those near 0 matter most."),
        r"d = \sum_k \frac{|P_k - Q_k|}{|P_k| + |Q_k|}",
        formulas.CANBERRA,
        raw=True,
    ),
    _similarity(
        "czekanowski",
        msg("Czekanowski"),
        msg("The share of their total amount that two points have in common."),
        r"s = \frac{2 \sum_k \min(P_k, Q_k)}{\sum_k (P_k + Q_k)}",
        formulas.CZEKANOWSKI,
        transforms.amounts,
        raw=True,
    ),
    _similarity(
        "cosine",
        msg("Cosine"),
        msg("Compares the directions of two points from the origin, and ignores their size."),
        r"s = \frac{\sum_k P_k Q_k}{\sqrt{\sum_k P_k^2 \sum_k Q_k^2}}",
        formulas.HALF_SQUARED,
        transforms.directions,
        bound=2.0,
    ),
    _similarity(
        "correlation",
        msg("Correlation"),
        msg("Whether two points' values rise and fall together, whatever their mean and scale."),
        r"s = \frac{\sum_k u_k v_k}{\sqrt{\sum_k u_k^2 \sum_k v_k^2}}",
        formulas.HALF_SQUARED,
        transforms.profiles,
        bound=2.0,
    ),
    _binary(
        "matching",
        msg("Simple matching"),
        msg("The share of columns that agree, including those where both are 0."),
        r"s = \frac{a + d}{a + b + c + d}",
        formulas.MATCHING,
    ),
    _binary(
        "jaccard",
        msg("Jaccard"),
        msg("The share of columns that agree, ignoring those where both are 0."),
        r"s = \frac{a}{a + b + c}",
        formulas.JACCARD,
    ),
    _binary(
        "dice",
        msg("Dice"),
        msg("Like Jaccard, but columns where both are 1 count twice."),
        r"s = \frac{2a}{2a + b + c}",
        formulas.DICE,
    ),
    _binary(
        "rogers-tanimoto",
        msg("Rogers–Tanimoto"),
        msg("Like simple matching, but columns that disagree count twice."),
        r"s = \frac{a + d}{a + d + 2(b + c)}",
        formulas.ROGERS_TANIMOTO,
    ),
    _binary(
        "russell-rao",
        msg("Russell–Rao"),
        msg("The share of all columns in which both points are 1."),
        r"s = \frac{a}{a + b + c + d}",
        formulas.RUSSELL_RAO,
    ),
    _similarity(
        "gower",
        msg("Gower"),
        msg(
            "Each column gives a similarity from 0 to 1 that suits its kind, and these are "
            "averaged."
        ),
        r"s = \frac{\sum_k w_k s_k}{\sum_k w_k}",
        formulas.GOWER,
        gower.ranges,
        Domain.MIXED,
        raw=True,
        parameters=(gower.WEIGHTS, gower.ASYMMETRIC_COLUMNS),
    ),
)
MEASURES = {measure.name: measure for measure in _ALL}  # those that measure between points

PRECOMPUTED = Measure(
    "precomputed",
    msg("Given matrix"),
    msg("The table is a matrix of distances, similarities, correlations or covariances."),
    "d = D_{PQ}",
    formulas.PRECOMPUTED,
    domain=Domain.MATRIX,
    raw=True,
)
METRICS = {**MEASURES, PRECOMPUTED.name: PRECOMPUTED}

METRIC = Choice(
    "metric",
    msg("Metric"),
    msg("How the distance between two points is measured."),
    "euclidean",
    {name: measure.label for name, measure in METRICS.items()},
)
